//! The real window, on a virtual X server, driven by xdotool and read from the server's screen.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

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
fn display() -> (Process, Sandbox) {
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
    let sandbox =
        sandbox.with("DISPLAY", &format!(":{number}")).with("WINIT_X11_SCALE_FACTOR", "1");
    (server, sandbox)
}

impl Desktop {
    fn open(arguments: &str) -> Self {
        let (server, sandbox) = display();
        let program = Process(sandbox.command(arguments).stdout(Stdio::null()).spawn().unwrap());
        let mut desktop = Self { program, window: String::new(), _server: server, sandbox };
        desktop.window = eventually("window", || {
            assert_eq!(
                desktop.program.0.try_wait().unwrap(),
                None,
                "the program ended with no window"
            );
            Some(desktop.xdotool("search --onlyvisible --name Life"))
                .filter(|id| !id.is_empty())
                .ok_or("none".into())
        });
        desktop.xdotool(&format!("windowfocus --sync {} mousemove 900 300", desktop.window));
        desktop
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = self.sandbox.tool("xdotool").args(arguments.split(' ')).output();
        String::from_utf8(output.expect("xdotool is needed (on Debian: xdotool)").stdout)
            .unwrap()
            .trim()
            .into()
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
    let desktop = Desktop::open("glider.rle --colour yellow");
    desktop.expect_title("generation 0, population 5");
    desktop.xdotool("key f");
    let cell = 48;
    let whole = |blob: Blob| (blob.width, blob.pixels) == (3 * cell, 5 * cell * cell);
    let start = desktop
        .expect_blob("glider in the middle", YELLOW, |blob| whole(blob) && blob.left == 640 - 72);

    desktop.xdotool("key space space space space");
    desktop.expect_title("generation 4, population 5");
    let flown = Blob { left: start.left + cell, top: start.top + cell, ..start };
    desktop.expect_blob("glider a cell further on", YELLOW, |blob| blob == flown);

    desktop.xdotool("mousedown 1 sleep 1 mousemove 800 270");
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
fn with_no_source_a_colour_board_plays() {
    let desktop = Desktop::open("");
    desktop.expect_title("running");
    for colour in [[255, 0, 0], [0, 255, 0], [0, 0, 255], YELLOW] {
        let first = desktop.expect_blob("colour", colour, |_| true);
        desktop.expect_blob("movement", colour, |blob| blob != first);
    }
}

#[test]
fn the_benchmark_times_frames_of_two_boards_at_two_zooms() {
    let (_server, sandbox) = display();
    let report = sandbox.json("bench --window --size 512x512");
    let wanted =
        ["64×64, fitted", "512×512, fitted", "64×64, a pixel a cell", "512×512, a pixel a cell"];
    assert_eq!(crate::bench::figures(&report), wanted);
}
