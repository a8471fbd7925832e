//! Writes each kind of file, and reads it back.

use std::io::Cursor;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::engine::Backend;
use crate::format::Overrides;
use crate::model::{Board, Pattern, Side, Size, Space};
use crate::source::{Request, Setup};
use crate::testing::*;

fn notes() -> Notes {
    Notes {
        name: Some("A naïve name".into()),
        author: Some("Ada".into()),
        comments: "one\n\n  x = 2$o!\n".into(),
        ..Notes::default()
    }
}

/// Runs `board` for `generations`, saving as `name` in a new folder.
fn saved(
    board: &Board,
    generations: u64,
    name: &str,
    options: Options,
) -> Result<(TempDir, PathBuf)> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    let export = Export::to(&path, options)?;
    let mut run = run_of(&Backend::cpu(), board);
    let last = board.generation + generations;
    Board::check(&export, &mut run).wait()?;
    let trial_run = async || Ok(run_of(&Backend::cpu(), board));
    let progress = &mut |_, _| Ok(ControlFlow::Continue(()));
    let mut recording = export.record(&mut run, last, trial_run, progress).wait()?;
    while run.generation() < last {
        recording.advance(&mut run).wait()?;
    }
    export.save(&mut run, &notes(), recording.finish()?).wait().map(|()| (folder, path))
}

/// Saves `board` as `name`, and opens that file.
fn reopened(board: &Board, name: &str, options: Options, overrides: Overrides) -> Setup {
    let (_folder, source) = saved(board, 0, name, options).unwrap();
    let setup = Request { source, overrides, ..Request::default() }.open(&[]).unwrap();
    let notes = Notes { corner: None, ..setup.notes };
    Setup { board: setup.board.laid_out().unwrap().into_owned(), notes, ..setup }
}

fn framed(framing: Framing) -> Options {
    Options { framing, ..Options::default() }
}

fn one_pixel_a_cell() -> Options {
    framed(Framing { scale: Some(1), ..Framing::default() })
}

fn saved_png(board: &Board, generations: u64, options: Options) -> RgbImage {
    let (_folder, path) = saved(board, generations, "a.png", options).unwrap();
    image::open(path).unwrap().into_rgb8()
}

fn at_origin(pattern: Pattern) -> Pattern {
    let corner = pattern.bounds().map_or(Point::ORIGIN, Rect::corner);
    pattern.shifted(Point::ORIGIN - corner)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn rle_and_macrocell_resume_exactly(
        board in boards(any_rule(), any_law(), spaces(&Side::ALL)), generation in any::<u64>(), white in any::<bool>(),
    ) {
        let pattern = if white { board.pattern.recoloured(Colour::RED, Colour::WHITE) } else { board.pattern };
        let board = Board { generation, pattern, tree: None, world: board.world };
        for name in ["a.rle", "a.mc", "a.RLE.gz", "a.mc.GZ"] {
            let setup = reopened(&board, name, Options::default(), Overrides::default());
            prop_assert_eq!((&setup.board, setup.notes, setup.notices), (&board, notes(), vec![]), "{}", name);
        }
    }

    #[test]
    fn the_other_formats_return_the_cells_that_they_can_hold(
        board in boards(main_rules(), any_law(), spaces(&Side::ALL)), plane in prop::sample::select(&Plane::ALL[..]),
    ) {
        let closed = Overrides { size: board.world.space.closed().map(Rect::size), ..Overrides::default() };
        let placed = |pattern: Pattern| if closed.size.is_some() { pattern } else { at_origin(pattern) };
        let one_plane = Options { plane: Some(plane), ..Options::default() };
        let one_pixel = one_pixel_a_cell();
        let white = board.pattern.recoloured(plane.colour(), Colour::WHITE);
        for (name, options) in [("a.txt", Options::default()), ("a.txt.gz", Options::default()), ("a.png", one_pixel), ("a.gif", one_pixel)] {
            prop_assert_eq!(reopened(&board, name, options, closed).board.pattern, placed(board.pattern.clone()), "{}", name);
        }
        let plaintext = reopened(&board, "a.cells.gz", one_plane, closed);
        prop_assert_eq!((plaintext.board.pattern, plaintext.notes), (placed(white.clone()), notes()));
        for name in ["a.lif", "a.mc", "a.rle"] {
            let Setup { board: found, notes: kept, .. } = reopened(&board, name, one_plane, Overrides::default());
            prop_assert_eq!((&found.pattern, found.world.rule, kept), (&white, board.world.rule, notes()), "{}", name);
        }
    }
}

#[test]
fn an_empty_board_comes_back_from_every_format() {
    let empty = board(Space::INFINITE, Pattern::default());
    for name in ["a.rle", "a.mc", "a.txt", "a.cells", "a.lif", "a.png", "a.gif"] {
        let found = reopened(&empty, name, Options::default(), Overrides::default());
        assert_eq!(found.board, empty, "{name}");
    }
}

#[test]
fn a_format_without_colour_points_to_the_planes() {
    let coloured = board(Space::INFINITE, cells("AB!"));
    for name in ["a.cells", "a.lif.gz"] {
        let error = saved(&coloured, 0, name, Options::default()).unwrap_err().to_string();
        assert!(error.contains("or one of them with `plane` = red"), "{error}");
    }
}

