//! Tries every way for two or three gliders to meet, and sorts the collisions by what they leave.
//!
//! `arrivals` lists the collisions, by adding one glider at a time. Each is then run as a soup is in a search. Under the
//! majority law the colours do not change which cells are alive, so a target's shape is sought before any colouring is.

mod arrivals;
mod gliders;
mod target;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use self::arrivals::{LEAD, arrivals};
pub use self::gliders::Gliders;
use self::gliders::check_gliders_fly;
use self::target::Target;
use crate::engine::Backend;
use crate::engine::cpu::Vectors;
use crate::fault::{Fault, Result};
use crate::format::{apgcode, world_suffix};
use crate::host::{self, yield_now};
use crate::model::{Board, Colour, ColourLaw, Glider, Pattern, Space, World};
use crate::study::census::{Cell, Ending, LocalRule, Outcome, lifespan, summary};
use crate::study::search::{SoupRun, SoupRuns};
use crate::words;

/// A third glider arrives within this many generations of the first two's meeting, unless the user says otherwise.
pub const USUAL_WINDOW: u64 = 64;
pub const LONGEST_WINDOW: u64 = 128;

/// The collisions that a core takes at a time, and how many such shares each core has between two reports.
const SHARE: usize = 32;
const SHARES_A_CORE: usize = 16;

#[derive(Clone, Debug)]
pub struct Query {
    /// Two or three.
    pub gliders: usize,
    pub window: u64,
    pub world: World,
    /// If set, only collisions that leave these cells and no others are kept.
    pub makes: Option<Pattern>,
}

/// What some collisions leave.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Product {
    pub objects: BTreeMap<String, u64>,
    /// Whether there is more than the objects, because the limit of a census came first.
    pub is_unsettled: bool,
    /// Under majority, the states of the gliders' colours, in order.
    colours: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub gliders: Gliders,
    /// The first generation at which the board is exactly its objects, or from which it grows steadily.
    pub settled: Option<u64>,
}

/// Each product with its recipes. The commonest product and the quickest recipe come first.
pub type Products = Vec<(Product, Vec<Recipe>)>;

/// Told how many of a stage's collisions are done, and how many it has. An error ends the work.
pub type Report<'a> = &'a dyn Fn(u64, u64) -> Result<()>;

impl Query {
    pub async fn run(&self, report: Report<'_>) -> Result<Products> {
        let world = World { rule: self.world.rule.base(), ..self.world }.checked()?;
        world.rule.check_plain("colliding gliders")?;
        if world.space != Space::INFINITE {
            return Err(Fault::input(
                "gliders come from afar, so they collide on an infinite board",
            )
            .advise("; leave out [size]"));
        }
        let plain = Runs::new(World { law: ColourLaw::Superposition, ..world });
        let rule = LocalRule::of(plain.world);
        check_gliders_fly(&rule)?;
        let [mut shape, mut coloured] = [None, None];
        if let Some(cells) = &self.makes {
            shape = Some(Target::of(cells, plain.world).await?);
            // A white target is a shape, whose colourings are all wanted.
            coloured = Some(Target::of(cells, world).await?)
                .filter(|target| target.colours != [Colour::WHITE] && !cells.is_empty());
        }
        let mut collisions = self.collisions(&rule, &plain, report).await?;
        if world.law == ColourLaw::Superposition {
            return plain.products(&collisions, shape.as_ref(), report).await;
        }
        if shape.is_some() {
            let products = plain.products(&collisions, shape.as_ref(), report).await?;
            collisions = products
                .into_iter()
                .flat_map(|(_, recipes)| recipes)
                .map(|recipe| recipe.gliders)
                .collect();
        }
        let colourings = colourings(self.gliders, coloured.as_ref());
        let all = collisions
            .iter()
            .flat_map(|gliders| colourings.iter().map(|colours| gliders.coloured(colours)));
        Runs::new(world).products(&distinct(&rule, all).await, coloured.as_ref(), report).await
    }

