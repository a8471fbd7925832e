//! No bytes make a reader panic. `LIFEPLUS_FUZZ_CASES=N` makes this a long fuzzing run.

use image::ImageFormat;
use prop::sample::{Index, select};

use super::pictures::{encoded, swatches};
use super::*;
use crate::model::Quadtree;

#[derive(Clone, Debug)]
enum Damage {
    Byte(u8),
    Insert(&'static str),
    Remove(usize),
    Repeat(usize),
    CutOff,
}

fn samples() -> Vec<Vec<u8>> {
    let full = "#CXRLE Pos=-1,2 Gen=3\n#CLIFEPLUS size=9x9 edges=open,top=reflect\nx = 3, y = 3, rule = B3/S23:T9,9\nbo$2bA$3o! é";
    let formats = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::Bmp];
    let texts = GLIDERS.iter().chain([&full]).map(|text| text.as_bytes().to_vec());
    texts
        .chain(formats.map(|format| encoded(swatches(2), format)))
        .chain([gzipped(full.as_bytes())])
        .collect()
}

fn damage() -> impl Strategy<Value = Damage> {
    const TOKENS: [&str; 28] = [
        "\n",
        "\r",
        " ",
        "#",
        "!",
        "$",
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

fn cases() -> u32 {
    std::env::var("LIFEPLUS_FUZZ_CASES").map_or(4000, |cases| cases.parse().unwrap())
}

proptest! {
    #![proptest_config(seeded(cases()))]

    #[test]
    fn a_damaged_file_is_refused_by_name_or_gives_a_board_that_can_be_saved(
        mut file in select(samples()), damages in prop::collection::vec((any::<Index>(), damage()), 1..5),
    ) {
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
        match from_bytes(&file) {
            Ok((board, _)) => {
                let mut saved = Vec::new();
                board.write_rle(&mut saved).unwrap();
                prop_assert_eq!(&from_bytes(&saved).unwrap().0, &board);
                prop_assert_eq!(Quadtree::of(&board.pattern).unwrap().census(), board.pattern.census());
            }
            Err(refusal) => prop_assert!(refusal.to_string().contains("test"), "{}", refusal),
        }
    }
}
