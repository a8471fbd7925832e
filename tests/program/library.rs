//! The library, from outside the crate: it says what the program says, and can be called off.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::mpsc;

use lifeplus::{
    Colour, Compare, Control, Encoding, EngineKind, Error, Haul, Output, Point, Predecessors,
    Scene, Search, Simulation, Source, Verdict, VolumeSimulation,
};
use serde::Serialize;
use serde_json::Value;

use crate::sandbox::Sandbox;

fn on_cpu() -> Control {
    Control::default().engine(EngineKind::Cpu)
}

/// Calls work off once it has done anything.
fn impatient() -> Control {
    on_cpu().on_progress(|progress| match progress.done {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    })
}

/// It takes millions of generations to repeat.
fn restless() -> Source {
    let options = [("size", "256x256"), ("edges", "wrap"), ("rule", "B34/S34")];
    options
        .iter()
        .fold(Source::new("soup"), |soup, (name, value)| soup.option(name, value).unwrap())
}

fn untimed(report: impl Serialize) -> Value {
    let mut report = serde_json::to_value(report).unwrap();
    report
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["seconds", "setup_seconds", "speedup"].contains(&&key[..]));
    report
}

#[test]
fn reports_are_those_of_the_commands() {
    let (sandbox, control, pulsars) = (Sandbox::new(), on_cpu(), Source::new("pulsars"));
    let compare = Compare::new(EngineKind::Cpu, EngineKind::Reference).generations(9);
    let search = Search::new(5..25).seed("k_test");
    let glider = Source::new(sandbox.path("glider.rle"));
    for (command, report) in [
        (
            "analyse pulsars -g 99 --engine cpu",
            untimed(lifeplus::analyse(&pulsars, 99, &control).unwrap()),
        ),
        (
            "census pulsars -g 999 --engine cpu",
            untimed(lifeplus::census(&pulsars, 999, &control).unwrap()),
        ),
        (
            "compare pulsars -g 9 --engines cpu,reference",
            untimed(compare.run(&pulsars, &control).unwrap()),
        ),
        ("search --first 5 --soups 20 --seed k_test", untimed(search.run(&control).unwrap())),
        (
            "predecessor glider.rle",
            untimed(Predecessors::default().run(&glider, &control).unwrap()),
        ),
    ] {
        assert_eq!(report, untimed(sandbox.json(command)), "{command}");
    }
}

#[test]
fn files_are_those_of_the_command() {
    let sandbox = Sandbox::new();
    let mut acorn = Simulation::open(&Source::new("acorn"), &on_cpu()).unwrap();
    acorn.step(300).unwrap();
    for kind in ["rle", "mc", "txt", "png", "rle.gz"] {
        let [ours, theirs] = ["ours", "theirs"].map(|folder| {
            std::fs::create_dir_all(sandbox.path(folder)).unwrap();
            format!("{folder}/acorn.{kind}")
        });
        acorn.save(&Output::to(sandbox.path(&ours))).unwrap();
        sandbox.succeed(&format!("run acorn -g 300 --engine cpu -o {theirs}"));
        let [ours, theirs] = [ours, theirs].map(|name| std::fs::read(sandbox.path(&name)).unwrap());
        assert!(ours == theirs, "{kind}");
    }
}

#[test]
fn a_step_that_is_called_off_ends_on_a_whole_generation() {
    let mut stopped = Simulation::open(&restless(), &impatient()).unwrap();
    assert_eq!(stopped.step(1 << 40), Err(Error::Cancelled));
    assert!(stopped.generation() > 0);
    let mut straight = Simulation::open(&restless(), &on_cpu()).unwrap();
    straight.step(stopped.generation()).unwrap();
    assert_eq!(stopped.board(), straight.board());
}

#[test]
fn studies_that_are_called_off_give_no_answer() {
    let compare = Compare::new(EngineKind::Cpu, EngineKind::Reference).generations(100_000);
    assert_eq!(compare.run(&restless(), &impatient()).unwrap_err(), Error::Cancelled);
    let analysis = lifeplus::analyse(&restless(), 100_000_000, &impatient());
    assert_eq!(analysis.unwrap_err(), Error::Cancelled);
    let inventory = lifeplus::census(&restless(), 100_000_000, &impatient());
    assert_eq!(inventory.unwrap_err(), Error::Cancelled);
}

