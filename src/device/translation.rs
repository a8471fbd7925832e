//! For tests: a shader as naga sees it, and as it is given to each kind of driver.

use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::{Gpu, Shader};

impl Shader {
    fn validated(&self) -> (naga::Module, ModuleInfo) {
        let module = naga::front::wgsl::parse_str(&self.source).unwrap();
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
        (module, info.unwrap())
    }

    /// The offsets of a struct's members, and its size.
    pub fn layout_of(&self, name: &str) -> (Vec<usize>, usize) {
        let (module, _) = self.validated();
        let (_, found) =
            module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else {
            panic!("{name} is no struct")
        };
        (members.iter().map(|member| member.offset as usize).collect(), *span as usize)
    }

    /// Without added checks, as the step kernels are compiled.
    pub fn spirv(&self) -> Vec<u32> {
        let (module, info) = self.validated();
        let options = spv::Options {
            force_loop_bounding: false,
            zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
            ..Default::default()
        };
        spv::write_vec(&module, &info, &options, None).unwrap()
    }

    #[track_caller]
    pub fn assert_translates(&self) {
        assert_eq!(self.spirv()[0], 0x0723_0203, "SPIR-V starts with its magic number");
        let (whole, info) = self.validated();
        for entry in &whole.entry_points {
            let chosen = Some((entry.stage, entry.name.as_str()));
            let (module, info) =
                pipeline_constants::process_overrides(&whole, &info, chosen, &Default::default())
                    .unwrap();

            let options = msl::Options { lang_version: (2, 0), ..Default::default() };
            let (_, metal) =
                msl::write_string(&module, &info, &options, &Default::default()).unwrap();
            assert!(matches!(metal.entry_point_names[..], [Ok(_)]), "{} as MSL", self.name);

            let mut text = String::new();
            let options = Default::default();
            let pipeline = Default::default();
            let direct = hlsl::Writer::new(&mut text, &options, &pipeline)
                .write(&module, &info, None)
                .unwrap();
            assert!(matches!(direct.entry_point_names[..], [Ok(_)]), "{} as HLSL", self.name);

            let pipeline = glsl::PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            let mut text = String::new();
            let options = Default::default();
            glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
                .unwrap()
                .write()
                .unwrap();
            assert!(text.contains("void main()"), "{} as GLSL", self.name);
        }
    }
}

impl Gpu {
    /// Plays a faulty driver: the shaders that have been compiled now run with one piece changed.
    pub fn miscompile(&self, right: &str, wrong: &str) {
        self.shared.vetted.lock().clear();
        for (source, pipeline) in self.shared.pipelines.lock().iter_mut() {
            let shader = Shader { name: "miscompiled", source: source.replace(right, wrong) };
            *pipeline = shader.pipeline_from(self, &shader.module(self));
        }
    }
}

#[test]
fn the_counter_of_passes_translates_for_every_kind_of_driver() {
    super::commands::Counter::shader().assert_translates();
}
