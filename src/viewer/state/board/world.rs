//! Changes the rule, the colour law or the space of the open board.

use super::BoardScene;
use crate::fault::Result;
use crate::format::{Overrides, rules};
use crate::model::{ColourLaw, Rect, Side, Size, Space, World};
use crate::viewer::session::{Edit, place_in};
use crate::viewer::state::workspace::{Dialog, Workspace};

pub enum WorldChange {
    Rule(String),
    Law(ColourLaw),
    /// A size such as `64x48`, or blank for an infinite board.
    Size(String),
    /// One side, numbered clockwise from the top.
    Side(usize, Side),
    /// All the sides, written as for the `edges` option.
    Edges(String),
}

impl BoardScene {
    /// The board's world, once the player has made the changes that have been asked for.
    pub fn coming_world(&self) -> World {
        let done = self.playing.readout.status.commands_done;
        self.next_world
            .filter(|&(_, command)| done < command)
            .map_or(self.playing.world, |(world, _)| world)
    }

    /// Asks first if the pattern is too large for the new board.
    pub fn change_world(&mut self, change: WorldChange, workspace: &mut Workspace) {
        let changed = changed(self.coming_world(), change, self.life());
        let Some(world) =
            workspace.unless_failed(changed).filter(|&new| new != self.coming_world())
        else {
            return;
        };
        let Some(life) = self.life() else { return self.set_world(world, false) };
        let place = place_in(world.space, life);
        if !world.space.extent().holds(place) {
            workspace.dialog = Some(Dialog::Crop(world));
            return;
        }
        if place != life {
            workspace.say(Ok("The pattern has been moved to the middle of the new board.".into()));
            self.camera.fit(world.space.frame(Some(place)));
        }
        self.set_world(world, false);
    }

    pub fn set_world(&mut self, world: World, cropped: bool) {
        self.editor.remember_selection(self.playing.begin_gesture());
        self.playing.edit(Edit::World { world, cropped });
        self.next_world = Some((world, self.playing.readout.sent));
        self.editor.selection = None;
    }
}

fn changed(world: World, change: WorldChange, life: Option<Rect>) -> Result<World> {
    let space = match change {
        WorldChange::Rule(text) => {
            let (rule, law) = rules::typed(&text, None)?;
            return Overrides { rule: Some(rule), law, ..Overrides::default() }.apply(world);
        }
        WorldChange::Law(law) => return World { law, ..world }.checked(),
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
    World { space, ..world }.checked()
}

fn sized(space: Space, life: Option<Rect>) -> Size {
    let (own, roomy) = (space.size(), size_around(life));
    let length = |own: u64, roomy: u64| if own == 0 { roomy } else { own };
    Size::new(length(own.width, roomy.width), length(own.height, roomy.height))
}

/// A size with room for `life`. An infinite board needs one before it can have sides.
fn size_around(life: Option<Rect>) -> Size {
    let reach = |first: i64, end: i64| {
        (2 * first.unsigned_abs().max(end.unsigned_abs()) + 16).next_multiple_of(64)
    };
    life.map_or(Size::new(64, 64), |life| {
        Size::new(reach(life.x, life.end().x), reach(life.y, life.end().y))
    })
}
