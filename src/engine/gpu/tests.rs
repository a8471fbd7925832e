//! What is particular to the GPU engine: limits, back ends, memory, and the shaders themselves.

use std::mem::offset_of;

use super::shape::Method;
use super::*;
use crate::device::Shader;
use crate::engine::{Backend, Engine};
use crate::model::{Colour, ColourLaw, Pattern, Point, Rect, Rule, View, World};
use crate::testing::*;

fn both_kernels(gpu: &Gpu) -> [Backend; 2] {
    [Shape::SOFTWARE, Shape::HARDWARE].map(|shape| Backend::Gpu(gpu.clone(), shape))
}

fn run_to(engine: &mut GpuEngine, goal: u64) {
    while engine.generation() < goal {
        engine.advance(goal).wait().unwrap();
    }
}

fn pattern(engine: &mut GpuEngine) -> Pattern {
    let tiles = engine.live_tiles(Space::INFINITE.extent()).wait().unwrap();
    engine.cells(&tiles).wait().unwrap()
}

/// Light-speed growth from scattered cells, which needs more tiles as it goes.
fn spreading(cells: i64) -> Board {
    let seeds =
        (0..cells).map(|i| (Point::new(i * 1000 + 128, i * 7), Colour::LIVE[i as usize % 7]));
    Board::new(World { rule: Rule::ORTHOGONAL, ..World::default() }, seeds.collect()).unwrap()
}

/// Room for 95 tiles in three banks, and for only a few in any one dispatch or table.
fn tiny_limits(limits: &mut wgpu::Limits) {
    limits.max_texture_dimension_2d = 256;
    limits.max_texture_array_layers = 4;
    limits.max_sampled_textures_per_shader_stage = 3;
    limits.max_buffer_size = 32 << 15;
    limits.max_storage_buffer_binding_size = 1024;
    limits.max_compute_workgroups_per_dimension = 40;
    limits.max_compute_workgroup_storage_size = 16 << 10;
    limits.max_compute_invocations_per_workgroup = 128;
}

#[test]
fn tiny_limits_change_no_cell() {
    let engines = both_kernels(&limited_gpu(tiny_limits));
    let space = Space::sized(1300, 700, "wrap").unwrap();
    assert_matches_reference(&engines, &board(space, patches(space, 1)), &[16, 3]);
    assert_matches_reference(&engines, &spreading(7), &[16, 128]);
}

