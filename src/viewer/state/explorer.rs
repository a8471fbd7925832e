//! A wall of small soups, each running under a rule of its own.

use std::time::Duration;

use glam::UVec2;
use image::RgbImage;

use super::jobs::{Job, OnCancel};
use super::workspace::{Dialog, Workspace};
use super::{Viewer, random};
use crate::engine::{Backend, Run};
use crate::fault::Result;
use crate::host::Instant;
use crate::model::{Board, ColourLaw, Look, Rule, Size, Space, Transitions, View, World};
use crate::render::{BoardShot, draw_picture};
use crate::source::Soup;
use crate::study::rule_space::{Choice, Verdict, verdict};

/// The pixels of a tile, which shows a torus of half as many cells each way.
pub const TILE: UVec2 = UVec2::new(144, 96);
const SOUP: Size = Size::new(28, 20);

const MOST_TILES: usize = 24;
const TRIED_AT_ONCE: usize = 8;

/// A wall is left unfilled after this many rules have been tried for it.
const MOST_TRIED: usize = 2000;

/// A tile shows this many generations, one in each `TICK`, and then starts again with another soup.
const GENERATIONS: u64 = 300;
const TICK: Duration = Duration::from_millis(70);

#[derive(Clone, Copy, PartialEq)]
pub struct Wanted {
    pub choice: Choice,
    pub leaves_out_dying: bool,
    pub leaves_out_exploding: bool,
    /// The rule whose neighbours are shown.
    pub centre: Transitions,
    law: ColourLaw,
}

pub struct Tile {
    pub rule: Rule,
    pub verdict: Verdict,
    pub picture: RgbImage,
}

pub struct Explorer {
    pub wanted: Wanted,
    pub tiles: Vec<Tile>,
    /// How many times the pictures have changed.
    pub ticks: u64,
    seed: u64,
    /// The places in the series of rules of this wall's first, and of the next to try. There is none after the last.
    first: usize,
    next: Option<usize>,
    /// The job that tries a few rules. It returns a tile and its run for each that is not left out.
    trying: Option<Job<Vec<(Tile, Run)>>>,
    /// The runs of the tiles, but for those that the `stepping` job has. Those are of the first tiles.
    runs: Vec<Run>,
    stepping: Option<Job<Vec<(Run, RgbImage)>>>,
    last_tick: Instant,
}

impl Default for Explorer {
    fn default() -> Self {
        Self::new(Wanted {
            choice: Choice::Neighbours,
            leaves_out_dying: true,
            leaves_out_exploding: true,
            centre: Transitions::NONE,
            law: ColourLaw::default(),
        })
    }
}

impl Explorer {
    pub fn new(wanted: Wanted) -> Self {
        Self {
            wanted,
            tiles: Vec::new(),
            ticks: random(),
            seed: random(),
            first: 0,
            next: Some(0),
            trying: None,
            runs: Vec::new(),
            stepping: None,
            last_tick: Instant::now(),
        }
    }

    pub fn is_filling(&self) -> bool {
        let has_more = self.next.is_some_and(|next| next < self.first + MOST_TRIED);
        self.trying.is_some() || (self.tiles.len() < MOST_TILES && has_more)
    }

    /// Goes on to the next rules, or back to the first after the last.
    pub fn turn_page(&mut self) {
        let first = self.next.unwrap_or(0);
        *self = Self { first, next: Some(first), seed: self.seed, ..Self::new(self.wanted) };
    }