#[test]
fn a_run_that_is_called_off_saves_where_it_stopped() {
    let sandbox = Sandbox::new();
    let file = sandbox.path("stopped.rle");
    let finished =
        lifeplus::run(&restless(), Some(10_000_000), &Output::to(&file), &impatient()).unwrap();
    let Scene::Flat(mut stopped) = finished.scene else { panic!("the soup is flat") };
    assert!(finished.is_stopped && stopped.generation() < 10_000_000);
    assert_eq!(Source::new(file).board(&on_cpu()), stopped.board());
}

#[test]
fn a_search_that_is_called_off_keeps_its_soups() {
    let sandbox = Sandbox::new();
    let file = sandbox.path("haul.json");
    let haul = Search::new(0..1_000_000).file(&file).run(&impatient()).unwrap();
    assert!(haul.is_stopped() && (1..1_000_000).contains(&haul.soups()));
    assert_eq!(Haul::open(file), Ok(haul));
}

#[test]
fn a_search_for_predecessors_that_is_called_off_has_no_verdict() {
    let control = on_cpu().on_progress(|progress| match progress.remark {
        Some(_) => ControlFlow::Break(()),
        None => ControlFlow::Continue(()),
    });
    let soup = Source::new("soup").option("size", "40x40").unwrap();
    let ancestry = Predecessors::default().depth(3).run(&soup, &control).unwrap();
    assert_eq!((ancestry.verdict(), ancestry.is_stopped()), (Verdict::Timeout, true));
}

#[test]
fn a_run_can_be_called_off_while_its_source_is_made() {
    let control = on_cpu().on_progress(|_| ControlFlow::Break(()));
    let soup = Source::new("soup").option("size", "16384x16384").unwrap();
    let outcome = lifeplus::run(&soup, Some(1), &Output::default(), &control);
    assert_eq!(outcome.unwrap_err(), Error::Cancelled);
}

#[test]
fn a_board_as_a_source_keeps_its_run_length() {
    let mut flyover = Simulation::open(&Source::new("flyover"), &on_cpu()).unwrap();
    let again = Simulation::open(&flyover.source().unwrap(), &on_cpu()).unwrap();
    assert!(flyover.run_length() > 0);
    assert_eq!(again.run_length(), flyover.run_length());
}

#[test]
fn a_history_as_a_source_is_still_a_history() {
    let stacked = Output::default().option("history", true).unwrap();
    let finished = lifeplus::run(&Source::new("glider"), Some(8), &stacked, &on_cpu()).unwrap();
    let Scene::Volume(mut history) = finished.scene else { panic!("a history is a volume") };
    let mut copy = VolumeSimulation::open(&history.source().unwrap(), &on_cpu()).unwrap();
    copy.step(3).unwrap();
    assert_eq!(copy.population().unwrap().any, 9 * 5);
    assert_eq!(copy.array(Encoding::State), history.array(Encoding::State));
}

#[test]
fn trust_is_for_bytes_as_for_files() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    let blank = " ".repeat(1 << 16) + "\n";
    write!(packed, "x = 3, y = 1\n3o\n{}!", blank.repeat(1300)).unwrap();
    let source = Source::bytes("a padded blinker", packed.finish().unwrap());
    assert!(source.board(&on_cpu()).unwrap_err().to_string().contains("trust"));
    let trusted = source.option("trust", true).unwrap().board(&on_cpu()).unwrap();
    assert_eq!(trusted.pattern().census().population.any, 3);
}

#[test]
fn a_region_is_read_as_it_is_printed() {
    let mut glider = Simulation::open(&Source::new("glider"), &on_cpu()).unwrap();
    let framed = Output::default().option("region", glider.frame().unwrap()).unwrap();
    assert_eq!(glider.picture(&framed), glider.picture(&Output::default()));
}

#[test]
fn a_pattern_can_be_asked_of_any_cell() {
    let glider = Source::new("glider").board(&on_cpu()).unwrap();
    let moved = glider.pattern().clone().shifted(Point::new(-7, 7));
    assert_eq!(moved.get(Point::new(i64::MAX, i64::MIN)), Colour::EMPTY);
}

