//! A volume in two packed 3D textures, stepped from one into the other.

use async_trait::async_trait;
use glam::{UVec2, UVec3};

use super::all_layers;
use crate::device::{Constants, Gpu, Shader, Texture3d, Throttle, wgsl};
use crate::engine::Engine;
use crate::fault::{Fault, Result};
use crate::model::{
    Census, Colour, ColourLaw, Extent, Pattern, Point, Population, Rect, Solid, Texel, Volume,
    VolumeCensus, VolumeSetting, VolumeWorld,
};
use crate::words;

/// The layers that an invocation steps. It reads two more, so fewer would waste loads, and more
/// would leave a GPU short of invocations: 256³ has 65,536.
const WALK: u32 = 8;

/// The rows in a zone, which is the least that can be skipped as empty.
const ZONE_ROWS: u32 = 8;

/// Texels that even a slow adapter steps in a moment.
const FIRST_BUDGET: f64 = 65_536.0;

/// A dispatch costs about as much as stepping so many texels.
const DISPATCH_COST: u32 = 1024;

/// The most dispatches in one submission, however small the volume, since the host must record each.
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
    world: VolumeWorld,
    size: UVec3,
    generation: u64,
    /// The current generation first.
    copies: [Texture3d; 2],
    step: wgpu::ComputePipeline,
    /// For each zone, when it last had life within reach.
    stamps: wgpu::Buffer,
    time: u32,
    throttle: Throttle,
    /// The layers stepped so far, in a generation that is too large for one slice.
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
    Shader::new("volume step", constants, &[wgsl!("common/gates", "volume/step")]).unrolled()
}

pub fn survey_shader() -> Shader {
    Shader::new("volume survey", Constants::default(), &[wgsl!("volume/survey")])
}

/// A texture for the cells of a board of this size, or an error that gives the adapter's limit.
pub async fn packed_texture(gpu: &Gpu, size: UVec3) -> Result<Texture3d> {
    let texels = Solid::texels_for(size);
    let side = gpu.device.limits().max_texture_dimension_3d;
    let extent = Extent::of(size);
    let adapter = gpu.summary();
    if texels.max_element() > side {
        let limit = Extent::of(UVec3::new(32 * side, side, side));
        return Err(Fault::full(format!(
            "a volume of {extent} is too large for {adapter}, whose limit is {limit}, memory allowing"
        )).advise("; [engine=cpu] has no such limit"));
    }
    Texture3d::new(gpu, texels, wgpu::TextureFormat::Rgba32Uint).await?.ok_or_else(|| {
        let needed = words::memory(u128::from(texels.element_product()) * size_of::<Texel>() as u128);
        Fault::full(format!(
            "a volume of {extent} needs {needed} for each generation, which is over the limit of {adapter}"
        ))
    })
}

pub async fn upload(gpu: &Gpu, cells: &Solid) -> Result<Texture3d> {
    let texture = packed_texture(gpu, cells.size()).await?;
    texture.write(gpu, 0, cells.texels()).await.map(|()| texture)
}

pub fn check_back_end(gpu: &Gpu) -> Result<()> {
    let refusal = || {
        Fault::no_gpu(format!(
            "{} cannot step a volume: that needs Vulkan, Metal or DirectX 12",
            gpu.summary()
        ))
    };
    Texture3d::is_writable_on(gpu).then_some(()).ok_or_else(refusal)
}

/// New stamps are all zero, which at time 0 is recent enough for every zone to be stepped.
fn stamps(gpu: &Gpu, size: UVec3) -> wgpu::Buffer {
    let zones = size.y.div_ceil(ZONE_ROWS) * size.z.div_ceil(WALK);
    gpu.buffer("stamps", u64::from(zones) * 4, wgpu::BufferUsages::STORAGE)
}

impl Drop for GpuVolume {
    fn drop(&mut self) {
        self.copies.iter().for_each(|copy| crate::device::release(copy.view.texture()));
    }
}

impl GpuVolume {
    /// An engine whose kernel has not been checked against the reference.
    pub async fn on_trial(gpu: &Gpu, volume: &Volume) -> Result<Self> {
        let Volume { world, ref cells, generation, .. } = *volume;
        let size = cells.size();
        Ok(Self {
            gpu: gpu.clone(),
            world,
            size,
            generation,
            copies: [upload(gpu, cells).await?, packed_texture(gpu, size).await?],
            step: step_shader(world).compute_pipeline(gpu),
            stamps: stamps(gpu, size),
            time: 0,
            throttle: Throttle::new(FIRST_BUDGET),
            layers_done: 0,
        })
    }

    /// Reads back `layers` layers, starting at `first`.
    async fn read(&self, first: u32, layers: u32) -> Result<Solid> {
        let mut cells = Solid::empty(self.size.with_z(layers));
        self.copies[0].read(&self.gpu, first, cells.texels_mut()).await.map(|()| cells)
    }
}

#[async_trait(?Send)]
impl Engine<Volume> for GpuVolume {
    fn generation(&self) -> u64 {
        self.generation
    }

