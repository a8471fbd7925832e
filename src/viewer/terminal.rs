//! Plays a board in a terminal, two pixels to a character, or prints one picture of it.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::{Color, Colors, Print, ResetColor, SetColors};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use glam::UVec2;
use image::{Rgb, RgbImage};

use super::flat::CoverageOf;
use super::state::{Action, BoardScene, Launcher, Scene, Viewer, Workspace};
use crate::device::Wait;
use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::model::{Colour, Densities, Look, View, padded_planes};
use crate::render::{self, BoardShot};
use crate::source::Setup;
use crate::viewer::wording::worded;
use crate::words;

const FRAME: Duration = Duration::from_millis(30);
const HINTS: &str = "Enter run, Space step, + - speed, F fit, [ ] zoom, arrows pan, Q quit";

/// Plays a flat board until the user quits.
pub fn play(scene: Scene, launcher: Launcher, coloured: bool) -> Result<()> {
    let failed = |cause: io::Error| Fault::limit(format!("the terminal failed: {cause}"));
    let mut viewer = Viewer::new(scene, launcher);
    // Being killed outright would leave the terminal raw, and on the wrong screen.
    let killed = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&killed)).map_err(failed)?;
    }
    let _screen = FullScreen::enter().map_err(failed)?;
    let mut densities = None;
    let mut drawn = None;
    while !killed.load(Ordering::Relaxed) {
        let (columns, lines) =
            terminal::size().ok().filter(|&(columns, _)| columns > 0).unwrap_or((80, 24));
        let Viewer { scene: Scene::Board(scene), workspace, .. } = &mut viewer else { break };
        scene.camera.resize(UVec2::new(columns.into(), 2 * u32::from(lines.saturating_sub(2))));
        scene.camera.settle();
        scene.request_frames(workspace);
        scene.refresh(workspace);
        if let Some(coverage) = scene.frames.fresh[CoverageOf::Board as usize].take() {
            // If a GPU has failed, the CPU is about to take over and make another frame.
            densities = coverage.into_densities().wait().ok();
            drawn = None;
        }
        let readout = &scene.playing.readout;
        let wanted = Some((scene.camera.view, readout.status.clone(), readout.speed));
        if let Some(densities) = densities.as_ref().filter(|_| drawn != wanted) {
            draw(scene, workspace, densities, coloured).map_err(failed)?;
            drawn = wanted;
        }
        if event::poll(FRAME).map_err(failed)?
            && let Event::Key(key) = event::read().map_err(failed)?
            && !key.is_release()
        {
            match action(key) {
                Some(Action::Quit) => break,
                Some(action) => viewer.act(action),
                None => {}
            }
        }
    }
    Ok(())
}

/// One picture of the whole board, as text that needs no terminal.
pub fn still(setup: &Setup, backend: &Backend) -> Result<String> {
    const MOST_PIXELS: u64 = 78;
    let mut run = setup.start(backend).wait()?;
    let space = run.world().space;
    let frame = space.frame(run.census().wait()?.bounds);
    let level = frame.width.max(frame.height).div_ceil(MOST_PIXELS).next_power_of_two().ilog2();
    let look = Look::default().under(run.world().rule);
    let shot = BoardShot { look, ..BoardShot::new(View::shrunk(frame, level), space) }.sharp();
    let picture = render::draw_picture(&mut run, &shot).wait()?;
    let symbol = |&Rgb(levels): &Rgb<u8>| {
        let strong = levels.into_iter().max().unwrap_or_default() / 2;
        let planes = levels.map(|level| u64::from(level > strong));
        Colour::in_words(padded_planes(&planes), 0).symbol()
    };
    Ok(picture.rows().map(|row| row.map(symbol).collect::<String>() + "\n").collect())
}

/// The terminal has those of the window's keys that need no panel and change no cell.
fn action(key: KeyEvent) -> Option<Action> {
    let name = match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => {
            return Some(Action::Quit);
        }
        KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Some(Action::Quit),
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(character) => character.to_uppercase().to_string(),
        KeyCode::Enter => "Enter".into(),
        other => other.to_string(),
    };
    Action::of_key(&name).filter(|action| action.is_for_watching())
}

fn draw(
    scene: &BoardScene,
    workspace: &Workspace,
    densities: &Densities,
    coloured: bool,
) -> io::Result<()> {
    let picture = render::picture(&scene.shot(workspace.display).sharp(), densities);
    let status = &scene.playing.readout.status;
    let mut out = Vec::new();
    for line in 0..picture.height() / 2 {
        queue!(out, cursor::MoveTo(0, line as u16))?;
        draw_line(&mut out, &picture, line, coloured)?;
    }
    let pace =
        if status.running { scene.playing.readout.speed.to_string() } else { "paused".into() };
    let summary = format!(
        "generation {}  population {}  {pace}",
        words::grouped(status.generation),
        status.census.population
    );
    let last = status
        .fault
        .as_ref()
        .map_or(HINTS.into(), |fault| format!("Stopped: {}", worded(&fault.message)));
    for (line, text) in (picture.height() as u16 / 2..).zip([summary, last]) {
        let fitting: String = text.chars().take(picture.width() as usize - 1).collect();
        queue!(out, cursor::MoveTo(0, line), Print(fitting), Clear(ClearType::UntilNewLine))?;
    }
    io::stdout().write_all(&out).and_then(|()| io::stdout().flush())
}

fn draw_line(out: &mut Vec<u8>, picture: &RgbImage, line: u32, coloured: bool) -> io::Result<()> {
    let mut last_colours = None;
    for x in 0..picture.width() {
        let pixels = [0, 1].map(|half| picture[(x, 2 * line + half)].0);
        if !coloured {
            let [upper, lower] = pixels.map(|levels| usize::from(render::is_lit(levels)));
            queue!(out, Print([' ', '▀', '▄', '█'][upper + 2 * lower]))?;
            continue;
        }
        let [upper, lower] = pixels.map(nearest_of_256);
        if last_colours.replace([upper, lower]) != Some([upper, lower]) {
            queue!(out, SetColors(Colors::new(upper, lower)))?;
        }
        queue!(out, Print('▀'))?;
    }
    if coloured { queue!(out, ResetColor) } else { Ok(()) }
}

/// Uses the 6×6×6 colour cube, which far more terminals support than true colour.
fn nearest_of_256(levels: [u8; 3]) -> Color {
    const DARK_GREY: u8 = 235;
    if levels != [0; 3] && !render::is_lit(levels) {
        return Color::AnsiValue(DARK_GREY);
    }
    let [red, green, blue] = levels.map(|level| level.saturating_sub(35) / 40);
    Color::AnsiValue(16 + 36 * red + 6 * green + blue)
}

/// Holds the terminal's alternate screen and raw mode, and restores both when dropped.
struct FullScreen;

impl FullScreen {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide).map(|()| screen)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        // A terminal that fails now is gone, and needs no restoring.
        let _ = execute!(io::stdout(), cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}
