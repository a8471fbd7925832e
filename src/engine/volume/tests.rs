//! Checks the engines for volumes against the reference, and all of them against known facts.

use proptest::prelude::*;

use super::gpu::{GpuVolume, Work, step_shader, survey_shader};
use super::*;
use crate::engine::{Backend, Engine, Run};
use crate::fault::Cause;
use crate::model::{Colour, Move, VolumeRule, VolumeWorld, scrambled};
use crate::testing::{volume_soup as soup, *};

fn after(backend: &Backend, volume: &Volume, generations: u64) -> Run<Volume> {
    let mut run = run_of(backend, volume);
    run.step(generations).wait().unwrap();
    run
}

#[track_caller]
pub fn assert_as_reference(backends: &[Backend], volume: &Volume, generations: u64) {
    let wanted = after(&Backend::Reference, volume, generations).snapshot().wait().unwrap().cells;
    assert_eq!(wanted.census().flat.population.any, wanted.cells().count() as u128);
    let spread: Pattern =
        wanted.cells().map(|(place, colour)| (Solid::spread(place), colour)).collect();
    for backend in backends {
        let mut run = after(backend, volume, generations);
        let differences = run.all_cells().wait().unwrap().differences(&spread);
        assert_eq!(differences.first_cell(), None, "{backend}");
        assert_eq!(run.snapshot().wait().unwrap().cells, wanted, "{backend}");
        assert_eq!(run.census().wait().unwrap(), wanted.census(), "{backend}");
    }
}

