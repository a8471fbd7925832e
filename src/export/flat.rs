//! A flat board into files: its cells in any of the text formats, and its pictures.

use std::io;
use std::sync::Arc;

use glam::UVec2;
use image::RgbImage;

use super::film::Film;
use super::framing::{Framing, Medium};
use super::recording::Schedule;
use super::{Export, Exportable, Kind, Progress};
use crate::engine::Run;
use crate::fault::{Fault, Result};
use crate::format::{Destination, Notes, Staged, coordinates, macrocell, rle, rows};
use crate::model::{Board, Census, Colour, Pattern, Plane, Point, Quadtree, Rect, Size, World};
use crate::render::{self, BoardShot};
use crate::study::dive::Dive;

const USUAL_DIVE: Size = Size::new(640, 480);
const FRAMES_AN_OCTAVE: f64 = 8.0;

impl Exportable for Board {
    async fn check(export: &Export, run: &mut Run) -> Result<Vec<String>> {
        let options = export.options;
        if options.orbit.is_some() || options.cut.is_some() || options.spin {
            return Err(Fault::input(
                "--view, --cut and --spin are for a volume, or for --history",
            ));
        }
        let world = run.world();
        let known = world.space.closed().unwrap_or(Rect::cell(Point::ORIGIN));
        let mut notices = Vec::new();
        for (kind, destination) in &export.files {
            let name = destination.path().display();
            let fits = match kind {
                Kind::Symbols | Kind::Plaintext => {
                    rows::check_size(known.size()).map_err(Fault::from)
                }
                Kind::Png => options.framing.layout(known, Medium::STILL).map(drop),
                Kind::Gif => options.framing.layout(known, Medium::ANIMATION).map(drop),
                Kind::Rle3 => Err(Fault::input(
                    "it is for a volume, or for --history; a flat board is saved as .rle",
                )),
                _ => Ok(()),
            };
            fits.and(check_colours(*kind, options.plane, run).await)
                .map_err(|cause| cause.at(format_args!("cannot write {name}")))?;
            let kept = match kind {
                Kind::Coordinates => World { rule: world.rule, ..World::default() },
                Kind::Symbols | Kind::Plaintext => World::default(),
                _ => world,
            };
            notices.extend((kept != world).then(|| {
                format!(
                    "{name} keeps the cells but not their world ({world}); .rle and .mc keep both"
                )
            }));
        }
        Ok(notices)
    }

    async fn write(
        export: &Export,
        run: &mut Run,
        notes: &Notes,
        (kind, destination): &(Kind, Destination),
    ) -> Result<Staged> {
        let plane = export.options.plane;
        let failed =
            |fault: Fault| fault.at(format_args!("cannot write {}", destination.path().display()));
        check_colours(*kind, plane, run).await.map_err(failed)?;
        Ok(match kind {
            Kind::Rle => return write_rle(run, plane, notes, destination).await,
            Kind::Macrocell => {
                let tree = tree(run, plane).await.map_err(failed)?;
                destination
                    .stage(|out| macrocell::write(&tree, run.world(), run.generation(), notes, out))
            }
            _ => {
                let mut board = run.board().await.map_err(failed)?;
                plane.into_iter().for_each(|plane| board.pattern = board.pattern.plane(plane));
                destination.stage(|out| match kind {
                    Kind::Symbols => rows::write_symbols(&board, out),
                    Kind::Plaintext => rows::write_plaintext(&board, notes, out),
                    _ => coordinates::write(&board, notes, out),
                })
            }
        }?)
    }

    async fn photograph(export: &Export, run: &mut Run) -> Result<RgbImage> {
        let frame = run.world().space.frame(run.census().await?.bounds);
        let layout = export.options.framing.layout(frame, Medium::STILL)?;
        layout.photograph(run, export.options.planes()).await
    }

    fn film_region(export: &Export, world: World) -> Option<Rect> {
        export.options.framing.region.or(world.space.closed())
    }

