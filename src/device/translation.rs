//! For tests: a shader as naga sees it, and as it is given to each kind of driver.

use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{BinaryOperator, Expression, Statement};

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

    /// Fails if a loop counts to a constant, or if an array that could be kept in registers has an
    /// index that is not one.
    #[track_caller]
    pub fn assert_unrolled(&self, name: &str) {
        use naga::AddressSpace::{Storage, WorkGroup};
        let (module, info) = self.validated();
        let helpers = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
        let main = (&module.entry_points[0].function, info.get_entry_point(0));
        for (function, info) in helpers.chain([main]) {
            for (_, expression) in function.expressions.iter() {
                if let &Expression::Access { base, .. } = expression {
                    let space = info[base].ty.inner_with(&module.types).pointer_space();
                    let is_memory = matches!(space, Some(Storage { .. } | WorkGroup));
                    assert!(is_memory, "{name}: {:?} has a variable index", function.name);
                }
            }
            let is_rolled = has_fixed_loop(function, &function.body);
            assert!(!is_rolled, "{name}: {:?} has a fixed loop", function.name);
        }
    }

    /// The SPIR-V, with the bounds checks that wgpu adds.
    pub fn spirv(&self) -> Vec<u32> {
        let (module, info) = self.validated();
        let options = spv::Options {
            bounds_check_policies: BoundsCheckPolicies {
                index: BoundsCheckPolicy::Restrict,
                ..Default::default()
            },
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

fn has_fixed_loop(function: &naga::Function, block: &naga::Block) -> bool {
    let is_fixed = |statement: &Statement| match *statement {
        Statement::If { condition, ref reject, .. } if matches!(reject[..], [Statement::Break]) => {
            matches!(function.expressions[condition], Expression::Binary { op, right, .. }
                if op != BinaryOperator::NotEqual
                    && matches!(function.expressions[right], Expression::Literal(_) | Expression::Constant(_)))
        }
        _ => false,
    };
    let within = |block: &naga::Block| has_fixed_loop(function, block);
    block.iter().any(|statement| match statement {
        Statement::Block(block) => within(block),
        Statement::If { accept, reject, .. } => within(accept) || within(reject),
        Statement::Loop { body, .. } => body.iter().any(is_fixed) || within(body),
        _ => false,
    })
}

impl Gpu {
    /// Imitates a faulty driver: recompiles the cached shaders with `right` replaced by `wrong`.
    pub fn miscompile(&self, right: &str, wrong: &str) {
        self.shared.verified.lock().clear();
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

#[test]
fn a_fixed_loop_and_a_variable_index_are_both_noticed() {
    for body in ["for (var i = 0; i < 4; i++) { a[0] += i; }", "a[lane] = 1;"] {
        let source = format!(
            "@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) lane: u32) {{ var a: array<i32, 4>; {body} }}"
        );
        let shader = Shader { name: "rolled", source };
        shader.assert_translates();
        assert!(std::panic::catch_unwind(|| shader.assert_unrolled("rolled")).is_err(), "{body}");
    }
}
