//! The built-in photograph: a red, a green and a blue ball on a chessboard at sunset, by ray tracing.
//!
//! It uses only arithmetic and square roots, which give the same bits on every machine.

use glam::{Vec2, Vec3, vec3};
use image::RgbImage;
use rayon::prelude::*;

const WIDTH: u32 = 1200;
const HEIGHT: u32 = 750;

/// y is up, and the chessboard is at y = 0.
const EYE: Vec3 = vec3(0.0, 1.15, -6.0);
const SUN: Vec3 = vec3(0.33, 0.135, 0.934);

/// The light that shapes the balls comes from behind the eye, where the sun alone would leave them black.
const LAMP: Vec3 = vec3(0.55, 0.68, -0.485);

const BOUNCES: u32 = 3;

struct Ball {
    centre: Vec3,
    radius: f32,
    albedo: Vec3,
}

const BALLS: [Ball; 3] = [
    Ball { centre: vec3(-0.55, 1.1, 0.2), radius: 1.1, albedo: vec3(0.95, 0.02, 0.03) },
    Ball { centre: vec3(-1.95, 0.62, -0.9), radius: 0.62, albedo: vec3(0.02, 0.75, 0.1) },
    Ball { centre: vec3(1.2, 0.5, -1.35), radius: 0.5, albedo: vec3(0.02, 0.14, 1.0) },
];

pub fn sunset() -> RgbImage {
    let mut picture = RgbImage::new(WIDTH, HEIGHT);
    picture.par_chunks_mut(3 * WIDTH as usize).enumerate().for_each(|(y, row)| {
        for (x, levels) in row.as_chunks_mut().0.iter_mut().enumerate() {
            let light = [0.25, 0.75].map(|within| {
                let place = Vec2::new(x as f32, y as f32) + within;
                let across = (place.x - 0.5 * WIDTH as f32) / WIDTH as f32;
                let up = (0.47 * HEIGHT as f32 - place.y) / WIDTH as f32;
                trace(EYE, vec3(across, up, 0.9).normalize(), BOUNCES).min(Vec3::ONE)
            });
            *levels =
                (0.5 * (light[0] + light[1])).to_array().map(|part| (255.0 * part.sqrt()) as u8);
        }
    });
    picture
}

fn trace(start: Vec3, direction: Vec3, bounces: u32) -> Vec3 {
    let ball = nearest_ball(start, direction);
    let (distance, normal, albedo) = match ball {
        Some((distance, ball)) => {
            (distance, (start + distance * direction - ball.centre) / ball.radius, ball.albedo)
        }
        None if direction.y < -1e-4 => {
            let distance = -start.y / direction.y;
            (distance, Vec3::Y, chessboard(start + distance * direction, distance))
        }
        None => return sky(direction),
    };
    let point = start + distance * direction + 1e-3 * normal;
    let is_lit = nearest_ball(point, LAMP).is_none();
    let lamp = if is_lit { normal.dot(LAMP).max(0.0) } else { 0.0 };
    let mut light = albedo * (0.14 + 0.9 * lamp);

    // Every surface is more of a mirror when it is seen at a slant.
    let mirrored = direction.reflect(normal);
    let gloss = 0.1 + 0.8 * power(1.0 + direction.dot(normal), 2);
    if bounces > 0 {
        light += (trace(point, mirrored, bounces - 1) - light) * gloss;
    }
    let highlight = if is_lit && ball.is_some() { mirrored.dot(LAMP).max(0.0) } else { 0.0 };
    light + power(highlight, 6)
}

fn nearest_ball(start: Vec3, direction: Vec3) -> Option<(f32, &'static Ball)> {
    let hits = BALLS.iter().filter_map(|ball| {
        let along = (ball.centre - start).dot(direction);
        let miss = (ball.centre - start).length_squared() - along * along;
        let inside = ball.radius * ball.radius - miss;
        (along > 0.0 && inside > 0.0).then(|| (along - inside.sqrt(), ball))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The squares fade with distance, before they get smaller than a pixel.
fn chessboard(point: Vec3, distance: f32) -> Vec3 {
    let [u, v] = [0.8 * point.x + 0.6 * point.z, 0.6 * point.x - 0.8 * point.z];
    let side = if (u.floor() + v.floor()) % 2.0 == 0.0 { 0.5 } else { -0.5 };
    let whiteness = 0.5 + side / (1.0 + power(distance / 30.0, 1));
    vec3(0.01, 0.012, 0.04) + vec3(0.8, 0.7, 0.55) * whiteness
}

fn sky(direction: Vec3) -> Vec3 {
    const SHADES: [(f32, Vec3); 5] = [
        (0.0, vec3(1.0, 0.55, 0.08)),
        (0.09, vec3(0.95, 0.24, 0.08)),
        (0.18, vec3(0.42, 0.09, 0.3)),
        (0.32, vec3(0.03, 0.07, 0.36)),
        (1.01, vec3(0.02, 0.2, 0.5)),
    ];
    let ridges = [(0.035, 1.0, vec3(0.03, 0.015, 0.08)), (0.06, 1.7, vec3(0.24, 0.07, 0.17))];
    for (height, pitch, shade) in ridges {
        if direction.y < height * ridge(pitch * direction.x + 3.0) {
            return shade;
        }
    }
    let above = SHADES.iter().position(|&(height, _)| height > direction.y).unwrap_or(4).max(1);
    let [(low, under), (high, over)] = [SHADES[above - 1], SHADES[above]];
    let nearness = direction.dot(SUN.normalize()).max(0.0);
    let disc = ((nearness - 0.9982) * 2e4).clamp(0.0, 1.0);
    let glow = vec3(0.8, 0.42, 0.06) * power(nearness, 6) + vec3(1.0, 0.9, 0.6) * disc;
    under + (over - under) * ((direction.y - low) / (high - low)) + glow
}

/// Zigzags of several sizes, which add up to a line of hills between 0 and about 1.
fn ridge(along: f32) -> f32 {
    let zigzag = |(pitch, height): (f32, f32)| height * (2.0 * (along * pitch).fract() - 1.0).abs();
    [(2.3, 0.7), (5.9, 0.3), (14.7, 0.13), (37.1, 0.05)].into_iter().map(zigzag).sum()
}

/// Squares `number` repeatedly.
fn power(number: f32, squarings: u32) -> f32 {
    (0..squarings).fold(number, |number, _| number * number)
}
