//! Living photographs, in several worlds.

use glam::Vec3;
use image::RgbImage;

use super::*;
use crate::model::ColourLaw::{Majority, Superposition};
use crate::model::{Board, ColourLaw, Look, Point, Rect, Space, View};
use crate::render::{BoardShot, draw_picture};
use crate::testing::*;

const SWATCHES: [[u8; 3]; 6] =
    [[0, 0, 0], [60, 60, 60], [200, 90, 20], [20, 140, 250], [160, 160, 160], [255, 255, 255]];
const SIDE: u64 = 256;

/// Upright stripes that run through several bands.
fn stripes() -> DynamicImage {
    RgbImage::from_fn(6 * 64, 3 * 64, |x, _| SWATCHES[x as usize / 64].into()).into()
}

fn world(rule: &str, law: ColourLaw, edges: &str) -> World {
    World::new(rule.parse().unwrap(), law, Space::sized(6 * SIDE, 3 * SIDE, edges).unwrap())
}

fn torus(rule: &str) -> World {
    world(rule, Superposition, "wrap")
}

fn photo(world: World, seed: u64) -> (Board, f32) {
    let document = generate(&stripes(), world, seed, &[]).wait().unwrap();
    let white = document.notes.white().unwrap();
    (Board::new(world, document.placed(world.space).unwrap()).unwrap(), white)
}

/// The middle of a stripe.
fn stripe(index: usize) -> Rect {
    let corner = Point::new((index as i64 - 3) * SIDE as i64 + 32, -(3 * SIDE as i64) / 2 + 32);
    Rect::new(corner, Size::new(SIDE - 64, 3 * SIDE - 64))
}

#[test]
fn each_shade_keeps_its_density_for_thousands_of_generations_in_any_world() {
    for (rule, law, edges) in [
        ("Conway", Superposition, "reflect"),
        ("Conway", Majority, "wrap"),
        ("Day & Night", Superposition, "absorb"),
        ("Life without Death", Superposition, "wrap"),
        ("tlife", Superposition, "klein"),
        ("B2/S34H", Superposition, "wrap"),
        ("B017/S1", Superposition, "wrap"),
        ("Bosco", Superposition, "wrap"),
    ] {
        let (board, white) = photo(world(rule, law, edges), 1);
        let generations = if rule == "Bosco" { 120 } else { 2400 };
        let later = stepped(&Backend::cpu(), &board, generations).pattern;
        for (index, levels) in SWATCHES.into_iter().enumerate() {
            let counts = later.within(stripe(index)).census().population.planes();
            let full = stripe(index).size().area() as f32 * white;
            let shown = Vec3::from(counts.map(|count| 255.0 * (count as f32 / full).sqrt()));
            let wanted = Vec3::from(levels.map(f32::from));
            assert!(shown.abs_diff_eq(wanted, 12.0), "{rule}, {law}: {shown} for {wanted}");
        }
    }
}

#[test]
fn no_object_touches_another_so_the_whole_board_repeats() {
    let (board, _) = photo(torus("Conway"), 7);
    // The least common multiple of 2, 3, 4, 5, 8, 14, 15 and 30.
    assert_eq!(stepped(&Backend::cpu(), &board, 840).pattern, board.pattern);
    assert_ne!(stepped(&Backend::cpu(), &board, 2).pattern, board.pattern);
}

#[test]
fn a_shade_is_far_more_even_than_random_cells_and_has_no_seams() {
    let (board, _) = photo(torus("Conway"), 1);
    let grey = stripe(4);
    let count = |x: u64, y: u64, size: Size| {
        let cells = Rect::new(grey.corner() + Point::new(x as i64, y as i64), size);
        board.pattern.within(cells).census().population.green as f32
    };
    let squares: Vec<f32> =
        (0..6 * 22).map(|at| count(at % 6 * 32, at / 6 * 32, Size::new(32, 32))).collect();
    let mean = squares.iter().sum::<f32>() / squares.len() as f32;
    let variance =
        squares.iter().map(|count| (count - mean).powi(2)).sum::<f32>() / squares.len() as f32;
    // Objects of four cells that fell at random would have a variance of four times the mean.
    assert!(variance < 1.5 * mean, "{variance} about {mean}");
    // In a dark shade, objects must not gather in rows.
    let dark = stripe(1).corner();
    let rows = (0..22).map(|row| Rect::new(dark + Point::new(0, 8 * row), Size::new(192, 8)));
    let rows: Vec<u128> =
        rows.map(|row| board.pattern.within(row).census().population.any).collect();
    assert!(
        rows.iter().all(|&row| row > 0 && row * 22 < 2 * rows.iter().sum::<u128>()),
        "{rows:?}"
    );
    for border in [256, 512] {
        let across = count(0, border - 32 - 8, Size::new(192, 16)) / 3.0;
        assert!((across / mean - 1.0).abs() < 0.2, "{across} against {mean}");
    }
}

#[test]
fn the_cells_depend_on_the_seed_and_not_on_the_cores() {
    let world = torus("Conway");
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(pool.install(|| photo(world, 1)), photo(world, 1));
    assert_ne!(photo(world, 2).0, photo(world, 1).0);
}

#[test]
fn a_distant_view_has_the_pictures_own_shades() {
    let (board, white) = photo(torus("Conway"), 1);
    let mut run = run_of(&Backend::cpu(), &board);
    for (index, levels) in SWATCHES.into_iter().enumerate() {
        for level in [4, 5, 6] {
            let look = Look { white: Some(white), ..Look::default() };
            let view = View::shrunk(stripe(index), level);
            let shot = BoardShot { look, ..BoardShot::new(view, board.world.space) };
            let picture = draw_picture(&mut run, &shot).wait().unwrap();
            // The eye adds up light, which is the square of a level.
            let light: Vec3 =
                picture.pixels().map(|pixel| Vec3::from(pixel.0.map(f32::from)).powf(2.0)).sum();
            let shown = (light / picture.pixels().len() as f32).powf(0.5);
            assert!(
                shown.abs_diff_eq(levels.map(f32::from).into(), 16.0),
                "{shown} for {levels:?} at {level}"
            );
        }
    }
}

#[test]
fn a_world_that_cannot_hold_a_picture_is_refused() {
    let refusal =
        |world: World| generate(&stripes(), world, 1, &[]).wait().unwrap_err().to_string();
    assert!(refusal(torus("orthogonal")).contains("no small still life or oscillator"));
    assert!(refusal(torus("Brian's Brain")).contains("states in place of colours"));
    let sized = |side: u64| {
        refusal(World { space: Space::sized(side, side, "wrap").unwrap(), ..World::default() })
    };
    assert!(sized(40).contains("40×20 cells"));
    assert!(sized(1 << 20).contains("the limit for a pattern"));
}
