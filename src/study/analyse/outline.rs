//! What it means, on a flat board and in a volume, for a pattern to repeat with a displacement.

use std::cmp::Reverse;
use std::ops::Range;

use glam::UVec3;

use crate::engine::Runnable;
use crate::model::{Board, Pattern, Point, Side, Solid, Volume, VolumeSetting, World};

/// A pattern, moved so that its corner is at the origin.
pub struct Outline<const AXES: usize> {
    pub cells: Pattern,
    /// Where the pattern was along each axis.
    pub spans: [Range<i64>; AXES],
}

/// How a pattern can travel along an axis.
#[derive(Clone)]
pub struct AxisMotion {
    /// Whether a pattern can travel for ever towards the low end, and towards the high end.
    pub is_endless: [bool; 2],
    /// A pattern that reaches either end of this range may have been affected by a wall.
    pub room: Range<i64>,
    /// The length of the way round, if going round counts as travel.
    pub circumference: Option<i64>,
}

impl AxisMotion {
    /// How far it is from one place to another, by the shorter way round if there is a way round.
    pub fn shift(&self, from: i64, to: i64) -> i64 {
        match self.circumference {
            Some(length) => (to - from + length / 2).rem_euclid(length) - length / 2,
            None => to - from,
        }
    }

    /// Whether a pattern can move by `shift` again and again without coming to a wall.
    pub fn allows(&self, shift: i64) -> bool {
        shift == 0 || self.is_endless[usize::from(shift > 0)]
    }

    pub fn is_at_wall(&self, bounds: &Range<i64>) -> bool {
        bounds.start <= self.room.start || bounds.end >= self.room.end
    }
}

pub trait Recurring<const AXES: usize>: Runnable {
    fn motions(world: Self::World) -> [AxisMotion; AXES];

    /// The generations after which the rule itself repeats, and so which divide every period.
    fn rule_period(_world: Self::World) -> u64 {
        1
    }

    /// Returns `None` if there are no live cells.
    fn outline(world: Self::World, cells: Pattern) -> Option<Outline<AXES>>;
}

/// A ship on a torus is an oscillator.
impl Recurring<2> for Board {
    fn motions(world: World) -> [AxisMotion; 2] {
        let beyond = i64::from(world.rule.reach()) - 1;
        world.space.axes().map(|axis| AxisMotion {
            is_endless: [axis.low(), axis.high()].map(|side| side == Side::Open),
            room: axis.range().start + beyond..axis.range().end - beyond,
            circumference: None,
        })
    }

    fn rule_period(world: World) -> u64 {
        world.rule.period()
    }

    fn outline(world: World, cells: Pattern) -> Option<Outline<2>> {
        let mut bounds = cells.bounds()?;
        // On a triangular grid, cells that have moved by an odd amount are other triangles.
        if world.rule.is_triangular() && (bounds.x ^ bounds.y) & 1 == 1 {
            (bounds.x, bounds.width) = (bounds.x - 1, bounds.width + 1);
        }
        let spans = [bounds.x..bounds.end().x, bounds.y..bounds.end().y];
        Some(Outline { cells: cells.shifted(Point::ORIGIN - bounds.corner()), spans })
    }
}

/// A volume has no open side, so on a wrapping one whatever comes back displaced is a spaceship.
impl Recurring<3> for Volume {
    fn motions(setting: VolumeSetting) -> [AxisMotion; 3] {
        setting.size.to_array().map(|length| AxisMotion {
            is_endless: [wraps(setting); 2],
            room: i64::MIN..i64::MAX,
            circumference: Some(length.into()),
        })
    }

    fn outline(setting: VolumeSetting, mut cells: Pattern) -> Option<Outline<3>> {
        if cells.is_empty() {
            return None;
        }
        let size = setting.size;
        let corner = if wraps(setting) { corner_of(&cells, size) } else { UVec3::ZERO };
        if corner != UVec3::ZERO {
            let moved = |cell: Point| Solid::spread((Solid::unspread(cell) + size - corner) % size);
            cells = cells.cells().map(|(cell, colour)| (moved(cell), colour)).collect();
        }
        Some(Outline { cells, spans: corner.as_i64vec3().to_array().map(|at| at..at) })
    }
}

fn wraps(setting: VolumeSetting) -> bool {
    setting.world.is_some_and(|world| world.wraps)
}

/// Where a pattern starts on a wrapping board: along each axis, just after its widest gap.
fn corner_of(cells: &Pattern, size: UVec3) -> UVec3 {
    let [mut xs, mut ys, mut zs] = size.to_array().map(|length| vec![false; length as usize]);
    for (corner, block) in cells.blocks() {
        let mut columns = 0;
        for y in 0..64 {
            if block.alive(y) != 0 {
                let place = Solid::unspread(corner + Point::new(0, y as i64));
                columns |= block.alive(y);
                ys[place.y as usize] = true;
                zs[place.z as usize] = true;
            }
        }
        (0..64).filter(|x| columns >> x & 1 == 1).for_each(|x| xs[(corner.x + x) as usize] = true);
    }
    UVec3::from([xs, ys, zs].map(|occupied: Vec<bool>| {
        let lines: Vec<usize> = (0..occupied.len()).filter(|&line| occupied[line]).collect();
        let before = lines.iter().cycle().skip(lines.len() - 1);
        let gap = |&(line, before): &(&usize, &usize)| {
            (line + occupied.len() - before - 1) % occupied.len()
        };
        let widest = lines.iter().zip(before).min_by_key(|pair| Reverse(gap(pair)));
        widest.map_or(0, |(&line, _)| line as u32)
    }))
}
