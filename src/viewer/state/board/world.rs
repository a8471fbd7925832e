//! Changes to the rule, the colour law and the space, made while the board stays.

use crate::fault::Result;
use crate::format::{Overrides, rules};
use crate::model::{ColourLaw, Rect, Side, Size, Space, World};

pub enum WorldChange {
    Rule(String),
    Law(ColourLaw),
    /// As `64x48`, or blank for no size.
    Size(String),
    /// Counting clockwise from the top.
    Side(usize, Side),
    /// As `--edges` takes them.
    Edges(String),
}

pub fn changed(world: World, change: WorldChange, life: Option<Rect>) -> Result<World> {
    let space = match change {
        WorldChange::Rule(text) => {
            let (rule, law) = rules::typed(&text, None)?;
            return Ok(Overrides { rule: Some(rule), law, ..Overrides::default() }.apply(world)?);
        }
        WorldChange::Law(law) => return Ok(World { law, ..world }.checked()?),
        WorldChange::Edges(text) => {
            world.space.with(Some(sized(world.space, life)), Some(text.parse()?))?
        }
        WorldChange::Size(text) if text.trim().is_empty() => Space::INFINITE,
        WorldChange::Size(text) => world.space.with(Some(text.parse()?), None)?,
        WorldChange::Side(index, side) => {
            let mut sides = world.space.sides();
            let opposite = (index + 2) % 4;
            if side == Side::Wrap || sides[opposite] == Side::Wrap {
                sides[opposite] = side;
            }
            sides[index] = side;
            Space::new(sized(world.space, life), sides)?
        }
    };
    Ok(World { space, ..world }.checked()?)
}

fn sized(space: Space, life: Option<Rect>) -> Size {
    let (own, roomy) = (space.size(), size_around(life));
    let length = |own: u64, roomy: u64| if own == 0 { roomy } else { own };
    Size::new(length(own.width, roomy.width), length(own.height, roomy.height))
}

/// A side needs a size to be at, so an infinite board is given one with room for its life.
fn size_around(life: Option<Rect>) -> Size {
    let reach = |first: i64, end: i64| {
        (2 * first.unsigned_abs().max(end.unsigned_abs()) + 16).next_multiple_of(64)
    };
    life.map_or(Size::new(64, 64), |life| {
        Size::new(reach(life.x, life.end().x), reach(life.y, life.end().y))
    })
}
