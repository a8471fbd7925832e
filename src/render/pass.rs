//! The render passes that draw a flat board on the GPU.

use glam::{IVec2, IVec4, UVec2, Vec3};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, CommandEncoder, TextureView};

use super::memory::{self, Memory};
use super::style::{self, BEYOND, GLYPHS, GRID, Style};
use super::target::{begin_pass, covering_pipeline};
use super::tints::Tints;
use super::tone::Tone;
use super::{BoardShot, Footprints, halo};
use crate::device::{Constants, Gpu, Shader, wgsl};
use crate::engine::Coverage;
use crate::model::{Densities, Look, Shading, Skew, Span, Tiling};

/// Mirrors `Frame` in `look/light.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Frame {
    pub corner: UVec2,
    pub to_memory: IVec2,
    pub planes: Vec3,
    pub cell_side: u32,
    pub tone: Tone,
    pub glow: f32,
    pub halo_side: f32,
    pub exposure: f32,
    pub is_ruled: u32,
    pub icon_side: u32,
    pub padding: [u32; 3],
    pub colours: [[f32; 4]; 10],
    pub skew: Skew,
}

/// A shader, and the effects that it is compiled with. An effect that is off costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Remember,
    /// The first step of the glow. The shading is set if the shot has a memory.
    Gather(Option<Shading>, Tiling),
    Blur,
    Superpose {
        memory: Option<Shading>,
        glows: bool,
        in_symbols: bool,
        is_tinted: bool,
        tiling: Tiling,
    },
}

pub struct BoardPass {
    gpu: Gpu,
    target: wgpu::TextureFormat,
    pipelines: Mutex<FxHashMap<Stage, wgpu::RenderPipeline>>,
    /// The textures that this pass has made or been given, until they are released.
    textures: Mutex<Vec<wgpu::Texture>>,
}

/// Coverage on the pass's device. It can be drawn in another view than it was counted for, so panning and zooming
/// never wait for an engine.
pub type Uploaded = Densities<TextureView>;

/// A pass that is ready to be drawn, over some pixels of a target.
pub struct Drawing {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    pub corner: UVec2,
    pub size: UVec2,
}

impl Stage {
    pub fn shader(self, target: wgpu::TextureFormat) -> Shader {
        let (memory, glows, in_symbols, tiling) = match self {
            Self::Gather(memory, tiling) => (memory, false, false, tiling),
            Self::Superpose { memory, glows, in_symbols, tiling, .. } => {
                (memory, glows, in_symbols, tiling)
            }
            Self::Remember | Self::Blur => (None, false, false, Tiling::Squares),
        };
        let float = |number: f32| format!("{number:?}");
        let array = |items: &[String]| format!("array({})", items.join(", "));
        let constants = Constants::default()
            .with("REMEMBERS", memory.is_some())
            .with("BY_AGE", memory == Some(Shading::Age))
            .with("BY_ACTIVITY", memory == Some(Shading::Activity))
            .with("GLOWS", glows)
            .with("IN_SYMBOLS", in_symbols)
            .with("TINTED", matches!(self, Self::Superpose { is_tinted: true, .. }))
            .with("ONE_STATE", Densities::ONE_STATE)
            .with("IN_HEXAGONS", tiling == Tiling::Hexagons)
            .with("HEXAGON_ROW", float(Skew::ROW))
            .with("SMALLEST_SHAPED", float(Skew::SMALLEST_SHAPED))
            .with("FULL", float(Densities::FULL as f32))
            .with("WHOLE", float(Span::WHOLE.into()))
            .with("OLD", float(Look::OLD as f32))
            .with("TRAIL", float(style::TRAIL))
            .with("RESTING", float(style::RESTING))
            .with("HALO_KNEE", float(halo::KNEE))
            .with("REACH", halo::REACH)
            .with("WEIGHTS", array(&halo::weights().map(float)))
            .with("SMALLEST_LETTERED", style::SMALLEST_LETTERED)
            .with("GLYPH_SIDE", style::GLYPH_SIDE)
            .with("GLYPHS", array(&GLYPHS.map(|glyph| format!("{glyph}u"))))
            .with("SRGB_TARGET", target.is_srgb());
        let (name, own) = match self {
            Self::Remember => ("remember", wgsl!("look/remember")),
            Self::Gather(..) => ("gather", wgsl!("look/light", "look/skew", "look/gather")),
            Self::Blur => ("blur", wgsl!("look/blur")),
            Self::Superpose { .. } => {
                ("superpose", wgsl!("look/light", "look/skew", "look/tints", "superpose"))
            }
        };
        Shader::new(name, constants, &[wgsl!("common/target", "look/tone"), own])
    }
}

