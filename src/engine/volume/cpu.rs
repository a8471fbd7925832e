//! A generation of a volume on all cores, 32 cells of every plane at once.

use glam::UVec4;
use rayon::prelude::*;

use crate::engine::add3;
use crate::model::{ColourLaw, Solid, Texel, VolumeWorld};

/// The layers that a core steps in one go. It sums two more.
const WALK: usize = 16;

/// The three planes, and in `w` the cells that are alive in any.
type Cells = UVec4;

/// Binary digits, the lowest first.
type Count = [Cells; 5];

pub fn step(world: VolumeWorld, now: &Solid) -> Solid {
    let (mut next, size, length) = (Solid::empty(now.size()), now.size(), now.layer_length());
    let layer = |z: u32, by: i32| Layer::new(world, now, world.beside(z, by, size.z));
    let (words, last_mask) =
        (size.x.div_ceil(32) as usize, u32::MAX >> (size.x.wrapping_neg() % 32));
    next.texels_mut().par_chunks_mut(WALK * length).enumerate().for_each(|(walk, texels)| {
        let first = (walk * WALK) as u32;
        let (mut above, mut here) = (layer(first, -1), layer(first, 0));
        for (z, texels) in (first..).zip(texels.chunks_mut(length)) {
            let below = layer(z, 1);
            for (at, texel) in texels.iter_mut().enumerate() {
                let count =
                    sum(above.adjacent(world, at), here.counts[at], below.adjacent(world, at));
                let inside = if at % words == words - 1 { last_mask } else { u32::MAX };
                *texel = (next_cells(world, here.cells[at], count) & inside).with_w(0).into();
            }
            (above, here) = (here, below);
        }
    });
    next
}

/// Some cells, and for each the count of itself and of its neighbours among them.
struct Layer {
    cells: Vec<Cells>,
    counts: Vec<Count>,
}

impl Layer {
    /// Empty if it is beyond a side.
    fn new(world: VolumeWorld, solid: &Solid, z: Option<u32>) -> Self {
        let (size, words) = (solid.size(), solid.size().x.div_ceil(32));
        let load =
            |&[red, green, blue, _]: &Texel| Cells::new(red, green, blue, red | green | blue);
        let cells: Vec<Cells> = match z {
            Some(z) => solid.layer(z).iter().map(load).collect(),
            None => vec![Cells::ZERO; solid.layer_length()],
        };
        let last_bit = |x: u32| (size.x - 1 - 32 * x).min(31);
        let row_sums = cells.chunks(words as usize).flat_map(|row| {
            (0..words).map(move |x| {
                let [before, after] = [-1, 1].map(|by| world.beside(x, by, words));
                let here = row[x as usize];
                let left =
                    here << 1 | before.map_or(Cells::ZERO, |x| row[x as usize] >> last_bit(x));
                let right =
                    here >> 1 | after.map_or(Cells::ZERO, |next| row[next as usize] << last_bit(x));
                sum(count_of(left), count_of(here), count_of(right))
            })
        });
        let rows = Self { counts: row_sums.collect(), cells };
        let mut counts = Vec::with_capacity(rows.counts.len());
        for y in 0..size.y {
            let [up, down] = [-1, 1].map(|by| world.beside(y, by, size.y));
            counts.extend((0..words).map(|x| {
                let beside = |y: u32| rows.adjacent(world, (y * words + x) as usize);
                let [up, down] = [up, down].map(|y| y.map_or(Count::default(), beside));
                sum(up, rows.counts[(y * words + x) as usize], down)
            }));
        }
        Self { counts, cells: rows.cells }
    }

    /// What it adds to the count of a cell that is next to it.
    fn adjacent(&self, world: VolumeWorld, at: usize) -> Count {
        if world.rule.has_diagonals { self.counts[at] } else { count_of(self.cells[at]) }
    }
}

fn count_of(cells: Cells) -> Count {
    [cells, Cells::ZERO, Cells::ZERO, Cells::ZERO, Cells::ZERO]
}

#[inline(always)]
fn sum(a: Count, b: Count, c: Count) -> Count {
    let mut carries = (Cells::ZERO, Cells::ZERO);
    std::array::from_fn(|digit| {
        let own = add3(a[digit], b[digit], c[digit]);
        let total = add3(own.ones, carries.0, carries.1);
        carries = (own.twos, total.twos);
        total.ones
    })
}

/// The count includes the cell itself.
fn next_cells(VolumeWorld { rule, law, .. }: VolumeWorld, cells: Cells, count: Count) -> Cells {
    let is_among = |mut set: u32| {
        let mut found = Cells::ZERO;
        while set != 0 {
            let unlike =
                |digit: usize| count[digit] ^ (set.trailing_zeros() >> digit & 1).wrapping_neg();
            found |= !(unlike(0) | unlike(1) | unlike(2) | unlike(3) | unlike(4));
            set &= set - 1;
        }
        found
    };
    let lives = !cells & is_among(rule.birth) | cells & is_among(rule.survival << 1);
    if law == ColourLaw::Superposition {
        return lives;
    }
    // Against half the live count, the highest digit that differs decides.
    let exceeds = |lower: Cells, digit: usize| {
        let differs = count[digit] ^ count[digit + 1].w;
        differs & count[digit] | !differs & lower
    };
    let inherited = (0..4).fold(Cells::ZERO, exceeds) | count[4];
    let newborn = inherited | !(inherited.x | inherited.y | inherited.z);
    (cells | newborn & !cells.w) & lives.w
}
