//! Living photographs, living dives, shots and captions.

use image::RgbImage;

use crate::sandbox::Sandbox;

fn frames(sandbox: &Sandbox, stem: &str) -> Vec<RgbImage> {
    let names = (0..).map(|frame| format!("{stem}{frame}.png"));
    names
        .take_while(|name| sandbox.path(name).exists())
        .map(|name| sandbox.picture(&name))
        .collect()
}

fn brightness(picture: &RgbImage) -> f64 {
    picture.iter().map(|&level| f64::from(level)).sum::<f64>() / picture.len() as f64
}

fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

fn with_photograph() -> Sandbox {
    let sandbox = Sandbox::new();
    let picture = RgbImage::from_fn(64, 48, |x, y| [4 * x as u8, 5 * y as u8, 150].into());
    picture.save(sandbox.path("sky.png")).unwrap();
    sandbox
}

#[test]
fn a_photograph_is_suggested_and_then_looks_like_itself_even_from_a_saved_board() {
    let sandbox = with_photograph();
    assert!(sandbox.succeed("run sky.png --json").err.contains("--picture photo"));
    assert_eq!(sandbox.succeed("run sky.png --picture board --json").err, "");
    let sown = sandbox.succeed(
        "run sky.png --picture photo --size 2048x1536 -g 900 --fit 64x48 -o later.png -o later.rle",
    );
    assert!(!sown.err.contains("note"), "{}", sown.err);
    let later = sandbox.picture("later.png");
    assert!(difference(&later, &sandbox.picture("sky.png")) < 14.0);
    sandbox.succeed("run later.rle --fit 64x48 -o again.png");
    assert_eq!(sandbox.picture("again.png"), later);

    sandbox.refuse("run sky.png --picture photo --rule orthogonal", 2, "cannot hold a photograph");
    sandbox.refuse(
        "run sky.png --picture photo --size 1000000x1000000",
        3,
        "the limit for a pattern",
    );
    sandbox.refuse("run sky.png --picture photo --dither", 2, "--picture board");
    sandbox.refuse("run sky.png --picture foto", 2, "photo");
}

#[test]
fn a_living_dive_through_a_photograph_ends_on_a_glider_and_leaves_the_run_where_it_was() {
    let sandbox = with_photograph();
    let report = sandbox.json("run sky.png --picture photo --size 1024x768 --dive --live --fps 2 --fit 880x440 -o f%d.png");
    assert_eq!(report["generation"], 0);
    let last = frames(&sandbox, "f").pop().unwrap();
    // A cell is 20 pixels across, and the corner of the glider's middle cell is in the middle.
    let cells = |plane: usize, reach: u32| {
        let all = (0..=2 * reach).flat_map(|y| (0..=2 * reach).map(move |x| (x, y)));
        all.filter(|&(x, y)| {
            last[(450 + 20 * x - 20 * reach, 230 + 20 * y - 20 * reach)][plane] == 255
        })
        .count()
    };
    assert!((0..3).any(|plane| cells(plane, 1) == 5 && cells(plane, 3) == 5));
}

#[test]
fn a_living_dive_through_a_fractal_keeps_its_brightness_and_its_loop_has_no_seam() {
    let sandbox = Sandbox::new();
    for direction in ["", "--reverse"] {
        sandbox
            .succeed(&format!("run brooch --loop --live {direction} --fit 320x180 -o loop%d.png"));
        let frames = frames(&sandbox, "loop");
        let changes: Vec<f64> = (0..frames.len())
            .map(|at| difference(&frames[at], &frames[(at + 1) % frames.len()]))
            .collect();
        let (seam, others) = changes.split_last().unwrap();
        assert!(others.iter().any(|change| change > seam), "{direction}: {changes:?}");
        for pair in frames.windows(2) {
            let ratio = brightness(&pair[1]) / brightness(&pair[0]);
            assert!((0.75..1.5).contains(&ratio), "{direction}: {ratio}");
        }
    }
    sandbox.refuse("run acorn --loop --live -o a.gif", 2, "a fractal that has a recipe");
    sandbox.refuse("run acorn --live -o a.gif", 2, "add --dive");
}

#[test]
fn a_film_of_a_scenario_follows_its_shots() {
    let sandbox = Sandbox::new();
    let scenario = "[[layer]]\nfigure = 'glider'\n\
        [[shot]]\nview = '-20,-15,40,30'\nseconds = 1\ncaption = 'One <b>glider</b>'\n\
        [[shot]]\ngeneration = 400\nseconds = 4\nfollow = true\n";
    sandbox.write("chase.toml", scenario);
    sandbox.succeed("run chase.toml --fit 320x240 -o f%d.png");
    let frames = frames(&sandbox, "f");
    assert_eq!(frames.len(), 150);
    let lit = |frame: &RgbImage| -> Vec<(u32, u32)> {
        frame
            .enumerate_pixels()
            .filter(|(.., pixel)| pixel[0] > 128)
            .map(|(x, y, _)| (x, y))
            .collect()
    };
    assert!(lit(&frames[0]).iter().any(|&(_, y)| y < 30), "the caption is at the top");
    for frame in &frames[30..] {
        let lit = lit(frame);
        assert!(
            lit.len() > 200
                && lit.iter().all(|&(x, y)| x.abs_diff(160) < 60 && y.abs_diff(120) < 60)
        );
    }

    for (wrong, right, said) in [
        ("seconds = 1", "generation = 900", "chase.toml:7:"),
        ("seconds = 4", "seconds = nan", "0 to 3600 seconds"),
        ("seconds = 4", "seconds = 3600", "more than an hour"),
        ("seconds = 1", "follow = true", "the first shot cannot follow"),
        ("40,30", "40", "chase.toml:4:"),
    ] {
        sandbox.write("chase.toml", &scenario.replace(wrong, right));
        sandbox.refuse("run chase.toml -o never.gif", 2, said);
    }
}

#[test]
fn a_caption_is_drawn_on_boards_and_volumes_and_a_volume_takes_a_palette() {
    let sandbox = Sandbox::new();
    for source in ["pulsars", "octahedra --palette paper"] {
        sandbox.succeed(&format!("run {source} --fit 640x480 -o plain.png"));
        sandbox.succeed(&format!("run {source} --fit 640x480 --caption -o captioned.png"));
        let [plain, captioned] = ["plain.png", "captioned.png"].map(|name| sandbox.picture(name));
        let changed = plain.enumerate_pixels().filter(|&(x, y, pixel)| captioned[(x, y)] != *pixel);
        let rows: Vec<u32> = changed.map(|(_, y, _)| y).collect();
        assert!(rows.len() > 500 && rows.iter().all(|&y| y > 400), "{source}");
    }
    assert!(brightness(&sandbox.picture("plain.png")) > 150.0);
}

#[test]
fn a_soup_can_have_mirrors() {
    let sandbox = Sandbox::new();
    sandbox.succeed(
        "run soup --size 101x101 --edges wrap --symmetry eightfold -g 20 --scale 1 -o a.png",
    );
    let picture = sandbox.picture("a.png");
    assert!(brightness(&picture) > 10.0 && picture == image::imageops::rotate90(&picture));
    sandbox.refuse("run soup --size 100x90 --symmetry eightfold", 2, "needs a square");
}
