use glam::{DVec2, UVec2};
use image::RgbImage;
use proptest::prelude::*;
use wgpu::TextureFormat::{self, Bgra8UnormSrgb, Rgba8Unorm};

use super::target::begin_pass;
use super::*;
use crate::device::Gpu;
use crate::engine::{Backend, Coverage};
use crate::model::{Board, Grain, Palette, Pattern, Point, Rect, Shading, Side, Size};
use crate::source::{DiveTarget, Soup};
use crate::testing::*;

fn shot(board: &Board, view: View) -> BoardShot {
    BoardShot::new(view, board.world.space)
}

/// Draws with the render passes after `generations` more, at an offset in the target, as the window does.
fn rendered(
    gpu: &Gpu,
    format: TextureFormat,
    board: &Board,
    shot: &BoardShot,
    generations: u64,
) -> RgbImage {
    let corner = UVec2::new(3, 5);
    let size = shot.view.size();
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    let target = gpu.texture("target", (corner + size).extend(1), format, usage);
    let pass = BoardPass::new(gpu, format);
    let mut run = run_of(&Backend::on(gpu.clone()), board);
    let mut memory = Memory::default();
    let mut commands = gpu.commands();
    let mut observe = |generation: u64| {
        run.run_to(generation).wait().unwrap();
        let now = pass.upload(run.image(&shot.view).wait().unwrap());
        pass.remember(&mut commands.encoder, &mut memory, (&now, generation), shot);
        now
    };
    let last = (0..=generations).map(&mut observe).reduce(|_, later| later).unwrap();
    let drawing = pass.prepare(&mut commands.encoder, &last, memory.bins.as_ref(), corner, shot);
    drawing.draw(&mut begin_pass(&mut commands.encoder, &target.create_view(&Default::default())));
    commands.submit().unwrap();
    let texels: Vec<[u8; 4]> = gpu.read_texture(&target).wait().unwrap();
    RgbImage::from_fn(size.x, size.y, |x, y| {
        let [red, green, blue, _] =
            texels[((y + corner.y) * target.width() + x + corner.x) as usize];
        [red, green, blue].into()
    })
}

/// Draws on the CPU after `generations` more, having observed each of them.
fn filmed(backend: &Backend, board: &Board, shot: &BoardShot, generations: u64) -> RgbImage {
    let mut run = run_of(backend, board);
    let mut offscreen = OffscreenRenderer::default();
    for _ in 0..generations {
        offscreen.observe(&mut run, shot).wait().unwrap();
        run.step(1).wait().unwrap();
    }
    offscreen.draw_picture(&mut run, shot).wait().unwrap()
}

/// Checks the GPU engine and the render passes against the reference engine and the CPU's picture.
fn assert_gpu_draws_as_cpu(gpu: &Gpu, format: TextureFormat, board: &Board, shot: &BoardShot) {
    let generations = if shot.remembers() { 5 } else { 0 };
    let wanted = filmed(&Backend::Reference, board, shot, generations);
    assert!(filmed(&Backend::cpu(), board, shot, generations) == wanted);
    let drawn = rendered(gpu, format, board, shot, generations);
    let differ = |a: [u8; 3], b: [u8; 3]| a.iter().zip(b).any(|(a, b)| a.abs_diff(b) > 2);
    let wrong = drawn.enumerate_pixels().find(|&(x, y, pixel)| differ(pixel.0, wanted[(x, y)].0));
    assert_eq!(wrong.map(|(x, y, pixel)| (x, y, *pixel, wanted[(x, y)])), None);
}

fn looks() -> impl Strategy<Value = Look> {
    let shading = prop::sample::select(&Shading::ALL[..]);
    let any = (0..Palette::NAMED.len(), shading, 0..3_u32, 0..3_u8, -2.0..2.0_f32);
    let any = any.prop_map(|(palette, shading, trails, glow, exposure)| Look {
        palette: Palette::NAMED[palette].1,
        shading,
        trails: 10 * trails,
        glow: f32::from(glow) / 2.0,
        exposure,
        ..Look::default()
    });
    prop_oneof![Just(Look::default()), any]
}