pub fn worlds() -> impl Strategy<Value = VolumeWorld> {
    (any::<[u32; 2]>(), any::<[bool; 2]>(), any_law()).prop_map(
        |([birth, survival], [has_diagonals, wraps], law)| {
            let counts = if has_diagonals { (1 << 27) - 1 } else { (1 << 7) - 1 };
            let birth = birth & counts & !1;
            let rule = VolumeRule { birth, survival: survival & counts, has_diagonals };
            VolumeWorld { rule, law, wraps }
        },
    )
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_engine_matches_the_reference_at_awkward_sizes(
        world in worlds(),
        width in prop::sample::select(vec![1, 2, 5, 31, 32, 33, 63, 64, 70, 97]),
        (height, depth, seed, density) in (1..12_u32, 1..20_u32, any::<u64>(), 0.02..0.95),
    ) {
        let volume = soup(world, UVec3::new(width, height, depth), seed, density);
        assert_as_reference(&[vec![Backend::on(gpu())], cpu_engines()].concat(), &volume, 2);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    /// Specks that grow at the speed of light, die away, or both, from wherever zones and bands meet.
    #[test]
    fn empty_space_is_skipped_only_while_nothing_can_reach_it(
        rule in prop::sample::select(vec!["3D/1F", "3D4,5/5", "3D2..6/4", "3D/2"]),
        (law, wraps, height, depth, seed) in (any_law(), any::<bool>(), 33..50_u32, 33..42_u32, any::<u64>()),
    ) {
        let size = UVec3::new(35, height, depth);
        let specks = |seed: u64| -> Vec<(UVec3, Colour)> {
            let speck = |index: u64| {
                let corner = scrambled(seed ^ (index / 12));
                let cell = scrambled(!seed ^ index);
                let pick = |bits: u64, below: u32| UVec3::from([0, 8, 16].map(|by| (bits >> by) as u8 as u32 % below));
                ((pick(corner, 6) * 8 + pick(cell, 3) + size - 2) % size, Colour::LIVE[(corner >> 40) as usize % 7])
            };
            (0..24).map(speck).collect()
        };
        let mut cells = Solid::empty(size);
        specks(seed).into_iter().for_each(|(place, colour)| cells.set(place, colour));
        let volume = Volume::new(VolumeWorld { rule: rule.parse().unwrap(), law, wraps }, cells);
        let moves: Vec<Move<Point3>> = specks(seed >> 8).into_iter().map(|(place, colour)| Move { generation: 11, cell: Point3::of(place, size), state: colour.into() }).collect();
        let [wanted, gpu, cpu] = [Backend::Reference, Backend::on(gpu()), Backend::cpu()].map(|backend| {
            let mut run = Run::start(&backend, &volume, &moves).wait().unwrap();
            [10, 16].map(|goal| run.run_to(goal).wait().and_then(|()| run.snapshot().wait()).unwrap())
        });
        prop_assert_eq!([&gpu, &cpu], [&wanted; 2]);
    }
}

#[test]
fn one_cell_under_the_orthogonal_rule_gives_six_to_the_number_of_one_bits() {
    let mut cells = Solid::empty(UVec3::splat(65));
    cells.set(UVec3::splat(32), Colour::CYAN);
    let world =
        VolumeWorld { rule: VolumeRule::ORTHOGONAL, law: ColourLaw::Majority, wraps: false };
    for backend in [Backend::on(gpu()), Backend::cpu(), Backend::Reference] {
        let mut run = run_of(&backend, &Volume::new(world, cells.clone()));
        for generation in 0..=32_u64 {
            run.run_to(generation).wait().unwrap();
            let cells = 6_u128.pow(generation.count_ones());
            assert_eq!(run.census().wait().unwrap().flat.population.planes(), [0, cells, cells]);
        }
    }
}

#[test]
fn a_generation_left_half_done_and_a_move_harm_nothing() {
    let volume = soup(VolumeWorld::default(), UVec3::new(256, 256, 100), 1, 0.2);
    let made =
        Move { generation: 0, cell: "72,-125,-49".parse().unwrap(), state: Colour::MAGENTA.into() };
    let mut run = run_of(&Backend::on(gpu()), &volume);
    run.advance(1).wait().unwrap();
    assert_eq!(run.snapshot().wait().unwrap(), volume);
    run.set(made.cell, made.state).wait().unwrap();
    run.run_to(2).wait().unwrap();

    let mut wanted = Run::start(&Backend::cpu(), &volume, &[made]).wait().unwrap();
    wanted.run_to(2).wait().unwrap();
    assert_eq!(run.snapshot().wait().unwrap(), wanted.snapshot().wait().unwrap());
}

#[test]
fn a_512_cube_takes_half_a_byte_a_cell_and_too_large_a_volume_is_refused_with_the_limit() {
    let empty = |size| Volume::new(VolumeWorld::default(), Solid::empty(size));
    let mut cube = GpuVolume::new(&gpu(), &empty(UVec3::splat(512))).wait().unwrap();
    assert_eq!(cube.bytes().wait(), Ok(512_f64.powi(3) / 2.0));
    let small = Backend::on(limited_gpu(|limits| limits.max_texture_dimension_3d = 64));
    let refusal = Run::start(&small, &empty(UVec3::new(10, 10, 65)), &[]).wait().err().unwrap();
    assert!(refusal.cause == Cause::Full && refusal.to_string().contains("limit is 2048×64×64"));
}

#[test]
fn the_hosts_struct_is_laid_out_as_the_shader_expects() {
    let found = step_shader(VolumeWorld::default()).layout_of("Work");
    assert_eq!(found, layout!(Work: width, first_layer, time));
}

#[cfg(target_os = "linux")]
#[test]
fn on_gl_the_gpu_engine_is_refused_and_auto_takes_the_cpu() {
    let gl = crate::device::AdapterChoice::named(Some("gl")).open().wait().unwrap();
    let volume = soup(VolumeWorld::default(), UVec3::new(45, 6, 12), 3, 0.3);
    let started = Run::start(&Backend::on(gl.clone()), &volume, &[]).wait();
    assert!(started.is_err_and(|fault| fault.cause == Cause::NoGpu));
    assert_as_reference(&[auto_on(&gl)], &volume, 3);
}

#[test]
fn the_shaders_translate_for_every_kind_of_driver() {
    for law in ColourLaw::ALL {
        step_shader(VolumeWorld { law, ..VolumeWorld::default() }).assert_translates();
    }
    survey_shader().assert_translates();
}

#[test]
fn the_step_kernel_reaches_the_driver_unrolled() {
    step_shader(VolumeWorld::default()).assert_unrolled("volume");
}
