//! Checks the ray caster against views that can be worked out by hand, and against a test of every cube.

use glam::Vec3;

use super::*;
use crate::model::{Colour, Solid, Volume, VolumeWorld};
use crate::source::Soup;
use crate::testing::*;

fn picture_on(gpu: &Gpu, cells: &Solid, shot: &VolumeShot) -> RgbImage {
    let mut run = run_of(&auto_on(gpu), &Volume::new(VolumeWorld::default(), cells.clone()));
    let model = VolumeModel::of(&mut run, gpu).wait().unwrap();
    VolumePass::new(gpu, VolumePass::PICTURE).draw_picture(&model, shot).wait().unwrap()
}

/// The colour of the cube that a pixel shows. The walls and their frame are grey and dark.
fn hue(picture: &RgbImage, x: u32, y: u32) -> Colour {
    let levels = picture[(x, y)].0;
    let (most, least) = (levels.into_iter().max().unwrap(), levels.into_iter().min().unwrap());
    let is_cube = most / 3 > least || (most == least && most > 30);
    Colour::in_words(
        crate::model::padded_planes(&levels.map(|level| u64::from(is_cube && level > most / 2))),
        0,
    )
}

fn shot(cells: &Solid, view: &str) -> VolumeShot {
    VolumeShot {
        board: cells.size(),
        pixels: UVec2::new(201, 151),
        orbit: view.parse().unwrap(),
        cut: None,
        is_slice: false,
        planes: Colour::WHITE,
        palette: crate::model::Palette::PURE,
    }
}

/// A 3×3×3 board with a cube of its own colour in the middle of each face, and a white one within.
fn jack() -> Solid {
    let mut cells = Solid::empty(UVec3::splat(3));
    let places = [[2, 1, 1], [1, 2, 1], [1, 1, 2], [0, 1, 1], [1, 0, 1], [1, 1, 0], [1, 1, 1]];
    for (place, colour) in places.into_iter().zip(Colour::LIVE) {
        cells.set(place.into(), colour);
    }
    cells
}

#[test]
fn each_side_of_a_jack_shows_the_right_cubes_in_the_right_places() {
    let cells = jack();
    // In the middle, then to its right, below, to its left and above.
    for (view, wanted) in [
        ("0,0", "GRYBC"),
        ("90,0", "RMYGC"),
        ("180,0", "MBYRC"),
        ("0,90", "CRGBM"),
        ("0,-90", "YRMBG"),
    ] {
        let picture = picture_on(&gpu(), &cells, &shot(&cells, view));
        let seen = [(100, 75), (130, 75), (100, 105), (70, 75), (100, 45)]
            .map(|(x, y)| hue(&picture, x, y).symbol());
        assert_eq!(String::from_iter(seen), wanted, "from {view}");
        assert_eq!(hue(&picture, 130, 105), Colour::EMPTY);
    }
}

#[test]
fn a_cut_and_a_hidden_plane_show_what_is_behind_them() {
    let cells = jack();
    let above = shot(&cells, "0,90");
    let middle = |shot: VolumeShot| hue(&picture_on(&gpu(), &cells, &shot), 100, 75);
    assert_eq!(middle(VolumeShot { cut: Some((2, 1)), ..above }), Colour::WHITE);
    assert_eq!(middle(VolumeShot { cut: Some((2, 2)), ..above }), Colour::YELLOW);
    assert_eq!(middle(VolumeShot { planes: Colour::RED, ..above }), Colour::RED);
}

#[test]
fn the_three_faces_of_a_cube_are_lit_differently_and_the_top_most() {
    let mut cells = Solid::empty(UVec3::ONE);
    cells.set(UVec3::ZERO, Colour::WHITE);
    let picture = picture_on(&gpu(), &cells, &shot(&cells, "45,35"));
    let levels = [(100, 45), (75, 90), (125, 90)].map(|at| picture[at].0[0]);
    assert_eq!(levels, [255, 204, 158]);
}

#[test]
fn a_slice_shows_the_cell_that_the_pointer_would_draw_on() {
    let mut cells = Solid::empty(UVec3::new(37, 9, 14));
    Soup::default().fill_volume(&mut cells);
    for axis in 0..3 {
        let shot = VolumeShot {
            orbit: Orbit::facing(axis),
            cut: Some((axis, 5)),
            is_slice: true,
            pixels: UVec2::new(90, 20),
            ..shot(&cells, "0,0")
        };
        let picture = picture_on(&gpu(), &cells, &shot);
        let wanted = |x: u32, y: u32| {
            shot.place_at(UVec2::new(x, y).as_vec2() + 0.5)
                .map_or(Colour::EMPTY, |place| cells.get(place))
        };
        let wrong =
            picture.enumerate_pixels().find(|&(x, y, _)| hue(&picture, x, y) != wanted(x, y));
        assert_eq!(wrong, None, "{axis}");
    }
}

#[test]
fn skipping_empty_space_misses_no_cube_on_any_back_end() {
    let mut cells = Solid::empty(UVec3::new(150, 70, 45));
    Soup { seed: 2, density: 0.0002 }.fill_volume(&mut cells);
    let live: Vec<(UVec3, Colour)> = cells.cells().collect();
    let shot = VolumeShot { pixels: UVec2::new(600, 90), ..shot(&cells, "-50,-20,4") };
    let [start, direction] = shot.rays();
    let nearest = |x: u32, y: u32| {
        let pixel = Vec3::new(x as f32 + 0.5, y as f32 + 0.5, 1.0);
        let hits = live.iter().filter_map(|&(place, colour)| {
            let [a, b] = [0.0, 1.0]
                .map(|side| (place.as_vec3() + side - start * pixel) / (direction * pixel));
            let enters = a.min(b).max_element();
            let leaves = a.max(b).min_element();
            (enters < leaves && leaves > 0.0).then_some((enters, colour))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Colour::EMPTY, |(_, colour)| colour)
    };
    let wanted: Vec<Colour> = (0..600 * 90).map(|at| nearest(at % 600, at / 600)).collect();
    assert!(wanted.iter().filter(|colour| colour.is_alive()).count() > 500);
    for gpu in every_back_end() {
        let picture = picture_on(&gpu, &cells, &shot);
        let pixels = picture.enumerate_pixels().zip(&wanted);
        let wrong = pixels.filter(|&((x, y, _), &colour)| hue(&picture, x, y) != colour);
        // A ray that grazes an edge may be rounded either way.
        assert!(wrong.count() <= 3);
    }
}

#[test]
fn the_hosts_struct_is_laid_out_as_the_shader_expects() {
    let wanted = layout!(PackedShot: start, direction, low, planes, high, is_slice, colours);
    assert_eq!(VolumePass::shader(VolumePass::PICTURE).layout_of("Shot"), wanted);
}

#[test]
fn the_shaders_translate_for_every_kind_of_driver() {
    VolumeModel::shader().assert_translates();
    VolumePass::shader(wgpu::TextureFormat::Bgra8UnormSrgb).assert_translates();
}