proptest! {
    #![proptest_config(seeded(72))]

    #[test]
    fn the_render_pass_equals_the_cpu_picture_at_any_zoom(
        space in spaces(&Side::ALL), zoom in prop_oneof![-10.0..5.0_f64, 2.0..5.0_f64], drag in points(40), planes in 1..8_u8,
        style in prop::sample::select(vec![Style::Colour, Style::Colour, Style::Sharp, Style::Ruled, Style::Symbols]), look in looks(),
    ) {
        let mut pattern = patches(space, 9);
        pattern.superpose(&soup(Size::new(90, 70).centred(), 2));
        pattern.crop(space.extent());
        let board = board(space, pattern);
        let view = View::scaled(Size::new(160, 120).centred(), 1)
            .zoomed(zoom.exp2(), DVec2::new(80.0, 60.0))
            .dragged(DVec2::new(drag.x as f64, drag.y as f64));
        let shot = BoardShot { planes: Colour::from_state(planes), style, look, ..shot(&board, view) };
        assert_gpu_draws_as_cpu(&gpu(), Rgba8Unorm, &board, &shot);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_srgb_target_and_the_gl_back_end_show_the_same_picture() {
    let board = soup_board(300, 200, "absorb");
    let shot = shot(&board, View::fitted(Size::new(400, 400).centred(), UVec2::splat(90)));
    let shot = BoardShot { look: Look { trails: 9, glow: 0.5, ..shot.look }, ..shot };
    assert_gpu_draws_as_cpu(&gpu(), TextureFormat::Rgba8UnormSrgb, &board, &shot);
    let gl = crate::device::AdapterChoice::named(Some("gl")).open().wait().unwrap();
    assert_gpu_draws_as_cpu(&gl, Rgba8Unorm, &board, &shot);
}

#[test]
fn a_view_of_more_tiles_than_a_slice_is_counted_whole() {
    let board = soup_board(6000, 5000, "wrap");
    let shot = shot(&board, View::fitted(Size::new(6000, 5000).centred(), UVec2::new(200, 170)));
    let [on_gpu, on_cpu] =
        [Backend::on(gpu()), Backend::cpu()].map(|backend| filmed(&backend, &board, &shot, 0));
    assert!(on_gpu == on_cpu && on_gpu[(100, 165)].0 != [0; 3]);
}

#[test]
fn a_cell_is_a_square_of_its_own_colour_however_far_out() {
    let corner = Point::new(-3_999_999_999_999_999_999, 1 << 55);
    let board = board(Space::INFINITE, cells(".ABC$DEFG!").shifted(corner));
    let shot = shot(&board, View::scaled(Rect::new(corner, Size::new(4, 2)), 300));
    for backend in all_engines() {
        for (x, y, pixel) in filmed(&backend, &board, &shot, 0).enumerate_pixels() {
            let state = x / 300 + y / 300 * 4;
            assert_eq!(pixel.0, [1, 2, 4].map(|plane| if state & plane == 0 { 0 } else { 255 }));
        }
    }
}

#[test]
fn a_lone_cell_stays_visible_at_every_zoom() {
    let board = board(Space::INFINITE, cells("B!").shifted(Point::new(5, -3)));
    for backend in all_engines() {
        let mut run = run_of(&backend, &board);
        for power in 0..38 {
            let view =
                View::fitted(Size::new(3_u64.pow(power) + 64, 64).centred(), UVec2::splat(64));
            let picture = draw_picture(&mut run, &shot(&board, view)).wait().unwrap();
            let lit: Vec<[u8; 3]> =
                picture.pixels().map(|pixel| pixel.0).filter(|&levels| levels != [0; 3]).collect();
            let sharp = draw_picture(&mut run, &shot(&board, view).sharp()).wait().unwrap();
            assert_eq!(sharp.pixels().filter(|pixel| is_lit(pixel.0)).count(), 1);
            // The cell may be spread over four pixels, which together give as much light as one would.
            let light: f32 = lit.iter().map(|levels| f32::from(levels[1]).powi(2)).sum();
            let is_green = lit.iter().all(|levels| matches!(levels, [0, _, 0]));
            let is_visible = lit.len() <= 4 && is_green && light.sqrt() > 110.0;
            assert!(is_visible, "{lit:?} at 3^{power} on {backend}");
        }
    }
}

#[test]
fn a_pixel_shows_the_density_of_each_plane() {
    let square = |x: i64, side: u64, colour: Colour| {
        Rect { x, y: 0, width: side, height: side }.points().map(move |cell| (cell, colour))
    };
    let squares =
        [square(0, 8, Colour::YELLOW), square(8, 8, Colour::RED), square(16, 16, Colour::BLUE)];
    let mut pattern: Pattern = squares.into_iter().flatten().collect();
    // This soup is out of view. It keeps the board from being brightened as sparse.
    pattern.superpose(&soup(Rect { x: 0, y: 64, width: 100, height: 100 }, 1));
    let board = board(Space::INFINITE, pattern.shifted(Point::new(0, 1)));
    let shot = shot(&board, View::shrunk(Rect { x: 0, y: 1, width: 48, height: 16 }, 4));
    let picture = filmed(&Backend::on(gpu()), &board, &shot, 0);
    // Half red is 112 + 143 × √½ bright, with half as much green.
    assert_eq!(picture.into_raw(), [213, 107, 0, 0, 0, 255, 0, 0, 0]);
}

#[test]
fn every_engine_counts_and_exposes_a_view_alike_at_any_zoom() {
    let later = |source: &str, generations: u64| {
        stepped(&Backend::cpu(), &open(source).unwrap().board, generations)
    };
    let mut far_apart = soup(Rect { x: -70, y: 3, width: 30, height: 20 }, 1);
    far_apart.superpose(&cells("3A$B!").shifted(Point::new(1 << 40, -1 << 33)));
    let thin = Soup { seed: 1, density: 0.02 };
    let thin = thin.fill(Size::new(1300, 1100).centred()).wait().unwrap();
    let mut grains = Vec::new();
    for board in [
        later("acorn", 3000),
        later("fractal-small", 700),
        soup_board(301, 203, "open"),
        board(Space::sized(1301, 1101, "open").unwrap(), thin),
        board(Space::INFINITE, far_apart),
        board(Space::INFINITE, Pattern::default()),
    ] {
        let mut runs = [Backend::Reference, Backend::cpu(), Backend::on(gpu()), HASHLIFE]
            .map(|backend| run_of(&backend, &board));
        for cells_per_pixel in [0.5, 1.5, 3.0, 40.0, 255.0, 256.0, 3000.0, 1e11] {
            let view = View::scaled(Size::new(64, 48).centred(), 1);
            let view = view.anchored(Point::new(-9, 5), DVec2::splat(30.0), cells_per_pixel);
            let seen = runs.each_mut().map(|run| run.densities(&view).wait().unwrap());
            let wrong = seen.iter().position(|densities| *densities != seen[0]);
            assert_eq!(wrong, None, "at {cells_per_pixel} cells a pixel in {}", board.world);
            grains.push(seen[0].grain);
        }
    }
    assert!(grains.iter().any(|grain| matches!(grain, Grain::Soup { .. })));
    assert!(grains.iter().any(|grain| matches!(grain, Grain::Dust { .. })));
}

#[test]
fn the_gpu_engine_leaves_its_coverage_on_the_device() {
    let mut run = run_of(&Backend::on(gpu()), &soup_board(300, 200, "wrap"));
    let coverage =
        run.image(&View::framing(Size::new(300, 200).centred(), UVec2::splat(100))).wait();
    assert!(matches!(coverage, Ok(Coverage::Device(..))));
}

fn with_look(board: &Board, view: View, look: Look) -> BoardShot {
    BoardShot { look, ..shot(board, view) }
}

#[test]
fn fine_stripes_are_an_even_grey_at_any_distance() {
    let region = Size::new(400, 400).centred();
    let stripes = region.points().filter(|cell| cell.x % 2 == 0).map(|cell| (cell, Colour::WHITE));
    let board = board(Space::INFINITE, stripes.collect::<Pattern>());
    for pixels in [207, 215, 230] {
        let shot = shot(&board, View::fitted(region, UVec2::splat(pixels)));
        let picture = filmed(&Backend::cpu(), &board, &shot, 0);
        // Without blending, a pixel would have one stripe or half of one, and be 255, 213 or black.
        let mut row = (5..pixels - 5).map(|x| picture[(x, 50)][0]);
        assert!(row.all(|level| (195..=222).contains(&level)), "at {pixels}");
    }
}

#[test]
fn a_picture_of_many_pieces_has_no_seams() {
    let board = soup_board(2600, 40, "wrap");
    for backend in [Backend::cpu(), Backend::on(gpu())] {
        let view = View::fitted(Size::new(2700, 60).centred(), UVec2::new(2100, 40));
        let mut run = run_of(&backend, &board);
        let at_once = picture(&shot(&board, view), &run.densities(&view).wait().unwrap());
        assert!(draw_picture(&mut run, &shot(&board, view)).wait().unwrap() == at_once);
    }
}

#[test]
fn a_distant_soup_is_stretched_unless_it_is_to_be_flat() {
    let board = soup_board(2048, 2048, "wrap");
    let view = View::shrunk(Size::new(2048, 2048).centred(), 4);
    let [stretched, flat] = [false, true].map(|is_flat| {
        let shot = with_look(&board, view, Look { is_flat, ..Look::default() });
        let mut levels = filmed(&Backend::cpu(), &board, &shot, 0).into_raw();
        levels.sort_unstable();
        levels[levels.len() * 9 / 10] - levels[levels.len() / 10]
    });
    assert!(stretched > 100 && flat < 40, "{stretched} against {flat}");
    let shot = with_look(&board, view, Look::default());
    let drawn = rendered(&gpu(), Rgba8Unorm, &board, &shot, 0);
    let wanted = filmed(&Backend::cpu(), &board, &shot, 0);
    assert!(drawn.iter().zip(wanted.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn a_glider_leaves_a_trail_that_fades_and_is_the_only_thing_active_or_young() {
    let board = board(Space::INFINITE, cells("bA$2bA$3A4$40b2A5b3A$40b2A!"));
    let view = View::scaled(Rect::new(Point::ORIGIN, Size::new(60, 60)), 1);
    for backend in [Backend::cpu(), Backend::hashlife().unwrap()] {
        let after = |look: Look| filmed(&backend, &board, &with_look(&board, view, look), 140);
        let [glider, block, blinker] = [(36, 37), (40, 6), (47, 6)];

        let trailed = after(Look { trails: 40, ..Look::default() });
        let trail = [34, 31, 28, 5].map(|at| trailed[(at, at + 1)][0]);
        assert!(trail.is_sorted_by(|a, b| a > b) && trail[3] == 0, "{trail:?}");
        assert_eq!(trailed[glider].0, [255, 0, 0]);

        let activity = after(Look { shading: Shading::Activity, ..Look::default() });
        assert!(activity[(37, 37)][0] > 150);
        assert_eq!([activity[block][0], activity[blinker][0]], [36, 36]);

        let ages = after(Look { shading: Shading::Age, ..Look::default() });
        assert_eq!([ages[block].0, ages[blinker].0], [[0, 0, 255], [255, 255, 255]]);
    }
}

#[test]
fn a_glow_is_as_wide_in_a_poster_as_in_a_window_and_leaves_the_cells_their_colour() {
    let board = board(Space::INFINITE, cells("3B$3B$3B!").shifted(Point::new(-1, -1)));
    let [window, poster] = [7, 21].map(|scale| {
        let view = View::scaled(Size::new(80, 80).centred(), scale);
        let shot = with_look(&board, view, Look { glow: 1.0, ..Look::default() });
        let picture = filmed(&Backend::cpu(), &board, &shot, 0);
        [40, 42, 44, 70].map(|x| picture[(x * scale + scale / 2, 40 * scale + scale / 2)][1])
    });
    assert!(window[0] == 255 && window[1] > 40 && window[2] > 0 && window[3] == 0, "{window:?}");
    assert!(window.iter().zip(poster).all(|(a, b)| a.abs_diff(b) <= 3), "{window:?} {poster:?}");
}

#[test]
fn a_dive_keeps_its_brightness_where_the_bins_change_size() {
    let setup = open("fractal").unwrap();
    let mut run = setup.start(&Backend::hashlife().unwrap()).wait().unwrap();
    run.step(setup.run_length).wait().unwrap();
    let DiveTarget::CellOfFractal(target) = setup.dive else { panic!("it has no target") };
    for level in (1..10).chain(20..23) {
        let [before, after] = [0.999, 1.001].map(|share| {
            let view = View::scaled(Size::new(200, 200).centred(), 1);
            let view = view.anchored(target, DVec2::splat(100.0), share * f64::from(1 << level));
            let picture =
                draw_picture(&mut run, &BoardShot::new(view, Space::INFINITE)).wait().unwrap();
            picture.iter().map(|&level| f64::from(level).powi(2)).sum::<f64>().sqrt()
        });
        assert!((0.9..1.1).contains(&(before / after)), "{before} then {after} at {level}");
    }
}

#[test]
fn the_uniforms_are_laid_out_as_the_shaders_expect() {
    use memory::Recall;
    use pass::{Frame, Stage};
    let found = |stage: Stage, name: &str| stage.shader(Rgba8Unorm).layout_of(name);
    assert_eq!(
        found(Stage::Gather(None, Tiling::Squares), "Frame"),
        layout!(Frame: corner, to_memory, planes, cell_side, tone, glow, halo_side, exposure, is_ruled, icon_side, colours, skew)
    );
    assert_eq!(
        found(Stage::Remember, "Recall"),
        layout!(Recall: to_now, to_before, to_past, past_shifts, known, tone, kept, elapsed, change_gain, warmth)
    );
}

#[test]
fn the_shaders_translate_for_every_kind_of_driver() {
    use pass::Stage;
    let memory = Some(Shading::Age);
    for tiling in [Tiling::Squares, Tiling::Hexagons] {
        let last =
            Stage::Superpose { memory, glows: true, in_symbols: false, is_tinted: true, tiling };
        for stage in [Stage::Remember, Stage::Gather(memory, tiling), Stage::Blur, last] {
            stage.shader(Bgra8UnormSrgb).assert_translates();
        }
    }
}

#[test]
fn hexagons_are_drawn_where_the_pointer_finds_them_and_alike_on_the_gpu() {
    let board = soup_board(40, 30, "absorb");
    let gpus = every_back_end();
    for (zoom, glow) in [(0.3, 0.0), (1.7, 0.5), (9.1, 0.5), (23.3, 0.0)] {
        let view = View::tiled(Tiling::Hexagons, board.frame(), |_| {
            View::scaled(Size::new(160, 120).centred(), 1)
        });
        let view = view.zoomed(zoom, DVec2::new(77.3, 58.1));
        let shot = with_look(&board, view, Look { glow, ..Look::default() });
        let wanted = filmed(&Backend::cpu(), &board, &shot, 0);
        for gpu in &gpus {
            // Rounding may put a pixel on the other side of the board's edge.
            let drawn = rendered(gpu, Rgba8Unorm, &board, &shot, 0);
            let wrong =
                drawn.iter().zip(wanted.iter()).filter(|(a, b)| a.abs_diff(**b) > 3).count();
            assert!(wrong < wanted.len() / 200, "{wrong} at {zoom}");
        }
        let mut sure = 0;
        for (x, y, pixel) in wanted.enumerate_pixels().filter(|_| zoom > 20.0) {
            let cell = view.cell_at(DVec2::new(x.into(), y.into()) + 0.5);
            if pixel.0.contains(&255) {
                assert_eq!(pixel.0, Palette::PURE.of(board.pattern.get(cell)));
                sure += 1;
            }
        }
        assert!(zoom < 20.0 || sure > 160 * 120 / 2);
    }
}

#[test]
fn states_are_drawn_alike_by_every_engine_at_every_zoom() {
    let gpu = gpu();
    for rule in ["JvN29", "WireWorld", "23/23/256"] {
        let rule: crate::Rule = rule.parse().unwrap();
        let region = Size::new(300, 200).centred();
        let cells = in_states(&soup(region, 1), rule, 2);
        let board = Board::new(crate::World { rule, ..Default::default() }, cells).unwrap();
        let look = Look { trails: 3, ..Look::default() }.under(rule);
        for side in [3, 6, 50, 130, 900, 5000, 60_000] {
            let view = View::fitted(Size::new(side, side).centred(), UVec2::new(100, 100));
            let shot = BoardShot { look, ..BoardShot::new(view, board.world.space) };
            assert_gpu_draws_as_cpu(&gpu, Rgba8Unorm, &board, &shot);
            assert!(
                filmed(&HASHLIFE, &board, &shot, 1) == filmed(&Backend::cpu(), &board, &shot, 1),
                "{rule} at {side}"
            );
        }
    }
}

#[test]
fn a_cell_has_its_states_colour_and_when_it_is_large_its_icon() {
    // An ordinary arrow that points east.
    let board = Board::from_rle("x = 1, y = 1, rule = JvN29\nI!").unwrap();
    let picture = |pixels: u32| {
        let view = View::fitted(board.frame(), UVec2::splat(pixels));
        let look = Look::default().under(board.world.rule);
        filmed(
            &Backend::cpu(),
            &board,
            &BoardShot { look, ..BoardShot::new(view, board.world.space) },
            0,
        )
    };
    let blue = [0x60, 0x70, 0xff];
    assert!(picture(4).pixels().all(|pixel| pixel.0 == blue));
    assert_eq!(
        [(1, 15), (1, 8), (17, 8), (28, 8)].map(|at| picture(31)[at].0),
        [blue, [0; 3], blue, [0; 3]]
    );
}