impl BoardPass {
    pub fn new(gpu: &Gpu, target: wgpu::TextureFormat) -> Self {
        Self { gpu: gpu.clone(), target, pipelines: Mutex::default(), textures: Mutex::default() }
    }

    /// Between frames, frees every texture but those of the coverage that is still `wanted`.
    pub fn release_all_but(&self, wanted: &[&Uploaded]) {
        let is_unused =
            |texture: &mut wgpu::Texture| wanted.iter().all(|kept| kept.bins.texture() != texture);
        let mut textures = self.textures.lock();
        textures.extract_if(.., is_unused).for_each(|unused| crate::device::release(&unused));
    }

    fn view_of(&self, texture: wgpu::Texture) -> TextureView {
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        self.textures.lock().push(texture);
        view
    }

    /// Coverage that is on a device must be on this one.
    pub fn upload(&self, coverage: Coverage) -> Uploaded {
        match coverage {
            Coverage::Device(_, Densities { grid, grain, bins }) => {
                Densities { grid, grain, bins: self.view_of(bins) }
            }
            Coverage::Host(Densities { grid, grain, bins }) => {
                Densities { grid, grain, bins: self.texture_of(grid.size, Coverage::FORMAT, &bins) }
            }
        }
    }

    /// Records the pass that adds a generation's coverage to a memory.
    pub fn remember(
        &self,
        encoder: &mut CommandEncoder,
        memory: &mut Memory<TextureView>,
        (now, generation): (&Uploaded, u64),
        shot: &BoardShot,
    ) {
        memory.observe(now, generation, shot, |recall, size, sources| {
            self.render(
                encoder,
                Stage::Remember,
                size,
                *recall,
                &sources.map(|source| &source.bins),
            )
        });
    }

    /// Records a shot's preparatory passes, and returns the final one, which draws at `corner`.
    pub fn prepare(
        &self,
        encoder: &mut CommandEncoder,
        densities: &Uploaded,
        memory: Option<&Uploaded>,
        corner: UVec2,
        shot: &BoardShot,
    ) -> Drawing {
        let size = shot.view.size();
        let memory = memory.filter(|_| shot.remembers());
        let shading = memory.map(|_| shot.look.shading);
        let memory = memory.unwrap_or(densities);
        let frame = frame(corner, shot, densities, memory);
        let tiling = shot.view.tiling();
        let halo = shot.glows().then(|| {
            let side = halo::texel_side(size);
            let (spans, skew) =
                self.upload_footprints(shot.halo_footprints(&shot.view, side, &densities.grid));
            let size = shot.view.coarsened(side).size();
            let sources = [&spans, &densities.bins, &memory.bins];
            let stage = Stage::Gather(shading, tiling);
            let light = self.render(encoder, stage, size, Frame { skew, ..frame }, &sources);
            [IVec4::X, IVec4::Y].into_iter().fold(light, |light, axis| {
                self.render(encoder, Stage::Blur, size, axis.to_array(), &[&light])
            })
        });
        let in_symbols = shot.style == Style::Symbols;
        let tints = Tints::of(shot);
        let frame = Frame { icon_side: tints.as_ref().map_or(0, |tints| tints.icon_side), ..frame };
        let tints = tints
            .map(|tints| self.texture_of(tints.size, wgpu::TextureFormat::R32Uint, &tints.table));
        let stage = Stage::Superpose {
            memory: shading,
            glows: halo.is_some(),
            in_symbols,
            is_tinted: tints.is_some(),
            tiling,
        };
        let (spans, skew) = self.upload_footprints(shot.footprints(&shot.view, &densities.grid));
        // A texture that the stage does not read must still be bound.
        let [halo, tints] = [&halo, &tints].map(|texture| texture.as_ref().unwrap_or(&memory.bins));
        let sources = [&spans, &densities.bins, &memory.bins, halo, tints];
        Drawing { corner, ..self.drawing(stage, size, Frame { skew, ..frame }, &sources) }
    }

