//! Collisions, against the Life Lexicon's table and against a census of each.

use super::*;
use crate::source::Setup;
use crate::study::census::Inventory;
use crate::study::census::USUAL_LIMIT;
use crate::testing::*;

fn collide(gliders: usize, window: u64, law: ColourLaw, makes: Option<Pattern>) -> Products {
    let query = Query { gliders, window, world: World { law, ..World::default() }, makes };
    query.run(&|_, _| Ok(())).wait().unwrap()
}

fn recipes(products: &Products) -> impl Iterator<Item = (&Product, &Recipe)> {
    products
        .iter()
        .flat_map(|(product, recipes)| recipes.iter().map(move |recipe| (product, recipe)))
}

fn figure(name: &str) -> Option<Pattern> {
    Some(open(format!("figure:{name}")).unwrap().board.pattern)
}

fn assert_is_as_a_census_says(product: &Product, recipe: &Recipe, law: ColourLaw) {
    let source = recipe.gliders.source(World { law, ..World::default() });
    let setup: Setup = open(&source).unwrap();
    let census =
        Inventory::of(&setup, USUAL_LIMIT, &Backend::cpu(), async |_| Ok(())).wait().unwrap();
    assert_eq!(
        (census.settled(), &census.parts[0].outcome.counts()),
        (recipe.settled, &product.objects),
        "{source}"
    );
}

#[test]
fn two_gliders_meet_in_71_ways_with_the_known_results() {
    let products = collide(2, USUAL_WINDOW, ColourLaw::Superposition, None);
    assert_eq!(recipes(&products).count(), 71);
    for (title, ways) in
        [("nothing", 28), ("block", 6), ("blinker", 3), ("pond", 2), ("glider", 2), ("eater", 1)]
    {
        assert_eq!(
            recipes(&products).filter(|(product, _)| product.title() == title).count(),
            ways,
            "{title}"
        );
    }
    recipes(&products).for_each(|(product, recipe)| {
        assert_is_as_a_census_says(product, recipe, ColourLaw::Superposition)
    });
}

#[test]
fn a_target_of_several_objects_must_lie_as_it_is_given() {
    let ways =
        |makes: Option<Pattern>| recipes(&collide(2, 1, ColourLaw::Superposition, makes)).count();
    assert_eq!([ways(Some(cells("2ob2o$2ob2o!"))), ways(Some(cells("2o3b2o$2o3b2o!")))], [1, 0]);
    assert_eq!([figure("honey-farm"), Some(Pattern::default())].map(ways), [5, 28]);
}

#[test]
fn three_gliders_come_from_afar_and_leave_what_a_census_says() {
    let products = collide(3, 2, ColourLaw::Superposition, None);
    let rule = LocalRule::of(World::default());
    for (product, recipe) in recipes(&products).step_by(97) {
        assert_is_as_a_census_says(product, recipe, ColourLaw::Superposition);
        let afar = recipe.gliders.after(-200).board(World::default()).unwrap();
        assert_eq!(stepped(&Backend::cpu(), &afar, 200).pattern, recipe.gliders.cells().collect());
    }
    let keys: FxHashSet<_> =
        recipes(&products).map(|(_, recipe)| recipe.gliders.key(&rule)).collect();
    assert_eq!(keys.len(), recipes(&products).count());
}

#[test]
fn under_majority_colourings_are_told_apart_and_one_can_be_asked_for() {
    let blocks = collide(2, 1, ColourLaw::Majority, figure("block"));
    assert_eq!(recipes(&blocks).count(), 12);
    recipes(&blocks).for_each(|(product, recipe)| {
        assert_is_as_a_census_says(product, recipe, ColourLaw::Majority)
    });
    let (mixed, _) =
        recipes(&blocks).find(|(product, _)| product.title() == "red and green block").unwrap();
    let block = open(mixed.objects.keys().next().unwrap()).unwrap().board.pattern;
    let recoloured = block.cells().map(|(cell, colour)| {
        (cell, if colour == Colour::RED { Colour::CYAN } else { Colour::YELLOW })
    });
    let found = collide(2, 1, ColourLaw::Majority, Some(recoloured.collect()));
    assert_eq!(
        found.iter().map(|(product, _)| product.colours()).collect::<Vec<_>>(),
        ["yellow + cyan"]
    );
}

#[test]
fn a_world_with_no_glider_and_a_target_that_is_no_object_are_refused() {
    let error = |world: World, makes: Option<Pattern>| {
        Query { gliders: 2, window: 1, world, makes }
            .run(&|_, _| Ok(()))
            .wait()
            .unwrap_err()
            .to_string()
    };
    let under = |rule: &str| World { rule: rule.parse().unwrap(), ..World::default() };
    assert!(error(under("B2/S"), None).contains("does not fly"));
    assert!(error(under("/2/3"), None).contains("3 states"));
    assert!(error(soup_board(9, 9, "wrap").world, None).contains("infinite board"));
    assert!(
        error(World::default(), figure("r-pentomino"))
            .contains("a still life, an oscillator or a ship")
    );
}
