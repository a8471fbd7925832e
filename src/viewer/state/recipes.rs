//! Finds out how to make an object from gliders, for the user to watch and to place.

use glam::UVec2;
use image::RgbImage;

use super::Viewer;
use super::board::Floating;
use super::jobs::{Job, OnCancel, Progress, await_reply};
use super::link::{Link, Motion};
use super::scene::Scene;
use super::tabs::Placement;
use super::workspace::{Dialog, Workspace};
use crate::fault::{Cause, Result};
use crate::host::yield_now;
use crate::model::{Pattern, Space, World};
use crate::ops::object_named;
use crate::render::preview;
use crate::source::Request;
use crate::source::figures::FIGURES;
use crate::study::collide::{Products, Query, USUAL_WINDOW};
use crate::viewer::flat::Question;
use crate::words;

pub const RECIPE: UVec2 = UVec2::new(132, 92);

/// Objects that two or three gliders make under Conway's rule.
pub const COMMON_OBJECTS: [&str; 12] = [
    "lightweight spaceship",
    "middleweight spaceship",
    "pentadecathlon",
    "blinker",
    "eater",
    "block",
    "beehive",
    "loaf",
    "boat",
    "ship",
    "tub",
    "pond",
];

const MOST_CARDS: usize = 120;

#[derive(Default)]
pub struct Recipes {
    /// The object that was asked for. If it is empty, the search was for the selection or for everything.
    pub name: String,
    world: World,
    job: Option<Job<Findings>>,
    pub findings: Option<Result<Findings>>,
}

pub struct Findings {
    pub caption: String,
    pub cards: Vec<RecipeCard>,
}

pub struct RecipeCard {
    /// What the gliders leave.
    pub title: String,
    pub about: String,
    pub source: String,
    pub picture: RgbImage,
    cells: Pattern,
}

impl Recipes {
    /// How far the search has come, in percent, if one is under way.
    pub fn progress(&self) -> Option<u32> {
        self.job.as_ref().map(Job::percent)
    }

    fn is_under(&self, world: World) -> bool {
        (self.world.rule, self.world.law) == (world.rule.base(), world.law)
    }

    pub fn stop(&mut self) {
        self.job = None;
    }

    /// Looks for an object by its name or its apgcode.
    pub fn find(&mut self, name: &str, world: World, workspace: &mut Workspace) {
        let wanted = name.trim().to_owned();
        self.start(&[2, 3], world, workspace, async move |world| {
            named(&wanted, world).await.map(Some)
        });
        self.name = name.trim().into();
    }

    /// Lists all that so many gliders can make.
    pub fn list(&mut self, gliders: &'static [usize; 1], world: World, workspace: &mut Workspace) {
        self.start(gliders, world, workspace, async |_| Ok(None));
    }

    /// Tries each of the `counts` of gliders in turn, until one makes the target.
    fn start(
        &mut self,
        counts: &'static [usize],
        world: World,
        workspace: &mut Workspace,
        target: impl AsyncFnOnce(World) -> Result<Option<Pattern>> + Send + 'static,
    ) {
        let world = World { rule: world.rule.base(), space: Space::INFINITE, ..world };
        let work = async move |progress: &Progress| {
            let makes = target(world).await?;
            for &gliders in counts {
                let query = Query { gliders, window: USUAL_WINDOW, world, makes: makes.clone() };
                let products = query.run(&|done, total| progress.report(done, total)).await?;
                if !products.is_empty() {
                    return findings(&query, &products).await;
                }
            }
            let caption = format!(
                "No two gliders leave this and nothing else. Nor do three, if the third arrives within {USUAL_WINDOW} generations."
            );
            Ok(Findings { caption, cards: Vec::new() })
        };
        let job = workspace.jobs.spawn("Colliding gliders", OnCancel::Drop, work);
        *self = Self { world, job: Some(job), ..Self::default() };
    }

