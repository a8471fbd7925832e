//! The scenario file format.

use super::*;
use crate::model::Point;
use crate::testing::*;

fn from_toml(toml: impl AsRef<[u8]>) -> Result<Setup> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.toml"), toml).unwrap();
    std::fs::write(folder.path().join("beside.rle"), "x = 2, y = 1\nAB!").unwrap();
    open(folder.path().join("mine.toml"))
}

#[test]
fn a_layer_is_flipped_then_turned_then_advanced() {
    for (keys, wanted) in [
        ("", "ABD$C!"),
        ("turn = 90", "CA$.B$.D!"),
        ("turn = 180", "2.C$DBA!"),
        ("turn = -90", "D$B$AC!"),
        ("flip = 'left-right'", "DBA$2.C!"),
        ("flip = 'top-bottom'", "C$ABD!"),
        ("flip = 'left-right'\nturn = 90", ".D$.B$CA!"),
        ("colour = 'cyan'", "3F$F!"),
    ] {
        let setup = from_toml(format!("[[layer]]\nrle = 'ABD$C!'\nat = [5, -7]\n{keys}")).unwrap();
        assert_eq!(setup.board.pattern, cells(wanted).shifted(Point::new(5, -7)), "{keys}");
    }
    let toml = "[[layer]]\nfigure = 'glider'\nturn = 180\nadvance = 40\nat = [0, 0]";
    let flown = from_toml(toml).unwrap().board;
    assert_eq!(flown.pattern, cells("3o$o$bo!").shifted(Point::new(-10, -10)));
    assert_eq!(flown.generation, 0);
}

#[test]
fn files_are_found_beside_the_scenario_and_copied_to_each_place() {
    let setup = from_toml("[[layer]]\nfile = 'beside.rle'\nat = [[0, 0], [1, 0]]").unwrap();
    assert_eq!(setup.board.pattern, cells("ACB!"));
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved() {
    let clean = "# Mine\nrule = \"orthogonal\"\ngenerations = 7\n\n[[layer]]\nfigure = \"block\"\n";
    let wanted = from_toml(clean).unwrap().board;
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\u{a0}"),
        format!("\u{feff}{clean}"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(from_toml(bytes).unwrap().board, wanted);
    }
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    for (toml, line, said) in [
        ("title = 'x'\nsiez = '8x8'", 2, "unknown field `siez`"),
        ("title = 'x\n", 1, "string"),
        ("title = 'x'\n\nrule = 'B9/S'", 3, "`B9/S`"),
        ("title = 'x'\ngenerations = -4", 2, "-4"),
        ("title = 'x'\nedges = 'wrap'", 2, "no size"),
        ("size = '8x8'\nmoves = [\n'1:-@0,0',\n'1:-@9,0']", 4, "outside the board"),
        ("[layer]\nfigure = 'glider'", 1, "double brackets"),
        ("[[layer]]\nfigure = 'glider'\ngenerations = 4", 3, "above the first"),
        ("size = 64", 1, "in quotes"),
        ("generations = '64'", 1, "without quotes"),
        ("palette = 'pink'", 1, "is not a palette"),
        ("[fractal]\ndigits = '12'", 2, "binary digits"),
        ("[fractal]\nlevels = 19", 1, "1 to 18 levels"),
        ("[fractal]\nshift = '10'", 1, "as long as the digits"),
        ("[fractal]\narrangement = 'heap'", 2, "choose from nested"),
        ("[fractal]\nfigure = 'b!'", 2, "1 to 64×64 cells"),
        ("[[layer]]\nfigure = 'glidr'", 2, "the nearest is `glider`"),
        ("[[layer]]\nfigure = 'glider'\ncolour = 'pink'", 3, "`pink` is not a colour"),
        ("[[layer]]\nfigure = 'glider'\nturn = 45", 3, "not 45"),
        ("[[layer]]\nfigure = 'glider'\nflip = 'sideways'", 3, "left-right"),
        ("[[layer]]\nfigure = 'glider'\nadvance = 99999999", 3, "10,000"),
        ("[[layer]]\nfigure = 'glider'\nat = [1]", 3, "such as [3, -4]"),
        ("[[layer]]\nfigure = 'glider'\nat = [9000000000000000000, 0]", 3, "outside"),
        ("[[layer]]\nfigure = 'glider'\n\n[[layer]]\ncolour = 'red'", 4, "exactly one of"),
        ("[[layer]]\nfigure = 'glider'\nseed = 3", 1, "with `soup`"),
        ("[[layer]]\nfile = 'missing.rle'", 2, "cannot read"),
        ("[[layer]]\nfile = 'mine.toml'", 2, "this is not RLE"),
        ("[[layer]]\nrle = '2o?!'", 2, "this is not RLE"),
        ("[[layer]]\nline = 0.5", 2, "`size`"),
        ("size = '9x9'\n[[layer]]\nline = 2.0", 3, "from 0 to 1"),
        ("[[layer]]\nphoto = 'beside.rle'", 2, "not a PNG"),
        ("[[layer]]\nsoup = 'board'", 2, "`size`"),
        ("[[layer]]\nsoup = '9x9'\ndensity = 2", 3, "from 0 to 1"),
        (
            "size = '8x8'\n\n[[layer]]\nfigure = 'pulsar'",
            3,
            "the pattern is 13×13 but the board is 8×8",
        ),
    ] {
        let message = from_toml(toml).unwrap_err().to_string();
        let place = format!("mine.toml:{line}:");
        assert!(message.contains(&place) && message.contains(said), "{toml}\n{message}");
    }
}

#[test]
fn every_file_in_the_scenarios_folder_is_built_in() {
    let files = |folder: &str, extension: &str| {
        let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|own| own == extension)).count()
    };
    assert_eq!(files("scenarios", "toml"), GALLERY.len());
    assert_eq!(files("scenarios/figures", "rle"), crate::source::figures::FIGURES.len());
}
