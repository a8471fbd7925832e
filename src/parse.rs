//! Numbers and names, read as the user types them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::fault::{Fault, Result};
use crate::words::grouped;

/// Reads a number of generations: `5000`, `5,000`, `2^20` or `1e12`.
pub fn generation(text: &str) -> Result<u64> {
    let plain = text.trim().replace([',', '_'], "");
    let power = |base: u64, exponent: &str| base.checked_pow(exponent.parse().ok()?);
    let number = match (plain.split_once('^'), plain.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => base.parse().ok().and_then(|base| power(base, exponent)),
        (_, Some((digits, exponent))) => {
            digits.parse().ok().zip(power(10, exponent)).and_then(|(a, b)| u64::checked_mul(a, b))
        }
        _ => plain.parse().ok(),
    };
    number.ok_or_else(|| {
        Fault::input(format!("`{text}` is not a whole number below 2^64; try 5000, 2^20 or 1e12"))
    })
}

/// Reads a time that is given in seconds.
pub fn seconds(text: &str) -> Result<Duration> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| Fault::input("give a number of seconds, such as 30 or 0.5"))
}

/// Reads a count as [`generation`] does, and refuses one that is out of `range`.
pub fn count<T: TryFrom<u64>>(
    range: RangeInclusive<u64>,
) -> impl Fn(&str) -> Result<T> + Clone + Send + Sync {
    move |text| {
        let number = within(generation(text)?, &range)?;
        number.try_into().map_err(|_| Fault::input("it is too large"))
    }
}

/// Refuses a number that is out of `range`.
pub fn within(number: u64, range: &RangeInclusive<u64>) -> Result<u64> {
    let least = grouped(*range.start());
    match *range.end() {
        _ if range.contains(&number) => Ok(number),
        u64::MAX => Err(Fault::input(format!("it must be at least {least}"))),
        most => Err(Fault::input(format!("it must be from {least} to {}", grouped(most)))),
    }
}

/// Like [`within`], for numbers that need not be whole.
pub fn between<T: PartialOrd + Display>(number: T, range: &RangeInclusive<T>) -> Result<T> {
    Some(number).filter(|number| range.contains(number)).ok_or_else(|| {
        Fault::input(format!("it must be a number from {} to {}", range.start(), range.end()))
    })
}

/// Finds the choice that `text` names, in any case, or lists the choices.
pub fn choose<T: Copy>(
    text: &str,
    kind: &str,
    choices: &[T],
    name: impl Fn(T) -> &'static str,
) -> Result<T> {
    let found = choices.iter().find(|&&choice| name(choice).eq_ignore_ascii_case(text.trim()));
    found.copied().ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&choice| name(choice)).collect();
        Fault::input(format!("`{text}` is not {kind}; choose from {}", names.join(", ")))
    })
}

#[test]
fn numbers_are_read_as_people_write_them() {
    assert_eq!(
        ["5,000", "2^20", "3e12"].map(generation),
        [Ok(5000), Ok(1 << 20), Ok(3_000_000_000_000)]
    );
    assert!(["2^64", "-1", "1.5", "e"].map(generation).iter().all(Result::is_err));
}