    pub(super) fn refresh(&mut self) {
        let ended = Job::collect(&mut self.job);
        let ended =
            ended.filter(|ended| !matches!(ended, Err(fault) if fault.cause == Cause::Cancelled));
        self.findings = ended.or(self.findings.take());
    }
}

/// A figure of the library goes by its title too.
async fn named(name: &str, world: World) -> Result<Pattern> {
    let is_named = |title: &str| title.eq_ignore_ascii_case(name);
    for figure in FIGURES {
        let document = figure.read()?;
        if is_named(figure.name) || document.notes.name.as_deref().is_some_and(is_named) {
            return Ok(document.cells);
        }
    }
    object_named(name.into(), world).await
}

/// Each product's quickest recipe comes before any product's second.
async fn findings(query: &Query, products: &Products) -> Result<Findings> {
    let count: usize = products.iter().map(|(_, recipes)| recipes.len()).sum();
    let shown = (0..MOST_CARDS).flat_map(|nth| {
        products.iter().filter_map(move |(product, recipes)| Some((product, recipes.get(nth)?)))
    });
    let mut cards = Vec::new();
    for (product, recipe) in shown.take(MOST_CARDS) {
        yield_now().await;
        let board = recipe.gliders.board(query.world)?;
        cards.push(RecipeCard {
            title: product.title(),
            about: format!("{}\n{}", recipe.timing(), product.colours()).trim().into(),
            source: recipe.gliders.source(query.world),
            picture: preview(&board, RECIPE)?,
            cells: board.pattern,
        });
    }
    let collisions =
        format!("{} of {} gliders", words::counted(count as u64, "collision"), query.gliders);
    let results = match query.makes {
        Some(_) => format!("Made by {collisions}."),
        None => format!(
            "There are {collisions}, with {}.",
            words::counted(products.len() as u64, "result")
        ),
    };
    let rest = if cards.len() < count { " Only the first are shown." } else { "" };
    Ok(Findings { caption: results + rest, cards })
}

impl Viewer {
    /// Looks for the selection if there is one. Otherwise the last findings are shown, or all that two gliders make.
    pub(super) fn open_recipes(&mut self) {
        let Self { scene: Scene::Board(board), recipes, workspace, .. } = self else { return };
        let world = board.playing.world;
        workspace.dialog = Some(Dialog::Recipes);
        match board.editor.finished_selection() {
            Some(selection) => {
                let target = board.playing.query(|reply| Question::Target(Some(selection), reply));
                let cells = async move |_| Ok(Some(await_reply(&target).await?.board.pattern));
                recipes.start(&[2, 3], world, workspace, cells);
            }
            None if recipes.job.is_some()
                || (recipes.findings.is_some() && recipes.is_under(world)) => {}
            None => recipes.list(&[2], world, workspace),
        }
    }

    fn recipe(&self, nth: usize) -> Option<&RecipeCard> {
        self.recipes.findings.as_ref()?.as_ref().ok()?.cards.get(nth)
    }

    /// Runs a recipe in a new tab.
    pub fn watch_recipe(&mut self, nth: usize) {
        let Some(card) = self.recipe(nth) else { return };
        self.open_link(Link {
            placement: Placement::NewTab,
            title: Some(format!("Making {}", card.title)),
            motion: Some(Motion::Running),
            ..Link::to(Request::of(&card.source))
        });
    }

    /// Takes a recipe's gliders in hand. They have the pen's colour, unless their colours are part of the recipe.
    pub fn place_recipe(&mut self, nth: usize) {
        let Some(cells) = self.recipe(nth).map(|card| card.cells.clone()) else { return };
        let Scene::Board(board) = &mut self.scene else { return };
        let is_plain = !board.playing.world.layout().is_coupled();
        board.editor.floating =
            Floating::new(if is_plain { cells.painted(self.workspace.pen.ink) } else { cells });
        self.workspace.dialog = None;
    }
}
