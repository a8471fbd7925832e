//! Chooses the generations to look at, so that every cycle is noticed but few boards are read.
//!
//! Reading a board costs as much as the board is large, so reading every generation of a gun would take
//! quadratic time. The schedule is that of baby steps and giant steps. To learn whether a cycle has closed
//! by generation H, it looks at every m-th generation up to H, and then at m generations in a row, where m
//! is √H. Whatever the period is, one of those m is a whole period after a generation that was looked at.
//! H starts small and doubles, so a cycle is noticed by about twice the time that it takes to close.

const FIRST_HORIZON: u64 = 4;

/// The generations to read, from `first`, to find any cycle that closes by `last`. They go a little beyond `last`.
pub fn schedule(first: u64, last: u64) -> impl Iterator<Item = u64> {
    let limit = last - first;
    let longest = (u64::MAX - last).saturating_add(1);
    let stride = move |horizon: u64| horizon.isqrt().clamp(1, longest);
    let mut horizon = limit.min(FIRST_HORIZON);
    let next = move |&age: &u64| {
        while age >= horizon + (stride(horizon) - 1) {
            if horizon == limit {
                return None;
            }
            horizon = horizon.saturating_mul(2).min(limit);
        }
        Some(if age < horizon { horizon.min(age + stride(horizon)) } else { age + 1 })
    };
    std::iter::successors(Some(0), next).map(move |age| first + age)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cycle_that_closes_in_time_is_seen_twice_in_one_phase() {
        for (first, limit) in (0..70).map(|limit| (5, limit)).chain([(u64::MAX - 42, 40)]) {
            let seen: Vec<u64> = schedule(first, first + limit).map(|seen| seen - first).collect();
            for period in 1..=limit {
                let start = limit - period;
                let returns = |&age: &u64| age >= start && seen.contains(&(age + period));
                assert!(seen.iter().any(returns), "period {period} from {start}");
            }
        }
    }

    #[test]
    fn a_hundred_times_the_generations_take_about_ten_times_the_looks() {
        assert!(schedule(0, 10_000).count() < 700);
        assert!(schedule(0, 1_000_000).count() < 7000);
    }
}
