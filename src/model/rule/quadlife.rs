//! QuadLife: Conway's rule in four colours, which are states 1 to 4. A newborn has the colour of most of its
//! parents, or the fourth colour if all three differ.

use std::fmt;

use super::Neighbourhood;
use super::family::{Family, Parsed, Recognised, Surroundings, recognised};
use crate::model::Appearance;
use crate::model::logic::{Builder, CENTRE, Logic};

struct QuadLife;

pub fn parse(text: &str) -> Option<Parsed<Recognised>> {
    (text == "QuadLife").then(|| Ok(recognised(QuadLife)))
}

impl Family for QuadLife {
    fn states(&self) -> u16 {
        5
    }

    fn neighbourhood(&self) -> Neighbourhood {
        Neighbourhood::Moore
    }

    fn next(&self, around: &Surroundings) -> u8 {
        let own = around.states[CENTRE];
        let count = |colour: &u8| around.states.iter().filter(|state| *state == colour).count();
        let neighbours = 9 - count(&0) - usize::from(own > 0);
        match (own, neighbours) {
            (1.., 2 | 3) => own,
            (0, 3) => {
                let most = (1..=4).find(|colour| count(colour) > 1);
                most.or((1..=4).find(|colour| count(colour) == 0)).unwrap_or_default()
            }
            _ => 0,
        }
    }

    fn compile(&self) -> Logic {
        let builder = Builder::default();
        let cells = builder.cells::<3>();
        let around = || self.neighbourhood().places().into_iter().map(|place| cells[place]);
        let [ones, twos, fours, _] = builder.count(around().map(|bits| builder.any(bits)));
        // A newborn has three parents, so two digits of each colour's count are enough.
        let counts = [
            builder.count(around().map(|[low, high, _]| low & !high)),
            builder.count(around().map(|[low, high, _]| high & !low)),
            builder.count(around().map(|[low, high, _]| low & high)),
            builder.count(around().map(|[.., four]| four)),
        ];
        let all_differ = !builder.any(counts.map(|digits| digits[1]));
        let [one, two, three, four] = counts.map(|digits| digits[1] | all_differ & !digits[0]);
        let newborn = [one | three, two | three, four];
        let is_born = ones & !builder.any(cells[CENTRE]);
        let next =
            [0, 1, 2].map(|bit| (cells[CENTRE][bit] | is_born & newborn[bit]) & twos & !fours);
        Logic::Gates(builder.finish(&next))
    }

    fn is_isotropic(&self) -> bool {
        true
    }

    fn soup_states(&self) -> [u8; 4] {
        [1, 2, 3, 4]
    }

    fn appearance(&self) -> Appearance {
        Appearance::named([
            (0, "dead"),
            (0xff4252, "red"),
            (0x2fdc74, "green"),
            (0x3f86ff, "blue"),
            (0xffd93d, "yellow"),
        ])
    }
}

impl fmt::Display for QuadLife {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("QuadLife")
    }
}