#[test]
fn a_shape_that_does_not_compile_gives_way_to_the_least_with_a_notice() {
    let mut gpu = limited_gpu(tiny_limits);
    let (notices, heard) = std::sync::mpsc::channel();
    gpu.listener = Some(std::sync::Arc::new(move |notice| notices.send(notice).unwrap()));
    let too_many_invocations = Shape { rows: 2, ..Shape::HARDWARE };
    let backend = Backend::Gpu(gpu, too_many_invocations);
    let board = soup_board(300, 40, "wrap");
    assert_eq!(stepped(&backend, &board, 35), stepped(&Backend::Reference, &board, 35));
    let heard: Vec<String> = heard.try_iter().map(|notice| notice.to_string()).collect();
    assert!(matches!(&heard[..], [one] if one.contains("slower kernel bands 16×1×3")), "{heard:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_gl_back_end_matches_the_reference() {
    let gl = crate::device::AdapterChoice::named(Some("gl"))
        .open()
        .wait()
        .expect("GL is needed (on Debian: libegl1 and libgl1-mesa-dri)");
    assert_eq!(gl.summary().backend, "gl");
    let space = Space::sized(300, 257, "wrap,top=reflect,bottom=open").unwrap();
    let majority = Board::new(
        World { law: ColourLaw::Majority, space, ..World::default() },
        patches(space, 2),
    );
    assert_matches_reference(&both_kernels(&gl), &majority.unwrap(), &[16, 1]);
    assert_matches_reference(&both_kernels(&gl)[..1], &spreading(30), &[16, 16]);
}

#[test]
fn every_shape_matches_the_reference() {
    let space = Space::sized(1200, 900, "wrap,top=absorb,bottom=absorb").unwrap();
    let mut pattern = patches(space, 4);
    pattern.superpose(&soup(Rect { x: -600, y: 50, width: 1200, height: 20 }, 5));
    pattern.superpose(&soup(Rect { x: 0, y: -450, width: 20, height: 900 }, 6));
    let odd = [(Method::Strips, 3, 1, 3), (Method::Bands, 7, 1, 2)]
        .map(|(method, depth, width, rows)| Shape { method, depth, width, rows });
    let engines: Vec<Backend> =
        Shape::ALL.into_iter().chain(odd).map(|shape| Backend::Gpu(gpu(), shape)).collect();
    assert_matches_reference(&engines, &board(space, pattern), &[33]);
}

#[test]
fn a_pass_left_half_done_harms_nothing() {
    let board = spreading(9);
    let mut engine =
        GpuEngine::new(&limited_gpu(tiny_limits), Shape::SOFTWARE, &board).wait().unwrap();
    run_to(&mut engine, 16);
    engine.stepper.throttle.start_again(1.0);
    engine.advance(100).wait().unwrap();
    assert!(engine.pass.is_some());
    assert_eq!(pattern(&mut engine), stepped(&Backend::Reference, &board, 16).pattern);
    run_to(&mut engine, 17);
    run_to(&mut engine, 33);
    assert_eq!(pattern(&mut engine), stepped(&Backend::Reference, &board, 33).pattern);
}

#[test]
fn a_pattern_that_outgrows_the_adapter_is_refused_and_kept_whole() {
    let board = spreading(12);
    let mut simulation = start(&Backend::on(limited_gpu(tiny_limits)), &board);
    let Err(crate::Error::Limit(message)) = simulation.step(1000) else { panic!("it cannot fit") };
    assert!(message.contains("is 95 (a full board of 2304×2304)"), "{message}");
    assert!(simulation.generation() > 0);
    assert_eq!(
        simulation.board().unwrap(),
        stepped(&Backend::Reference, &board, simulation.generation())
    );
}

#[test]
fn tiles_are_freed_behind_a_glider() {
    let glider = board(Space::INFINITE, cells("bo$2bo$3o!"));
    let mut engine = GpuEngine::new(&gpu(), Shape::SOFTWARE, &glider).wait().unwrap();
    run_to(&mut engine, 8000);
    assert!(engine.directory.slots() <= 1 + 9, "{} slots", engine.directory.slots());
    assert_eq!(pattern(&mut engine), glider.pattern.shifted(Point::new(2000, 2000)));
}

#[test]
fn two_generations_of_a_16384_board_take_at_most_a_byte_and_a_quarter_a_cell() {
    let side = 16384;
    let in_every_tile =
        (0..64 * 64).map(|i| (Point::new(i % 64 * 256 - 8100, i / 64 * 256 - 8100), Colour::RED));
    let board = board(Space::sized(side, side, "wrap").unwrap(), in_every_tile.collect());
    let mut engine = GpuEngine::new(&gpu(), Shape::SOFTWARE, &board).wait().unwrap();
    run_to(&mut engine, 1);
    assert!((side * side..=side * side * 5 / 4).contains(&engine.board_bytes()));
}

fn band_shapes() -> impl Iterator<Item = Shape> {
    Shape::ALL.into_iter().filter(|shape| shape.method == Method::Bands)
}

#[test]
fn a_lost_device_is_an_error() {
    let gpu = limited_gpu(|_| ());
    let mut simulation = start(&Backend::on(gpu.clone()), &soup_board(64, 64, "wrap"));
    simulation.step(1).unwrap();
    gpu.device.destroy();
    assert!(matches!(
        simulation.step(1).and_then(|()| simulation.census()),
        Err(crate::Error::Gpu(_))
    ));
}

#[test]
fn a_pool_grows_by_banks_to_far_more_than_one_texture_holds() {
    let gpu = limited_gpu(|limits| limits.max_buffer_size = 16 << 15);
    let board = spreading(45);
    let mut engine =
        GpuEngine::new(&gpu, Shape { width: 2, ..Shape::HARDWARE }, &board).wait().unwrap();
    assert_eq!(engine.stepper.pool.banks(), 3);
    run_to(&mut engine, 16);
    assert!(engine.stepper.pool.banks() > 8, "{}", engine.stepper.pool.banks());
    let mut wanted = run_of(&Backend::Reference, &board);
    wanted.step(16).wait().unwrap();
    assert_eq!(Ok(pattern(&mut engine)), wanted.all_cells().wait());
    assert_eq!(engine.census().wait(), wanted.census().wait());
    let view = View::shrunk(Rect { x: 0, y: -256, width: 46_080, height: 512 }, 6);
    let shot = crate::render::BoardShot::new(view, board.world.space);
    let [found, wanted] =
        [engine.image(&view).wait(), wanted.image(&view).wait()].map(|coverage| {
            crate::render::picture(&shot, &coverage.unwrap().into_densities().wait().unwrap())
        });
    assert!(found == wanted && found.pixels().any(|pixel| pixel.0 != [0; 3]));
}

#[test]
fn the_usual_limits_of_a_card_allow_a_board_of_65536() {
    let card = crate::device::AdapterSummary {
        kind: crate::device::AdapterKind::Discrete,
        ..gpu().summary()
    };
    let limits = wgpu::Limits { max_buffer_size: (2 << 30) - 1, ..Default::default() };
    assert!(PoolLayout::new(&limits, &card).most_tiles > 15 * 256 * 256);
}

/// Growth at the speed of light in every direction is the most that a late plan has to allow for.
#[test]
fn plans_are_made_from_the_survey_before_last_and_are_never_outrun() {
    for board in [spreading(2), soup_board(300, 300, "wrap")] {
        let mut engine = GpuEngine::new(&gpu(), Shape::SOFTWARE, &board).wait().unwrap();
        let goal = if board.world.space.closed().is_some() { 2400 } else { 640 };
        run_to(&mut engine, 200);
        while engine.generation() < goal {
            let first = engine.generation();
            engine.advance(goal).wait().unwrap();
            assert!(
                engine.directory.age() > engine.generation() - first,
                "the host waited at {first}"
            );
        }
        assert_eq!(pattern(&mut engine), stepped(&Backend::cpu(), &board, goal).pattern);
    }
}

#[test]
fn a_question_can_be_polled_by_a_front_end_that_never_blocks() {
    let board = soup_board(300, 300, "wrap");
    let mut run = run_of(&Backend::on(gpu()), &board);
    let mut census = std::pin::pin!(async {
        run.step(200).await?;
        run.census().await
    });
    let context = &mut std::task::Context::from_waker(std::task::Waker::noop());
    let polls = std::iter::repeat_with(|| census.as_mut().poll(context));
    let (pending, found) = polls.enumerate().find(|(_, polled)| polled.is_ready()).unwrap();
    assert_eq!(found, Ok(stepped(&Backend::cpu(), &board, 200).pattern.census()).into());
    assert!(pending > 0, "the first poll blocked");
}

fn usual_layout() -> PoolLayout {
    PoolLayout::new(&wgpu::Limits::default(), &gpu().summary())
}

fn step_shader(shape: Shape, world: World) -> Shader {
    Kernel::new(shape, world).shader(usual_layout())
}

#[test]
fn host_structs_are_laid_out_as_the_shaders_expect() {
    let layout = usual_layout();
    let step = step_shader(Shape::HARDWARE, World::default());
    let job = [
        offset_of!(Job, low),
        offset_of!(Job, high),
        offset_of!(Job, end_before),
        offset_of!(Job, start_after),
        offset_of!(Job, around),
        offset_of!(Job, awake),
    ];
    assert_eq!(step.layout_of("Job"), (job.to_vec(), size_of::<Job>()));

    use coverage::Map;
    use step::Work;
    use survey::PackedReport;
    let work = [
        offset_of!(Work, first),
        offset_of!(Work, count),
        offset_of!(Work, depth),
        offset_of!(Work, length),
        offset_of!(Work, parity),
    ];
    assert_eq!(step.layout_of("Work").0, work);
    let map = [
        offset_of!(Map, offset),
        offset_of!(Map, level),
        offset_of!(Map, tiles_across),
        offset_of!(Map, rows),
        size_of::<Map>(),
    ];
    assert_eq!(coverage::shader(layout, 1).layout_of("Map").0, map);
    let report = vec![offset_of!(PackedReport, population), offset_of!(PackedReport, boxes)];
    assert_eq!(survey::shader(layout).layout_of("Report"), (report, size_of::<PackedReport>()));
}

#[test]
fn the_other_shaders_translate_for_every_kind_of_driver() {
    let layout = usual_layout();
    let widest = Kernel { banks: 16, ..Kernel::new(Shape::HARDWARE, World::default()) };
    [coverage::shader(layout, 16), survey::shader(layout), widest.shader(layout)]
        .iter()
        .for_each(Shader::assert_translates);
}

#[test]
fn the_step_kernels_translate_for_every_kind_of_world_and_driver() {
    let map = format!("MAP{}", &"Nq7x3Ku+cT0bWm9/eZ4hYs1RdG8oLp2vJi6A".repeat(3)[..86]);
    for (name, rule, law, edges) in [
        ("conway", "conway", ColourLaw::Superposition, "open"),
        ("orthogonal", "orthogonal", ColourLaw::Superposition, "open"),
        ("highlife", "B36/S23", ColourLaw::Superposition, "open"),
        ("seam", "conway", ColourLaw::Superposition, "wrap"),
        ("cylinder", "conway", ColourLaw::Superposition, "wrap,top=absorb,bottom=absorb"),
        ("absorb", "conway", ColourLaw::Superposition, "absorb"),
        ("reflect", "conway", ColourLaw::Superposition, "reflect"),
        ("majority", "conway", ColourLaw::Majority, "open"),
        ("majority-reflect", "B36/S23", ColourLaw::Majority, "reflect"),
        ("tlife", "tlife", ColourLaw::Superposition, "open"),
        ("snowflakes-reflect", "Snowflakes", ColourLaw::Majority, "reflect"),
        ("map", &map, ColourLaw::Superposition, "open"),
        ("map-reflect", &map, ColourLaw::Superposition, "reflect"),
        ("b0", "B03/S23", ColourLaw::Superposition, "klein"),
        ("star-wars", "Star Wars", ColourLaw::Superposition, "open"),
        ("history", "LifeHistory", ColourLaw::Superposition, "absorb"),
        ("bosco", "Bosco", ColourLaw::Superposition, "wrap"),
        ("range-16", "R16,C0,M1,S330..620,B440..520,NC", ColourLaw::Superposition, "open"),
    ] {
        let world =
            World::new(rule.parse().unwrap(), law, Space::sized(1000, 1000, edges).unwrap());
        for shape in band_shapes().chain([Shape::SOFTWARE]) {
            translate(
                &step_shader(shape, world),
                &format!("{name}-{}x{}", shape.width, shape.rows),
            );
        }
    }
}

#[test]
fn the_incubator_translates_for_every_law_and_driver() {
    for (name, rule) in [("conway", "conway"), ("tlife", "tlife"), ("b0", "B03/S23")] {
        for (law, words) in ColourLaw::ALL.into_iter().flat_map(|law| [(law, 4), (law, 8)]) {
            let world = World::new(rule.parse().unwrap(), law, Space::INFINITE);
            translate(&soup_pass::shader(world, words), &format!("incubate-{name}-{law}-{words}"));
        }
    }
}

/// With `LIFEPLUS_SPIRV` set to a folder, this also leaves the kernel there for other compilers.
fn translate(shader: &Shader, name: &str) {
    shader.assert_unrolled(name);
    shader.assert_translates();
    if let Some(folder) = std::env::var_os("LIFEPLUS_SPIRV") {
        let path = std::path::Path::new(&folder).join(format!("{name}.spv"));
        std::fs::write(path, bytemuck::cast_slice(&shader.spirv())).unwrap();
    }
}