    fn film_size(export: &Export, region: Rect) -> Result<UVec2> {
        Ok(export.options.framing.layout(region, Medium::ANIMATION)?.size)
    }

    async fn film(
        export: &Export,
        run: &mut Run,
        region: Rect,
        _: Schedule,
        film: &mut Film,
    ) -> Result<()> {
        let layout = export.options.framing.layout(region, Medium::ANIMATION)?;
        film.add(&layout.photograph(run, export.options.planes()).await?)
    }

    /// From the region that was asked for, or from all of the board.
    async fn film_dives(
        export: &Export,
        run: &mut Run,
        target: Option<Point>,
        progress: Progress<'_>,
    ) -> Result<Vec<Staged>> {
        let options = export.options;
        let mut films = Vec::new();
        for destination in export.of_kind(Kind::Gif).filter(|_| options.dive) {
            let mut dive = Dive::plan(run, target).await?;
            dive.whole = options.framing.region.unwrap_or(dive.whole);
            let framing =
                Framing { fit: options.framing.fit.or(Some(USUAL_DIVE)), ..options.framing };
            let size = framing.layout(dive.whole, Medium::ANIMATION)?.size;
            let mut film = Film::begin(destination, size, options.frame_rate())?;
            let last = (dive.octaves(size) * FRAMES_AN_OCTAVE).ceil().max(1.0) as u64;
            for frame in 0..=last {
                let view = dive.view(size, dive.octaves(size) * frame as f64 / last as f64);
                let shot = BoardShot {
                    planes: options.planes(),
                    ..BoardShot::new(view, run.world().space)
                };
                film.add(&render::photograph(run, &shot).await?)?;
                if progress(frame, last)?.is_break() {
                    break;
                }
            }
            films.push(film.finish()?);
        }
        Ok(films)
    }
}

async fn check_colours(kind: Kind, plane: Option<Plane>, run: &mut Run) -> Result<()> {
    if kind.holds_colour() || plane.is_some() || run.census().await?.population.is_all_white() {
        return Ok(());
    }
    Err(Fault::input(
        "this format cannot hold colour; save one plane with --plane red, green or blue, \
         or all three as .rle, .mc or .txt",
    ))
}

/// One plane is made white, so that it is written in two states.
async fn tree(run: &mut Run, plane: Option<Plane>) -> Result<Quadtree> {
    let Board { pattern, folded, .. } = run.snapshot().await?;
    let tree =
        folded.map_or_else(|| Quadtree::of(&pattern), |tree| Ok(Arc::unwrap_or_clone(tree)))?;
    Ok(if let Some(plane) = plane { tree.recoloured(plane.colour(), Colour::WHITE)? } else { tree })
}

/// A row of tiles at a time, straight from the engine.
async fn write_rle(
    run: &mut Run,
    plane: Option<Plane>,
    notes: &Notes,
    destination: &Destination,
) -> Result<Staged> {
    let unread =
        |fault: Fault| fault.at(format_args!("cannot write {}", destination.path().display()));
    let unwritten = |cause: io::Error| destination.failure(&cause);
    let chosen = |band: Pattern| {
        plane.map(|plane| band.recoloured(plane.colour(), Colour::WHITE)).unwrap_or(band)
    };
    let tiles = run.live_tiles().await.map_err(unread)?;
    let bands = || tiles.chunk_by(|a, b| a.y == b.y);
    let mut census = if plane.is_some() { Census::default() } else { run.census().await? };
    for band in bands().filter(|_| plane.is_some()) {
        census = census + chosen(run.cells(band).await.map_err(unread)?).census();
    }
    let mut draft = destination.begin()?;
    let mut writer = rle::Writer::new(&mut draft, run.world(), run.generation(), census, notes)
        .map_err(unwritten)?;
    for band in bands() {
        writer.band(&chosen(run.cells(band).await.map_err(unread)?)).map_err(unwritten)?;
    }
    writer.finish().map_err(unwritten)?;
    Ok(draft.finish()?)
}
