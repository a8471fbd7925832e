//! Unrolls a kernel's loops of constant length, and empties the branches that it never takes, in its text.
//!
//! The step kernels are fast only if their small arrays stay in registers, and that needs every
//! index to be a constant. Some compilers unroll such loops and some do not, and none does once a
//! browser has added its checks to them. So the files in `shaders/` keep their loops, and a driver
//! never sees them.
//!
//! A driver inlines every call before it looks for dead code. In an unrolled kernel, the copies of
//! what is never run would then take most of its time.

use std::ops::Range;

const OPENING: &str = "for (var ";

/// Each `for (var i = A; i < B; i++)` whose bounds are constants becomes one block per iteration, in which `i` is a
/// constant too. Each `if NAME` loses its body if the source has `const NAME = false;`.
pub fn unrolled(source: &str) -> String {
    let false_names =
        source.lines().filter_map(|line| line.strip_prefix("const ")?.strip_suffix(" = false;"));
    let pruned =
        false_names.fold(source.to_owned(), |text, name| emptied(&text, &format!("if {name} {{")));
    unroll(&pruned, source)
}

/// `text` with nothing in the blocks that start with `opening`.
fn emptied(mut text: &str, opening: &str) -> String {
    let mut done = String::new();
    while let Some((before, rest)) = text.split_once(opening)
        && let Some((_, after)) = block(rest)
    {
        done.extend([before, opening, "}"]);
        text = after;
    }
    done + text
}

/// Splits the text after an opening brace at the brace that closes it.
fn block(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    let length = text.find(|letter: char| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    })?;
    Some((&text[..length], &text[length + 1..]))
}

fn unroll(mut text: &str, source: &str) -> String {
    let mut done = String::new();
    while let Some((before, rest)) = text.split_once(OPENING) {
        done += before;
        let Some(FixedLoop { counter, range, body, after }) = FixedLoop::at(rest, source) else {
            done += OPENING;
            text = rest;
            continue;
        };
        let body = unroll(body, source);
        done.extend(range.map(|turn| format!("{{ const {counter}: i32 = {turn};{body}}}")));
        text = after;
    }
    done + text
}

struct FixedLoop<'a> {
    counter: &'a str,
    range: Range<i32>,
    body: &'a str,
    after: &'a str,
}

impl<'a> FixedLoop<'a> {
    /// `text` starts at the counter's name.
    fn at(text: &'a str, source: &str) -> Option<Self> {
        let (header, rest) = text.split_once(") {")?;
        let (counter, header) = header.split_once(" = ")?;
        let (first, header) = header.split_once(&format!("; {counter} < "))?;
        let end = header.strip_suffix(&format!("; {counter}++"))?;
        let (body, after) = block(rest)?;
        let range = value(first, source)?..value(end, source)?;
        let jumps = body.contains("break;") || body.contains("continue;");
        (!jumps).then_some(Self { counter, range, body, after })
    }
}

/// Evaluates a number, a constant that the source declares, or a sum or quotient of such terms.
fn value(expression: &str, source: &str) -> Option<i32> {
    if let Some((left, right)) = expression.rsplit_once(" + ") {
        return value(left, source)?.checked_add(value(right, source)?);
    }
    if let Some((left, right)) = expression.rsplit_once(" / ") {
        return value(left, source)?.checked_div(value(right, source)?);
    }
    expression.parse().ok().or_else(|| {
        let declaration = format!("const {expression} = ");
        let defined = source.lines().find_map(|line| line.strip_prefix(&declaration))?;
        value(defined.strip_suffix(';')?, source)
    })
}

#[test]
fn only_loops_of_constant_length_are_unrolled() {
    let constants = "const A = 2;\nconst B = A / 2 + 2;\n";
    let unrolled = |text: &str| unrolled(&format!("{constants}{text}")).split_off(constants.len());
    assert_eq!(
        unrolled("for (var y = 0; y < n; y++) { for (var i = 1; i < B; i++) { if c { f(i); } } }"),
        "for (var y = 0; y < n; y++) { { const i: i32 = 1; if c { f(i); } }{ const i: i32 = 2; if c { f(i); } } }"
    );
    assert_eq!(unrolled("for (var i = 2; i < A; i++) { f(i); }g();"), "g();");
    for kept in ["for (var i = 0; i < A; i++) { break; }", "for (var i = 0; i < A; i += 2) { }"] {
        assert_eq!(unrolled(kept), kept);
    }
}

#[test]
fn only_the_branches_of_false_constants_are_emptied() {
    let constants = "const NO = false;\nconst YES = true;\n";
    let unrolled = |text: &str| unrolled(&format!("{constants}{text}")).split_off(constants.len());
    assert_eq!(
        unrolled("if NO { if c { f(); } } else { g(); } if YES { if NO { h(); } i(); }"),
        "if NO {} else { g(); } if YES { if NO {} i(); }"
    );
    for kept in ["if !NO { f(); }", "if NO || c { f(); }", "if NOT { f(); }"] {
        assert_eq!(unrolled(kept), kept);
    }
}
