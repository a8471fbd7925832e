//! Saves a flat board: its cells in any of the text formats, and its pictures and films.

use std::io::{self, Write};
use std::sync::Arc;

use glam::UVec2;
use image::RgbImage;

use super::camera_film::CameraFilm;
use super::film::Film;
use super::framing::{Framing, PictureLayout};
use super::schedule::Schedule;
use super::{Export, Exportable, Kind, Origin, OutputFile, Progress, Subject, cannot_write};
use crate::engine::Run;
use crate::fault::{Fault, Result};
use crate::format::{Notes, Staged, coordinates, golly, macrocell, rle, rows};
use crate::model::{
    Board, Census, Colour, Look, Pattern, Plane, Point, Quadtree, Rect, Space, World,
};
use crate::render::OffscreenRenderer;
use crate::source::DiveTarget;

impl Exportable for Board {
    async fn check(export: &Export, run: &mut Run) -> Result<Vec<String>> {
        let options = export.options;
        if options.orbit.is_some() || options.cut.is_some() || options.spin {
            return Err(Fault::misuse(
                "[view], [cut] and [spin] are for a volume, or for [history]",
            ));
        }
        let world = run.world();
        if options.framing.decomposed && !world.layout().has_colours() {
            let rule = world.rule;
            return Err(Fault::input(format!("{rule} has states, and no planes to take apart")));
        }
        let known = world.space.closed().unwrap_or(Rect::cell(Point::ORIGIN));
        let mut notices = Vec::from_iter(export.glyph_notice()?);
        for (kind, destination) in &export.files {
            let name = destination.path().display();
            let fits = match kind {
                Kind::Symbols | Kind::Plaintext => rows::check_size(known.size()),
                _ if kind.is_film() && !export.films_run() => {
                    CameraFilm::size(&options, *kind).map(drop)
                }
                _ if kind.is_picture() => export.layout(world, known, *kind).map(drop),
                Kind::Rule => rule_file(export, world).map(drop),
                Kind::Rle3 => Err(Fault::input("it is for a volume")
                    .advise(", or for [history]")
                    .followed_by("; a flat board is saved as .rle")),
                _ => Ok(()),
            };
            fits.and(check_colours(*kind, options.plane, run).await)
                .map_err(|fault| cannot_write(destination.path(), fault))?;
            let saved = export
                .saved_world(*kind, world)
                .map_err(|fault| cannot_write(destination.path(), fault))?;
            notices.extend(world_notice(*kind, saved).map(|notice| format!("{name} {notice}")));
        }
        if export.has(has_32_bit_positions) {
            notices.extend(Self::position_notices(export, run.census().await?));
        }
        Ok(notices)
    }

    fn position_notices(export: &Export, census: Census) -> Vec<String> {
        let is_far = census.bounds.is_some_and(|cells| !golly::can_place(cells));
        let files = export.of_kind(has_32_bit_positions).filter(|_| is_far);
        let notice = |(_, file): &OutputFile| {
            let name = file.path().display();
            format!("{name} has positions past 32 bits, which Golly misreads; it reads them in .mc")
        };
        files.map(notice).collect()
    }

    async fn write(
        export: &Export,
        run: &mut Run,
        notes: &Notes,
        (kind, destination): &OutputFile,
    ) -> Result<Staged> {
        let plane = export.options.plane;
        let failed = |fault: Fault| cannot_write(destination.path(), fault);
        check_colours(*kind, plane, run).await.map_err(failed)?;
        let world = export.saved_world(*kind, run.world()).map_err(failed)?;
        match kind {
            Kind::Rule => {
                let text = rule_file(export, run.world()).map_err(failed)?;
                destination.stage(|out| out.write_all(text.as_bytes()))
            }
            Kind::Rle => {
                let mut draft = destination.begin()?;
                let written =
                    write_rle(run, world, plane, notes, &mut draft).await.map_err(failed)?;
                written.map_err(|cause| destination.failure(cause))?;
                draft.finish()
            }
            Kind::Macrocell => {
                let tree = tree(run, plane).await.map_err(failed)?;
                destination
                    .stage(|out| macrocell::write(&tree, world, run.generation(), notes, out))
            }
            _ => {
                let mut board = run.board().await.map_err(failed)?;
                plane.into_iter().for_each(|plane| board.pattern = board.pattern.plane(plane));
                if !kind.holds_colour() {
                    board = board.unannotated(&[], Colour::WHITE)?.map_or(board, |(live, _)| live);
                }
                destination.stage(|out| match kind {
                    Kind::Symbols => rows::write_symbols(&board, out),
                    Kind::Plaintext => rows::write_plaintext(&board, notes, out),
                    _ => coordinates::write(&board, notes, out),
                })
            }
        }
    }