    /// Collects the jobs' results, and tries the next rules if the wall is on show and has room.
    pub(super) fn refresh(&mut self, workspace: &mut Workspace) {
        for (tile, run) in workspace.collect(&mut self.trying).into_iter().flatten() {
            self.tiles.push(tile);
            self.runs.push(run);
        }
        match Job::collect(&mut self.stepping) {
            Some(Ok(stepped)) => {
                let (runs, pictures): (Vec<Run>, Vec<RgbImage>) = stepped.into_iter().unzip();
                self.tiles
                    .iter_mut()
                    .zip(pictures)
                    .for_each(|(tile, picture)| tile.picture = picture);
                self.runs.splice(..0, runs);
                self.ticks = self.ticks.wrapping_add(1);
            }
            Some(Err(fault)) => {
                workspace.say(Err(fault));
                *self = Self { next: None, ..Self::new(self.wanted) };
            }
            None => {}
        }
        let is_due = workspace.dialog == Some(Dialog::Explorer)
            && self.trying.is_none()
            && self.is_filling();
        if let Some(nth) = self.next.filter(|_| is_due) {
            let wanted = self.wanted;
            let end = nth + TRIED_AT_ONCE.min(MOST_TILES - self.tiles.len());
            let rules: Vec<Transitions> = (nth..end)
                .map_while(|nth| wanted.choice.rule(wanted.centre, self.seed, nth))
                .collect();
            self.next = (nth + rules.len() == end).then_some(end);
            self.trying = Some(workspace.jobs.spawn(
                "Trying rules",
                OnCancel::DropSilently,
                async move |_| {
                    let mut tiles = Vec::new();
                    for rule in rules {
                        tiles.extend(wanted.tile(rule).await?);
                    }
                    Ok(tiles)
                },
            ));
        }
    }

    /// Steps every tile if that is due. Returns how soon to call again.
    pub fn animate(&mut self, workspace: &mut Workspace) -> Duration {
        if self.stepping.is_none() && !self.runs.is_empty() && self.last_tick.elapsed() >= TICK {
            let runs = std::mem::take(&mut self.runs);
            self.last_tick = Instant::now();
            self.stepping = Some(workspace.jobs.spawn(
                "Stepping the rules",
                OnCancel::DropSilently,
                async |_| {
                    let mut stepped = Vec::new();
                    for mut run in runs {
                        match run.generation() < GENERATIONS {
                            true => run.step(1).await?,
                            false => run = soup(run.world()).await?,
                        }
                        let picture = picture(&mut run).await?;
                        stepped.push((run, picture));
                    }
                    Ok(stepped)
                },
            ));
        }
        TICK.saturating_sub(self.last_tick.elapsed()).max(TICK / 8)
    }
}

impl Wanted {
    async fn tile(self, rule: Transitions) -> Result<Option<(Tile, Run)>> {
        let rule: Rule = rule.to_string().parse()?;
        let law = if rule.unlike_life().is_none() { self.law } else { ColourLaw::default() };
        let world =
            World::new(rule, law, Space::sized((TILE.x / 2).into(), (TILE.y / 2).into(), "wrap")?);
        let verdict = verdict(world).await?;
        if (verdict == Verdict::Dies && self.leaves_out_dying)
            || (verdict == Verdict::Explodes && self.leaves_out_exploding)
        {
            return Ok(None);
        }
        let mut run = soup(world).await?;
        Ok(Some((Tile { rule, verdict, picture: picture(&mut run).await? }, run)))
    }
}

async fn soup(world: World) -> Result<Run> {
    let cells = Soup { seed: random(), ..Soup::under(world.law) }.fill(SOUP.centred()).await?;
    Run::start(&Backend::cpu(), &Board::of(world, cells)?, &[]).await
}

async fn picture(run: &mut Run) -> Result<RgbImage> {
    let World { rule, space, .. } = run.world();
    let look = Look::default().vivid_or(None).under(rule);
    draw_picture(run, &BoardShot { look, ..BoardShot::new(View::scaled(space.extent(), 2), space) })
        .await
}

impl Viewer {
    /// A rule that is not isotropic has no neighbours, so the wall then shows Conway's.
    pub(super) fn open_explorer(&mut self) {
        let Some(World { rule, law, .. }) = self.flat_world() else { return };
        let centre =
            Transitions::of(rule.base()).or(Transitions::of(Rule::CONWAY)).unwrap_or_default();
        let wanted = Wanted { centre, law, ..self.explorer.wanted };
        let is_of_neighbours = wanted.choice == Choice::Neighbours;
        match law != self.explorer.wanted.law
            || (is_of_neighbours && wanted != self.explorer.wanted)
        {
            true => self.explorer = Explorer::new(wanted),
            false => self.explorer.wanted = wanted,
        }
        self.workspace.dialog = Some(Dialog::Explorer);
    }
}
