//! Arithmetic on periods, and the notation for speeds.

pub fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least common multiple, which saturates at `u64::MAX`.
pub fn lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a.into(), b.into()).max(1) as u64).saturating_mul(b)
}

/// A speed in the usual notation: `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`.
pub fn speed(shift: [i128; 2], period: u128) -> String {
    let [x, y] = shift.map(i128::unsigned_abs);
    let common = gcd(gcd(x, y), period).max(1);
    let [major, minor, period] = [x.max(y), x.min(y), period].map(|term| term / common);
    let (cells, slope) = match (major, minor) {
        (1, 0) => (String::new(), "orthogonal"),
        (1, 1) => (String::new(), "diagonal"),
        (_, 0) => (major.to_string(), "orthogonal"),
        _ if major == minor => (major.to_string(), "diagonal"),
        _ => (format!("({major},{minor})"), "oblique"),
    };
    if period == 1 { format!("{cells}c {slope}") } else { format!("{cells}c/{period} {slope}") }
}