    async fn write_to(self, notes: &Notes, out: &mut dyn Write) -> Result<()> {
        let written = match &self.tree {
            Some(tree) => macrocell::write(tree, self.world, self.generation, notes, out),
            None => {
                let mut run = Run::start(&crate::engine::Backend::cpu(), &self, &[]).await?;
                write_rle(&mut run, self.world, None, notes, out).await?
            }
        };
        written.map_err(|cause| Fault::io("cannot write the board", cause))
    }

    async fn draw_picture(export: &Export, run: &mut Run) -> Result<RgbImage> {
        let (mut offscreen, visited) = export.lead_in_renderer.lock().clone();
        let (layout, _) = still_layout(export, run, visited).await?;
        export.picture_with_text(&layout, &mut offscreen, run).await
    }

    async fn observe(export: &Export, run: &mut Run) -> Result<()> {
        let (mut offscreen, visited) = std::mem::take(&mut *export.lead_in_renderer.lock());
        let (layout, visited) = still_layout(export, run, visited).await?;
        offscreen.observe(run, &layout.shot(run.world().space, Colour::WHITE)).await?;
        *export.lead_in_renderer.lock() = (offscreen, visited);
        Ok(())
    }

    fn film_region(export: &Export, world: World) -> Option<Rect> {
        let Framing { view, region, .. } = export.options.framing;
        view.map(|view| view.cells()).or(region).or(world.space.closed())
    }

    fn look(export: &Export, world: World) -> Look {
        export.options.look.under(world.rule)
    }

    fn film_size(export: &Export, world: World, kind: Kind, region: Rect) -> Result<UVec2> {
        Ok(export.layout(world, region, kind)?.size)
    }

    async fn film(
        export: &Export,
        run: &mut Run,
        region: Rect,
        schedule: Schedule,
        film: &mut Film,
    ) -> Result<()> {
        let layout = export.layout(run.world(), region, film.kind)?;
        let picture = export.picture_with_text(&layout, &mut film.offscreen, run).await?;
        film.add(picture, schedule.frames_of(run.generation()).count() as u32)
    }

    async fn camera_films(
        export: &Export,
        run: &mut Run,
        dive_target: DiveTarget,
        origin: Option<&Origin<'_>>,
        progress: Progress<'_>,
    ) -> Result<Vec<Staged>> {
        let mut films = Vec::new();
        for file in export.of_kind(Kind::is_film).filter(|_| !export.films_run()) {
            films.push(match origin.filter(|_| export.options.subject == Subject::Shots) {
                Some(origin) => super::shots::film(export, file, origin, progress).await?,
                None => super::dive::film(export, file, run, dive_target, origin, progress).await?,
            });
        }
        Ok(films)
    }
}

impl Export {
    /// The world that a file of cells is to name.
    fn saved_world(&self, kind: Kind, world: World) -> Result<World> {
        let is_converted =
            self.options.for_golly && self.options.plane.is_none() && world.layout().has_colours();
        match kind {
            Kind::Rle | Kind::Macrocell if is_converted => {
                world.with_colours_as_states(self.options.look.palette)
            }
            _ => Ok(world),
        }
    }

    async fn picture_with_text(
        &self,
        layout: &PictureLayout,
        offscreen: &mut OffscreenRenderer,
        run: &mut Run,
    ) -> Result<RgbImage> {
        let mut picture = layout.draw_picture(offscreen, run, self.options.planes()).await?;
        let palette = Board::look(self, run.world()).palette;
        self.add_text(&mut picture, palette, run.generation(), Some(&layout.view), "")?;
        Ok(picture)
    }

    fn layout(&self, world: World, whole: Rect, kind: Kind) -> Result<PictureLayout> {
        self.options.framing.layout(whole, kind, Board::look(self, world), world.rule.tiling())
    }
}

/// Lays out a picture of the live cells and of `visited`, the box around earlier ones. Also returns the box around
/// both.
async fn still_layout(
    export: &Export,
    run: &mut Run,
    visited: Option<Rect>,
) -> Result<(PictureLayout, Option<Rect>)> {
    let visited = run.census().await?.bounds.into_iter().chain(visited).reduce(Rect::union);
    Ok((export.layout(run.world(), run.world().space.frame(visited), Kind::Png)?, visited))
}

