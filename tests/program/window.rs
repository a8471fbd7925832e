//! The real window, on a virtual X server, driven by xdotool and read from the server's screen.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::driver::{FAULTS, with_failing_driver};
use crate::sandbox::Sandbox;

const YELLOW: [u8; 3] = [255, 255, 0];

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    program: Process,
    window: String,
    _server: Process,
    sandbox: Sandbox,
}

/// The box around the pixels of one colour, and how many there are.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Blob {
    left: i32,
    top: i32,
    width: i32,
    pixels: i32,
}

#[track_caller]
fn eventually<T>(what: &str, mut probe: impl FnMut() -> Result<T, String>) -> T {
    let began = Instant::now();
    loop {
        match probe() {
            Ok(found) => return found,
            Err(seen) => {
                assert!(began.elapsed() < Duration::from_secs(90), "no {what}; saw {seen}")
            }
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// An X server, and a sandbox that uses it.
fn display(scale: u32) -> (Process, Sandbox) {
    let sandbox = Sandbox::new();
    let mut server = Command::new("Xvfb");
    server
        .args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "1280x720x24",
            "-fbdir",
        ])
        .arg(sandbox.path(""));
    let mut server = Process(
        server
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is needed (on Debian: xvfb)"),
    );
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let sandbox = sandbox
        .with("DISPLAY", &format!(":{number}"))
        .with("WINIT_X11_SCALE_FACTOR", &scale.to_string())
        .with("LIFEPLUS_OWN_DIALOGS", "1");
    (server, sandbox)
}

impl Desktop {
    fn open(arguments: &str, scale: u32) -> Self {
        Self::open_on(display(scale), arguments)
    }

    fn open_on((server, sandbox): (Process, Sandbox), arguments: &str) -> Self {
        // Tests look for cells by their pure colours.
        let is_board = !arguments.starts_with("play");
        let arguments = format!("{arguments} {}", if is_board { "--palette pure" } else { "" });
        let program = Process(sandbox.command(&arguments).stdout(Stdio::null()).spawn().unwrap());
        let mut desktop = Self { program, window: String::new(), _server: server, sandbox };
        desktop.find_window();
        desktop
    }

    /// Waits for a window other than the one before, and gives it the screen and the keyboard.
    fn find_window(&mut self) {
        self.window = eventually("window", || {
            assert_eq!(self.program.0.try_wait().unwrap(), None, "the program has ended");
            let id = self.xdotool("search --onlyvisible --name Life");
            if id.is_empty() || id == self.window { Err("none".into()) } else { Ok(id) }
        });
        self.xdotool(&format!(
            "windowsize --sync {0} 1280 720 windowfocus --sync {0} mousemove 600 300",
            self.window
        ));
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = self.sandbox.tool("xdotool").args(arguments.split(' ')).output();
        String::from_utf8(output.expect("xdotool is needed (on Debian: xdotool)").stdout)
            .unwrap()
            .trim()
            .into()
    }

    /// With the program stopped meanwhile, as if one frame had been very slow.
    fn all_at_once(&self, arguments: &str) {
        let signal = |name: &str| {
            self.sandbox
                .tool("kill")
                .args([name, &self.program.0.id().to_string()])
                .status()
                .unwrap()
        };
        assert!(signal("-STOP").success());
        self.xdotool(arguments);
        assert!(signal("-CONT").success());
    }

    #[track_caller]
    fn expect_title(&self, part: &str) {
        eventually(part, || {
            let title = self.xdotool(&format!("getwindowname {}", self.window));
            if title.contains(part) { Ok(()) } else { Err(title) }
        });
    }

    /// Xvfb keeps its screen in an XWD file, whose pixels come last.
    fn screenshot(&self) -> RgbImage {
        let file = std::fs::read(self.sandbox.path("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 1280 * 720 * 4..]
            .chunks(4)
            .flat_map(|bgra| [bgra[2], bgra[1], bgra[0]]);
        RgbImage::from_vec(1280, 720, pixels.collect()).unwrap()
    }

    /// Waits until a dialog is dimming the Run button, or until none is.
    #[track_caller]
    fn expect_dialog(&self, wanted: bool) {
        eventually("change of dialog", || {
            let screen = self.screenshot();
            let toolbar = screen.pixels().take(1280 * 130).skip(1280 * 30);
            let is_dimmed = toolbar.filter(|pixel| pixel.0 == [255, 176, 74]).count() < 800;
            if is_dimmed == wanted { Ok(()) } else { Err("none".into()) }
        });
    }

    #[track_caller]
    fn expect_blob(&self, what: &str, colour: [u8; 3], right: impl Fn(Blob) -> bool) -> Blob {
        eventually(what, || {
            let screen = self.screenshot();
            let found = screen.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == colour);
            let (xs, ys): (Vec<i32>, Vec<i32>) =
                found.map(|(x, y, _)| (x as i32, y as i32)).unzip();
            let (&left, &top) = xs.iter().min().zip(ys.iter().min()).ok_or("no such pixel")?;
            let blob = Blob {
                left,
                top,
                width: xs.iter().max().unwrap() + 1 - left,
                pixels: xs.len() as i32,
            };
            if right(blob) { Ok(blob) } else { Err(format!("{blob:?}")) }
        })
    }
}

#[test]
fn the_window_steps_pans_zooms_fits_and_runs() {
    let desktop = Desktop::open("glider.rle --colour yellow", 1);
    desktop.expect_title("generation 0, population 5");
    desktop.xdotool("key i l f");
    let cell = 48;
    let whole = |blob: Blob| (blob.width, blob.pixels) == (3 * cell, 5 * cell * cell);
    let start = desktop
        .expect_blob("glider in the middle", YELLOW, |blob| whole(blob) && blob.left == 640 - 72);

    desktop.xdotool("key space space space space");
    desktop.expect_title("generation 4, population 5");
    let flown = Blob { left: start.left + cell, top: start.top + cell, ..start };
    desktop.expect_blob("glider a cell further on", YELLOW, |blob| blob == flown);

    desktop.xdotool("mousedown 1 sleep 1 mousemove 500 270");
    let dragged = Blob { left: flown.left - 100, top: flown.top - 30, ..flown };
    desktop.expect_blob("dragged glider", YELLOW, |blob| blob == dragged);
    desktop.xdotool("mouseup 1");

    // The glider's corner is under the pointer, and so stays where it is.
    desktop.xdotool(&format!("mousemove {} {} click 5 click 5", dragged.left, dragged.top));
    desktop.expect_blob("smaller glider", YELLOW, |blob| {
        (blob.left, blob.top) == (dragged.left, dragged.top) && blob.width <= 3 * cell / 2
    });

    desktop.xdotool("key f");
    desktop.expect_blob("glider in the middle again", YELLOW, |blob| blob == start);

    desktop.xdotool(&format!(
        "windowsize --sync {0} 1 1 sleep 0.5 windowsize --sync {0} 1280 720",
        desktop.window
    ));
    desktop.expect_blob("glider after resizing", YELLOW, |blob| blob == start);

    desktop.xdotool(&format!("windowfocus --sync {} key Return", desktop.window));
    desktop.expect_title("running");
    desktop.expect_blob("glider flying", YELLOW, |blob| blob.left >= start.left + cell);
    desktop.xdotool("key Return");
    desktop.expect_title("population 5");
}

#[test]
fn a_scenario_is_chosen_stepped_drawn_on_and_saved_at_either_scale() {
    const MAGENTA: [u8; 3] = [255, 0, 255];
    for scale in [1, 2] {
        let mut desktop = Desktop::open("glider.rle --colour yellow", scale);
        desktop.expect_blob("glider", YELLOW, |_| true);
        desktop.xdotool("key g");
        desktop.expect_dialog(true);
        desktop.expect_blob("thumbnail", [75, 225, 240], |_| true);
        desktop.xdotool(&format!("mousemove {} {} sleep 0.5 click 1", 130 * scale, 170 * scale));
        desktop.expect_title("Copperhead");
        desktop.xdotool("key Return r space space i l m");
        desktop.expect_title("generation 2,");

        let before = desktop.expect_blob("a ship", YELLOW, |_| true);
        desktop.xdotool("mousemove 640 400 click 4");
        desktop.expect_blob("a larger ship", YELLOW, |blob| blob.width >= 2 * before.width - 1);
        desktop.all_at_once(
            "key ctrl+a Delete Escape 5 mousemove 500 380 click 1 key 3 mousemove 700 380 click 1",
        );
        desktop.expect_title("population 2 ");
        desktop.xdotool("key ctrl+z mousemove 500 12");
        desktop.expect_title("* - generation 2, population 1 ");
        let is_one_cell = |blob: Blob| {
            blob.pixels == blob.width * blob.width
                && (blob.left..blob.left + blob.width).contains(&500)
        };
        let drawn = desktop.expect_blob("the cell that is left", MAGENTA, is_one_cell);
        assert!(!desktop.screenshot().pixels().any(|pixel| pixel.0 == YELLOW));

        desktop.xdotool(&format!("windowsize --sync {0} 1 1 sleep 0.5 windowsize --sync {0} 1280 720 windowfocus --sync {0}", desktop.window));
        desktop.expect_blob("the cell after resizing", MAGENTA, |blob| blob == drawn);
        desktop.xdotool("key ctrl+s");
        desktop.expect_dialog(true);
        desktop.xdotool("sleep 1 key m i n e Return");
        eventually("saved file", || {
            desktop.sandbox.path("mine.rle").metadata().map_err(|cause| cause.to_string())
        });
        let saved = desktop.sandbox.read("mine.rle");
        assert!(
            saved.contains(" Gen=2\n")
                && saved.ends_with("x = 1, y = 1, rule = B3/S23:P64,64\nE!\n"),
            "{saved}"
        );

        desktop.expect_dialog(false);
        desktop.xdotool("key ctrl+q");
        let status =
            eventually("exit", || desktop.program.0.try_wait().unwrap().ok_or("a window".into()));
        assert!(status.success());
    }
}

#[test]
fn patterns_go_through_the_system_clipboard() {
    let desktop = Desktop::open("glider.rle", 1);
    desktop.expect_title("population 5");
    desktop.xdotool("key ctrl+c");
    eventually("RLE on the clipboard", || {
        let read = desktop.sandbox.tool("xclip").args(["-selection", "clipboard", "-out"]).output();
        let text =
            String::from_utf8(read.expect("xclip is needed (on Debian: xclip)").stdout).unwrap();
        if text.ends_with("bo$2bo$3o!\n") { Ok(()) } else { Err(text) }
    });
    desktop.sandbox.write("page.txt", "x = 2, y = 2\n2C$2C!");
    let mut owner = desktop.sandbox.tool("xclip");
    let _owner = Process(
        owner
            .args(["-selection", "clipboard", "-quiet", "page.txt"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    desktop.xdotool("sleep 1 mousemove 200 200 key ctrl+v");
    eventually("pasted block", || {
        desktop.xdotool("click 1");
        let title = desktop.xdotool(&format!("getwindowname {}", desktop.window));
        if title.contains("population 9") { Ok(()) } else { Err(title) }
    });
    desktop.xdotool("key Escape l mousemove 500 12");
    desktop.expect_blob("yellow block", YELLOW, |blob| blob.pixels == blob.width * blob.width);
}

#[test]
fn a_move_is_previewed_and_made_on_the_chessboard() {
    const BIRTH: [u8; 3] = [20, 130, 60];
    let desktop = Desktop::open("play --black human --save mine.game", 1);
    desktop.xdotool("mousemove 5 5");
    let board = desktop.expect_blob("light squares", [205, 176, 134], |blob| blob.width > 600);
    let side = (board.width + 4) / 8;
    desktop.xdotool(&format!(
        "mousemove {} {}",
        board.left + side * 5 / 2,
        board.top + side * 11 / 2
    ));
    desktop.expect_blob("births", BIRTH, |_| true);
    desktop.xdotool("click 1");
    desktop.expect_title("1 move");
    assert!(desktop.sandbox.read("mine.game").ends_with("  1. +c3\n"));
}

#[test]
fn a_volume_is_drawn_and_turned() {
    const RED_TOP: [u8; 3] = [255, 36, 36];
    let desktop = Desktop::open("empty --size 5x5x5 --move 0:+red@2,0,0", 1);
    let right = desktop.expect_blob("a cube on the right", RED_TOP, |blob| blob.left > 504);
    desktop.xdotool("mousemove 300 300 mousedown 1 sleep 0.5 mousemove 700 300 sleep 1 mouseup 1");
    desktop
        .expect_blob("the cube on the left", RED_TOP, |blob| blob.left + blob.width < right.left);
}

#[test]
fn the_window_keeps_its_edits_and_goes_on_when_its_driver_fails() {
    for fault in FAULTS {
        let (server, sandbox) = display(1);
        let mut desktop = Desktop::open_on(
            (server, with_failing_driver(sandbox)),
            "glider.rle --colour yellow --engine gpu",
        );
        desktop.expect_title("population 5");
        desktop.xdotool("key l space space 5 mousemove 200 500 click 1 mousemove 500 12");
        desktop.expect_title("* - generation 2, population 6");
        desktop.expect_blob("the new cell", [255, 0, 255], |_| true);

        // A frame that is skipped does no harm, so faults come until one hits the board's work.
        let mut passed = (0..6).cycle();
        eventually("failure", || {
            if desktop.xdotool("search --onlyvisible --name Life") != desktop.window {
                return Ok(());
            }
            desktop.sandbox.write(fault, &passed.next().unwrap().to_string());
            desktop.xdotool("key space b sleep 3");
            Err("the same window".into())
        });
        let _ = std::fs::remove_file(desktop.sandbox.path(fault));
        desktop.find_window();
        // A key that is pressed as a window fails is lost with it.
        desktop.expect_blob("the glider", YELLOW, |_| true);
        desktop.xdotool("key r");
        desktop.expect_title("* - generation 2, population 6");
        let drawn = desktop.expect_blob("the new cell", [255, 0, 255], |_| true);
        let glider = desktop.expect_blob("the glider", YELLOW, |_| true);
        desktop.xdotool("key space");
        desktop.expect_title("* - generation 3, population 5");
        desktop.expect_blob("the glider further on", YELLOW, |blob| blob != glider);
        desktop.xdotool("key b");
        desktop.expect_blob("the new cell again", [255, 0, 255], |blob| blob == drawn);
    }
}

#[test]
fn with_no_source_a_colour_board_plays() {
    let desktop = Desktop::open("", 1);
    desktop.expect_title("running");
    for colour in [[255, 0, 0], [0, 255, 0], [0, 0, 255], YELLOW] {
        let first = desktop.expect_blob("colour", colour, |_| true);
        desktop.expect_blob("movement", colour, |blob| blob != first);
    }
}

#[test]
fn the_first_start_offers_the_tour_and_the_next_does_not() {
    let has_offer = |desktop: &Desktop| {
        desktop
            .screenshot()
            .pixels()
            .skip(1280 * 580)
            .filter(|pixel| pixel.0 == [255, 176, 74])
            .count()
            > 1000
    };
    let desktop = Desktop::open("", 1);
    eventually("offer", || if has_offer(&desktop) { Ok(()) } else { Err("none".into()) });
    desktop.xdotool("mousemove 950 604 sleep 0.5 click 1");
    desktop.expect_title("gosper-gun");
    let Desktop { program, _server, sandbox, .. } = desktop;
    drop(program);
    let desktop = Desktop::open_on((_server, sandbox), "");
    desktop.expect_blob("a board", YELLOW, |_| true);
    assert!(!has_offer(&desktop));
}

#[test]
fn a_glider_in_the_window_has_a_trail_and_a_glow() {
    let desktop = Desktop::open("glider.rle --colour yellow", 1);
    desktop.expect_title("population 5");
    let dim = |desktop: &Desktop| {
        desktop
            .screenshot()
            .pixels()
            .filter(|pixel| matches!(pixel.0, [red @ 20..=200, green, 0] if red == green))
            .count()
    };
    desktop.xdotool("key i l f");
    desktop.expect_blob("a large glider", YELLOW, |blob| blob.pixels == 5 * 48 * 48);
    assert_eq!(dim(&desktop), 0);
    desktop.xdotool("key q sleep 1 key space");
    eventually("two cells of trail", || {
        Some(dim(&desktop)).filter(|&pixels| pixels == 2 * 48 * 48).ok_or("none".into())
    });

    let glowing = Desktop::open("glider.rle --colour yellow --glow 1", 1);
    eventually("a halo", || {
        Some(dim(&glowing)).filter(|&pixels| pixels > 500).ok_or("none".into())
    });
}

#[test]
fn the_benchmark_times_frames_of_two_boards_at_two_zooms() {
    let (_server, sandbox) = display(1);
    let report = sandbox.json("bench --window --size 512x512");
    let views = ["fitted", "a pixel a cell"].map(|zoom| [zoom.into(), format!("{zoom}, looks on")]);
    let names = |view: &String| ["64×64", "512×512"].map(|size| format!("{size}, {view}"));
    let wanted: Vec<String> = views.as_flattened().iter().flat_map(names).collect();
    assert_eq!(crate::bench::figures(&report), wanted);
}
