//! How much work fits in a *slice*, which is one submission, judged by when the host sees slices end.
//!
//! A slice that was seen to take long may have been too large. But it may instead have waited behind
//! a window's frame, or the host may have heard of its end late: Firefox looks only every 100 ms. To
//! tell which, the budget makes a *probe*: a few slices of an eighth of the size. If those take nearly
//! as long, the time was a *delay* that no budget can shorten, and the old one comes back.

/// A slice starts a probe if it takes this many times its aim, beyond the known delay.
const FAR_TOO_LONG: f64 = 2.5;

const PROBE_SHARE: f64 = 1.0 / 8.0;

/// Two slices are already in flight when a probe starts, and the third may have to wait for them.
const PROBE_SLICES: u32 = 4;

/// The known delay decays by this factor with each slice, so that a mistaken one is corrected.
const DELAY_DECAY: f64 = 0.995;

/// One slice, as the host saw it. Times are in seconds.
#[derive(Clone, Copy)]
pub struct Timing {
    pub work: f64,
    /// From its submission until it was seen to have ended.
    pub since_submitted: f64,
    /// Like `since_submitted`, but from the end of the previous slice, if the host waited for that and it was later.
    pub since_last: f64,
    /// The part of `since_last` in which the host was waiting.
    pub waited: f64,
    /// Whether a frame was drawn meanwhile.
    pub is_shared: bool,
}

struct Probe {
    /// The work and the time of the slice that started the probe.
    work: f64,
    took: f64,
    slices: u32,
    /// Over the probe's slices: the least time, and the most work that they show to fit.
    quickest: f64,
    fitting: f64,
}

pub struct Budget {
    pub work: f64,
    delay: f64,
    probe: Option<Probe>,
}

impl Timing {
    /// Slices that are found done together say nothing of when the second began.
    fn is_awaited(self) -> bool {
        self.waited > self.since_last / 2.0 && self.waited > self.since_submitted / 8.0
    }
}

impl Budget {
    pub fn new(work: f64) -> Self {
        Self { work, delay: 0.0, probe: None }
    }

    /// `aim` is the seconds that a slice should take.
    pub fn note(&mut self, timing: Timing, aim: f64) {
        let Timing { work, is_shared, .. } = timing;
        let took = if timing.is_awaited() { timing.since_last } else { timing.since_submitted };
        // At least this much work fits in the aim.
        let fitting = work * aim / took;
        self.delay = took.min(self.delay * DELAY_DECAY);
        if let Some(probe) = &mut self.probe {
            probe.slices += 1;
            probe.fitting = probe.fitting.max(fitting);
            if work < probe.work / 2.0 {
                probe.quickest = probe.quickest.min(took);
            }
            self.end_probe();
        } else if fitting > self.work {
            self.work = (self.work + fitting.min(4.0 * self.work)) / 2.0;
        } else if timing.is_awaited() && took > FAR_TOO_LONG * aim + 1.5 * self.delay {
            self.probe = Some(Probe { work, took, slices: 0, quickest: f64::INFINITY, fitting });
            self.work *= PROBE_SHARE;
        } else if timing.is_awaited() && took > aim && !is_shared && self.delay < aim {
            self.work = (self.work + fitting) / 2.0;
        }
    }

    fn end_probe(&mut self) {
        let Some(probe) = self.probe.take_if(|probe| probe.slices >= PROBE_SLICES) else { return };
        self.work /= PROBE_SHARE;
        // If the work could not be cut smaller, there is no quickest slice and no evidence of a delay.
        if probe.quickest.is_finite() && probe.quickest > probe.took / 2.0 {
            self.delay = probe.quickest.min(probe.took);
        } else {
            self.work = self.work.min(probe.fitting);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    const AIM: f64 = 0.004;
    const FRAME: f64 = 1.0 / 60.0;

    /// A GPU with a display, and a host that keeps two slices in flight.
    #[derive(Clone, Copy)]
    struct Machine {
        /// Seconds for a unit of work.
        cost: f64,
        /// The host hears of finished work only at multiples of this.
        timer: f64,
        /// A further delay before the host hears.
        lateness: f64,
    }

    const USUAL: Machine = Machine { cost: 1e-6, timer: 1e-5, lateness: 0.0 };

    /// The GPU's time for each slice that is submitted from a second after the machine has changed.
    fn slices_after(change: Machine) -> Vec<f64> {
        let mut budget = Budget::new(100.0);
        let mut in_flight: VecDeque<(f64, f64, f64)> = VecDeque::new();
        let [mut now, mut gpu_free, mut last_seen, mut next_frame] = [0.0_f64; 4];
        let mut lengths = Vec::new();
        while now < 8.0 {
            let machine = if now < 2.0 { USUAL } else { change };
            if in_flight.len() == 2 {
                let (work, submitted, end) = in_flight.pop_front().unwrap();
                let seen = now.max((end / machine.timer).ceil() * machine.timer + machine.lateness);
                let timing = Timing {
                    work,
                    since_submitted: seen - submitted,
                    since_last: seen - last_seen.max(submitted),
                    waited: seen - now,
                    is_shared: (seen / FRAME).floor() > (submitted / FRAME).floor(),
                };
                budget.note(timing, AIM);
                (now, last_seen) = (seen, seen);
            }
            now += 1e-4;
            gpu_free = gpu_free.max(now);
            if now >= next_frame {
                (gpu_free, next_frame) = (gpu_free + 5e-4, now + FRAME);
            }
            gpu_free += budget.work * machine.cost;
            in_flight.push_back((budget.work, now, gpu_free));
            lengths.extend((now > 3.0).then_some(budget.work * machine.cost));
        }
        lengths
    }

    #[test]
    fn slices_are_near_their_aim_a_second_after_any_change() {
        for (name, change) in [
            ("none", USUAL),
            ("ten times dearer", Machine { cost: 1e-5, ..USUAL }),
            ("fifty times dearer", Machine { cost: 5e-5, ..USUAL }),
            ("ten times cheaper", Machine { cost: 1e-7, ..USUAL }),
            ("a timer", Machine { timer: 0.1, ..USUAL }),
            ("late wake-ups", Machine { lateness: 0.1, ..USUAL }),
        ] {
            let lengths = slices_after(change);
            let near =
                lengths.iter().filter(|length| (0.5..2.0).contains(&(*length / AIM))).count();
            // The rest are probes.
            assert!(10 * near >= 9 * lengths.len(), "{name}: {lengths:?}");
            let longest = lengths.into_iter().fold(0.0, f64::max);
            assert!(longest < FAR_TOO_LONG * AIM, "{name}: {longest}");
        }
    }
}
