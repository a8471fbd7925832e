//! Checks an adapter against the reference engine before it is trusted with a board.

use std::io::Write;
use std::path::Path;

use glam::UVec3;

use super::{Engines, Simulation, VolumeSimulation};
use crate::device::Brick;
use crate::model::{Board, Colour, Point, Solid, Space, Volume, VolumeWorld, World, scrambled};
use crate::{Error, Result};

/// More than the deepest pass.
const GENERATIONS: u64 = 19;

/// An adapter that passes is listed in the `ledger`, and is not checked again until its driver, its
/// kernel shape or Life+ changes.
pub fn vet(engines: &Engines, ledger: Option<&Path>) -> Result<()> {
    let Engines::Gpu(gpu, shape) = engines else { return Ok(()) };
    let adapter = gpu.summary();
    let entry =
        format!("{adapter}; {}; {shape}; Life+ {}", adapter.driver, env!("CARGO_PKG_VERSION"));
    let passed = ledger.and_then(|ledger| std::fs::read_to_string(ledger).ok()).unwrap_or_default();
    if passed.lines().any(|line| line == entry) {
        return Ok(());
    }
    let board = sample()?;
    let run = |engines: &Engines| {
        let mut simulation = Simulation::start(engines, &board, &[])?;
        simulation.step(GENERATIONS)?;
        Ok::<_, Error>((simulation.board()?, simulation.census()?))
    };
    let run_volume = |engines: &Engines| {
        let mut simulation = VolumeSimulation::start(engines, &sample_volume(), &[])?;
        simulation.run_to(2, |_| ())?;
        Ok::<_, Error>((simulation.volume()?, simulation.census()?))
    };
    if run(engines)? != run(&Engines::Reference)?
        || (Brick::is_writable_on(gpu) && run_volume(engines)? != run_volume(&Engines::Reference)?)
    {
        return Err(Error::Gpu(format!(
            "{adapter} computes wrongly: it got a test board wrong with the driver `{}`; \
             update that, or choose another with --adapter",
            adapter.driver
        )));
    }
    // With nowhere to note it, the only cost is that the check is made every time.
    let _ = ledger.map(|ledger| note(ledger, &entry));
    Ok(())
}

/// Soup in all colours, where four tiles meet.
fn sample() -> Result<Board> {
    let cell = |index: i64| {
        (
            Point::new(index % 40 - 20, index / 40 - 8),
            Colour::from_state(scrambled(index as u64) as u8),
        )
    };
    Board::new(
        World { space: Space::INFINITE, ..World::default() },
        (0..40 * 16).map(cell).collect(),
    )
}

fn sample_volume() -> Volume {
    let (size, mut cells) = (UVec3::new(40, 5, 10), Solid::empty(UVec3::new(40, 5, 10)));
    for random in (0..1000).map(scrambled) {
        cells.set(
            UVec3::from([8, 24, 40].map(|shift| (random >> shift) as u32)) % size,
            Colour::from_state(random as u8),
        );
    }
    Volume { world: VolumeWorld::default(), cells, generation: 0 }
}

fn note(ledger: &Path, entry: &str) -> std::io::Result<()> {
    ledger.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::File::options()
        .create(true)
        .append(true)
        .open(ledger)?
        .write_all(format!("{entry}\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};

    use super::*;
    use crate::device::Search;
    use crate::engine::EngineKind;
    use crate::testing::*;

    #[test]
    fn an_adapter_that_computes_wrongly_is_reported_and_auto_avoids_it() {
        let (gpu, (notices, heard)) = (limited_gpu(|_| ()), mpsc::channel());
        let listener = Arc::new(move |notice| notices.send(notice).unwrap());
        let search =
            Search { opened: Some(gpu.clone()), listener: Some(listener), ..Search::default() };
        let chosen = || {
            start(&Engines::choose(EngineKind::Auto, &search).unwrap(), &soup_board(9, 9, "wrap"))
                .engine()
        };
        assert_eq!(chosen(), EngineKind::Gpu);

        gpu.miscompile("two.twos | (two.ones & c)", "two.twos");
        assert_eq!(chosen(), EngineKind::Cpu);
        assert!(heard.try_recv().unwrap().contains("computes wrongly"));
        assert!(matches!(Engines::choose(EngineKind::Gpu, &search), Err(Error::Gpu(_))));
    }

    #[test]
    fn an_adapter_that_has_passed_is_listed_once() {
        let folder = tempfile::TempDir::new().unwrap();
        let ledger = folder.path().join("new/passed.txt");
        (0..2).for_each(|_| vet(&Engines::on(gpu()), Some(&ledger)).unwrap());
        assert_eq!(std::fs::read_to_string(ledger).unwrap().lines().count(), 1);
    }
}
