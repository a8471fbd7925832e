//! The rules in a volume, written plainly and applied cell by cell.

use glam::{IVec3, UVec3};
use rustc_hash::FxHashMap;

use crate::engine::reference::{Neighbours, ReferenceEngine};
use crate::fault::Result;
use crate::model::{Colour, ColourLaw, Plane, Solid, VolumeWorld};

pub fn step(world: VolumeWorld, now: &Solid) -> Result<Solid> {
    ReferenceEngine::check_room(now.census().flat.population.any, "the volume")?;
    let size = now.size().as_ivec3();
    let offsets: Vec<IVec3> = (0..27)
        .map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1)
        .filter(|offset| {
            offset.length_squared() == 1 || (world.rule.has_diagonals && *offset != IVec3::ZERO)
        })
        .collect();

    let mut neighbours: FxHashMap<UVec3, Neighbours> = FxHashMap::default();
    for (cell, colour) in now.cells() {
        neighbours.entry(cell).or_default();
        for near in offsets.iter().map(|offset| cell.as_ivec3() + offset) {
            let wrapped = near.rem_euclid(size);
            if world.wraps || wrapped == near {
                neighbours.entry(wrapped.as_uvec3()).or_default().add(colour);
            }
        }
    }

    let mut next = Solid::empty(now.size());
    for (cell, around) in neighbours {
        let colour = now.get(cell);
        let lives_in =
            |plane: &Plane| world.rule.lives(colour.has(*plane), around.in_plane[*plane as usize]);
        let becomes = match world.law {
            ColourLaw::Superposition => Plane::ALL
                .into_iter()
                .filter(lives_in)
                .fold(Colour::EMPTY, |all, plane| all | plane.colour()),
            ColourLaw::Majority if !world.rule.lives(colour.is_alive(), around.alive) => {
                Colour::EMPTY
            }
            ColourLaw::Majority if colour.is_alive() => colour,
            ColourLaw::Majority => around.newborn(),
        };
        next.set(cell, becomes);
    }
    Ok(next)
}
