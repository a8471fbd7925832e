//! Random worlds on every engine and back end, for as long as `LIFEPLUS_SOAK_SECONDS` says.

use std::time::{Duration, Instant};

use glam::UVec3;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::Backend;
use super::volume::tests::{assert_as_reference, worlds};
use crate::model::{Side, Space};
use crate::testing::*;

/// In KiB. None without `/proc`.
fn resident_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.trim_end_matches("kB").trim().parse().ok())
}

/// By default this is a few worlds. A timed soak must be the only test running, and then also checks
/// that the last third of it took little more memory than the first.
#[test]
fn random_worlds_match_the_reference_on_every_engine_and_back_end() {
    let seconds = std::env::var("LIFEPLUS_SOAK_SECONDS").ok();
    let length = seconds.map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let gpus: Vec<Backend> = every_back_end().into_iter().map(Backend::on).collect();
    let flat = [gpus, fast_engines()].concat();
    let solid: Vec<Backend> =
        every_back_end().iter().map(auto_on).chain([Backend::cpu()]).collect();
    let cases = (
        boards(
            prop_oneof![3 => main_rules(), 3 => any_rule(), 3 => other_plane_rules(), 4 => state_rules(), 1 => larger_rules()],
            any_law(),
            prop_oneof![
                spaces(&Side::ALL),
                Just(Space::INFINITE),
                twisted_spaces(vec![3, 33, 256, 300])
            ],
        ),
        prop::collection::vec(1..24_u64, 2),
        (worlds(), (1..80_u32, 1..20_u32, 1..20_u32), any::<u64>()),
    );
    let mut runner = TestRunner::new(seeded(1));
    let began = Instant::now();
    let mut peaks = [0; 3];
    let mut count = 0;
    while length.map_or(count < 2, |length| began.elapsed() < length) {
        let (board, strides, (world, size, seed)) = cases.new_tree(&mut runner).unwrap().current();
        assert_matches_reference(&flat, &board, &strides);
        assert_as_reference(&solid, &volume_soup(world, UVec3::from(size), seed, 0.3), 3);
        count += 1;
        if let Some(length) = length {
            let third = (3.0 * began.elapsed().div_duration_f64(length)).min(2.0) as usize;
            let memory = resident_memory().expect("memory is read from /proc");
            peaks[third] = peaks[third].max(memory);
            let seconds = began.elapsed().as_secs();
            println!("{seconds} s: {memory} KiB after case {count}, of {}", board.world);
        }
    }
    if length.is_some() {
        assert!(peaks[0] > 0, "the soak was too short to have a first third");
        assert!(peaks[2] <= peaks[0] + peaks[0] / 4, "memory grew: {peaks:?} KiB");
    }
}
