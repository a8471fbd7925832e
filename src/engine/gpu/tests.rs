//! What is particular to the GPU engine: limits, back ends, memory, and the shaders themselves.

use super::*;
use crate::device::Shader;
use crate::engine::tests::{GLIDER, advance_to, cells_of};
use crate::engine::{Backend, Engine};
use crate::model::ColourLaw::{Majority, Superposition};
use crate::model::{Colour, ColourLaw, Point, Rect, Rule, Space, View, World};
use crate::testing::*;

fn both_kernels(gpu: &Gpu) -> [Backend; 2] {
    [Shape::SOFTWARE, Shape::HARDWARE].map(|shape| Backend::Gpu(gpu.clone(), shape))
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
    let gl = every_back_end().pop().unwrap();
    assert_eq!(gl.summary().backend, "gl");
    let space = Space::sized(300, 257, "wrap,top=reflect,bottom=open").unwrap();
    let world = World { law: ColourLaw::Majority, space, ..World::default() };
    let majority = Board::new(world, patches(space, 2)).unwrap();
    assert_matches_reference(&both_kernels(&gl), &majority, &[16, 1]);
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
    advance_to(&mut engine, 16);
    engine.stepper.throttle.start_again(1.0);
    engine.advance(100).wait().unwrap();
    assert!(engine.pass.is_some());
    assert_eq!(cells_of(&mut engine), stepped(&Backend::Reference, &board, 16).pattern);
    advance_to(&mut engine, 17);
    advance_to(&mut engine, 33);
    assert_eq!(cells_of(&mut engine), stepped(&Backend::Reference, &board, 33).pattern);
}

#[test]
fn a_pattern_that_outgrows_the_adapter_is_refused_and_kept_whole() {
    let board = spreading(12);
    let mut simulation = start(&Backend::on(limited_gpu(tiny_limits)), &board);
    let Err(crate::Error::Limit(message)) = simulation.step(1000) else { panic!("it cannot fit") };
    assert!(message.contains("is 95 (a full board of 2304×2304)"), "{message}");
    assert!(simulation.generation() > 0);
    let kept = stepped(&Backend::Reference, &board, simulation.generation());
    assert_eq!(simulation.board().unwrap(), kept);
}

#[test]
fn tiles_are_freed_behind_a_glider() {
    let glider = board(Space::INFINITE, cells(GLIDER));
    let mut engine = GpuEngine::new(&gpu(), Shape::SOFTWARE, &glider).wait().unwrap();
    advance_to(&mut engine, 8000);
    assert!(engine.directory.slots() <= 1 + 9, "{} slots", engine.directory.slots());
    assert_eq!(cells_of(&mut engine), glider.pattern.shifted(Point::new(2000, 2000)));
}

#[test]
fn two_generations_of_a_16384_board_take_at_most_a_byte_and_a_quarter_a_cell() {
    let side = 16384;
    let in_every_tile =
        (0..64 * 64).map(|i| (Point::new(i % 64 * 256 - 8100, i / 64 * 256 - 8100), Colour::RED));
    let board = board(Space::sized(side, side, "wrap").unwrap(), in_every_tile.collect());
    let mut engine = GpuEngine::new(&gpu(), Shape::SOFTWARE, &board).wait().unwrap();
    advance_to(&mut engine, 1);
    assert!((side * side..=side * side * 5 / 4).contains(&engine.board_bytes()));
}

#[test]
fn a_lost_device_is_an_error() {
    let gpu = limited_gpu(|_| ());
    let mut simulation = start(&Backend::on(gpu.clone()), &soup_board(64, 64, "wrap"));
    simulation.step(1).unwrap();
    gpu.device.destroy();
    let census = simulation.step(1).and_then(|()| simulation.census());
    assert!(matches!(census, Err(crate::Error::Gpu(_))));
}

#[test]
fn a_pool_grows_by_banks_to_far_more_than_one_texture_holds() {
    let gpu = limited_gpu(|limits| limits.max_buffer_size = 16 << 15);
    let board = spreading(45);
    let mut engine =
        GpuEngine::new(&gpu, Shape { width: 2, ..Shape::HARDWARE }, &board).wait().unwrap();
    assert_eq!(engine.stepper.pool.banks(), 3);
    advance_to(&mut engine, 16);
    assert!(engine.stepper.pool.banks() > 8, "{}", engine.stepper.pool.banks());
    let mut wanted = run_of(&Backend::Reference, &board);
    wanted.step(16).wait().unwrap();
    assert_eq!(Ok(cells_of(&mut engine)), wanted.all_cells().wait());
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
    let card = AdapterSummary { kind: crate::device::AdapterKind::Discrete, ..gpu().summary() };
    let limits = wgpu::Limits { max_buffer_size: (2 << 30) - 1, ..Default::default() };
    assert!(PoolLayout::new(&limits, &card, Layout::default()).most_tiles > 15 * 256 * 256);
}

