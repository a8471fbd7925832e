//! The program on a pseudo-terminal, which util-linux's `script` provides.

use std::io::{Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::sandbox::{PROGRAM, Sandbox};

struct Terminal {
    script: Child,
    output: Receiver<u8>,
    seen: Vec<u8>,
}

impl Terminal {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let line = format!("stty cols 100 rows 30; echo $$ > pid; exec '{PROGRAM}' {arguments}");
        let mut script = sandbox.tool("script");
        script
            .args(["--quiet", "--return", "--command", &line, "/dev/null"])
            .env("TERM", "xterm")
            .env("SHELL", "/bin/sh");
        let mut script = script
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("`script` is needed (on Debian: bsdutils)");
        let (screen, (sender, output)) =
            (std::io::BufReader::new(script.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            screen.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte))
        });
        Self { script, output, seen: Vec::new() }
    }

    #[track_caller]
    fn expect(&mut self, text: &str) {
        while !self.seen.ends_with(text.as_bytes()) {
            let Ok(byte) = self.output.recv_timeout(Duration::from_secs(120)) else {
                panic!("no {text:?} in {:?}", String::from_utf8_lossy(&self.seen));
            };
            self.seen.push(byte);
        }
    }

    fn press(&mut self, keys: &str) {
        self.script.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.script.kill();
        let _ = self.script.wait();
    }
}

#[test]
fn with_no_display_the_board_plays_in_the_terminal() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, "glider.rle --colour red");
    terminal.expect("playing in the terminal: there is no display");
    terminal.expect("8;5;196");
    terminal.expect("generation 0  population 5");
    terminal.press("   ");
    terminal.expect("generation 3  population 5");
    terminal.press("q");
    terminal.expect("\x1b[?1049l");
    assert!(terminal.script.wait().unwrap().success());
}

#[test]
fn a_killed_player_gives_the_terminal_back() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, "glider.rle");
    terminal.expect("generation 0");
    assert!(sandbox.tool("sh").args(["-c", "kill $(cat pid)"]).status().unwrap().success());
    terminal.expect("\x1b[?1049l");
}

#[test]
fn symbols_are_coloured_on_a_terminal_unless_that_is_turned_off() {
    Terminal::start(&Sandbox::new(), "run glider.rle --colour red").expect("\x1b[38;5;9mR");
    Terminal::start(&Sandbox::new().with("NO_COLOR", "1"), "run glider.rle --colour red")
        .expect(".R.\r\n..R\r\nRRR\r\n");
}

#[test]
fn long_work_shows_its_progress_and_stops_at_ctrl_c() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, "run glider.rle --engine cpu -g 1000000000000");
    terminal.expect("/1,000,000,000,000 generations");
    terminal.press("\x03");
    assert_eq!(terminal.script.wait().unwrap().code(), Some(130));
}

#[test]
fn a_search_shows_its_progress_and_keeps_its_best_at_ctrl_c() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run soup --size 14x14 -g 1 -o target.rle --engine cpu");
    let mut terminal =
        Terminal::start(&sandbox, "predecessor target.rle --minimal --timeout 600 -o best.rle");
    terminal.expect("tokens so far");
    terminal.press("\x03");
    terminal.expect("there may be a smaller");
    assert_eq!(terminal.script.wait().unwrap().code(), Some(130));
    assert!(sandbox.path("best.rle").exists());
}
