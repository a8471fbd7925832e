//! The collisions that were found, as values, as JSON and in words.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::model::{Board, World};
use crate::ops::columns::write_table;
use crate::study::census::common_name;
use crate::study::collide::{Product, Products, Query, Recipe};
use crate::words;

/// The most lines of the text report.
const MOST_LISTED: usize = 48;

/// What [`Collide`](crate::Collide) has found.
#[derive(Clone, Debug)]
pub struct Collisions {
    pub(super) query: Query,
    pub(super) products: Products,
}

/// One way for some gliders to meet.
#[derive(Clone, Copy, Debug)]
pub struct Collision<'a> {
    world: World,
    pub(super) product: &'a Product,
    pub(super) recipe: &'a Recipe,
}

impl Collisions {
    /// The collisions, grouped by what they leave. The commonest result comes first, and within it the quickest.
    pub fn iter(&self) -> impl Iterator<Item = Collision<'_>> {
        self.ranked().map(|(_, collision)| collision)
    }

    /// How many collisions there are.
    pub fn len(&self) -> usize {
        self.products.iter().map(|(_, recipes)| recipes.len()).sum()
    }

    /// Whether no collision makes what was asked for.
    pub fn is_empty(&self) -> bool {
        self.products.is_empty()
    }

    /// Each collision, with its place among those that leave the same.
    pub(super) fn ranked(&self) -> impl Iterator<Item = (usize, Collision<'_>)> {
        let world = self.query.world;
        self.products.iter().flat_map(move |(product, recipes)| {
            recipes.iter().map(move |recipe| Collision { world, product, recipe }).enumerate()
        })
    }

    /// As in `71 collisions of 2 gliders, under B3/S23 and superposition`.
    pub(super) fn caption(&self) -> String {
        let Query { gliders, world: World { rule, law, .. }, .. } = self.query;
        let collisions = words::counted(self.len() as u64, "collision");
        format!("{collisions} of {gliders} gliders, under {rule} and {law}")
    }
}

impl<'a> Collision<'a> {
    /// The gliders, a few generations before they meet.
    pub fn board(&self) -> Board {
        Board {
            world: self.world,
            pattern: self.recipe.gliders.cells().collect(),
            tree: None,
            generation: 0,
        }
    }

    /// The name of a [`Source`](crate::Source) that opens the gliders.
    pub fn source(&self) -> String {
        self.recipe.gliders.source(self.world)
    }

    /// How many of each object the collision leaves, by apgcode.
    pub fn objects(&self) -> &'a BTreeMap<String, u64> {
        &self.product.objects
    }

    /// The first generation at which the board is exactly those objects, or from which it grows steadily. There is none
    /// if the limit of a census came first.
    pub fn settled(&self) -> Option<u64> {
        self.recipe.settled
    }
}

impl Serialize for Collision<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            rle: &'a str,
            objects: &'a BTreeMap<String, u64>,
            settled: Option<u64>,
            source: String,
        }
        let mut rle = Vec::new();
        self.board().write_rle(&mut rle).map_err(serde::ser::Error::custom)?;
        let rle = &String::from_utf8_lossy(&rle);
        Json { rle, objects: self.objects(), settled: self.settled(), source: self.source() }
            .serialize(serializer)
    }
}

impl Serialize for Collisions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            gliders: usize,
            window: Option<u64>,
            rule: String,
            colours: &'a str,
            names: BTreeMap<&'a str, &'a str>,
            collisions: Vec<Collision<'a>>,
        }
        let Query { gliders, window, world, .. } = self.query;
        let codes: std::collections::BTreeSet<&str> = self
            .products
            .iter()
            .flat_map(|(product, _)| product.objects.keys())
            .map(String::as_str)
            .collect();
        let json = Json {
            gliders,
            window: (gliders > 2).then_some(window),
            rule: world.rule.to_string(),
            colours: world.law.name(),
            names: codes.into_iter().filter_map(|code| Some((code, common_name(code)?))).collect(),
            collisions: self.iter().collect(),
        };
        json.serialize(serializer)
    }
}

impl fmt::Display for Collisions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(fmt::from_fn(|out| in_words(self, out)).to_string().trim_end())
    }
}

/// A line for each result with its quickest recipe, or if there is one result, a line for each recipe.
fn in_words(collisions: &Collisions, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Collisions { query: Query { gliders, window, world, makes }, products } = collisions;
    let caption = collisions.caption();
    match (&products[..], makes.is_some()) {
        ([], _) => writeln!(
            out,
            "No collision of {gliders} gliders makes that, under {} and {}.",
            world.rule, world.law
        ),
        ([(product, _)], true) => {
            writeln!(out, "{caption}. Each leaves only this: {}.", product.title())
        }
        _ => writeln!(out, "{caption}, have {}.", words::counted(products.len() as u64, "result")),
    }?;
    if *gliders > 2 {
        writeln!(
            out,
            "The third arrives before the first two have settled, and within {window} generations of their meeting."
        )?;
    }
    let (lines, noun): (Vec<[String; 5]>, &str) = match &products[..] {
        [] => return Ok(()),
        [(product, recipes)] => {
            let line = |recipe: &Recipe| {
                [
                    String::new(),
                    String::new(),
                    product.colours(),
                    recipe.timing(),
                    recipe.gliders.source(*world),
                ]
            };
            (recipes.iter().map(line).collect(), "slower recipe")
        }
        _ => {
            let line = |(product, recipes): &(Product, Vec<Recipe>)| {
                let count = words::grouped(recipes.len() as u64);
                [
                    count,
                    product.title(),
                    product.colours(),
                    recipes[0].timing(),
                    recipes[0].gliders.source(*world),
                ]
            };
            (products.iter().take(MOST_LISTED).map(line).collect(), "rarer result")
        }
    };
    let left_out = lines.len().max(products.len()).saturating_sub(MOST_LISTED);
    writeln!(out)?;
    write_table(lines.into_iter().take(MOST_LISTED).collect(), out)?;
    if left_out > 0 {
        writeln!(
            out,
            "  and {}, which the JSON report lists",
            words::counted(left_out as u64, noun)
        )?;
    }
    Ok(())
}
