//! Brian Silverman's WireWorld, in which electrons run along wires.

use std::fmt;

use super::Neighbourhood;
use super::family::{Family, Parsed, Recognised, Surroundings, recognised};
use crate::model::Appearance;
use crate::model::logic::{Builder, CENTRE, Counted, Logic, Response, Tuned};

const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

struct WireWorld;

pub fn parse(text: &str) -> Option<Parsed<Recognised>> {
    (text == "WireWorld").then(|| Ok(recognised(WireWorld)))
}

impl Family for WireWorld {
    fn states(&self) -> u16 {
        4
    }

    fn neighbourhood(&self) -> Neighbourhood {
        Neighbourhood::Moore
    }

    fn next(&self, around: &Surroundings) -> u8 {
        let heads = around.states.iter().filter(|&&state| state == HEAD).count();
        match (around.states[CENTRE], heads) {
            (WIRE, 1 | 2) => HEAD,
            (HEAD, _) => TAIL,
            (TAIL | WIRE, _) => WIRE,
            _ => 0,
        }
    }

    fn compile(&self) -> Logic {
        let builder = Builder::default();
        let mut cells = builder.cells::<2>();
        let places = self.neighbourhood().places().into_iter();
        let [ones, twos, fours, _] = builder.count(places.map(|at| cells[at][0] & !cells[at][1]));
        Response::Wire.step(&mut cells[CENTRE], (ones ^ twos) & !fours);
        let one_or_two = Counted { birth: 0b110, survival: 0b110, has_diagonals: true };
        let tuned = Tuned::Excitable(Logic::Counted(one_or_two).into(), Response::Wire);
        Logic::Tuned(tuned, builder.finish(&cells[CENTRE]))
    }

    fn is_isotropic(&self) -> bool {
        true
    }

    fn appearance(&self) -> Appearance {
        Appearance::named([
            (0, "empty"),
            (0x0080ff, "electron head"),
            (0xffffff, "electron tail"),
            (0xff8000, "wire"),
        ])
    }
}

impl fmt::Display for WireWorld {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("WireWorld")
    }
}
