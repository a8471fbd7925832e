//! `compare` and `analyse` for volumes.

use std::time::{Duration, Instant};

use glam::UVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::analyse::{Analysis, Fate, Kind};
use crate::Result;
use crate::engine::VolumeSimulation;
use crate::model::{Colour, Solid, Spot, VolumeCensus, scrambled};

pub struct VolumeComparison {
    /// Where the comparison stopped.
    pub generation: u64,
    /// The first cell that differs, its two states, and how many differ.
    pub mismatch: Option<(Spot, [Colour; 2], u128)>,
    pub last_equal: Option<u64>,
    pub censuses: [VolumeCensus; 2],
    pub times: [Duration; 2],
}

/// Compares all cells `every` so many generations up to `goal`. After a mismatch it starts again,
/// and goes singly from the last generation that agreed.
pub fn compare(
    start: impl Fn() -> Result<[VolumeSimulation; 2]>,
    goal: u64,
    every: u64,
    mut progress: impl FnMut(u64) -> Result<()>,
) -> Result<VolumeComparison> {
    let found = check_until(start()?, goal, every, &mut progress)?;
    let Some(agreed) =
        found.last_equal.filter(|agreed| found.mismatch.is_some() && agreed + 1 < found.generation)
    else {
        return Ok(found);
    };
    let mut pair = start()?;
    pair.iter_mut().try_for_each(|side| side.run_to(agreed, |_| ()))?;
    let singly = check_until(pair, found.generation, 1, &mut progress)?;
    Ok(if singly.mismatch.is_some() {
        VolumeComparison { times: found.times, ..singly }
    } else {
        found
    })
}

fn check_until(
    mut pair: [VolumeSimulation; 2],
    goal: u64,
    every: u64,
    progress: &mut impl FnMut(u64) -> Result<()>,
) -> Result<VolumeComparison> {
    let (mut times, mut last_equal) = ([Duration::ZERO; 2], None);
    let mut censuses = [pair[0].census()?, pair[1].census()?];
    loop {
        let generation = pair[0].generation();
        let [one, other] = [pair[0].cells()?, pair[1].cells()?];
        let differences = (one != other).then(|| one.differences(&other));
        let mismatch = differences.and_then(|differences| {
            let (place, _) = differences.cells().next()?;
            Some((
                Spot::of(place, one.size()),
                [one.get(place), other.get(place)],
                differences.census().population.any,
            ))
        });
        if generation == goal || mismatch.is_some() || censuses[0] != censuses[1] {
            return Ok(VolumeComparison { generation, mismatch, last_equal, censuses, times });
        }
        last_equal = Some(generation);
        let stop = goal.min(generation.saturating_add(every));
        for (half, ((side, time), census)) in
            (0..).zip(pair.iter_mut().zip(&mut times).zip(&mut censuses))
        {
            let began = Instant::now();
            while side.generation() < stop {
                side.advance(stop)?;
                progress(super::compare::halfway(generation..stop, half, side.generation()))?;
            }
            // A GPU may have only queued the work, and counting waits for it.
            *census = side.census()?;
            *time += began.elapsed();
        }
    }
}

/// Looks through at most `limit` generations for a cycle that begins at generation `from` or later.
/// A volume has no open side, so on a wrapping one whatever comes back displaced is a spaceship.
pub fn analyse(
    start: impl Fn() -> Result<VolumeSimulation>,
    from: u64,
    limit: u64,
    mut progress: impl FnMut(u64),
) -> Result<Analysis<3>> {
    let mut simulation = start()?;
    let last = simulation.generation().saturating_add(limit);
    simulation.run_to(from.min(last), &mut progress)?;
    let parts = simulation.world.law.parts();
    let part = |planes: Colour| Part { planes, seen: FxHashMap::default(), fate: Fate::UNSETTLED };
    let mut parts: Vec<Part> = parts.into_iter().map(part).collect();
    loop {
        let (cells, generation) = (simulation.cells()?, simulation.generation());
        for part in parts.iter_mut().filter(|part| part.fate == Fate::UNSETTLED) {
            part.observe(&cells, generation, simulation.world.wraps, &start)?;
        }
        if generation == last || parts.iter().all(|part| part.fate != Fate::UNSETTLED) {
            return Ok(Analysis::of(
                parts.iter().map(|part| part.fate).collect(),
                generation,
                simulation.engines().kind(),
            ));
        }
        simulation.run_to(generation + 1, &mut progress)?;
    }
}

/// Something that evolves by itself: one plane, or the whole.
struct Part {
    planes: Colour,
    /// Generations and their corners, by a hash of their cells from that corner.
    seen: FxHashMap<u64, Vec<(u64, UVec3)>>,
    fate: Fate<3>,
}

