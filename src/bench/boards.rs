//! The boards that are timed.

use crate::device::Wait;
use crate::engine::Backend;
use crate::fault::Result;
use crate::model::{Board, Colour, Pattern, Point, Side, Size, Space, World};
use crate::source::Soup;
use crate::source::figures::Figure;

/// Conway's rule on a torus, refused at once if it is too large for any of `backends`.
pub fn soup(size: Size, backends: &[Backend]) -> Result<Board> {
    let world = World { space: Space::new(size, [Side::Wrap; 4])?, ..World::default() };
    backends.iter().try_for_each(|backend| backend.check_soup(world, size, 0))?;
    Ok(Board::new(world, Soup::default().fill(size.centred()).wait()?)?)
}

/// Half of the cells have some colour. Under majority the usual soup is so crowded that it dies.
pub fn half_alive(size: Size) -> Result<Pattern> {
    Ok(Soup { density: 0.2, ..Soup::default() }.fill(size.centred()).wait()?)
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
    Ok(Board::new(world, pattern)?)
}