    /// Every collision, in white.
    async fn collisions(
        &self,
        rule: &LocalRule,
        runs: &Runs,
        report: Report<'_>,
    ) -> Result<Vec<Gliders>> {
        let lone = Gliders::lone(Glider::all()[0]);
        let pairs = distinct(rule, arrivals(rule, &lone, 0..4).await).await;
        if self.gliders == 2 {
            return Ok(pairs);
        }
        let mut reactions = Vec::new();
        for (product, recipes) in runs.products(&pairs, None, report).await? {
            if product.is_unsettled {
                return Err(Fault::limit(format!(
                    "under {}, some collisions of two gliders never settle, so those of three would take too long",
                    runs.world.rule
                )));
            }
            reactions.extend(recipes);
        }
        let triples = in_batches(&reactions, 1, report, async |share| {
            let Recipe { gliders, settled } = &share[0];
            let reaction = settled.map_or(0, |settled| settled as i64 - LEAD);
            Ok(arrivals(rule, &gliders.after(LEAD), 0..reaction.clamp(1, self.window as i64)).await)
        });
        Ok(distinct(rule, triples.await?.into_iter().flatten()).await)
    }
}

/// The first of each set of collisions that differ only by a shift, a turn or a reflection.
async fn distinct(rule: &LocalRule, all: impl IntoIterator<Item = Gliders>) -> Vec<Gliders> {
    let (mut keys, mut kept) = (FxHashSet::default(), Vec::new());
    for gliders in all {
        yield_now().await;
        if keys.insert(gliders.key(rule)) {
            kept.push(gliders);
        }
    }
    kept
}

/// The colours to give the gliders. With no target, these are all the ways to use red, green and blue, but for which is
/// which. For a target they are all the ways to use its colours, and those three if it has white, which they make.
fn colourings(gliders: usize, target: Option<&Target>) -> Vec<Vec<Colour>> {
    let [red, green, blue] = [Colour::RED, Colour::GREEN, Colour::BLUE];
    let Some(Target { colours, .. }) = target else {
        return match gliders {
            2 => vec![vec![red, red], vec![red, green]],
            _ => [
                [red, red, red],
                [red, red, green],
                [red, green, red],
                [green, red, red],
                [red, green, blue],
            ]
            .map(Vec::from)
            .into(),
        };
    };
    let is_used = |colour: &Colour| {
        colours.contains(colour)
            || (colours.contains(&Colour::WHITE) && [red, green, blue].contains(colour))
    };
    let palette: Vec<Colour> = Colour::LIVE.into_iter().filter(is_used).collect();
    let colouring = |number: usize| {
        (0..gliders as u32)
            .map(|digit| palette[number / palette.len().pow(digit) % palette.len()])
            .collect()
    };
    (0..palette.len().pow(gliders as u32)).map(colouring).collect()
}

/// Shares `items` among the cores, `each` at a time, and returns the result for each share.
async fn in_batches<I: Sync, T: Send>(
    items: &[I],
    each: usize,
    report: Report<'_>,
    work: impl AsyncFn(&[I]) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let shares: Vec<&[I]> = items.chunks(each).collect();
    let mut results = Vec::new();
    for batch in shares.chunks(rayon::current_num_threads() * each.min(SHARES_A_CORE)) {
        report((results.len() * each) as u64, items.len() as u64)?;
        results.extend(host::for_each(batch, async |share| work(share).await).await?);
    }
    Ok(results)
}

/// Runs collisions on all cores.
struct Runs {
    world: World,
    runs: SoupRuns,
}

/// What has come of some collisions. One that does not make the target is in neither list.
#[derive(Default)]
struct Results {
    finished: Vec<(Product, Recipe)>,
    /// The collisions that a `SoupRun` could not finish.
    unfinished: Vec<Gliders>,
}

impl Runs {
    fn new(world: World) -> Self {
        Self { world, runs: SoupRuns::new(Vectors::best(), world) }
    }

