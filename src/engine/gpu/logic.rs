//! A rule's logic as WGSL.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::Method;
use crate::device::{Constants, wgsl};
use crate::model::ColourLaw;
use crate::model::logic::{CENTRE, Counted, Gate, Logic, Lookup, Netlist, Source, Sums};

/// The shader file that defines `Cells` for a colour law.
pub fn law(law: ColourLaw) -> &'static str {
    match law {
        ColourLaw::Superposition => wgsl!("common/superposition"),
        ColourLaw::Majority => wgsl!("common/together"),
    }
}

/// Adds the logic's constants and code, and returns the text of its shader files. A lookup's table is bound
/// at `binding`.
pub fn declare(
    constants: Constants,
    logic: &Logic,
    law: ColourLaw,
    method: Method,
    binding: usize,
) -> (Constants, &'static str) {
    match logic {
        Logic::Counted(rule) => {
            let constants = constants
                .with("BIRTH", format_args!("{}u", rule.birth))
                .with("SURVIVAL", format_args!("{}u", rule.survival))
                .with("DIAGONALS", rule.has_diagonals)
                .with("ANY_RULE", ![Counted::CONWAY, Counted::ORTHOGONAL].contains(rule));
            let files = match law {
                ColourLaw::Superposition => wgsl!("logic/counted", "logic/counted_apart"),
                ColourLaw::Majority => wgsl!("logic/counted", "logic/counted_majority"),
            };
            (constants, files)
        }
        Logic::Gates(netlist) | Logic::Tuned(_, netlist) if method == Method::States => {
            (constants.with_code(&gates_of_states(netlist)), "")
        }
        Logic::Gates(netlist) | Logic::Tuned(_, netlist) => {
            (constants.with_code(&gates_of_planes(netlist)), wgsl!("logic/nine"))
        }
        Logic::Lookup(lookup) => {
            (constants.with_code(&look_up(lookup, binding)), wgsl!("logic/lookup"))
        }
        Logic::Sums(sums) => (declare_sums(constants, sums), ""),
        // A convolution's rule is in buffers.
        Logic::Convolution(_) => (constants, ""),
    }
}

/// A netlist for one plane is written out three times in sequence, so that the copies share registers.
fn gates_of_planes(netlist: &Netlist) -> String {
    let mut body = String::new();
    let mut outputs = Vec::new();
    for copy in 0..if netlist.outputs.len() == 1 { 3 } else { 1 } {
        outputs.extend(gates(netlist, copy, |plane| format!("[{}]", plane + copy), &mut body));
    }
    outputs.resize(3, "0u".into());
    format!(
        "fn next_planes(nine: Nine) -> Planes {{\n{body}    return Planes({});\n}}\n",
        outputs.join(", ")
    )
}

fn gates_of_states(netlist: &Netlist) -> String {
    let mut body = String::new();
    let mut outputs =
        gates(netlist, 0, |plane| format!("[{}][{}]", plane / 4, plane % 4), &mut body);
    outputs.resize(outputs.len().next_multiple_of(4), "0u".into());
    let parts: Vec<String> =
        outputs.chunks(4).map(|part| format!("Planes({})", part.join(", "))).collect();
    format!(
        "fn next_states(nine: Nine) -> States {{\n{body}    return States({});\n}}\n",
        parts.join(", ")
    )
}

/// Adds a line to `body` for each gate, and returns the names of the outputs. `index` picks a bit-plane from a word of cells.
fn gates(
    netlist: &Netlist,
    copy: u8,
    index: impl Fn(u8) -> String,
    body: &mut String,
) -> Vec<String> {
    let name = |source: Source| match source {
        Source::Gate(index) => format!("gate{copy}_{index}"),
        Source::Cell { place, plane } => format!("nine[{place}]{}", index(plane)),
        Source::Odd => "odd".into(),
        Source::Zero => "0u".into(),
    };
    for (index, gate) in netlist.gates.iter().enumerate() {
        let spelt = |symbol: char| match symbol.to_digit(10) {
            Some(input) => name(gate.inputs[input as usize]),
            None => symbol.into(),
        };
        let formula: String = formula(gate.table).chars().map(spelt).collect();
        *body += &format!("    let gate{copy}_{index} = {formula};\n");
    }
    netlist.outputs.iter().map(|&output| name(output)).collect()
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

fn look_up(lookup: &Lookup, binding: usize) -> String {
    let places = || lookup.order().iter();
    let live =
        places().map(|place| format!("occupied(nine[{place}])")).collect::<Vec<_>>().join(" | ");
    let states: String = places()
        .map(|place| format!("let state{place} = state_at(nine[{place}], bit);\n"))
        .collect();
    let search = match lookup {
        Lookup::Diagram(diagram) => {
            let below = |fork: String, place: &usize| format!("table[{fork} + state{place}]");
            format!("return {};", places().fold(format!("{}u", diagram.root()), below))
        }
        Lookup::Transitions(list) => {
            let word = |(index, place): (usize, &usize)| {
                format!("table[group + {}u + state{place}]", index * list.width())
            };
            let matching = places().enumerate().map(word).collect::<Vec<_>>().join(" & ");
            let (stride, end) = (list.stride(), list.table.len());
            format!(
                "for (var group = 0u; group < {end}u; group += {stride}u) {{
                    let matching = {matching};
                    if matching != 0u {{ return table[group + {stride}u - 32u + firstTrailingBit(matching)]; }}
                }}
                return state{CENTRE};"
            )
        }
    };
    format!(
        "@group(0) @binding({binding}) var<storage> table: array<u32>;
        fn near_life(nine: Nine) -> u32 {{ return {live}; }}
        fn look_up(nine: Nine, bit: u32) -> u32 {{ {states}{search} }}\n"
    )
}

fn declare_sums(constants: Constants, sums: &Sums) -> Constants {
    let range = sums.heights.len() as u32 - 1;
    let side = 2 * range + 1;
    let heights: Vec<String> = sums.heights.iter().map(u32::to_string).collect();
    let test = |name: &str, runs: &[RangeInclusive<u32>]| {
        let within = |run: &RangeInclusive<u32>| {
            format!(" | (at_least(total, {}u) & ~at_least(total, {}u))", run.start(), run.end() + 1)
        };
        let terms: String = runs.iter().map(within).collect();
        format!("fn {name}(total: Total) -> Planes {{ return Planes(){terms}; }}\n")
    };
    constants
        .with("RANGE", range)
        .with("EDGE_DIGITS", side.ilog2() + 1)
        // A range of counts may end two above the number of cells.
        .with("DIGITS", (side * side + 2).ilog2() + 1)
        .with("HEIGHTS", format_args!("array({})", heights.join(", ")))
        .with_code(&test("is_born", &sums.lives[0]))
        .with_code(&test("survives", &sums.lives[1]))
}