#[test]
fn hauls_of_unlike_tables_with_one_name_are_not_merged() {
    let sandbox = Sandbox::new();
    for (first, survival) in ["1,1,1,0,0,0,0,0,0,1", "1,1,1,1,0,0,0,0,0,1"].into_iter().enumerate()
    {
        let table = "n_states:2\nneighborhood:Moore\nsymmetries:permute";
        let lone = "1,0,0,0,0,0,0,0,0,0";
        sandbox.write("Twin.rule", &format!("@RULE Twin\n@TABLE\n{table}\n{survival}\n{lone}\n"));
        sandbox.succeed(&format!(
            "search --rule Twin.rule --seed k_test --first {first} --soups 1 -o {first}.json"
        ));
    }
    sandbox.refuse("search --merge 0.json 1.json", 2, "rule file's MD5");
}

#[test]
fn notices_go_to_the_listener() {
    let (sender, heard) = mpsc::channel();
    let control =
        on_cpu().adapter("any").on_notice(move |notice| sender.send(notice.to_owned()).unwrap());
    Simulation::open(&Source::new("glider"), &control).unwrap();
    assert_eq!(Vec::from_iter(heard.try_iter()), ["`adapter` changes nothing for the cpu engine"]);
}

#[test]
fn mistakes_are_errors_that_name_their_cause() {
    let cube = Source::new("empty").option("size", "8x8x8").unwrap();
    let square = Source::new("empty").option("size", "8x8").unwrap();
    let mut flat = Simulation::open(&square, &on_cpu()).unwrap();
    for (error, said) in [
        (Source::new("soup").option("sise", 8).err(), "size"),
        (Source::new("soup").option("density", "thick").err(), "thick"),
        (Source::new("no such file.rle").open(&on_cpu()).err(), "no such file.rle"),
        (Source::array(Encoding::State, &[2, 2], &[0; 3]).err(), "this has 3"),
        (Source::array(Encoding::State, &[u64::MAX, u64::MAX], &[]).err(), "this has 0"),
        (Simulation::open(&cube, &on_cpu()).err(), "volume"),
        (VolumeSimulation::open(&square, &on_cpu()).err(), "volume"),
        (flat.set(Point::new(99, 0), Colour::RED).err(), "99"),
        (flat.save(&Output::to("board.doc")).err(), "board.doc"),
        (lifeplus::census(&square, u64::MAX, &on_cpu()).err(), "the limit"),
        (Predecessors::default().depth(0).run(&square, &on_cpu()).err(), "depth"),
    ] {
        let message = error.expect(said).to_string();
        assert!(message.contains(said), "{said}: {message}");
    }
}

#[test]
fn a_typed_option_does_what_its_text_does() {
    use lifeplus::{Colour, ColourLaw, Layer, Move, Point, Side, Size, Symmetry};
    let typed = Source::new("soup")
        .size(Size::new(40, 30))
        .edges(Side::Wrap.into())
        .rule("HighLife".parse().unwrap())
        .colours(ColourLaw::Majority)
        .seed(9)
        .density(0.3)
        .symmetry(Symmetry::Fourfold)
        .layer(Layer::new(Colour::BLUE, "glider", Some(Point::new(1, 2))))
        .add_move(Move { generation: 0, cell: Point::new(3, 4), state: Colour::CYAN.into() });
    let output =
        Output::default().scale(3).margin(10.0).glow(0.5).palette("ember".parse().unwrap());
    let sandbox = Sandbox::new();
    sandbox.succeed(
        "run soup --size 40x30 --edges wrap --rule HighLife --colours majority --seed 9 --density 0.3 \
         --symmetry fourfold --layer blue=glider@1,2 --move 0:+cyan@3,4 \
         --scale 3 --margin 10% --glow 0.5 --palette ember -o soup.png -o soup.rle",
    );
    let mut simulation = Simulation::open(&typed, &on_cpu()).unwrap();
    assert_eq!(simulation.board(), Source::new(sandbox.path("soup.rle")).board(&on_cpu()));
    assert!(simulation.picture(&output).unwrap().rgb() == sandbox.picture("soup.png").as_raw());
}

