//! The yardstick for volumes in `lifeplus bench`: one cell to an invocation, on a wrapping board.

use glam::UVec3;

use crate::device::{Brick, Constants, Gpu, Shader, wgsl};
use crate::model::{Colour, Extent, Plane, Solid, Volume, VolumeRule};
use crate::{Error, Result};

pub struct VolumeBaseline {
    gpu: Gpu,
    pipeline: wgpu::ComputePipeline,
    /// The current generation first.
    copies: [Brick; 2],
}

impl VolumeBaseline {
    pub fn shader(rule: VolumeRule) -> Shader {
        let constants = Constants::default()
            .with("BIRTH", format_args!("{}u", rule.birth))
            .with("SURVIVAL", format_args!("{}u", rule.survival));
        Shader::new("volume baseline", constants, &[wgsl!("volume/baseline")])
    }

    pub fn new(gpu: &Gpu, Volume { world, cells, .. }: &Volume) -> Result<Self> {
        const LONGEST_SIDE: u32 = 512;
        let size = cells.size();
        let copy = || {
            let fits = size.max_element() <= LONGEST_SIDE;
            fits.then(|| Brick::new(gpu, size, wgpu::TextureFormat::Rgba8Uint)).flatten().ok_or_else(|| {
                Error::Limit(format!(
                    "the baseline shader cannot hold {}: its limit is {LONGEST_SIDE} a side, the adapter allowing",
                    Extent::of(size)
                ))
            })
        };
        let copies = [copy()?, copy()?];
        let texel = |place: UVec3| {
            let [red, green, blue] = Plane::ALL.map(|plane| u8::from(cells.get(place).has(plane)));
            [red, green, blue, 0]
        };
        copies[0].write(gpu, 0, &places(size).map(texel).collect::<Vec<[u8; 4]>>())?;
        Ok(Self {
            gpu: gpu.clone(),
            pipeline: Self::shader(world.rule).compute_pipeline(gpu),
            copies,
        })
    }

    /// Returns when the GPU has finished.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        for _ in 0..generations {
            let (mut encoder, [from, to]) = (self.gpu.encoder(), &self.copies);
            let resources = [from.binding(), to.binding()];
            self.gpu.dispatch(
                &mut encoder,
                &self.pipeline,
                &resources,
                from.workgroups(from.size.z),
            );
            self.gpu.submit(encoder)?;
            self.copies.reverse();
        }
        self.gpu.finish()
    }

    pub fn cells(&self) -> Result<Solid> {
        let size = self.copies[0].size;
        let (mut texels, mut cells) =
            (vec![[0_u8; 4]; size.element_product() as usize], Solid::empty(size));
        self.copies[0].read(&self.gpu, 0, &mut texels)?;
        for (place, [red, green, blue, _]) in places(size).zip(texels) {
            cells.set(place, Colour::from_state(red | green << 1 | blue << 2));
        }
        Ok(cells)
    }
}

fn places(size: UVec3) -> impl Iterator<Item = UVec3> {
    (0..size.element_product())
        .map(move |at| UVec3::new(at, at / size.x, at / size.x / size.y) % size)
}
