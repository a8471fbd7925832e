//! Which planes of a board are empty, or the same as another, and so need not be stepped.

use crate::model::{BitPlanes, ColourLaw, Pattern, Plane, World};

/// Under superposition, equal planes stay equal and an empty plane stays empty, until an edit makes them differ. The
/// same holds under the majority law for a board of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EqualPlanes {
    law: ColourLaw,
    /// For each plane, whether it has had life.
    lived: [bool; 3],
    /// For each plane, whether the other two have differed.
    others_differed: [bool; 3],
}

impl EqualPlanes {
    /// For an empty board.
    pub fn new(world: World) -> Self {
        let empty = Self { law: world.law, lived: [false; 3], others_differed: [false; 3] };
        if !world.layout().has_colours() { Self::none(world) } else { empty }
    }

    /// Treats no planes as equal. The bits of a state are stepped together, as planes are under majority.
    pub fn none(world: World) -> Self {
        let is_coupled = world.layout().is_coupled();
        let law = if is_coupled { ColourLaw::Majority } else { ColourLaw::Superposition };
        Self { law, lived: [true; 3], others_differed: [true; 3] }
    }

    /// What still holds once these cells have been added, or flipped.
    pub fn after(mut self, cells: &Pattern) -> Self {
        let none = Self { lived: [true; 3], others_differed: [true; 3], ..self };
        for (_, block) in cells.blocks() {
            if self == none {
                break;
            }
            for plane in 0..3 {
                self.lived[plane] |= *block.plane(plane) != [0; 64];
                self.others_differed[plane] |=
                    block.plane((plane + 1) % 3) != block.plane((plane + 2) % 3);
            }
        }
        if self.law() == ColourLaw::Majority { none } else { self }
    }

    /// The first plane that is the same as this one, unless it is empty.
    pub fn source(self, plane: Plane) -> Option<Plane> {
        let is_same = |&other: &Plane| {
            other == plane || !self.others_differed[3 - other as usize - plane as usize]
        };
        Plane::ALL.into_iter().find(is_same).filter(|_| self.lived[plane as usize])
    }

    /// Some bit-planes of which only the sources are given, with the others made from those.
    pub fn filled<T: Copy + Default>(self, mut planes: BitPlanes<T>) -> BitPlanes<T> {
        for plane in Plane::ALL {
            planes[plane as usize] =
                self.source(plane).map_or_else(T::default, |source| planes[source as usize]);
        }
        planes
    }

    /// The planes that have to be stepped.
    pub fn sources(self) -> impl Iterator<Item = Plane> {
        Plane::ALL.into_iter().filter(move |&plane| self.source(plane) == Some(plane))
    }

    /// The law under which to step the sources.
    pub fn law(self) -> ColourLaw {
        if self.sources().count() > 1 { self.law } else { ColourLaw::Superposition }
    }
}
