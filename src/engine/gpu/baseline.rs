//! The yardstick for `lifeplus bench`: Conway's rule on a torus, one cell to an invocation.

use glam::UVec2;
use wgpu::BindingResource;

use crate::device::{Constants, Gpu, Shader, wgsl};
use crate::model::{Colour, Pattern, Plane, Rect};
use crate::{Error, Result};

const WORKGROUP_SIDE: u32 = 8;

pub struct Baseline {
    gpu: Gpu,
    board: Rect,
    pipeline: wgpu::ComputePipeline,
    /// The current generation first.
    copies: [wgpu::TextureView; 2],
}

impl Baseline {
    pub fn shader() -> Shader {
        Shader::new("baseline", Constants::default(), &[wgsl!("baseline")])
    }

    pub fn new(gpu: &Gpu, board: Rect, pattern: &Pattern) -> Result<Self> {
        let limit = gpu.device.limits().max_texture_dimension_2d;
        let too_large = || {
            let (size, adapter) = (board.size(), gpu.summary());
            Error::Limit(format!(
                "the baseline shader needs a {size} texture, but the limit of {adapter} is {limit} a side, memory allowing"
            ))
        };
        if board.width.max(board.height) > limit.into() {
            return Err(too_large());
        }
        let size = UVec2::new(board.width as u32, board.height as u32).extend(1);
        let copy = || {
            let (format, usage) =
                (wgpu::TextureFormat::Rgba8Uint, wgpu::TextureUsages::STORAGE_BINDING);
            gpu.texture("baseline", size, format, usage)
                .create_view(&wgpu::TextureViewDescriptor::default())
        };
        let copies = gpu.try_allocate(|| [copy(), copy()]).ok_or_else(too_large)?;

        let mut texels = vec![[0_u8; 4]; board.size().area() as usize];
        for (cell, colour) in pattern.cells() {
            let place = cell - board.corner();
            let [red, green, blue] = Plane::ALL.map(|plane| colour.has(plane).into());
            texels[place.y as usize * board.width as usize + place.x as usize] =
                [red, green, blue, 0];
        }
        gpu.fill(copies[0].texture(), &texels);
        gpu.finish()?;
        Ok(Self { gpu: gpu.clone(), board, pipeline: Self::shader().compute_pipeline(gpu), copies })
    }

    /// Returns when the GPU has finished. Each generation is a submission, to keep them short.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        let workgroups = UVec2::new(self.board.width as u32, self.board.height as u32)
            .map(|cells| cells.div_ceil(WORKGROUP_SIDE));
        for _ in 0..generations {
            let mut encoder = self.gpu.encoder();
            let resources = self.copies.each_ref().map(BindingResource::TextureView);
            self.gpu.dispatch(&mut encoder, &self.pipeline, &resources, workgroups);
            self.gpu.submit(encoder)?;
            self.copies.reverse();
        }
        self.gpu.finish()
    }

    pub fn pattern(&self) -> Result<Pattern> {
        let texels: Vec<[u8; 4]> = self.gpu.read_texture(self.copies[0].texture())?;
        let colours = texels
            .iter()
            .map(|[red, green, blue, _]| Colour::from_state(red | green << 1 | blue << 2));
        Ok(self.board.points().zip(colours).filter(|(_, colour)| colour.is_alive()).collect())
    }
}
