//! The baseline that the engines are measured against: a plain shader with one cell to a texel and to an
//! invocation, on a wrapping board.

use glam::{UVec2, UVec3};
use wgpu::{BindingResource, TextureFormat};

use crate::device::{Constants, Gpu, Shader, Texture3d, Throttle, Wait, wgsl};
use crate::fault::{Fault, Result};
use crate::model::{Board, Colour, Extent, Pattern, Plane, Solid, Volume, VolumeRule};

const WORKGROUP_SIDE: u32 = 8;
const LONGEST_SOLID_SIDE: u32 = 512;

/// The most generations in one submission, each of which the host must record.
const MOST_GENERATIONS: u64 = 1024;

pub struct Baseline {
    gpu: Gpu,
    size: UVec3,
    pipeline: wgpu::ComputePipeline,
    workgroups: UVec2,
    /// The current generation first.
    copies: [wgpu::TextureView; 2],
    /// Measures its work in generations.
    throttle: Throttle,
}

fn flat_shader() -> Shader {
    Shader::new("baseline", Constants::default(), &[wgsl!("baseline")])
}

fn volume_shader(rule: VolumeRule) -> Shader {
    let constants = Constants::default()
        .with("BIRTH", format_args!("{}u", rule.birth))
        .with("SURVIVAL", format_args!("{}u", rule.survival));
    Shader::new("volume baseline", constants, &[wgsl!("volume/baseline")])
}

impl Baseline {
    /// For Conway's rule on a torus.
    pub fn flat(gpu: &Gpu, board: &Board) -> Result<Self> {
        let frame = board.frame();
        let limit = gpu.device.limits().max_texture_dimension_2d;
        let size = UVec3::new(frame.width as u32, frame.height as u32, 1);
        let copy = |()| {
            let usage = wgpu::TextureUsages::STORAGE_BINDING;
            gpu.texture("baseline", size, TextureFormat::Rgba8Uint, usage)
                .create_view(&Default::default())
        };
        let copies = gpu.try_allocate(|| [(); 2].map(copy)).wait()?.ok_or_else(|| {
            Fault::limit(format!(
                "the baseline shader needs a {} texture, but the limit of {} is {limit} a side, memory allowing",
                frame.size(),
                gpu.summary()
            ))
        })?;
        let workgroups = size.truncate().map(|cells| cells.div_ceil(WORKGROUP_SIDE));
        let cells = frame.points().map(|cell| board.pattern.get(cell));
        Self::new(gpu, &flat_shader(), workgroups, copies, cells)
    }

    pub fn volume(gpu: &Gpu, Volume { world, cells, .. }: &Volume) -> Result<Self> {
        let size = cells.size();
        let copy = || {
            let create = || Texture3d::new(gpu, size, TextureFormat::Rgba8Uint).wait();
            let made = if size.max_element() <= LONGEST_SOLID_SIDE { create()? } else { None };
            made.ok_or_else(|| {
                Fault::limit(format!(
                    "the baseline shader cannot hold {}: its limit is {LONGEST_SOLID_SIDE} a side, the adapter allowing",
                    Extent::of(size)
                ))
            })
        };
        let copies = [copy()?, copy()?];
        let workgroups = copies[0].workgroups(size.z);
        let cells = places(size).map(|place| cells.get(place));
        Self::new(gpu, &volume_shader(world.rule), workgroups, copies.map(|copy| copy.view), cells)
    }

    fn new(
        gpu: &Gpu,
        shader: &Shader,
        workgroups: UVec2,
        copies: [wgpu::TextureView; 2],
        cells: impl Iterator<Item = Colour>,
    ) -> Result<Self> {
        let first = copies[0].texture();
        let size = UVec3::new(first.width(), first.height(), first.depth_or_array_layers());
        let texel = |colour: Colour| {
            let [red, green, blue] = Plane::ALL.map(|plane| u8::from(colour.has(plane)));
            [red, green, blue, 0]
        };
        let mut commands = gpu.commands();
        let texels: Vec<[u8; 4]> = cells.map(texel).collect();
        commands.write(&[first.as_image_copy()], size, &texels).wait()?;
        commands.submit()?.confirm().wait()?;
        let pipeline = shader.compute_pipeline(gpu);
        let throttle = Throttle::new(1.0);
        Ok(Self { gpu: gpu.clone(), size, pipeline, workgroups, copies, throttle })
    }

    /// Returns when the GPU has finished. Generations go in batches, as the engine's passes do.
    pub fn step(&mut self, mut generations: u64) -> Result<()> {
        let layout = self.pipeline.get_bind_group_layout(0);
        let mut bind_groups = [[0, 1], [1, 0]].map(|order| {
            self.gpu
                .bind(&layout, &order.map(|copy| BindingResource::TextureView(&self.copies[copy])))
        });
        while generations > 0 {
            self.throttle.make_room().wait()?;
            let batch = (self.throttle.budget() as u64).clamp(1, generations.min(MOST_GENERATIONS));
            let mut commands = self.gpu.commands();
            commands.compute(|pass| {
                pass.set_pipeline(&self.pipeline);
                for bindings in bind_groups.iter().cycle().take(batch as usize) {
                    pass.set_bind_group(0, bindings, &[]);
                    pass.dispatch_workgroups(self.workgroups.x, self.workgroups.y, 1);
                }
            });
            self.throttle.submit(commands, batch as f64)?;
            bind_groups.rotate_left(batch as usize % 2);
            self.copies.rotate_left(batch as usize % 2);
            generations -= batch;
        }
        self.gpu.finish().wait()
    }

    /// The live cells, counted from the board's corner. A volume's layers lie one below another.
    pub fn cells(&self) -> Result<Pattern> {
        let current = self.copies[0].texture().as_image_copy();
        let texels: Vec<[u8; 4]> = self.gpu.commands().read(&[current], self.size).wait()?;
        let colour =
            |[red, green, blue, _]: [u8; 4]| Colour::from_state(red | green << 1 | blue << 2);
        let cells = places(self.size).map(Solid::spread).zip(texels.into_iter().map(colour));
        Ok(cells.filter(|(_, colour)| colour.is_alive()).collect())
    }
}

fn places(size: UVec3) -> impl Iterator<Item = UVec3> {
    (0..size.element_product())
        .map(move |at| UVec3::new(at, at / size.x, at / size.x / size.y) % size)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Backend;
    use crate::model::{Point, VolumeWorld};
    use crate::testing::*;

    #[test]
    fn both_baselines_match_the_reference() {
        let board = soup_board(45, 37, "wrap");
        let mut baseline = Baseline::flat(&gpu(), &board).unwrap();
        baseline.step(9).unwrap();
        let wanted = stepped(&Backend::Reference, &board, 9).pattern;
        assert_eq!(baseline.cells().unwrap(), wanted.shifted(Point::new(22, 18)));

        let world = VolumeWorld { wraps: true, ..VolumeWorld::default() };
        let volume = volume_soup(world, UVec3::new(45, 6, 12), 3, 0.3);
        let mut baseline = Baseline::volume(&gpu(), &volume).unwrap();
        baseline.step(3).unwrap();
        let mut run = run_of(&Backend::Reference, &volume);
        run.step(3).wait().unwrap();
        assert_eq!(baseline.cells(), run.all_cells().wait());
    }

    #[test]
    fn their_shaders_translate_for_every_kind_of_driver() {
        flat_shader().assert_translates();
        volume_shader(VolumeRule::default()).assert_translates();
    }
}