/// Growth at the speed of light in every direction is the most that a late plan has to allow for.
#[test]
fn plans_are_made_from_the_survey_before_last_and_are_never_outrun() {
    for board in [spreading(2), soup_board(300, 300, "wrap")] {
        let mut engine = GpuEngine::new(&gpu(), Shape::SOFTWARE, &board).wait().unwrap();
        let goal = if board.world.space.closed().is_some() { 2400 } else { 640 };
        advance_to(&mut engine, 200);
        while engine.generation() < goal {
            let first = engine.generation();
            engine.advance(goal).wait().unwrap();
            let made = engine.generation() - first;
            assert!(engine.directory.age() > made, "the host waited at {first}");
        }
        assert_eq!(cells_of(&mut engine), stepped(&Backend::cpu(), &board, goal).pattern);
    }
}

/// A short run may find every answer ready, if the driver's threads are scheduled first.
#[test]
fn a_question_can_be_polled_by_a_front_end_that_never_blocks() {
    let board = soup_board(300, 300, "wrap");
    let mut run = run_of(&Backend::on(gpu()), &board);
    let mut census = std::pin::pin!(async {
        run.step(5000).await?;
        run.census().await
    });
    let context = &mut std::task::Context::from_waker(std::task::Waker::noop());
    let polls = std::iter::repeat_with(|| census.as_mut().poll(context));
    let (pending, found) = polls.enumerate().find(|(_, polled)| polled.is_ready()).unwrap();
    assert_eq!(found, Ok(stepped(&Backend::cpu(), &board, 5000).pattern.census()).into());
    assert!(pending > 0, "the first poll blocked");
}

fn usual_layout() -> PoolLayout {
    PoolLayout::new(&wgpu::Limits::default(), &gpu().summary(), Layout::default())
}

#[test]
fn host_structs_are_laid_out_as_the_shaders_expect() {
    let pool = usual_layout();
    let step = Kernel::new(Shape::HARDWARE, World::default()).shader(pool);
    let job = layout!(Job: low, high, end_before, start_after, around, awake);
    assert_eq!(step.layout_of("Job"), job);
    let (work, _) = layout!(step::Work: first, count, depth, length, parity);
    assert_eq!(step.layout_of("Work").0, work);
    let (map, slots) = layout!(coverage::Map: offset, level, tiles_across, rows);
    assert_eq!(
        coverage::shader(pool, 1, Layout::default()).layout_of("Map").0,
        [map, vec![slots]].concat()
    );
    let report = layout!(survey::PackedReport: population, boxes);
    assert_eq!(survey::shader(pool).layout_of("Report"), report);

    let world = World { rule: "R3,C2,S4,B3,NH".parse().unwrap(), ..World::default() };
    let [.., sum] = convolution::shaders(Kernel::new(Shape::HARDWARE, world), pool);
    let batch = layout!(convolution::Batch: size, panels, tiles, plane, stride, segment, bank, tap_ends, run_ends);
    assert_eq!(sum.layout_of("Batch"), batch);
    assert_eq!(
        sum.layout_of("Target"),
        layout!(convolution::Target: first, end, corner, parity, slot)
    );
    assert_eq!(sum.layout_of("Tap"), layout!(crate::model::logic::Tap: x, y, weight));
}

#[test]
fn the_other_shaders_translate_for_every_kind_of_driver() {
    let layout = usual_layout();
    let widest = Kernel { banks: 16, ..Kernel::new(Shape::HARDWARE, World::default()) };
    [
        coverage::shader(layout, 16, Layout::default()),
        survey::shader(layout),
        widest.shader(layout),
    ]
    .iter()
    .for_each(Shader::assert_translates);
}

