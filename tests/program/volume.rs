//! The commands on volumes, and RLE3.

use serde_json::json;

use crate::sandbox::Sandbox;

/// Found by Andrew Trevorrow.
const SHIP: &str = "3D version=1 size=40 pos=3,18,18\n# A ship\nx=2 y=4 z=4 rule=3D4,7/5,8\n$bo$bo/bo$bo$bo$oo/oo$bo$bo$bo/$bo$bo!\n";

fn with_ship() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("ship.rle3", SHIP);
    sandbox
}

#[test]
fn a_ship_flies_and_is_written_as_golly_reads_it() {
    let sandbox = with_ship();
    let run = sandbox.json("run ship.rle3 -g 10 -o flown.rle3");
    assert_eq!(
        run["bounds"],
        json!({"x": -7, "y": -2, "z": -2, "width": 2, "height": 4, "depth": 4})
    );
    assert_eq!(
        sandbox.read("flown.rle3"),
        SHIP.replace("pos=3,18,18", "pos=13,18,18 gen=10")
            .replace("# A", "#C A")
            .replace("oo", "2o")
    );
    let analysis = sandbox.json("analyse ship.rle3 --colour red");
    assert_eq!(
        [&analysis["kind"], &analysis["period"], &analysis["shift"]],
        [&json!("spaceship"), &json!(10), &json!([10, 0, 0])]
    );
}

#[test]
fn a_ship_is_the_same_however_it_has_been_pasted() {
    let sandbox = with_ship();
    let cells = |file: &str| {
        sandbox
            .succeed(&format!("run {file} --rule 3D4,7/5,8 -g 3 --engine cpu"))
            .out
            .split("generation")
            .next()
            .unwrap()
            .to_owned()
    };
    let body = SHIP.lines().last().unwrap();
    for text in [
        SHIP.replace('\n', "\r\n"),
        format!("\u{feff}# From a forum\n  {}", SHIP.replace("=", " = ").replace("/o", "/\no")),
        format!("x = 2, y = 4, z = 4\n{body}"),
        body.into(),
    ] {
        sandbox.write("pasted.txt", &text);
        assert_eq!(cells("pasted.txt"), cells("ship.rle3"), "{text}");
    }
}

#[test]
fn a_saved_volume_resumes_exactly_on_every_engine() {
    let sandbox = Sandbox::new();
    let soup = "soup --size 35x9x12 --rule 3D2..6/3,4 --colours majority --density 0.1 --move 2:+cyan@0,-4,5";
    sandbox.succeed(&format!("run {soup} -g 5 -o whole.rle3 --engine reference"));
    sandbox.succeed(&format!("run {soup} -g 2 -o half.rle3.gz --engine gpu"));
    sandbox.succeed("run half.rle3.gz -g 3 -o resumed.rle3 --engine cpu");
    assert_eq!(sandbox.read("resumed.rle3"), sandbox.read("whole.rle3"));
    assert!(
        sandbox.read("whole.rle3").contains("gen=5 board=35x9x12 edges=absorb colours=majority\n")
    );
    let compared = sandbox.json(&format!("compare {soup} -g 5"));
    assert_eq!((&compared["equal"], &compared["engines"]), (&json!(true), &json!(["gpu", "cpu"])));
}

#[test]
fn a_history_has_a_layer_for_each_generation() {
    let sandbox = Sandbox::new();
    let stacked = sandbox.json("run glider.rle -g 8 --history -o stack.rle3");
    assert_eq!(
        (&stacked["population"]["any"], &stacked["bounds"]["depth"]),
        (&json!(45), &json!(9))
    );
    assert!(sandbox.read("stack.rle3").contains("\nbo$2bo$3o/$obo$b2o$bo/"));
}

#[test]
fn pictures_films_and_tables_are_made_of_a_volume() {
    let sandbox = with_ship();
    sandbox.succeed("run ship.rle3 --colour green -g 4 --fit 200x150 -o ship.png -o ship.gif --csv ship.csv --cut z=0");
    let picture = sandbox.picture("ship.png");
    assert!(
        picture.dimensions() == (200, 150)
            && picture.pixels().any(|pixel| pixel.0[1] > 200 && pixel.0[0] < 50)
    );
    let mut film = gif::DecodeOptions::new()
        .read_info(std::fs::File::open(sandbox.path("ship.gif")).unwrap())
        .unwrap();
    assert_eq!(std::iter::from_fn(|| film.read_next_frame().unwrap().map(drop)).count(), 5);
    assert!(sandbox.read("ship.csv").starts_with("generation,red,green,blue,any\n0,0,14,0,14\n1,"));
}

#[test]
fn what_a_volume_cannot_do_is_refused_with_the_reason() {
    let sandbox = with_ship();
    sandbox.write("corner.rle3", &SHIP.replace("5,8", "5C"));
    sandbox.write("vast.rle3", "3D size=9\n4000000000/o!");
    for (arguments, status, said) in [
        ("run corner.rle3", 2, "corner.rle3:3:18: cannot run the rule `3D4,7/5C`"),
        ("run vast.rle3", 2, "limit"),
        ("run ship.rle3 --edges reflect", 2, "all absorb or all wrap"),
        ("run ship.rle3 --size 3x3x3", 2, "the pattern is 2×4×4 but the board is 3×3×3"),
        ("run ship.rle3 --rule conway", 2, "is for flat boards"),
        ("run ship.rle3 -o ship.rle", 2, "saved as .rle3"),
        ("run ship.rle3 --engine hashlife", 2, "only flat boards"),
        ("run ship.rle3 --move 0:-@0,0,20", 2, "outside the board"),
        ("run glider.rle --rule 4555", 2, "WxHxD"),
        ("run glider.rle -o glider.rle3", 2, "--history"),
        ("predecessor ship.rle3", 2, "flat boards"),
        ("run soup --size 4000x4000x4000", 3, "over the limit"),
    ] {
        sandbox.refuse(arguments, status, said);
    }
}

#[test]
fn a_saved_history_opens_as_a_history_unless_it_is_given_a_rule() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run glider.rle -g 8 --history -o stack.rle3");
    let population = |arguments: &str| sandbox.json(arguments)["population"]["any"].clone();
    assert_eq!(population("run stack.rle3 -g 5"), 45);
    assert_eq!(sandbox.json("run stack.rle3")["rule"], json!(null));
    assert_eq!(sandbox.json("run stack.rle3 --rule 5766")["rule"], "3D5..7/6");
    sandbox.refuse("run stack.rle3 --move 9:-@0,0,0", 2, "is a history");

    // At generation 2 it shows three layers, and a saved plane keeps the six that are to come.
    sandbox.write("early.rle3", &sandbox.read("stack.rle3").replace("gen=8", "gen=2"));
    assert_eq!(population("run early.rle3 --colour yellow --plane red -o red.rle3"), 15);
    assert_eq!(population("run red.rle3 -g 6 -o resumed.rle3"), 45);
    assert_eq!(sandbox.read("resumed.rle3"), sandbox.read("stack.rle3"));

    sandbox.write("wrong.rle3", &sandbox.read("stack.rle3").replace("history=0", "history=9"));
    sandbox.refuse("run wrong.rle3", 2, "the history starts at generation 9");
}
