//! A volume in two packed 3D textures, stepped from one into the other.

use glam::{UVec2, UVec3};

use crate::device::{Brick, Constants, Gpu, Readback, Shader, Throttle, wgsl};
use crate::model::{
    Census, Colour, ColourLaw, Extent, Point, Population, Rect, Solid, Texel, Volume, VolumeCensus,
    VolumeWorld,
};
use crate::{Error, Result, words};

/// The layers that an invocation steps. It reads two more, so fewer would waste loads, and more
/// would leave a GPU short of invocations: 256³ has 65,536.
const WALK: u32 = 8;

/// The rows in a zone, which is the least that can be skipped as empty.
const ZONE_ROWS: u32 = 8;

/// Texels that even a slow adapter steps in a moment.
const FIRST_BUDGET: f64 = 65_536.0;

/// A dispatch costs about as much as stepping so many texels.
const DISPATCH_COST: u32 = 1024;

/// Each is a command buffer on Metal, which allows only a few thousand.
const MOST_DISPATCHES: usize = 512;

/// Mirrors `Work` in `volume/step.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Work {
    pub width: u32,
    pub first_layer: u32,
    pub time: u32,
}

pub struct GpuVolume {
    gpu: Gpu,
    size: UVec3,
    /// The current generation first.
    copies: [Brick; 2],
    step: wgpu::ComputePipeline,
    /// For each zone, when it last had life within reach.
    stamps: wgpu::Buffer,
    time: u32,
    throttle: Throttle,
    /// Of a generation that is too large for one slice, and is under way.
    layers_done: u32,
}

pub fn step_shader(VolumeWorld { rule, law, wraps }: VolumeWorld) -> Shader {
    let constants = Constants::default()
        .with("BIRTH", format_args!("{}u", rule.birth))
        .with("SURVIVAL", format_args!("{}u", rule.survival))
        .with("DIAGONALS", rule.has_diagonals)
        .with("MAJORITY", law == ColourLaw::Majority)
        .with("WRAPS", wraps)
        .with("WALK", format_args!("{WALK}u"))
        .with("ZONE_ROWS", format_args!("{ZONE_ROWS}u"));
    Shader::new("volume step", constants, &[wgsl!("common/gates", "volume/step")])
}

pub fn survey_shader() -> Shader {
    Shader::new("volume survey", Constants::default(), &[wgsl!("volume/survey")])
}

/// A texture for the cells of a board of this size, or an error that gives the adapter's limit.
pub fn packed_brick(gpu: &Gpu, size: UVec3) -> Result<Brick> {
    let (texels, limits) = (Solid::texels_for(size), gpu.device.limits());
    let (side, extent, adapter) =
        (limits.max_texture_dimension_3d, Extent::of(size), gpu.summary());
    if texels.max_element() > side {
        let limit = Extent::of(UVec3::new(32 * side, side, side));
        return Err(Error::Limit(format!(
            "a volume of {extent} is too large for {adapter}, whose limit is {limit}, memory allowing; --engine cpu has no such limit"
        )));
    }
    gpu.check()?;
    Brick::new(gpu, texels, wgpu::TextureFormat::Rgba32Uint).ok_or_else(|| {
        let needed = words::memory(u128::from(texels.element_product()) * size_of::<Texel>() as u128);
        Error::Limit(format!(
            "a volume of {extent} needs {needed} for each generation, which is over the limit of {adapter}"
        ))
    })
}

pub fn check_back_end(gpu: &Gpu) -> Result<()> {
    let refusal = || {
        Error::Gpu(format!(
            "{} cannot step a volume: that needs Vulkan, Metal or DirectX 12",
            gpu.summary()
        ))
    };
    Brick::is_writable_on(gpu).then_some(()).ok_or_else(refusal)
}

/// All zero, which at first is recent enough for every zone to be stepped.
fn stamps(gpu: &Gpu, size: UVec3) -> wgpu::Buffer {
    let zones = size.y.div_ceil(ZONE_ROWS) * size.z.div_ceil(WALK);
    gpu.buffer("stamps", u64::from(zones) * 4, wgpu::BufferUsages::STORAGE)
}

impl GpuVolume {
    pub fn new(gpu: &Gpu, volume: &Volume) -> Result<Self> {
        check_back_end(gpu)?;
        let size = volume.cells.size();
        let copies = [packed_brick(gpu, size)?, packed_brick(gpu, size)?];
        copies[0].write(gpu, 0, volume.cells.texels())?;
        let (step, throttle) =
            (step_shader(volume.world).compute_pipeline(gpu), Throttle::new(FIRST_BUDGET));
        let stamps = stamps(gpu, size);
        Ok(Self { gpu: gpu.clone(), size, copies, step, stamps, time: 0, throttle, layers_done: 0 })
    }

