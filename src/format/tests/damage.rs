//! No bytes make a reader panic.

use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Pnm, Tiff, WebP};

use super::pictures::{encoded, swatches};
use super::*;
use crate::testing::damage::{damaged, fuzzing};

fn samples() -> Vec<Vec<u8>> {
    let full = "#CXRLE Pos=-1,2 Gen=3\n#CLIFEPLUS size=9x9 edges=open,top=reflect\nx = 3, y = 3, rule = B3/S23:T9,9\nbo$2bA$3o! é";
    let texts = GLIDERS
        .iter()
        .chain(&super::reported::TYPED)
        .chain(&super::worlds::SAMPLES)
        .chain(&super::numbers::PRINTED)
        .chain([&full, &super::rules::WITH_RULE])
        .map(|text| text.as_bytes().to_vec());
    texts
        .chain([Png, Jpeg, Gif, Bmp, WebP, Tiff, Pnm].map(|format| encoded(swatches(2), format)))
        .chain(super::states::SAMPLES.map(|text| text.as_bytes().to_vec()))
        .chain([gzipped(full.as_bytes()), super::archives::zipped(&[("a.rle", full.as_bytes())])])
        .collect()
}

proptest! {
    #![proptest_config(fuzzing())]

    #[test]
    fn a_damaged_file_is_refused_by_name_or_gives_a_board_that_can_be_saved(
        file in damaged(samples()),
    ) {
        match load(&file) {
            Ok((board, _)) => {
                prop_assert_eq!(&board_of(rle_of(&board)), &board);
                prop_assert_eq!(Quadtree::of(&board.pattern).unwrap().census(), board.pattern.census());
            }
            Err(refusal) => prop_assert!(refusal.to_string().contains("test"), "{}", refusal),
        }
    }
}