    async fn advance(&mut self, goal: u64) -> Result<()> {
        self.throttle.make_room().await?;
        let budget = self.throttle.budget();
        let layer = self.copies[0].size.truncate().element_product();
        let affordable = ((budget / f64::from(layer)) as u32).clamp(1, self.size.z);
        // Each dispatch's work, its number of layers, and the generations that are made before it.
        let mut dispatches: Vec<(Work, u32, usize)> = Vec::new();
        let mut spent = 0.0;
        let mut made = 0;
        while spent < budget
            && (made as u64) < goal - self.generation
            && dispatches.len() < MOST_DISPATCHES
        {
            let layers = affordable.next_multiple_of(WALK).min(self.size.z - self.layers_done);
            let work = Work { width: self.size.x, first_layer: self.layers_done, time: self.time };
            dispatches.push((work, layers, made));
            spent += f64::from(layer * layers + DISPATCH_COST);
            self.layers_done = (self.layers_done + layers) % self.size.z;
            if self.layers_done == 0 {
                self.time = self.time.wrapping_add(1);
                made += 1;
            }
        }

        let mut commands = self.gpu.commands();
        let works = commands.uniforms(dispatches.iter().map(|(work, ..)| *work));
        let dispatch = |(index, &(_, layers, before)): (usize, &(Work, u32, usize))| {
            let [from, to] = [before, before + 1].map(|turn| self.copies[turn % 2].binding());
            let resources = [from, to, works.binding(index), self.stamps.as_entire_binding()];
            (resources, self.copies[0].workgroups(layers.div_ceil(WALK)))
        };
        commands.dispatch(&self.step, dispatches.iter().enumerate().map(dispatch));
        self.throttle.submit(commands, spent)?;
        self.copies.rotate_left(made % 2);
        self.generation += made as u64;
        Ok(())
    }

    async fn flip(&mut self, flips: &Pattern) -> Result<()> {
        // The new life may be anywhere, and may make the work far slower than it was.
        self.stamps = stamps(&self.gpu, self.size);
        self.time = 0;
        self.throttle.start_again(FIRST_BUDGET);
        self.layers_done = 0;
        let mut flips: Vec<(UVec3, Colour)> =
            flips.cells().map(|(cell, planes)| (Solid::unspread(cell), planes)).collect();
        flips.sort_unstable_by_key(|(place, _)| place.z);
        for alike in flips.chunk_by(|a, b| a.0.z == b.0.z) {
            let z = alike[0].0.z;
            let mut layer = self.read(z, 1).await?;
            for &(place, planes) in alike {
                layer.set(place.with_z(0), layer.get(place.with_z(0)) ^ planes);
            }
            self.copies[0].write(&self.gpu, z, layer.texels()).await?;
        }
        Ok(())
    }

    async fn census(&mut self) -> Result<VolumeCensus> {
        type Report = [[u32; 4]; 2];
        let mut commands = self.gpu.commands();
        let reports = commands.zeros(self.size.z as usize * size_of::<Report>());
        let resources = [self.copies[0].binding(), reports.binding()];
        let rows = UVec2::new(self.size.y.div_ceil(64), self.size.z);
        commands.dispatch(&survey_shader().compute_pipeline(&self.gpu), [(resources, rows)]);
        let readback = commands.read_back(&reports);
        let unpack = |[counts, [left, top, right, bottom]]: Report| {
            let [corner, end] =
                [[!left, !top], [right, bottom]].map(|[x, y]| Point::new(x.into(), y.into()));
            let bounds = (right > 0).then(|| Rect::between(corner, end));
            Census { population: Population::from_counts(counts), bounds }
        };
        let layers = commands.submit()?.collect(&readback).await?;
        Ok(VolumeCensus::of_layers(layers.into_iter().map(unpack)))
    }

    async fn live_tiles(&mut self, _: Rect) -> Result<Vec<Point>> {
        Ok(all_layers(self.size))
    }

    async fn cells(&mut self, layers: &[Point]) -> Result<Pattern> {
        let mut cells = Pattern::default();
        for run in layers.chunk_by(|a, b| a.y + 1 == b.y) {
            let first = run[0].y as u32;
            let read = self.read(first, run.len() as u32).await?;
            (0..read.size().z).for_each(|z| cells.absorb(read.spread_layer(z, first + z)));
        }
        Ok(cells)
    }

    async fn snapshot(&mut self, _: VolumeSetting) -> Result<Volume> {
        let cells = self.read(0, self.size.z).await?;
        Ok(Volume { generation: self.generation, ..Volume::new(self.world, cells) })
    }

    async fn bytes(&mut self) -> Result<f64> {
        Ok(self.copies[0].size.as_dvec3().element_product() * size_of::<Texel>() as f64)
    }

    async fn image(&mut self, gpu: &Gpu) -> Result<Texture3d> {
        if *gpu != self.gpu {
            return upload(gpu, &self.read(0, self.size.z).await?).await;
        }
        let copy = packed_texture(gpu, self.size).await?;
        let mut commands = gpu.commands();
        self.copies[0].copy_to(&mut commands, &copy);
        commands.submit().map(|_| copy)
    }
}
