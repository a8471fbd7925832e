//! The operation that collides gliders.

mod collisions;
mod files;

use std::path::PathBuf;

pub use self::collisions::{Collision, Collisions};
use self::files::File;
use super::Observer;
use crate::fault::{Fault, Result};
use crate::format::{Overrides, Role, check_claims};
use crate::model::{Pattern, World};
use crate::parse;
use crate::source::Request;
use crate::study::collide::{LONGEST_WINDOW, Query, USUAL_WINDOW};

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