#[test]
fn a_film_has_each_generation_in_a_frame_that_holds_the_whole_flight() {
    let glider = board(Space::INFINITE, cells(".C$2.C$3C!"));
    let timing = Timing { frames_a_second: Some(10), ..Timing::default() };
    let options = Options { every: Some(3), timing, ..one_pixel_a_cell() };
    let (_folder, path) = saved(&glider, 8, "a.gif", options).unwrap();
    let decoder = GifDecoder::new(Cursor::new(std::fs::read(path).unwrap()));
    let frames = decoder.unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 4);
    for (frame, generation) in frames.iter().zip([0, 3, 6, 8]) {
        let lit =
            frame.buffer().enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == [255, 255, 0, 255]);
        let found: Pattern =
            lit.map(|(x, y, _)| (Point::new(x.into(), y.into()), Colour::YELLOW)).collect();
        assert_eq!(found, stepped(&Backend::Reference, &glider, generation).pattern);
        assert_eq!(frame.buffer().dimensions(), (5, 5));
        assert_eq!(frame.delay().numer_denom_ms(), (100, 1));
    }
}

#[test]
fn a_table_has_each_planes_population_at_every_generation() {
    let pair = Board::from_rle("#CXRLE Gen=5\nx = 2, y = 1, rule = B1/SV\nCA!").unwrap();
    let (_folder, path) = saved(&pair, 2, "a.csv", Options::default()).unwrap();
    let wanted = "generation,red,green,blue,any\n5,2,1,0,2\n6,6,4,0,7\n7,6,4,0,7\n";
    assert_eq!(std::fs::read_to_string(path).unwrap(), wanted);
}

fn picture(rle: &str, framing: Framing) -> RgbImage {
    saved_png(&board(Space::INFINITE, cells(rle)), 0, framed(framing))
}

#[test]
fn a_decomposed_picture_has_the_three_planes_and_then_their_superposition() {
    let found = picture("CF!", Framing { decomposed: true, scale: Some(1), ..Framing::default() });
    let panels = [0, 10, 20, 30].map(|x| {
        [found[(x, 0)].0, found[(x + 1, 0)].0].map(|levels| levels.map(|level| level / 255))
    });
    let wanted = [[[1, 0, 0], [0; 3]], [[0, 1, 0]; 2], [[0; 3], [0, 0, 1]], [[1, 1, 0], [0, 1, 1]]];
    assert_eq!(panels, wanted);
    let fitted = Framing { decomposed: true, fit: Some(Size::new(301, 50)), ..Framing::default() };
    assert_eq!((found.dimensions(), picture("CF!", fitted).dimensions()), ((32, 1), (301, 50)));
}

#[test]
fn a_print_is_black_and_white_with_a_letter_for_each_colour() {
    let found = picture("C.A!", Framing { print: true, scale: Some(6), ..Framing::default() });
    let ink = |pixel: &image::Rgb<u8>| match pixel.0 {
        [0, 0, 0] => '#',
        [255, 255, 255] => ' ',
        _ => '?',
    };
    let rows: Vec<String> = found.rows().map(|row| row.map(ink).collect()).collect();
    let wanted = [
        "#   #       ####  ",
        " # #        #   # ",
        "  #     #   ####  ",
        "  #         #  #  ",
        "  #         #   # ",
        "                  ",
    ];
    assert_eq!(rows, wanted);
}

#[test]
fn every_kind_of_film_has_its_length_and_its_holds_forwards_and_backwards() {
    let glider = board(Space::sized(8, 8, "wrap").unwrap(), cells(".C$2.C$3C!"));
    let still = |generation: u64| saved_png(&glider, generation, one_pixel_a_cell());
    let names = ["a.gif", "a.apng", "a%02d.png"];
    for (name, reverse) in names.into_iter().flat_map(|name| [(name, false), (name, true)]) {
        let timing = Timing { frames_a_second: Some(10), seconds: Some(1.0), hold: 0.2, reverse };
        let options = Options { timing, ..one_pixel_a_cell() };
        let (folder, path) = saved(&glider, 2, name, options).unwrap();
        let read = || Cursor::new(std::fs::read(&path).unwrap());
        let by_tenths = |frames: image::Frames<'_>| -> Vec<RgbImage> {
            let repeat = |frame: image::Frame| {
                let tenths = std::time::Duration::from(frame.delay()).as_millis() / 100;
                vec![image::DynamicImage::from(frame.into_buffer()).into_rgb8(); tenths as usize]
            };
            frames.collect_frames().unwrap().into_iter().flat_map(repeat).collect()
        };
        let mut found = match name {
            "a.gif" => by_tenths(GifDecoder::new(read()).unwrap().into_frames()),
            "a.apng" => by_tenths(PngDecoder::new(read()).unwrap().apng().unwrap().into_frames()),
            _ => (0..folder.path().read_dir().unwrap().count())
                .map(|frame| {
                    image::open(folder.path().join(format!("a{frame:02}.png"))).unwrap().into_rgb8()
                })
                .collect(),
        };
        if reverse {
            found.reverse();
        }
        let wanted = [0, 0, 0, 0, 1, 1, 2, 2, 2, 2].map(still);
        assert!(found == wanted, "{name}, {} frames", found.len());
    }
}

#[test]
fn a_still_has_room_for_its_trails_and_its_margin_in_the_palettes_background() {
    let palette: crate::model::Palette = "paper".parse().unwrap();
    let look = Look { palette, trails: 28, margin: 20.0, ..Look::default() };
    let options = Options { look, ..one_pixel_a_cell() };
    let found = saved_png(&board(Space::INFINITE, cells(".A$2.A$3A!")), 400, options);
    let [background, red] = [Colour::EMPTY, Colour::RED].map(|colour| palette.of(colour));
    assert_eq!(found.dimensions(), (14, 14));
    assert_eq!([found[(0, 0)].0, found[(11, 11)].0], [background, red]);
    assert!(![background, red].contains(&found[(7, 8)].0));
}
