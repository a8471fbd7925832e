//! `lifeplus run`, for a volume or a flat board's history.

use std::ops::ControlFlow;
use std::time::Instant;

use super::{Arguments, LONGEST_PRINT, Report};
use crate::Result;
use crate::cli::Answer;
use crate::cli::console::{self, Progress};
use crate::engine::{Engines, VolumeSimulation, generation_after};
use crate::export::Export;
use crate::model::{Plane, Point, Rect, Size, Spot};
use crate::source::VolumeSetup;

impl Arguments {
    pub(super) fn run_volume(
        &self,
        setup: VolumeSetup,
        engines: &Engines,
        export: &Export,
    ) -> Result<Answer> {
        let generations = self.generations.unwrap_or(setup.run_length);
        setup.late_moves(generations).iter().for_each(console::notice);
        let mut simulation = setup.start(engines)?;
        let VolumeSetup { notes, is_history, .. } = { setup };
        let open = || {
            simulation
                .engines
                .gpu()
                .cloned()
                .map_or_else(|| self.engine.adapter.search().open(), Ok)
        };
        let files = export.of_volume(simulation.size, open)?;

        let (first, began, mut bar) =
            (simulation.generation(), Instant::now(), Progress::new("generations"));
        let recorded = files.record(
            &mut simulation,
            generation_after(first, generations)?,
            &mut |simulation| {
                bar.show(simulation.generation() - first, generations);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        let (census, seconds) = (simulation.census()?, began.elapsed().as_secs_f64());
        drop(bar);
        files.save(&simulation, &notes, recorded)?;

        if !self.json && !export.has(|_| true) {
            print_layers(&simulation, export.options.plane)?;
        }
        let world = simulation.world;
        let report = Report {
            generation: simulation.generation(),
            population: census.population,
            bounds: census.bounds(simulation.size),
            rule: (!is_history).then(|| world.rule.to_string()),
            colours: (!is_history).then(|| world.law.name()),
            seconds,
            ..Report::on(&simulation.engines)
        };
        let described = if is_history {
            "a history, a layer for each generation".into()
        } else {
            world.describe(simulation.size)
        };
        report.print(self.json, &described, &simulation.engines).map(|()| Answer::Yes)
    }
}

/// The box around the life, a layer at a time.
fn print_layers(simulation: &VolumeSimulation, plane: Option<Plane>) -> Result<()> {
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
