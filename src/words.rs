//! Numbers and names as they appear in messages, and names as the user types them.

use crate::{Error, Result};

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (place, digit) in digits.char_indices() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 cell`, `1,024 cells`.
pub fn counted(number: impl Into<u128>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// An amount of memory in the largest binary unit that it fills.
pub fn memory(bytes: u128) -> String {
    const UNITS: [&str; 6] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let unit = (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let amount = format!("{:.1}", bytes as f64 / (1_u64 << (10 * unit)) as f64);
    format!("{} {}", amount.trim_end_matches(".0"), UNITS[unit])
}

/// What the system said, without its error number.
pub fn io(cause: &std::io::Error) -> String {
    let said = cause.to_string();
    let said = said.split(" (os error").next().unwrap_or_default();
    said.char_indices().map(|(at, c)| if at == 0 { c.to_ascii_lowercase() } else { c }).collect()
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
        Error::input(format!("`{text}` is not {kind}; choose from {}", names.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(grouped(999_u32), "999");
        assert_eq!(grouped(1_000_000_u32), "1,000,000");
        assert_eq!(counted(1_u32, "cell"), "1 cell");
        assert_eq!(memory(0), "0 bytes");
        assert_eq!(memory(3 << 29), "1.5 GiB");
    }
}
