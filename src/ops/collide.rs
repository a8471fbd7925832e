//! Collisions of gliders, and their files.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::Observer;
use super::columns::write_table;
use crate::engine::{Backend, Run};
use crate::export::{Card, Export, Kind, Options, sheet, write_png};
use crate::fault::{Fault, Result};
use crate::format::{Destination, Label, Notes, Overrides, Role, check_claims, has_extension};
use crate::model::{Board, Pattern, Point, World};
use crate::source::Request;
use crate::study::census::common_name;
use crate::study::collide::{LONGEST_WINDOW, Product, Products, Query, Recipe, USUAL_WINDOW};
use crate::{parse, words};

/// The most lines of the text report, collisions in a pattern file, and pictures on a sheet.
const MOST_LISTED: usize = 48;
const MOST_IN_A_PATTERN: usize = 1024;
const MOST_ON_A_SHEET: usize = 144;

/// The distance between the collisions of a pattern file, and the zoom at which their labels suit LifeViewer.
const SPACING: i64 = 120;
const LABEL_ZOOM: f64 = 4.0;

/// Tries every way for two or three gliders to meet, turns and reflections aside, and takes a census of each. It works
/// on the CPU.
///
/// ```
/// use lifeplus::{Collide, Control};
///
/// let control = Control::default();
/// assert_eq!(Collide::new(2).run(&control)?.iter().count(), 71);
///
/// let ponds = Collide::new(2).makes("xs8_6996").run(&control)?;
/// let quickest = ponds.iter().next().unwrap();
/// assert_eq!(quickest.board().pattern().census().population.any, 10);
/// assert_eq!(quickest.objects()["xs8_6996"], 1);
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collide {
    query: Query,
    makes: Option<PathBuf>,
    files: Vec<PathBuf>,
}

impl Collide {
    /// The collisions of so many gliders, which must be 2 or 3.
    pub fn new(gliders: usize) -> Self {
        let query = Query { gliders, window: USUAL_WINDOW, world: World::default(), makes: None };
        Self { query, makes: None, files: Vec::new() }
    }

    /// The rule and the colour law, on an infinite board. Under majority, colourings of the gliders are tried too.
    #[must_use]
    pub fn world(mut self, world: World) -> Self {
        self.query.world = world;
        self
    }

    /// A third glider arrives before the first two have settled, and within so many generations of their meeting. By
    /// default it is 64, and it may be up to 128.
    #[must_use]
    pub fn window(mut self, generations: u64) -> Self {
        self.query.window = generations;
        self
    }

    /// Keeps only the collisions that leave one object and nothing else. It is given by its apgcode, or as any other
    /// [`Source`](crate::Source) is.
    #[must_use]
    pub fn makes(self, object: impl Into<PathBuf>) -> Self {
        Self { makes: Some(object.into()), ..self }
    }

    /// Saves the collisions: side by side with labels in a pattern file, as pictures in a `.png`, or in a `.json`.
    #[must_use]
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.push(path.into());
        self
    }

    pub(crate) async fn perform(&self, observer: &dyn Observer) -> Result<Collisions> {
        let mut query = self.query.clone();
        parse::within(query.gliders as u64, &(2..=3)).map_err(|cause| cause.at("gliders"))?;
        parse::within(query.window, &(1..=LONGEST_WINDOW)).map_err(|cause| cause.at("window"))?;
        let files = self.files.iter().map(|path| File::at(path)).collect::<Result<Vec<File>>>()?;
        let outputs = self.files.iter().map(|path| (Role::Output, path.clone()));
        let object = self.makes.as_ref().map(Request::of);
        check_claims(object.iter().flat_map(|object| object.claims(&[])).chain(outputs))?;
        if let Some(object) = &self.makes {
            query.makes = Some(object_named(object.clone(), query.world).await?);
        }
        let report = |done: u64, total: u64| {
            observer.report(done, total)?.continue_value().ok_or_else(Fault::cancelled)
        };
        let products = query.run(&report).await?;
        let world = World { rule: query.world.rule.base(), ..query.world };
        let collisions = Collisions { query: Query { world, ..query }, products };
        for file in
            files.iter().filter(|file| matches!(file, File::Json(_)) || !collisions.is_empty())
        {
            file.write(&collisions, observer).await?;
        }
        Ok(collisions)
    }
}

/// The cells of a source, for [`Query::makes`].
pub async fn object_named(source: PathBuf, world: World) -> Result<Pattern> {
    let overrides = Overrides { rule: Some(world.rule.base()), ..Overrides::default() };
    let setup = Request { overrides, ..Request::of(source) }.prepare(&[]).await?.into_flat()?;
    Ok(setup.board.laid_out()?.into_owned().pattern)
}