    /// Records a pass into a new texture.
    fn render(
        &self,
        encoder: &mut CommandEncoder,
        stage: Stage,
        size: UVec2,
        uniform: impl bytemuck::Pod,
        sources: &[&TextureView],
    ) -> TextureView {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let made =
            self.view_of(self.gpu.texture("a look", size.extend(1), Coverage::FORMAT, usage));
        self.drawing(stage, size, uniform, sources).draw(&mut begin_pass(encoder, &made));
        made
    }

    fn drawing(
        &self,
        stage: Stage,
        size: UVec2,
        uniform: impl bytemuck::Pod,
        sources: &[&TextureView],
    ) -> Drawing {
        let target =
            if let Stage::Superpose { .. } = stage { self.target } else { Coverage::FORMAT };
        let compile = || covering_pipeline(&self.gpu, &stage.shader(target), target);
        let pipeline = self.pipelines.lock().entry(stage).or_insert_with(compile).clone();
        let uniform = self.gpu.uniform(uniform);
        let textures = sources.iter().copied().map(BindingResource::TextureView);
        let resources: Vec<BindingResource<'_>> =
            [uniform.as_entire_binding()].into_iter().chain(textures).collect();
        let bindings = self.gpu.bind(&pipeline.get_bind_group_layout(0), &resources);
        Drawing { pipeline, bindings, corner: UVec2::ZERO, size }
    }

    /// Uploads the footprints. A shader is bound to both spans and a skew, and reads whichever its tiling uses.
    fn upload_footprints(&self, footprints: Footprints) -> (TextureView, Skew) {
        let (mut spans, skew) = match footprints {
            Footprints::Squares(spans) => (spans, Skew::default()),
            Footprints::Hexagons(skew) => (Default::default(), skew),
        };
        let longest = spans[0].len().max(spans[1].len()).max(1);
        spans.iter_mut().for_each(|spans| spans.resize(longest, Span::default()));
        let size = UVec2::new(longest as u32, 2);
        (self.texture_of(size, wgpu::TextureFormat::Rgba32Sint, &spans.concat()), skew)
    }

    fn texture_of<T: bytemuck::Pod>(
        &self,
        size: UVec2,
        format: wgpu::TextureFormat,
        texels: &[T],
    ) -> TextureView {
        let usage = wgpu::TextureUsages::empty();
        let texture = self.gpu.texture("to be drawn", size.extend(1), format, usage);
        let bytes_per_row = Some(size.x * size_of::<T>() as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let bytes = bytemuck::cast_slice(texels);
        self.gpu.queue.write_texture(texture.as_image_copy(), bytes, layout, texture.size());
        self.view_of(texture)
    }
}

impl Drawing {
    /// The drawing must lie within the pass's target.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_scissor_rect(self.corner.x, self.corner.y, self.size.x, self.size.y);
        pass.draw(0..3, 0..1);
    }
}

fn frame(corner: UVec2, shot: &BoardShot, densities: &Uploaded, memory: &Uploaded) -> Frame {
    let Look { palette, glow, exposure, .. } = shot.look;
    let shades =
        [BEYOND, GRID].map(|shade| Vec3::from(palette.shade(shade).map(f32::from)) / 255.0);
    let colours = [&palette.corners()[..], &shades].concat();
    Frame {
        corner,
        to_memory: memory::offset(densities.grid, memory.grid),
        planes: shot.plane_weights(),
        cell_side: shot.view.cell_side(),
        tone: Tone::of(shot, densities),
        glow,
        halo_side: halo::texel_side(shot.view.size()) as f32,
        exposure: exposure.exp2(),
        is_ruled: shot.is_ruled().into(),
        icon_side: 0,
        padding: [0; 3],
        colours: std::array::from_fn(|index| colours[index].extend(1.0).to_array()),
        skew: Skew::default(),
    }
}