#[test]
fn the_step_kernels_translate_for_every_kind_of_world_and_driver() {
    let map = format!("MAP{}", &"Nq7x3Ku+cT0bWm9/eZ4hYs1RdG8oLp2vJi6A".repeat(3)[..86]);
    for (name, rule, law, edges) in [
        ("conway", "conway", Superposition, "open"),
        ("orthogonal", "orthogonal", Superposition, "open"),
        ("highlife", "B36/S23", Superposition, "open"),
        ("seam", "conway", Superposition, "wrap"),
        ("cylinder", "conway", Superposition, "wrap,top=absorb,bottom=absorb"),
        ("absorb", "conway", Superposition, "absorb"),
        ("reflect", "conway", Superposition, "reflect"),
        ("majority", "conway", Majority, "open"),
        ("majority-reflect", "B36/S23", Majority, "reflect"),
        ("tlife", "tlife", Superposition, "open"),
        ("snowflakes-reflect", "Snowflakes", Majority, "reflect"),
        ("map", &map, Superposition, "open"),
        ("map-reflect", &map, Superposition, "reflect"),
        ("b0", "B03/S23", Superposition, "klein"),
        ("star-wars", "Star Wars", Superposition, "open"),
        ("history", "LifeHistory", Superposition, "absorb"),
        ("bosco", "Bosco", Superposition, "wrap"),
        ("range-16", "R16,C0,M1,S330..620,B440..520,NC", Superposition, "open"),
    ] {
        let world =
            World::new(rule.parse().unwrap(), law, Space::sized(1000, 1000, edges).unwrap());
        let bands = Shape::ALL.into_iter().filter(|shape| shape.method == Method::Bands);
        for shape in bands.chain([Shape::SOFTWARE]) {
            let shader = Kernel::new(shape, world).shader(usual_layout());
            translate(&shader, &format!("{name}-{}x{}", shape.width, shape.rows));
        }
    }
}

#[test]
fn the_shaders_for_many_states_and_long_ranges_translate_for_every_driver() {
    for (name, rule) in [
        ("generations-256", "23/23/256"),
        ("super", "LifeSuper"),
        ("hutton", "Hutton32"),
        ("hexagon", "R30,C2,S4,B3,NH"),
        ("modern-art", "ModernArt"),
    ] {
        let space = Space::sized(1000, 1000, "wrap").unwrap();
        let world = World::new(rule.parse().unwrap(), Superposition, space);
        let layout = PoolLayout::new(&wgpu::Limits::default(), &gpu().summary(), world.layout());
        let kernel = Kernel::new(Shape::HARDWARE, world);
        let mut shaders = vec![kernel.shader(layout), coverage::shader(layout, 1, world.layout())];
        shaders.extend(
            convolution::shaders(kernel, layout).into_iter().filter(|_| world.rule.is_wide()),
        );
        for shader in shaders {
            shader.assert_translates();
            keep_spirv(&shader, &format!("{name}-{}", shader.name.replace(' ', "-")));
        }
    }
}

#[test]
fn two_generations_of_256_states_take_two_bytes_a_cell_and_of_16_states_one() {
    let bytes = |rule: &str| {
        let Board { world, pattern, .. } = soup_board(2048, 2048, "wrap");
        let board = Board::new(World { rule: rule.parse().unwrap(), ..world }, pattern).unwrap();
        let engine = GpuEngine::new(&gpu(), Shape::SOFTWARE, &board).wait().unwrap();
        engine.stepper.pool.layout.tile_bytes() * 2 / (TILE_SIDE * TILE_SIDE) as u64
    };
    assert_eq!(["B3/S23", "23/3/16", "23/3/256"].map(bytes), [1, 1, 2]);
}

#[test]
fn the_soup_shader_translates_for_every_law_and_driver() {
    for (name, rule) in [("conway", "conway"), ("tlife", "tlife"), ("b0", "B03/S23")] {
        for law in ColourLaw::ALL {
            let shader =
                soups::shader(World::new(rule.parse().unwrap(), law, Space::INFINITE), true);
            shader.assert_translates();
            keep_spirv(&shader, &format!("soups-{name}-{law}"));
        }
    }
}

fn translate(shader: &Shader, name: &str) {
    shader.assert_unrolled(name);
    shader.assert_translates();
    keep_spirv(shader, name);
}

/// With `LIFEPLUS_SPIRV` set to a folder, leaves a kernel there for other compilers.
fn keep_spirv(shader: &Shader, name: &str) {
    if let Some(folder) = std::env::var_os("LIFEPLUS_SPIRV") {
        let path = std::path::Path::new(&folder).join(format!("{name}.spv"));
        std::fs::write(path, bytemuck::cast_slice(&shader.spirv())).unwrap();
    }
}
