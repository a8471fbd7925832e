//! The engines for volumes against the reference, and that against known facts.

use proptest::prelude::*;

use super::gpu::GpuVolume;
use super::*;
use crate::Error;
use crate::model::{ColourLaw, Spot, VolumeRule, scrambled};
use crate::source::Soup;
use crate::testing::*;

pub fn soup(world: VolumeWorld, size: UVec3, seed: u64, density: f64) -> Volume {
    let mut cells = Solid::empty(size);
    Soup { seed, density }.fill_volume(&mut cells);
    Volume { world, cells, generation: 0 }
}

fn after(engines: &Engines, volume: &Volume, generations: u64) -> VolumeSimulation {
    let mut simulation = VolumeSimulation::start(engines, volume, &[]).unwrap();
    simulation.run_to(generations, |_| ()).unwrap();
    simulation
}

#[track_caller]
pub fn assert_as_reference(engines: &[Engines], volume: &Volume, generations: u64) {
    let wanted = after(&Engines::Reference, volume, generations).volume().unwrap().cells;
    for engines in engines {
        let mut simulation = after(engines, volume, generations);
        assert_eq!(
            simulation.cells().unwrap().differences(&wanted).cells().next(),
            None,
            "{engines}"
        );
        assert_eq!(simulation.census().unwrap(), wanted.census(), "{engines}");
        assert_eq!(wanted.census().population.any, wanted.cells().count() as u128);
    }
}

pub fn worlds() -> impl Strategy<Value = VolumeWorld> {
    (any::<[u32; 2]>(), any::<[bool; 2]>(), any_law()).prop_map(
        |([birth, survival], [has_diagonals, wraps], law)| {
            let counts = if has_diagonals { (1 << 27) - 1 } else { (1 << 7) - 1 };
            let rule = VolumeRule {
                birth: birth & counts & !1,
                survival: survival & counts,
                has_diagonals,
            };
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
        assert_as_reference(&[vec![Engines::on(gpu())], cpu_engines()].concat(), &volume, 2);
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
                let (corner, cell) = (scrambled(seed ^ (index / 12)), scrambled(!seed ^ index));
                let pick = |bits: u64, below: u32| UVec3::from([0, 8, 16].map(|by| (bits >> by) as u8 as u32 % below));
                ((pick(corner, 6) * 8 + pick(cell, 3) + size - 2) % size, Colour::LIVE[(corner >> 40) as usize % 7])
            };
            (0..24).map(speck).collect()
        };
        let mut cells = Solid::empty(size);
        specks(seed).into_iter().for_each(|(place, colour)| cells.set(place, colour));
        let volume = Volume { world: VolumeWorld { rule: rule.parse().unwrap(), law, wraps }, cells, generation: 0 };
        let [wanted, gpu, cpu] = [Engines::Reference, Engines::on(gpu()), Engines::cpu()].map(|engines| {
            let mut simulation = after(&engines, &volume, 11);
            let before = simulation.volume().unwrap();
            simulation.paint(&specks(seed >> 8)).and_then(|()| simulation.run_to(16, |_| ())).unwrap();
            (before, simulation.volume().unwrap())
        });
        prop_assert_eq!([&gpu, &cpu], [&wanted; 2]);
    }
}

#[test]
fn the_baseline_matches_the_reference() {
    let world = VolumeWorld { wraps: true, ..VolumeWorld::default() };
    let volume = soup(world, UVec3::new(45, 6, 12), 3, 0.3);
    let mut baseline = VolumeBaseline::new(&gpu(), &volume).unwrap();
    baseline.step(3).unwrap();
    assert_eq!(baseline.cells().unwrap(), *after(&Engines::Reference, &volume, 3).cells().unwrap());
}

#[test]
fn one_cell_under_the_orthogonal_rule_gives_six_to_the_number_of_one_bits() {
    let mut cells = Solid::empty(UVec3::splat(65));
    cells.set(UVec3::splat(32), Colour::CYAN);
    let world =
        VolumeWorld { rule: VolumeRule::ORTHOGONAL, law: ColourLaw::Majority, wraps: false };
    let volume = Volume { world, cells, generation: 0 };
    for engines in [Engines::on(gpu()), Engines::cpu(), Engines::Reference] {
        let mut simulation = after(&engines, &volume, 0);
        for generation in 0..=32_u64 {
            simulation.run_to(generation, |_| ()).unwrap();
            let cells = 6_u128.pow(generation.count_ones());
            assert_eq!(simulation.census().unwrap().population.planes(), [0, cells, cells]);
        }
    }
}

#[test]
fn a_generation_left_half_done_and_a_move_harm_nothing() {
    let volume = soup(VolumeWorld::default(), UVec3::new(256, 256, 100), 1, 0.2);
    let (place, colour) = (UVec3::new(200, 3, 1), Colour::MAGENTA);
    let mut simulation = VolumeSimulation::start(&Engines::on(gpu()), &volume, &[]).unwrap();
    simulation.advance(1).unwrap();
    assert_eq!(simulation.volume().unwrap(), volume);
    simulation.paint(&[(place, colour)]).unwrap();
    simulation.run_to(2, |_| ()).unwrap();

    let made = VolumeMove { generation: 0, cell: Spot::of(place, simulation.size), colour };
    let mut wanted = VolumeSimulation::start(&Engines::cpu(), &volume, &[made]).unwrap();
    wanted.run_to(2, |_| ()).unwrap();
    assert_eq!(simulation.volume().unwrap(), wanted.volume().unwrap());
}

#[test]
fn a_512_cube_takes_a_byte_a_cell_and_too_large_a_volume_is_refused_with_the_limit() {
    let empty =
        |size| Volume { world: VolumeWorld::default(), cells: Solid::empty(size), generation: 0 };
    assert_eq!(GpuVolume::new(&gpu(), &empty(UVec3::splat(512))).unwrap().bytes(), 512_u64.pow(3));
    let small = Engines::on(limited_gpu(|limits| limits.max_texture_dimension_3d = 64));
    let refusal = VolumeSimulation::start(&small, &empty(UVec3::new(10, 10, 65)), &[]).err();
    assert!(matches!(refusal, Some(Error::Limit(said)) if said.contains("limit is 2048×64×64")));
}

#[test]
fn the_hosts_struct_is_laid_out_as_the_shader_expects() {
    use std::mem::offset_of;
    let work = vec![
        offset_of!(gpu::Work, width),
        offset_of!(gpu::Work, first_layer),
        offset_of!(gpu::Work, time),
    ];
    assert_eq!(
        gpu::step_shader(VolumeWorld::default()).layout_of("Work"),
        (work, size_of::<gpu::Work>())
    );
}

#[cfg(target_os = "linux")]
#[test]
fn on_gl_the_gpu_engine_is_refused_and_auto_takes_the_cpu() {
    let gl = crate::device::Search::named(Some("gl")).open().unwrap();
    let volume = soup(VolumeWorld::default(), UVec3::new(45, 6, 12), 3, 0.3);
    assert!(matches!(
        VolumeSimulation::start(&Engines::on(gl.clone()), &volume, &[]),
        Err(Error::Gpu(_))
    ));
    assert_as_reference(&[auto_on(&gl)], &volume, 3);
}

#[test]
fn the_shaders_translate_for_every_kind_of_driver() {
    let world = |law| VolumeWorld { law, ..VolumeWorld::default() };
    let others = [gpu::survey_shader(), VolumeBaseline::shader(VolumeRule::default())];
    ColourLaw::ALL
        .map(world)
        .map(gpu::step_shader)
        .iter()
        .chain(&others)
        .for_each(|shader| shader.assert_translates());
}
