//! Numbers and text, written for messages.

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

/// Like [`grouped`], but in scientific notation from 10¹⁵ on, so that it fits in a panel.
pub fn short(number: u128) -> String {
    if number < 10_u128.pow(15) { grouped(number) } else { format!("{:.3e}", number as f64) }
}

/// A rate, with one decimal place if it is under 10.
pub fn rate(rate: f64) -> String {
    if rate < 9.95 { format!("{rate:.1}") } else { short(rate.round() as u128) }
}

/// With so many decimal `places`, or more if a small number needs them to show two digits.
pub fn decimal(number: f64, places: usize) -> String {
    let needed = if number > 0.0 { (1.0 - number.log10().floor()) as usize } else { 0 };
    format!("{number:.0$}", places.max(needed))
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

/// One line that is safe to show: control characters are escaped, and the middle of a long line is left out.
pub fn printable(text: &str) -> String {
    const START: usize = 300;
    const END: usize = 500;
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let spelt = |part: &str| -> String {
        part.chars()
            .map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.into() })
            .collect()
    };
    if text.len() <= START + END + "…".len() {
        return spelt(text);
    }
    let [start, end] = [text.floor_char_boundary(START), text.ceil_char_boundary(text.len() - END)];
    format!("{}…{}", spelt(&text[..start]), spelt(&text[end..]))
}

/// A line of a description, with spaces for control characters, cut to 4,000 characters.
pub fn plain(line: &str) -> String {
    line.chars().take(4000).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// Makes a message that may hold user input [`printable`]. Up to five indented lines, as when quoting a file, may
/// follow the first. Other line breaks are escaped, so that input cannot pose as another message.
pub fn message(text: &str) -> String {
    const INDENT: &str = "\n    ";
    text.splitn(6, INDENT).map(printable).collect::<Vec<String>>().join(INDENT)
}

#[test]
fn numbers_are_written_as_people_write_them() {
    assert_eq!([999_u32, 1_000_000].map(grouped), ["999", "1,000,000"]);
    assert_eq!(counted(1_u32, "cell"), "1 cell");
    assert_eq!([0, 3 << 29].map(memory), ["0 bytes", "1.5 GiB"]);
}