impl Part {
    fn observe(
        &mut self,
        all: &Solid,
        generation: u64,
        wraps: bool,
        start: &impl Fn() -> Result<VolumeSimulation>,
    ) -> Result<()> {
        let (cells, size) = (self.cells(all), all.size());
        if cells.census().span.is_none() {
            self.fate = Fate::from(generation, Kind::Extinct);
            return Ok(());
        }
        let corner = if wraps { corner_of(&cells) } else { UVec3::ZERO };
        let cells = seen_from(corner, cells);
        let hash_layer = |z: u32| {
            let words = cells.layer(z).as_flattened().iter();
            words.fold(u64::from(z), |hash, &word| scrambled(hash ^ u64::from(word)))
        };
        let hash = (0..size.z).into_par_iter().map(hash_layer).reduce(|| 0, u64::wrapping_add);
        for &(earlier, then) in self.seen.get(&hash).into_iter().flatten() {
            // Hashes can collide, so history is run again to compare the cells themselves.
            let mut replay = start()?;
            replay.run_to(earlier, |_| ())?;
            if seen_from(then, self.cells(&*replay.cells()?)) == cells {
                let half = size / 2;
                let shift = ((corner + size - then + half) % size).as_ivec3() - half.as_ivec3();
                self.fate = Fate::cycle(
                    earlier,
                    (generation - earlier).into(),
                    shift.to_array().map(i128::from),
                );
            }
        }
        self.seen.entry(hash).or_default().push((generation, corner));
        Ok(())
    }

    fn cells(&self, all: &Solid) -> Solid {
        if self.planes == Colour::WHITE {
            all.clone()
        } else {
            all.clone().recoloured(self.planes, Colour::RED)
        }
    }
}

/// Where the life starts on a wrapping board: along each axis, after its widest gap.
fn corner_of(cells: &Solid) -> UVec3 {
    let size = cells.size();
    let (mut xs, mut ys, mut zs) = (
        vec![0; size.x.div_ceil(32) as usize],
        vec![false; size.y as usize],
        vec![false; size.z as usize],
    );
    for (at, row) in cells.texels().chunks(xs.len()).enumerate() {
        for (x, [red, green, blue, _]) in
            row.iter().enumerate().filter(|(_, texel)| **texel != [0; 4])
        {
            (xs[x], ys[at % size.y as usize], zs[at / size.y as usize]) =
                (xs[x] | red | green | blue, true, true);
        }
    }
    let xs = (0..size.x).map(|x| xs[x as usize / 32] >> (x % 32) & 1 == 1).collect();
    UVec3::from([xs, ys, zs].map(|occupied: Vec<bool>| {
        let lines: Vec<usize> = (0..occupied.len()).filter(|&line| occupied[line]).collect();
        let before = lines.iter().cycle().skip(lines.len() - 1);
        let gap = |(line, before): &(&usize, &usize)| {
            (*line + occupied.len() - *before - 1) % occupied.len()
        };
        lines
            .iter()
            .zip(before)
            .min_by_key(|pair| std::cmp::Reverse(gap(pair)))
            .map_or(0, |(&line, _)| line as u32)
    }))
}

/// The same cells, moved round a wrapping board until `corner` is at the origin.
fn seen_from(corner: UVec3, cells: Solid) -> Solid {
    if corner == UVec3::ZERO {
        return cells;
    }
    let (size, mut moved) = (cells.size(), Solid::empty(cells.size()));
    cells.cells().for_each(|(place, colour)| moved.set((place + size - corner) % size, colour));
    moved
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Engines;
    use crate::testing::*;

    fn analysed(name: &str) -> Analysis<3> {
        let setup = open_volume(name);
        analyse(|| setup.start(&Engines::on(gpu())), 0, 100, |_| ()).unwrap()
    }

    #[test]
    fn bayss_gliders_move_a_cell_diagonally_every_four_generations() {
        for name in ["glider-4555", "glider-5766"] {
            assert_eq!(analysed(name).whole, Fate::cycle(0, 4, [1, 1, 0]), "{name}");
        }
    }

    #[test]
    fn three_ships_cross_unharmed_each_moving_ten_cells_in_ten_generations() {
        let Analysis { whole, planes, .. } = analysed("crossing");
        let ships = [[10, 0, 0], [0, 10, 0], [0, 0, 10]].map(|shift| Fate::cycle(0, 10, shift));
        assert_eq!((whole.kind, planes), (Kind::Drifting, Some(ships)));

        let mut simulation = open_volume("crossing").start(&Engines::cpu()).unwrap();
        let overlaps = (1..=40).any(|generation| {
            simulation.run_to(generation, |_| ()).unwrap();
            let population = simulation.census().unwrap().population;
            population.any < population.planes().iter().sum()
        });
        assert!(overlaps);
    }

    #[test]
    fn a_mismatch_is_traced_to_its_first_generation_and_cell() {
        let setup = open_volume("glider-5766");
        let mut faulty = setup.clone();
        faulty.moves.push("7:+red@-9,8,5".parse().unwrap());
        faulty.moves.push("7:+red@-3,-3,1".parse().unwrap());
        faulty.moves.push("8:+red@-9,8,5".parse().unwrap());
        let start = || Ok([setup.start(&Engines::cpu())?, faulty.start(&Engines::Reference)?]);
        let found = compare(start, 40, 4, |_| Ok(())).unwrap();
        assert_eq!((found.generation, found.last_equal), (7, Some(6)));
        assert_eq!(
            found.mismatch.map(|(cell, states, _)| (cell.to_string(), states[1])),
            Some(("(-3, -3, 1)".into(), Colour::RED))
        );
    }
}
