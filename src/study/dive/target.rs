//! Finds a cell to dive to, with every plane in sight all the way down.

use std::collections::BinaryHeap;

use glam::{IVec2, UVec2};

use crate::engine::Run;
use crate::fault::Result;
use crate::model::{Densities, Point, Rect, Size, View};

/// How many planes, and how many colours, there are within a few bins of a place.
type Variety = (u32, u32);

/// Closes in on the places with most planes. Planes that share a bin may still miss each other
/// within it, so the search is best-first: it goes back to another bin sooner than lose a plane.
pub async fn where_planes_meet(run: &mut Run, whole: Rect) -> Result<Point> {
    const BINS: u32 = 48;
    const BRANCHES: usize = 4;
    /// After this many regions, the search stops backtracking and goes straight down.
    const MOST_BACKTRACKING: u32 = 800;
    const LOW_LEVEL: u32 = 3;
    let mut places = BinaryHeap::new();
    let mut region = whole;
    for visited in 0.. {
        let densities = run.densities(&View::fitted(region, UVec2::splat(BINS))).await?;
        let grid = densities.grid;
        let size = grid.size.as_ivec2();
        let rank_bin = |bin: IVec2| {
            let planes = state(&densities, bin).count_ones();
            ((planes, variety(&densities, bin, 3), -(bin - size / 2).length_squared()), bin)
        };
        let mut ranked: Vec<((u32, Variety, i32), IVec2)> = grid.bins().map(rank_bin).collect();
        ranked.sort_by_key(|&(rank, _)| std::cmp::Reverse(rank));
        if visited >= MOST_BACKTRACKING {
            places.clear();
        }
        let mut taken: Vec<IVec2> = Vec::new();
        for ((shared, (near, colours), centrality), bin) in ranked {
            let is_apart = taken.iter().all(|&other| bin.chebyshev_distance(other) > 6);
            if taken.len() < BRANCHES && is_apart {
                taken.push(bin);
                let depth = -i64::from(grid.level);
                // High up, planes that are only near each other seldom meet further down.
                let planes = if grid.level > LOW_LEVEL { shared } else { near };
                let rank = (shared > 0, planes, near, depth, shared, colours, centrality);
                places.push((rank, grid.cells_of(bin).corner().reading_order(), grid.level));
            }
        }
        let Some((_, (y, x), level)) = places.pop() else { break };
        if level == 0 {
            return Ok(Point::new(x, y));
        }
        let side = 1 << level;
        let middle = Rect::new(Point::new(x, y), Size::new(side, side)).middle();
        region = Size::new(7 * side, 7 * side).centred().shifted(middle);
    }
    Ok(whole.middle())
}

/// A bright and colourful patch near the middle, if `bounds` is large and lit nearly all over, as a living
/// photograph is. In such a picture the planes meet everywhere, and most often where it is dark.
pub async fn brightest_patch(run: &mut Run, bounds: Rect) -> Result<Option<Rect>> {
    const BINS: u32 = 32;
    const SHORTEST_SIDE: u64 = 512;
    /// A board with fewer than one live cell in this many is a figure, and not a picture.
    const THINNEST: u128 = 500;
    let population = run.census().await?.population.any;
    if bounds.width.min(bounds.height) < SHORTEST_SIDE
        || population < bounds.size().area() / THINNEST
    {
        return Ok(None);
    }
    let densities = run.densities(&View::fitted(bounds, UVec2::splat(BINS))).await?;
    let grid = densities.grid;
    let size = grid.size.as_ivec2();
    if 2 * grid.bins().filter(|&bin| state(&densities, bin) != 0).count() < densities.bins.len() {
        return Ok(None);
    }
    let score = |&bin: &IVec2| {
        let planes = densities.bin(bin).unwrap_or_default().into_iter().take(3);
        let from_middle = (2 * bin + 1 - size).as_vec2() / size.as_vec2();
        let nearness = (1.0 - from_middle.length()).max(0.0);
        (planes.map(|density| f32::from(density).sqrt()).sum::<f32>() * nearness * 1e3) as u64
    };
    Ok(grid.bins().max_by_key(score).map(|bin| grid.cells_of(bin)))
}

/// The most colourful of the places about which a fractal repeats, which are the multiples of its
/// `unit`. The fractal repeats every `period` octaves, so only that many octaves are examined.
pub async fn where_it_repeats(run: &mut Run, whole: Rect, unit: u64, period: u32) -> Result<Point> {
    const BINS: u32 = 24;
    const MOST_TRIED: usize = 2000;
    let unit = unit as i64;
    let [first, last] =
        [whole.corner(), whole.last()].map(|Point { x, y }| Point::new(x / unit, y / unit));
    let mut multiples: Vec<Point> =
        Rect::between(first, last + Point::new(1, 1)).points().collect();
    multiples.sort_by_key(|Point { x, y }| (x * x + y * y, -x, -y));
    let lowest = unit.ilog2() / 3;
    let mut best = None;
    for Point { x, y } in multiples.into_iter().take(MOST_TRIED) {
        let cell = Point::new(x * unit, y * unit);
        let (mut planes, mut colours, mut lit) = (3, 0, 0);
        for level in (lowest..lowest + period).chain([0]) {
            let densities = densities_around(run, cell, BINS, level).await?;
            let (near, seen) = variety(&densities, IVec2::ZERO, BINS as i32);
            let alive = densities.bins.iter().filter(|&&bin| bin != [0; 4]).count();
            // A picture that is all lit is as dull as an empty one.
            lit += alive.min((BINS * BINS) as usize * 5 / 4 - alive.min((BINS * BINS) as usize));
            (planes, colours) = (planes.min(near), colours + seen);
            if best.is_some_and(|((most, _, _), _)| planes < most) {
                break;
            }
        }
        let rank = (planes, colours, lit);
        best = best.filter(|&(better, _)| better >= rank).or(Some((rank, cell)));
    }
    Ok(best.map_or(whole.middle(), |(_, cell)| cell))
}

/// The fewest planes in view on the way down to `cell`, and whether colours are mixed all the way.
pub async fn visibility(run: &mut Run, whole: Rect, cell: Point) -> Result<(u32, bool)> {
    const BINS: u32 = 48;
    let top = (whole.width.max(whole.height) / u64::from(BINS)).max(1).ilog2();
    let mut least = (3, true);
    for level in 0..=top {
        let densities = densities_around(run, cell, BINS, level).await?;
        let (planes, colours) = variety(&densities, IVec2::ZERO, BINS as i32);
        least = (least.0.min(planes), least.1 && colours > 3);
    }
    Ok(least)
}

/// A square of `bins` by `bins` bins, each 2^`level` cells wide, centred on `cell`.
pub async fn densities_around(
    run: &mut Run,
    cell: Point,
    bins: u32,
    level: u32,
) -> Result<Densities> {
    let side = u64::from(bins) << level;
    run.densities(&View::shrunk(Size::new(side, side).centred().shifted(cell), level)).await
}

/// A bit for each plane that has live cells in `bin`.
fn state(densities: &Densities, bin: IVec2) -> u32 {
    let density = densities.bin(bin).unwrap_or_default();
    (0..3).fold(0, |state, plane| state | u32::from(density[plane] > 0) << plane)
}

fn variety(densities: &Densities, bin: IVec2, reach: i32) -> Variety {
    let around = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
    let states = around.map(|step| state(densities, bin + step));
    let (planes, colours) = states
        .fold((0_u32, 0_u32), |(planes, colours), state| (planes | state, colours | 1 << state));
    (planes.count_ones(), colours.count_ones())
}