/// The text of a `.rule` file under which Golly runs the board's cells.
fn rule_file(export: &Export, world: World) -> Result<&'static str> {
    let rule = match world.layout().has_colours() {
        true => {
            World { space: Space::INFINITE, ..world }
                .with_colours_as_states(export.options.look.palette)?
                .rule
        }
        false => world.rule,
    };
    rule.file().ok_or_else(|| Fault::input(format!("{rule} is built in, and has no rule file")))
}

fn has_32_bit_positions(kind: Kind) -> bool {
    matches!(kind, Kind::Rle | Kind::Coordinates)
}

/// A notice of what a file of this kind loses of a world, here or in Golly. The file's name goes before it.
fn world_notice(kind: Kind, world: World) -> Option<String> {
    let rule = world.rule;
    let kept = match kind {
        Kind::Coordinates => World { rule: rule.base(), ..World::default() },
        Kind::Symbols | Kind::Plaintext => World::default(),
        Kind::Rle | Kind::Macrocell => {
            let lacked = golly::lacks(world).join(" or ");
            let said = format!("would run differently in Golly, which does not have {lacked}");
            return (!lacked.is_empty()).then_some(said);
        }
        _ => world,
    };
    if rule.without_history().is_some() && !kind.holds_colour() {
        Some("keeps the live cells but not their annotations; .rle and .mc keep both".into())
    } else if rule.alternates() && matches!(kind, Kind::Symbols | Kind::Plaintext) {
        Some(format!(
            "keeps the cells but not their world ({world}), nor the generation that this rule depends on; .rle and .mc keep all three"
        ))
    } else {
        let said = format!("keeps the cells but not their world ({world}); .rle and .mc keep both");
        (kept != world).then_some(said)
    }
}

async fn check_colours(kind: Kind, plane: Option<Plane>, run: &mut Run) -> Result<()> {
    let rule = run.world().rule;
    // A format with no colour takes the live cells of an annotated board, unless walls act on them.
    let takes_live_cells =
        rule.without_history().is_some() && plane.is_none() && !kind.holds_colour();
    if takes_live_cells && run.snapshot().await?.unannotated(&[], Colour::WHITE)?.is_some() {
        return Ok(());
    }
    if !rule.layout().has_colours() && (plane.is_some() || !kind.holds_colour()) {
        let problem =
            format!("{rule} has states and no planes; save all of them as .rle, .mc or .txt");
        return Err(Fault::input(problem).advise(", with no [plane]"));
    }
    if kind == Kind::Symbols
        && rule.layout().is_deep()
        && run.states().await?.highest().colour().is_none()
    {
        return Err(Fault::input(
            "this format has no symbol for a state over 7; save the board as .rle or .mc",
        ));
    }
    if kind.holds_colour() || plane.is_some() || run.census().await?.population.is_all_white() {
        return Ok(());
    }
    Err(Fault::input("this format cannot hold colour; save all three planes as .rle, .mc or .txt")
        .advise(", or one of them with [plane=red]"))
}

/// The board as a quadtree. A chosen `plane` is made white, so that it is written in two states.
async fn tree(run: &mut Run, plane: Option<Plane>) -> Result<Quadtree> {
    let Board { pattern, tree, .. } = run.snapshot().await?;
    let tree =
        tree.map_or_else(|| Quadtree::of(&pattern), |tree| Ok(Arc::unwrap_or_clone(tree)))?;
    Ok(if let Some(plane) = plane { tree.recoloured(plane.colour(), Colour::WHITE)? } else { tree })
}

/// Writes a row of tiles at a time, straight from the engine. The outer error is the engine's.
async fn write_rle(
    run: &mut Run,
    world: World,
    plane: Option<Plane>,
    notes: &Notes,
    out: &mut dyn Write,
) -> Result<io::Result<()>> {
    let chosen = |band: Pattern| {
        plane.map(|plane| band.recoloured(plane.colour(), Colour::WHITE)).unwrap_or(band)
    };
    let tiles = run.live_tiles().await?;
    let bands = || tiles.chunk_by(|a, b| a.y == b.y);
    let mut census = if plane.is_some() { Census::default() } else { run.census().await? };
    for band in bands().filter(|_| plane.is_some()) {
        census = census + chosen(run.cells(band).await?).census();
    }
    let mut writing = rle::Writer::new(out, world, run.generation(), census, notes);
    for band in bands() {
        let Ok(mut writer) = writing else { break };
        writing = writer.band(&chosen(run.cells(band).await?)).map(|()| writer);
    }
    Ok(writing.and_then(rle::Writer::finish))
}
