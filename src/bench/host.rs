//! Times the host's share of the GPU engine's work. If the host is slower than the GPU, the GPU sits idle.

use std::time::{Duration, Instant};

use crate::device::Wait;
use crate::engine::gpu::GpuEngine;
use crate::engine::{Backend, Engine};
use crate::fault::Result;
use crate::model::{Board, Size, World};
use crate::source::Soup;

/// Generations to run before timing. By then kernels are compiled, and the plans have begun to repeat.
const WARM_UP: u64 = 192;
const GENERATIONS: u64 = 256;

/// The seconds that the host spends on each tile for each pass: on planning, recording and
/// submitting. The soup is on the open plane, which takes the most planning. The queue is left to
/// empty before each call, so that none of the time is waiting.
pub fn host_time(backend: &Backend, size: Size) -> Result<Option<f64>> {
    let Backend::Gpu(gpu, shape) = backend else { return Ok(None) };
    let soup = Board::of(World::default(), Soup::default().fill(size.centred()).wait()?)?;
    let mut engine = GpuEngine::new(gpu, *shape, &soup).wait()?;
    let mut spent = Duration::ZERO;
    let mut tile_generations = 0;
    while engine.generation() < WARM_UP + GENERATIONS {
        gpu.finish().wait()?;
        let first = engine.generation();
        let began = Instant::now();
        engine.advance(WARM_UP + GENERATIONS).wait()?;
        if first >= WARM_UP {
            spent += began.elapsed();
            tile_generations += engine.awake_tiles() as u64 * (engine.generation() - first);
        }
    }
    let tile_passes = tile_generations as f64 / f64::from(shape.depth);
    Ok((tile_generations > 0).then(|| spent.as_secs_f64() / tile_passes))
}