enum File {
    Json(Destination),
    Sheet(Destination),
    Pattern(Box<Export>),
}

impl File {
    fn at(path: &Path) -> Result<Self> {
        if has_extension(path, "json") {
            return Destination::new(path).map(Self::Json);
        }
        match Kind::of(path) {
            Ok(Kind::Png) => Destination::new(path).map(Self::Sheet),
            Ok(Kind::Rle | Kind::Macrocell | Kind::Coordinates) => {
                Export::to(path, Options::default()).map(|export| Self::Pattern(export.into()))
            }
            _ => Err(Fault::input(format!(
                "cannot write {}: collisions are saved as .rle, .mc, .lif, .png or .json",
                path.display()
            ))),
        }
    }

    async fn write(&self, collisions: &Collisions, observer: &dyn Observer) -> Result<()> {
        let chosen = |most: usize| {
            let chosen = collisions.chosen(most);
            if chosen.len() < collisions.len() {
                let all = words::grouped(collisions.len() as u64);
                let some = words::grouped(most as u64);
                observer.notice(format!("a file of this kind has room for {some} of the {all} collisions; a .json has all").into());
            }
            chosen
        };
        match self {
            Self::Json(file) => {
                let json = |out: &mut dyn std::io::Write| {
                    serde_json::to_writer(&mut *out, collisions)
                        .map_err(Into::into)
                        .and_then(|()| writeln!(out))
                };
                file.stage(json)?.commit()
            }
            Self::Sheet(file) => {
                let cards = chosen(MOST_ON_A_SHEET).into_iter().map(|collision| Card {
                    board: collision.board(),
                    title: collision.product.title(),
                    details: vec![
                        collision.product.colours(),
                        collision.recipe.timing(),
                        collision.source(),
                    ],
                });
                let sheet = sheet(&collisions.caption(), &[("", cards.collect())])?;
                file.stage(|out| write_png(&sheet, out))?.commit()
            }
            Self::Pattern(export) => {
                let (board, notes) = collisions.side_by_side(&chosen(MOST_IN_A_PATTERN))?;
                let mut run = Run::start(&Backend::cpu(), &board, &[]).await?;
                super::board::save(&mut run, &notes, export)
                    .await
                    .map(|notices| observer.notices(notices))
            }
        }
    }
}

/// What [`Collide`] has found.
#[derive(Clone, Debug)]
pub struct Collisions {
    query: Query,
    products: Products,
}

/// One way for some gliders to meet.
#[derive(Clone, Copy, Debug)]
pub struct Collision<'a> {
    world: World,
    product: &'a Product,
    recipe: &'a Recipe,
}

impl Collisions {
    /// The collisions, grouped by what they leave. The commonest result comes first, and within it the quickest.
    pub fn iter(&self) -> impl Iterator<Item = Collision<'_>> {
        self.ranked().map(|(_, collision)| collision)
    }

    /// How many collisions there are.
    pub fn len(&self) -> usize {
        self.products.iter().map(|(_, recipes)| recipes.len()).sum()
    }

    /// Whether no collision makes what was asked for.
    pub fn is_empty(&self) -> bool {
        self.products.is_empty()
    }

    /// Each collision, with its place among those that leave the same.
    fn ranked(&self) -> impl Iterator<Item = (usize, Collision<'_>)> {
        let world = self.query.world;
        self.products.iter().flat_map(move |(product, recipes)| {
            recipes.iter().map(move |recipe| Collision { world, product, recipe }).enumerate()
        })
    }

    /// Up to `most` collisions, in order. Every result has its quickest before any has a second.
    fn chosen(&self, most: usize) -> Vec<Collision<'_>> {
        let mut all: Vec<(usize, (usize, Collision<'_>))> = self.ranked().enumerate().collect();
        all.sort_by_key(|(_, (rank, _))| *rank);
        all.truncate(most);
        all.sort_by_key(|(place, _)| *place);
        all.into_iter().map(|(_, (_, collision))| collision).collect()
    }

    /// As in `71 collisions of 2 gliders, under B3/S23 and superposition`.
    fn caption(&self) -> String {
        let Query { gliders, world: World { rule, law, .. }, .. } = self.query;
        let collisions = words::counted(self.len() as u64, "collision");
        format!("{collisions} of {gliders} gliders, under {rule} and {law}")
    }

    /// A square of collisions, each with a label below it.
    fn side_by_side(&self, chosen: &[Collision<'_>]) -> Result<(Board, Notes)> {
        let across = (chosen.len() as f64).sqrt().ceil() as i64;
        let (mut cells, mut notes) = (Pattern::default(), Notes::new(&self.caption(), ""));
        for (collision, nth) in chosen.iter().zip(0..) {
            let middle = Point::new(nth % across, nth / across).times(SPACING);
            collision
                .recipe
                .gliders
                .cells()
                .for_each(|(cell, colour)| cells.set(cell + middle, colour));
            let label = Label {
                cell: middle + Point::new(0, SPACING / 4),
                text: collision.product.title(),
            };
            notes.add_label(&label, LABEL_ZOOM);
        }
        Ok((Board::of(self.query.world, cells)?, notes))
    }
}

impl<'a> Collision<'a> {
    /// The gliders, a few generations before they meet.
    pub fn board(&self) -> Board {
        Board {
            world: self.world,
            pattern: self.recipe.gliders.cells().collect(),
            tree: None,
            generation: 0,
        }
    }

    /// The name of a [`Source`](crate::Source) that opens the gliders.
    pub fn source(&self) -> String {
        self.recipe.gliders.source(self.world)
    }

    /// How many of each object the collision leaves, by apgcode.
    pub fn objects(&self) -> &'a BTreeMap<String, u64> {
        &self.product.objects
    }

    /// The first generation at which the board is exactly those objects, or from which it grows steadily. There is none
    /// if the limit of a census came first.
    pub fn settled(&self) -> Option<u64> {
        self.recipe.settled
    }
}

