//! The boards that are timed.

use crate::device::Wait;
use crate::engine::Backend;
use crate::fault::Result;
use crate::model::{
    Board, Colour, ColourLaw, Layout, Pattern, Point, Side, Size, Space, State, Symmetry, World,
};
use crate::source::Soup;
use crate::source::figures::Figure;

/// A soup under Conway's rule on a torus. Fails at once if it is too large for any of `backends`.
pub fn soup(size: Size, backends: &[Backend]) -> Result<Board> {
    let world = World { space: Space::new(size, [Side::Wrap; 4])?, ..World::default() };
    backends.iter().try_for_each(|backend| backend.check_fill(world, size, 0, "soup"))?;
    Board::of(world, Soup::default().fill(size.centred()).wait()?)
}

/// The soup of `conway` under a rule of each family and on a Klein bottle, each with its name. A rule whose
/// range is too long for the board is left out.
pub fn families(conway: &Board) -> Result<Vec<(&'static str, Board)>> {
    const RULES: [(&str, &str); 17] = [
        ("tlife", "tlife"),
        ("Snowflakes", "Snowflakes"),
        // Half of the letters of each count, chosen at random.
        ("random isotropic", "B2cin3aijky4eikrwz5cikny6ckn7c/S1c2ace3acejy4eiqrty5jknry6ace7c"),
        (
            "random MAP",
            "MAPNbZl6WP0BQcxXJZ3I6O1eCLMVFagwRdJfhvPyRruUBaMsHaStOsIRHXBy8cB8Cn89F4aWnRgr+nnWTDRehUZmA",
        ),
        ("hexagonal", "B245/S3H"),
        ("B0", "B03/S23"),
        ("Bosco", "Bosco"),
        ("Star Wars", "Star Wars"),
        ("WireWorld", "WireWorld"),
        ("Wolfram", "W110"),
        ("Bloomerang", "Bloomerang"),
        ("256 states", "23/23/256"),
        ("LifeSuper", "LifeSuper"),
        ("JvN29", "JvN29"),
        ("ModernArt", "ModernArt"),
        // Under these a cell opposes most of its neighbours, so that a soup neither dies nor settles.
        ("square of 100", "R100,C0,M1,S1..20200,B1..20200,NM"),
        ("disc of 30", "R30,C0,M1,S1..1466,B1..1466,NC"),
    ];
    let Size { width, height } = conway.world.space.size();
    let klein = World { space: Space::sized(width, height, "klein")?, ..conway.world };
    let fits = |(_, rule): &(&str, &str)| {
        rule.parse().is_ok_and(|rule| World { rule, ..conway.world }.checked().is_ok())
    };
    let under = |(name, rule): (&'static str, &str)| {
        let world = World { rule: rule.parse()?, ..conway.world };
        let cells = match world.layout() {
            Layout::Planes(_) => conway.pattern.clone(),
            Layout::States(_) if world.rule.soup_states() != [State(1); 4] => {
                Soup::default().fill_under(world.rule, conway.frame(), Symmetry::None).wait()?
            }
            Layout::States(_) => conway.pattern.clone().only(Colour::YELLOW),
        };
        Ok((name, Board::of(world, cells)?))
    };
    let twisted = Board::of(klein, conway.pattern.clone()).map(|board| ("Klein bottle", board));
    RULES.into_iter().filter(fits).map(under).chain([twisted]).collect()
}

/// The soup for the majority law, in which half of the cells have some colour.
pub fn half_alive(size: Size) -> Result<Pattern> {
    Soup::under(ColourLaw::Majority).fill(size.centred()).wait()
}

/// Blocks and blinkers of every colour, eight cells apart, and a glider gun in the top-left corner
/// that fires down a clear lane along the diagonal.
pub fn settled_field(size: Size) -> Result<Board> {
    const LANE: i64 = 48;
    let world = World { space: Space::new(size, [Side::Absorb; 4])?, ..World::default() };
    let gun = Board::from_rle("gosper-gun".parse::<Figure>()?.rle)?.pattern;
    let mut pattern = Pattern::default();
    for place in Size::new(size.width / 8, size.height / 8).centred().points() {
        let corner =
            Point::new(8 * place.x, 8 * place.y) - size.centred().corner() + Point::new(3, 3);
        let block: &[(i64, i64)] = &[(0, 0), (1, 0), (0, 1), (1, 1)];
        let figure = if (place.x + place.y) % 2 == 0 { block } else { &[(0, 0), (1, 0), (2, 0)] };
        let colour = Colour::LIVE[(place.x * 3 + place.y).rem_euclid(7) as usize];
        for &(x, y) in figure.iter().filter(|_| (corner.x - corner.y).abs() > LANE) {
            pattern.set(corner + Point::new(x, y), colour);
        }
    }
    pattern.superpose(&gun.shifted(Point::new(4, 12)));
    pattern = pattern.shifted(size.centred().corner());
    pattern.crop(size.centred());
    Board::of(world, pattern)
}
