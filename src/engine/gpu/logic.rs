//! A rule's logic as WGSL.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::device::{Constants, wgsl};
use crate::model::ColourLaw;
use crate::model::logic::{Diagram, Gate, Logic, Netlist, Source, Sums};

/// The shader file that defines `Cells` for a colour law.
pub fn law(law: ColourLaw) -> &'static str {
    match law {
        ColourLaw::Superposition => wgsl!("common/superposition"),
        ColourLaw::Majority => wgsl!("common/together"),
    }
}

/// Adds the logic's constants and code, and returns the text of its shader files. A decision diagram's buffer is bound
/// at `binding`.
pub fn declare(
    constants: Constants,
    logic: &Logic,
    law: ColourLaw,
    binding: usize,
) -> (Constants, &'static str) {
    match logic {
        Logic::Counted(rule) => {
            let constants = constants
                .with("BIRTH", format_args!("{}u", rule.birth))
                .with("SURVIVAL", format_args!("{}u", rule.survival))
                .with("DIAGONALS", rule.has_diagonals);
            let files = match law {
                ColourLaw::Superposition => wgsl!("logic/counted", "logic/counted_apart"),
                ColourLaw::Majority => wgsl!("logic/counted", "logic/counted_majority"),
            };
            (constants, files)
        }
        Logic::Gates(netlist) | Logic::History(_, netlist) => {
            (constants.with_code(&gates(netlist)), wgsl!("logic/nine"))
        }
        Logic::Walk(diagram) => {
            (constants.with_code(&walk(diagram, binding)), wgsl!("logic/nine", "logic/walk"))
        }
        Logic::Sums(sums) => (declare_sums(constants, sums), ""),
    }
}

/// A netlist for one plane is written out three times in sequence, so that the copies share registers.
fn gates(netlist: &Netlist) -> String {
    let mut body = String::new();
    let mut outputs = Vec::new();
    for copy in 0..3 / netlist.outputs.len() {
        let name = |source: Source| match source {
            Source::Gate(index) => format!("gate{copy}_{index}"),
            Source::Cell { place, plane } => {
                format!("nine[{place}][{}]", usize::from(plane) + copy)
            }
            Source::Odd => "odd".into(),
            Source::Zero => "0u".into(),
        };
        for (index, gate) in netlist.gates.iter().enumerate() {
            let spelt = |symbol: char| match symbol.to_digit(10) {
                Some(input) => name(gate.inputs[input as usize]),
                None => symbol.into(),
            };
            let formula: String = formula(gate.table).chars().map(spelt).collect();
            body += &format!("    let gate{copy}_{index} = {formula};\n");
        }
        outputs.extend(netlist.outputs.iter().map(|&output| name(output)));
    }
    format!(
        "fn next_planes(nine: Nine) -> Planes {{\n{body}    return Planes({});\n}}\n",
        outputs.join(", ")
    )
}

/// A shortest formula for a gate's truth table, in which `0`, `1` and `2` are the inputs.
fn formula(table: u8) -> &'static str {
    static FORMULAS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let mut found = vec![String::new(); 256];
        // By index n, the tables whose shortest formula has n operators.
        let mut by_length: Vec<Vec<u8>> = vec![Gate::INPUTS.into()];
        (0..3).for_each(|input| found[usize::from(Gate::INPUTS[input])] = input.to_string());
        while found.iter().any(String::is_empty) {
            let mut new = Vec::new();
            let mut note = |table: u8, spell: &dyn Fn(&[String]) -> String| {
                if found[usize::from(table)].is_empty() {
                    found[usize::from(table)] = spell(&found);
                    new.push(table);
                }
            };
            for (first, second) in by_length.iter().zip(by_length.iter().rev()) {
                for (&a, &b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
                    for (operator, table) in [('&', a & b), ('|', a | b), ('^', a ^ b)] {
                        let [a, b] = [a, b].map(usize::from);
                        note(table, &|known| format!("({} {operator} {})", known[a], known[b]));
                    }
                }
            }
            for &a in by_length.last().into_iter().flatten() {
                note(!a, &|known| format!("~{}", known[usize::from(a)]));
            }
            by_length.push(new);
        }
        found
    });
    &FORMULAS[usize::from(table)]
}

fn walk(diagram: &Diagram, binding: usize) -> String {
    let places = || diagram.order.iter();
    let live = places().map(|place| format!("nine[{place}].w")).collect::<Vec<_>>().join(" | ");
    let first = format!("{}u", diagram.forks.len() - 1);
    let way = places().fold(first, |fork, place| format!("next_fork({fork}, nine[{place}], bit)"));
    format!(
        "@group(0) @binding({binding}) var<storage> forks: array<u32>;
        fn near_life(nine: Nine) -> u32 {{ return {live}; }}
        fn walk(nine: Nine, bit: u32) -> u32 {{ return {way}; }}\n"
    )
}

fn declare_sums(constants: Constants, sums: &Sums) -> Constants {
    let range = sums.heights.len() as u32 - 1;
    let side = 2 * range + 1;
    let test = |name: &str, runs: &[RangeInclusive<u32>]| {
        let within = |run: &RangeInclusive<u32>| {
            format!(" | (at_least(total, {}u) & ~at_least(total, {}u))", run.start(), run.end() + 1)
        };
        let terms: String = runs.iter().map(within).collect();
        format!("fn {name}(total: Total) -> Planes {{ return Planes(){terms}; }}\n")
    };
    constants
        .with("RANGE", range)
        .with("COLUMN_DIGITS", side.ilog2() + 1)
        // A range of counts may end two above the number of cells.
        .with("DIGITS", (side * side + 2).ilog2() + 1)
        .with_code(&outline(&sums.heights))
        .with_code(&test("is_born", &sums.lives[0]))
        .with_code(&test("survives", &sums.lives[1]))
}

/// `heights` are those of the columns at each distance from the middle.
fn outline(heights: &[u32]) -> String {
    let mut body = String::new();
    let mut reached = 0;
    for (distance, &height) in heights.iter().enumerate().rev() {
        body.extend((reached + 1..=height).map(|height| format!("grow(&sums, row, {height});\n")));
        reached = reached.max(height);
        body += &format!("add(&sums, sums.own, sums.margins, {distance}u);\n");
        if distance > 0 {
            body += &format!("add(&sums, sums.margins, sums.own, {}u);\n", 32 - distance);
        }
    }
    format!(
        "fn add_up(first: Sums, row: i32) -> Total {{\nvar sums = first;\n{body}return sums.total;\n}}\n"
    )
}