#[test]
fn a_typed_value_that_is_out_of_range_is_refused_when_it_is_used() {
    use lifeplus::{Colour, Rect, Size};
    let soup = || Source::new("soup").size(Size::new(8, 8));
    for (source, said) in [
        (soup().density(f64::NAN), "density: it must be a number from 0 to 1"),
        (soup().size(Size::new(0, 5)), "size: the width and the height"),
        (soup().volume([4, 0, 4]), "size: the width, height and depth"),
        (soup().colour(Colour::EMPTY), "colour: it must be a live colour"),
    ] {
        assert!(
            matches!(source.board(&on_cpu()), Err(Error::Input(text)) if text.starts_with(said)),
            "{said}"
        );
    }
    let mut simulation = Simulation::open(&soup(), &on_cpu()).unwrap();
    for (output, said) in [
        (Output::default().scale(0), "scale: it must be from 1 to 4,096"),
        (Output::default().region(Rect { x: i64::MAX, y: 0, width: 9, height: 9 }), "region: "),
        (Output::default().scale(2).fit(Size::new(9, 9)), "`fit` cannot be used with `scale`"),
    ] {
        assert!(
            matches!(simulation.picture(&output), Err(Error::Input(text)) if text.starts_with(said)),
            "{said}"
        );
    }
}

#[test]
fn the_library_and_the_command_line_word_the_same_advice_in_their_own_terms() {
    let refusal =
        Source::new("gosper-gun").option("size", "8x8").unwrap().board(&on_cpu()).unwrap_err();
    assert!(refusal.to_string().ends_with("; use a larger `size`, or `edges` = open"), "{refusal}");
    let said = Sandbox::new().run("run gosper-gun --size 8x8").err;
    assert!(said.ends_with("; use a larger --size, or --edges open\n"), "{said}");
}

#[test]
fn a_file_that_cannot_be_read_or_written_keeps_the_systems_error() {
    let missing = Sandbox::new().path("nowhere/a.rle");
    let mut glider = Simulation::open(&Source::new("glider"), &on_cpu()).unwrap();
    let unread = Source::new(&missing).board(&on_cpu()).unwrap_err();
    for error in [unread, glider.save(&Output::to(&missing)).unwrap_err()] {
        let source = std::error::Error::source(&error).and_then(|source| source.downcast_ref());
        assert_eq!(source.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound), "{error}");
    }
}

#[test]
fn states_are_set_and_counted_and_never_wrap() {
    use lifeplus::{Colour, Layout, Pattern, Point, State};
    let source = Source::new("empty").rule("Brian's Brain".parse().unwrap());
    let mut brain = Simulation::open(&source, &on_cpu()).unwrap();
    assert_eq!(brain.world().layout(), Layout::States(3));
    (0..2).for_each(|x| brain.set_state(Point::new(x, 0), State(1)).unwrap());
    assert!(brain.set_state(Point::new(0, 0), State(3)).is_err());
    assert!(brain.set_state(Point::new(0, 0), State(9)).is_err());
    // Two cells give birth to four, and start to die.
    brain.step(1).unwrap();
    assert_eq!(Vec::from_iter(brain.states().unwrap().iter()), [(State(1), 4), (State(2), 2)]);

    // The types of these colours are inferred, as they are in programs for earlier releases.
    let mut parsed = Pattern::from_iter([(Point::new(0, 0), "red".parse().unwrap())]);
    parsed.set(Point::new(1, 0), "yellow".parse().unwrap());
    assert_eq!(parsed.state(Point::new(1, 0)), State(3));

    let far = Point::new(i64::MIN, 0);
    let mut pattern = Pattern::default().shifted(Point::new(1, 0));
    assert!(pattern.try_set(far, Colour::RED).is_err());
    pattern.try_set(Point::new(0, 0), State(255)).unwrap();
    assert_eq!(pattern.state(Point::new(0, 0)), State(255));
    assert!(std::panic::catch_unwind(move || pattern.set(far, Colour::RED)).is_err());
    assert!(std::panic::catch_unwind(|| Colour::from_state(8)).is_err());
}
