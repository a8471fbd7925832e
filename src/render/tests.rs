use std::mem::offset_of;

use glam::{DVec2, UVec2};
use image::RgbImage;
use proptest::prelude::*;
use wgpu::TextureFormat;

use super::target::begin_pass;
use super::*;
use crate::device::Gpu;
use crate::engine::{Backend, Coverage};
use crate::model::{Board, Pattern, Point, Rect, Side, Size};
use crate::testing::*;

fn shot(board: &Board, view: View) -> BoardShot {
    BoardShot::new(view, board.world.space)
}

/// Through the render pass, at an offset in its target as in the window.
fn rendered(gpu: &Gpu, format: TextureFormat, shot: &BoardShot, coverage: Coverage) -> RgbImage {
    let corner = UVec2::new(3, 5);
    let size = shot.view.size();
    let target = gpu.texture(
        "target",
        (corner + size).extend(1),
        format,
        wgpu::TextureUsages::RENDER_ATTACHMENT,
    );
    let pass = BoardPass::new(gpu, format);
    let mut commands = gpu.commands();
    let view = target.create_view(&Default::default());
    pass.draw(&mut begin_pass(&mut commands.encoder, &view), &pass.upload(coverage), corner, shot);
    commands.submit().unwrap();
    let texels: Vec<[u8; 4]> = gpu.read_texture(&target).wait().unwrap();
    RgbImage::from_fn(size.x, size.y, |x, y| {
        let [red, green, blue, _] =
            texels[((y + corner.y) * target.width() + x + corner.x) as usize];
        [red, green, blue].into()
    })
}

/// The GPU engine and the render pass, against the reference engine and the CPU's picture.
fn assert_gpu_draws_as_cpu(gpu: &Gpu, format: TextureFormat, board: &Board, shot: &BoardShot) {
    let wanted = photograph(&mut run_of(&Backend::Reference, board), shot).wait().unwrap();
    assert!(photograph(&mut run_of(&Backend::cpu(), board), shot).wait().unwrap() == wanted);
    let coverage = run_of(&Backend::on(gpu.clone()), board).image(&shot.view).wait().unwrap();
    let drawn = rendered(gpu, format, shot, coverage);
    let wrong = drawn.enumerate_pixels().find(|&(x, y, pixel)| *pixel != wanted[(x, y)]);
    assert_eq!(wrong.map(|(x, y, pixel)| (x, y, *pixel, wanted[(x, y)])), None);
}

proptest! {
    #![proptest_config(seeded(72))]

    #[test]
    fn the_render_pass_equals_the_cpu_picture_at_any_zoom(
        space in spaces(&Side::ALL), zoom in prop_oneof![-10.0..5.0_f64, 2.0..5.0_f64], drag in points(40), planes in 1..8_u8,
        style in prop::sample::select(vec![Style::Colour, Style::Ruled, Style::Symbols]),
    ) {
        let mut pattern = patches(space, 9);
        pattern.superpose(&soup(Size::new(90, 70).centred(), 2));
        pattern.crop(space.extent());
        let board = board(space, pattern);
        let view = View::scaled(Size::new(160, 120).centred(), 1)
            .zoomed(zoom.exp2(), DVec2::new(80.0, 60.0))
            .dragged(DVec2::new(drag.x as f64, drag.y as f64));
        let shot = BoardShot { planes: Colour::from_state(planes), style, ..shot(&board, view) };
        assert_gpu_draws_as_cpu(&gpu(), TextureFormat::Rgba8Unorm, &board, &shot);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_srgb_target_and_the_gl_back_end_show_the_same_picture() {
    let board = soup_board(300, 200, "absorb");
    let shot = shot(&board, View::fitted(Size::new(400, 400).centred(), UVec2::splat(90)));
    assert_gpu_draws_as_cpu(&gpu(), TextureFormat::Rgba8UnormSrgb, &board, &shot);
    assert_gpu_draws_as_cpu(
        &crate::device::AdapterChoice::named(Some("gl")).open().wait().unwrap(),
        TextureFormat::Rgba8Unorm,
        &board,
        &shot,
    );
}

#[test]
fn a_view_of_more_tiles_than_a_slice_is_counted_whole() {
    let board = soup_board(6000, 5000, "wrap");
    let shot = shot(&board, View::fitted(Size::new(6000, 5000).centred(), UVec2::new(200, 170)));
    let [on_gpu, on_cpu] = [Backend::on(gpu()), Backend::cpu()]
        .map(|backend| photograph(&mut run_of(&backend, &board), &shot).wait().unwrap());
    assert!(on_gpu == on_cpu && is_lit(on_gpu[(100, 165)].0));
}

#[test]
fn a_cell_is_a_square_of_its_own_colour_however_far_out() {
    let corner = Point::new(-3_999_999_999_999_999_999, 1 << 55);
    let board = board(Space::INFINITE, cells(".ABC$DEFG!").shifted(corner));
    let shot = shot(&board, View::scaled(Rect::new(corner, Size::new(4, 2)), 300));
    for backend in all_engines() {
        let picture = photograph(&mut run_of(&backend, &board), &shot).wait().unwrap();
        for (x, y, pixel) in picture.enumerate_pixels() {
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
            let picture = photograph(&mut run, &shot(&board, view)).wait().unwrap();
            let lit: Vec<[u8; 3]> =
                picture.pixels().map(|pixel| pixel.0).filter(|&levels| levels != [0; 3]).collect();
            assert!(matches!(lit[..], [[0, 112..=255, 0]]), "{lit:?} at 3^{power} on {backend}");
        }
    }
}

#[test]
fn a_pixel_shows_the_density_of_each_plane() {
    let quarter =
        Rect { x: 0, y: 0, width: 8, height: 8 }.points().map(|cell| (cell, Colour::YELLOW));
    let red_quarter =
        Rect { x: 8, y: 0, width: 8, height: 8 }.points().map(|cell| (cell, Colour::RED));
    let blue =
        Rect { x: 16, y: 0, width: 16, height: 16 }.points().map(|cell| (cell, Colour::BLUE));
    let board = board(Space::INFINITE, quarter.chain(red_quarter).chain(blue).collect::<Pattern>());
    let shot = shot(&board, View::shrunk(Rect { x: 0, y: 0, width: 48, height: 16 }, 4));
    let picture = photograph(&mut run_of(&Backend::on(gpu()), &board), &shot).wait().unwrap();
    // Half red is 112 + 143 × √½ bright, with half as much green.
    assert_eq!(picture.into_raw(), [213, 107, 0, 0, 0, 255, 0, 0, 0]);
}

#[test]
fn the_gpu_engine_leaves_its_coverage_on_the_device() {
    let mut run = run_of(&Backend::on(gpu()), &soup_board(300, 200, "wrap"));
    let coverage =
        run.image(&View::framing(Size::new(300, 200).centred(), UVec2::splat(100))).wait();
    assert!(matches!(coverage, Ok(Coverage::Device { .. })));
}

#[test]
fn the_frame_is_laid_out_as_the_shader_expects() {
    use pass::Frame;
    let members = [
        offset_of!(Frame, corner),
        offset_of!(Frame, planes),
        offset_of!(Frame, style),
        offset_of!(Frame, cell_side),
    ];
    let frame = (members.to_vec(), size_of::<Frame>());
    assert_eq!(BoardPass::shader(TextureFormat::Rgba8Unorm).layout_of("Frame"), frame);
}

#[test]
fn the_shader_translates_for_every_kind_of_driver() {
    BoardPass::shader(TextureFormat::Bgra8UnormSrgb).assert_translates();
}