impl Serialize for Collision<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            rle: &'a str,
            objects: &'a BTreeMap<String, u64>,
            settled: Option<u64>,
            source: String,
        }
        let mut rle = Vec::new();
        self.board().write_rle(&mut rle).map_err(serde::ser::Error::custom)?;
        let rle = &String::from_utf8_lossy(&rle);
        Json { rle, objects: self.objects(), settled: self.settled(), source: self.source() }
            .serialize(serializer)
    }
}

impl Serialize for Collisions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            gliders: usize,
            window: Option<u64>,
            rule: String,
            colours: &'a str,
            names: BTreeMap<&'a str, &'a str>,
            collisions: Vec<Collision<'a>>,
        }
        let Query { gliders, window, world, .. } = self.query;
        let codes: std::collections::BTreeSet<&str> = self
            .products
            .iter()
            .flat_map(|(product, _)| product.objects.keys())
            .map(String::as_str)
            .collect();
        let json = Json {
            gliders,
            window: (gliders > 2).then_some(window),
            rule: world.rule.to_string(),
            colours: world.law.name(),
            names: codes.into_iter().filter_map(|code| Some((code, common_name(code)?))).collect(),
            collisions: self.iter().collect(),
        };
        json.serialize(serializer)
    }
}

impl fmt::Display for Collisions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(fmt::from_fn(|out| in_words(self, out)).to_string().trim_end())
    }
}

/// A line for each result with its quickest recipe, or if there is one result, a line for each recipe.
fn in_words(collisions: &Collisions, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Collisions { query: Query { gliders, window, world, makes }, products } = collisions;
    let caption = collisions.caption();
    match (&products[..], makes.is_some()) {
        ([], _) => writeln!(
            out,
            "No collision of {gliders} gliders makes that, under {} and {}.",
            world.rule, world.law
        ),
        ([(product, _)], true) => {
            writeln!(out, "{caption}. Each leaves only this: {}.", product.title())
        }
        _ => writeln!(out, "{caption}, have {}.", words::counted(products.len() as u64, "result")),
    }?;
    if *gliders > 2 {
        writeln!(
            out,
            "The third arrives before the first two have settled, and within {window} generations of their meeting."
        )?;
    }
    let (lines, noun): (Vec<[String; 5]>, &str) = match &products[..] {
        [] => return Ok(()),
        [(product, recipes)] => {
            let line = |recipe: &Recipe| {
                [
                    String::new(),
                    String::new(),
                    product.colours(),
                    recipe.timing(),
                    recipe.gliders.source(*world),
                ]
            };
            (recipes.iter().map(line).collect(), "slower recipe")
        }
        _ => {
            let line = |(product, recipes): &(Product, Vec<Recipe>)| {
                let count = words::grouped(recipes.len() as u64);
                [
                    count,
                    product.title(),
                    product.colours(),
                    recipes[0].timing(),
                    recipes[0].gliders.source(*world),
                ]
            };
            (products.iter().take(MOST_LISTED).map(line).collect(), "rarer result")
        }
    };
    let left_out = lines.len().max(products.len()).saturating_sub(MOST_LISTED);
    writeln!(out)?;
    write_table(lines.into_iter().take(MOST_LISTED).collect(), out)?;
    if left_out > 0 {
        writeln!(
            out,
            "  and {}, which the JSON report lists",
            words::counted(left_out as u64, noun)
        )?;
    }
    Ok(())
}