    /// The few collisions that need a full census are left to the end, where they hold up no others.
    async fn products(
        &self,
        all: &[Gliders],
        target: Option<&Target>,
        report: Report<'_>,
    ) -> Result<Products> {
        let products: Mutex<BTreeMap<Product, Vec<Recipe>>> = Mutex::default();
        let run_share = async |share: &[Gliders], is_hard: bool| {
            let Results { finished, unfinished } =
                self.runs.lend(async |run| self.results(run, share, target, is_hard).await).await?;
            let mut products = products.lock();
            finished
                .into_iter()
                .for_each(|(product, recipe)| products.entry(product).or_default().push(recipe));
            Ok(unfinished)
        };
        let hard = in_batches(all, SHARE, report, async |share| run_share(share, false).await)
            .await?
            .concat();
        in_batches(&hard, 1, report, async |share| run_share(share, true).await).await?;

        let mut products: Products = products.into_inner().into_iter().collect();
        for (_, recipes) in &mut products {
            recipes.sort_by_cached_key(|recipe| (recipe.settled, recipe.gliders.order()));
        }
        products.sort_by_key(|(_, recipes)| Reverse(recipes.len()));
        Ok(products)
    }

    async fn results(
        &self,
        run: &mut SoupRun,
        share: &[Gliders],
        target: Option<&Target>,
        is_hard: bool,
    ) -> Result<Results> {
        let backend = &Backend::cpu();
        let mut results = Results::default();
        for gliders in share {
            let board = || gliders.board(self.world);
            let outcome = if is_hard {
                run.census(&board()?, backend).await?
            } else if let Some(outcome) = run.grow(gliders.cells()).await {
                outcome
            } else {
                results.unfinished.push(gliders.clone());
                continue;
            };
            if let Some(target) = target
                && !target.is(&outcome, &run.namer).await
            {
                continue;
            }
            let settled = match &outcome.ending {
                Ending::Settled if is_hard => Some(
                    Box::pin(lifespan(&board()?, &outcome.objects, outcome.generation, backend))
                        .await?,
                ),
                Ending::Settled => Some(run.lifespan(gliders.cells(), &outcome).await),
                Ending::Growing(growth) => Some(growth.since),
                Ending::Unsettled { .. } => None,
            };
            results.finished.push((
                Product::of(&outcome, gliders, self.world),
                Recipe { gliders: gliders.clone(), settled },
            ));
        }
        Ok(results)
    }
}

impl Gliders {
    pub fn board(&self, world: World) -> Result<Board> {
        Board::of(world, self.cells().collect())
    }

    /// A word that opens the gliders. As on Catagolue, `xp0` starts the code of cells that are no object.
    pub fn source(&self, world: World) -> String {
        let cells: Vec<Cell> = self.cells().collect();
        format!(
            "xp0_{}{}",
            apgcode::write(&cells, world.layout().is_coupled()),
            world_suffix(world)
        )
    }
}

impl Recipe {
    /// As in `settles at 12`.
    pub fn timing(&self) -> String {
        self.settled.map_or(String::new(), |generation| {
            format!("settles at {}", words::grouped(generation))
        })
    }
}

impl Product {
    fn of(outcome: &Outcome, gliders: &Gliders, world: World) -> Self {
        let coloured = gliders.0.iter().filter(|_| world.layout().is_coupled());
        let mut colours: Vec<u8> = coloured.map(|(_, colour)| colour.state()).collect();
        colours.sort_unstable();
        Self {
            objects: outcome.counts(),
            is_unsettled: matches!(outcome.ending, Ending::Unsettled { .. }),
            colours,
        }
    }

    /// As in `2 × block + glider`.
    pub fn title(&self) -> String {
        if self.is_unsettled { "unsettled".into() } else { summary(&self.objects) }
    }

    /// Under majority, the gliders' colours, as in `red + red + green`. Otherwise it is empty.
    pub fn colours(&self) -> String {
        let names = self.colours.iter().map(|&state| Colour::from_state(state).name());
        names.collect::<Vec<&str>>().join(" + ")
    }
}