    pub fn current(&self) -> &Brick {
        &self.copies[0]
    }

    /// Both generations together.
    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        let texels = |copy: &Brick| u64::from(copy.size.element_product());
        self.copies.iter().map(texels).sum::<u64>() * size_of::<Texel>() as u64
    }

    /// Does a moment's work, and says how many of `most` generations that has completed.
    pub fn advance(&mut self, most: u64) -> Result<u64> {
        let (gpu, layer) = (&self.gpu, self.current().size.truncate().element_product());
        let budget = self.throttle.next_budget(gpu)?;
        let affordable = ((budget / f64::from(layer)) as u32).clamp(1, self.size.z);
        let (mut dispatches, mut spent, mut generations) = (Vec::new(), 0.0, 0);
        while spent < budget && generations < most && dispatches.len() < MOST_DISPATCHES {
            let layers = affordable.next_multiple_of(WALK).min(self.size.z - self.layers_done);
            let work = Work { width: self.size.x, first_layer: self.layers_done, time: self.time };
            dispatches.push((work, layers));
            spent += f64::from(layer * layers + DISPATCH_COST);
            self.layers_done = (self.layers_done + layers) % self.size.z;
            if self.layers_done == 0 {
                self.time = self.time.wrapping_add(1);
                generations += 1;
            }
        }

        let (works, mut encoder) =
            (gpu.uniforms(dispatches.iter().map(|(work, _)| *work)), gpu.encoder());
        for (index, (work, layers)) in dispatches.into_iter().enumerate() {
            let [from, to] = &self.copies;
            let resources = [
                from.binding(),
                to.binding(),
                works.binding(index),
                self.stamps.as_entire_binding(),
            ];
            gpu.dispatch(
                &mut encoder,
                &self.step,
                &resources,
                from.workgroups(layers.div_ceil(WALK)),
            );
            if work.first_layer + layers == self.size.z {
                self.copies.reverse();
            }
        }
        self.throttle.submit(gpu, encoder, spent).map(|()| generations)
    }

    pub fn paint(&mut self, cells: &[(UVec3, Colour)]) -> Result<()> {
        let current = &self.copies[0];
        let mut layer = Solid::empty(self.size.with_z(1));
        // The new life may be anywhere, and may make the work far slower than it was.
        self.stamps = stamps(&self.gpu, self.size);
        self.time = 0;
        self.throttle.start_again(FIRST_BUDGET);
        self.layers_done = 0;
        for alike in cells.chunk_by(|a, b| a.0.z == b.0.z) {
            current.read(&self.gpu, alike[0].0.z, layer.texels_mut())?;
            alike.iter().for_each(|&(place, colour)| layer.set(place.with_z(0), colour));
            current.write(&self.gpu, alike[0].0.z, layer.texels())?;
        }
        Ok(())
    }

    pub fn cells(&self) -> Result<Solid> {
        let mut cells = Solid::empty(self.size);
        self.current().read(&self.gpu, 0, cells.texels_mut()).map(|()| cells)
    }

    pub fn census(&self) -> Result<VolumeCensus> {
        type Report = [[u32; 4]; 2];
        let (gpu, bytes) = (&self.gpu, u64::from(self.size.z) * size_of::<Report>() as u64);
        let reports = gpu.buffer(
            "reports",
            bytes,
            wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        );
        let (readback, mut encoder) = (Readback::new(gpu, bytes), gpu.encoder());
        let resources = [self.current().binding(), reports.as_entire_binding()];
        let rows = UVec2::new(self.size.y.div_ceil(64), self.size.z);
        gpu.dispatch(&mut encoder, &survey_shader().compute_pipeline(gpu), &resources, rows);
        encoder.copy_buffer_to_buffer(&reports, 0, readback.buffer(), 0, bytes);
        let unpack = |&[counts, [left, top, right, bottom]]: &Report| {
            let [corner, end] =
                [[!left, !top], [right, bottom]].map(|[x, y]| Point::new(x.into(), y.into()));
            Census {
                population: Population::from_counts(counts),
                bounds: (right > 0).then(|| Rect::between(corner, end)),
            }
        };
        readback.read(gpu, encoder, |bytes| {
            VolumeCensus::of_layers(bytemuck::cast_slice(bytes).iter().map(unpack))
        })
    }
}
