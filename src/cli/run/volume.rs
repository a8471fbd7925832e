//! `lifeplus run`, for a volume or a flat board's history.

use std::time::Instant;

use super::{Arguments, Checkpoint, LONGEST_PRINT, Report, Supervisor};
use crate::Result;
use crate::cli::Answer;
use crate::cli::console;
use crate::engine::{Engines, VolumeSimulation};
use crate::export::Export;
use crate::model::{Plane, Point, Rect, Size, Spot};
use crate::source::VolumeSetup;

impl Arguments {
    pub(super) fn run_volume(
        &self,
        setup: VolumeSetup,
        engines: &Engines,
        export: &Export,
        goal: u64,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Answer> {
        let mut simulation = setup.start(engines)?;
        let (notes, is_history) = (setup.notes.clone(), setup.is_history);
        drop(setup);
        let open = || {
            simulation
                .engines()
                .gpu()
                .cloned()
                .map_or_else(|| self.engine.adapter.search().open(), Ok)
        };
        let files = export.of_volume(simulation.size, open)?;

        let (mut supervisor, began) =
            (Supervisor::new(simulation.generation()..goal, checkpoint)?, Instant::now());
        let recorded = files.record(&mut simulation, goal, &mut |simulation| {
            supervisor.observe(simulation.generation(), |kept| {
                kept.export.save_volume(simulation, &kept.notes)
            })
        })?;
        let (census, seconds) = (simulation.census()?, began.elapsed().as_secs_f64());
        let answer = supervisor.finish(simulation.generation());
        files.save(&mut simulation, &notes, recorded)?;

        if !self.json && !export.has(|_| true) {
            print_layers(&mut simulation, export.options.plane)?;
        }
        let world = simulation.world;
        let report = Report {
            generation: simulation.generation(),
            population: census.population,
            bounds: census.bounds(simulation.size),
            rule: (!is_history).then(|| world.rule.to_string()),
            colours: (!is_history).then(|| world.law.name()),
            seconds,
            ..Report::on(simulation.engines())
        };
        let described = if is_history {
            "a history, a layer for each generation".into()
        } else {
            world.describe(simulation.size)
        };
        report.print(self.json, &described, simulation.engines()).map(|()| answer)
    }
}

/// The box around the life, a layer at a time.
fn print_layers(simulation: &mut VolumeSimulation, plane: Option<Plane>) -> Result<()> {
    let Some([first, last]) = simulation.census()?.span else { return Ok(()) };
    let extent = (last - first + 1).as_u64vec3();
    if extent.x > LONGEST_PRINT / 2 || extent.y * extent.z > LONGEST_PRINT {
        console::notice("the cells are too many to print; -o FILE.png saves a picture");
        return Ok(());
    }
    let (cells, frame) = (
        simulation.cells()?,
        Rect::new(Point::new(first.x.into(), first.y.into()), Size::new(extent.x, extent.y)),
    );
    (first.z..=last.z).try_for_each(|z| {
        console::print(format_args!("z = {}", Spot::of(first.with_z(z), simulation.size).0.z))?;
        console::print_cells(
            &plane.map_or_else(|| cells.pattern(z), |plane| cells.pattern(z).plane(plane)),
            frame,
        )
    })
}
