//! Files with random damage. `LIFEPLUS_FUZZ_CASES=N` makes the tests that use them a long fuzzing run.

use proptest::prelude::*;
use proptest::sample::{Index, select};

#[derive(Clone, Debug)]
enum Damage {
    Byte(u8),
    Insert(&'static str),
    Remove(usize),
    Repeat(usize),
    CutOff,
}

fn damage() -> impl Strategy<Value = Damage> {
    const TOKENS: [&str; 30] = [
        "\n",
        "\r",
        " ",
        "#",
        "!",
        "$",
        "/",
        "..",
        "-",
        "0",
        "9",
        "=",
        ",",
        ":",
        "é",
        "…",
        "\u{a0}",
        "[M2]\n",
        "#P ",
        "#R ",
        "#G ",
        "x = ",
        ":T",
        "63 ",
        "\n64 1 0 0 0",
        "\n3 0 0 0 0",
        "4000000000000000000",
        "-4000000000000000000",
        "9223372036854775807",
        "18446744073709551615",
    ];
    prop_oneof![
        4 => any::<u8>().prop_map(Damage::Byte),
        8 => select(&TOKENS[..]).prop_map(Damage::Insert),
        3 => (1..12_usize).prop_map(Damage::Remove),
        2 => (1..30_usize).prop_map(Damage::Repeat),
        1 => Just(Damage::CutOff),
    ]
}

pub fn damaged(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    (select(samples), prop::collection::vec((any::<Index>(), damage()), 1..5)).prop_map(
        |(mut file, damages)| {
            for (place, damage) in damages {
                let at = place.index(file.len() + 1);
                let span = |length: usize| at..(at + length).min(file.len());
                let (replaced, added) = match damage {
                    Damage::Byte(byte) => (span(1), vec![byte]),
                    Damage::Insert(token) => (span(0), token.into()),
                    Damage::Remove(length) => (span(length), vec![]),
                    Damage::Repeat(length) => (span(0), file[span(length)].to_vec()),
                    Damage::CutOff => (span(file.len()), vec![]),
                };
                file.splice(replaced, added);
            }
            file
        },
    )
}

pub fn fuzzing() -> ProptestConfig {
    super::seeded(std::env::var("LIFEPLUS_FUZZ_CASES").map_or(4000, |cases| cases.parse().unwrap()))
}
