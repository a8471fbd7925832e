//! Two-state rules on the 3×3: by the count of neighbours, by their arrangement, or as a `MAP`.

use std::fmt;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::Neighbourhood;
use super::family::{Family, Parsed, Recognised, Surroundings, recognised};
use super::hensel::{self, RING};
use crate::model::logic::{Builder, CENTRE, Counted, Logic, Netlist, Tuned};

const FULL: usize = 511;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The order in which the cells of a hexagonal `MAP` make up the index of a bit. Golly has two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MapOrder {
    /// S, SE, W, C, E, NW, N, from the highest bit down.
    TwoStates,
    /// NW, N, W, C, E, S, SE. Golly uses it whenever a number of states follows the `MAP`.
    Generations,
}

#[derive(Clone)]
pub struct PlaneRule {
    /// Whether the centre lives, for each arrangement of the 3×3 as nine bits in reading order.
    lives: Box<[bool; 512]>,
    pub neighbourhood: Neighbourhood,
    pub is_map: bool,
}

pub fn parse(text: &str) -> Option<Parsed<Recognised>> {
    Some(PlaneRule::recognise(text, MapOrder::TwoStates)?.map(recognised))
}

/// Stephen Wolfram's one-dimensional rules, such as `W110`. As in Golly, each generation is drawn below the last:
/// every cell survives, and one is born by the three cells above it, which spell the number of a bit of the rule.
pub fn parse_wolfram(text: &str) -> Option<Parsed<Recognised>> {
    let digits = text.strip_prefix(['w', 'W'])?;
    let number: u64 = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    if number > 254 || number % 2 == 1 {
        return Some(Err("the number of a Wolfram rule is even, and from 0 to 254".into()));
    }
    let above = |at: usize| (at & 1) << 2 | at & 2 | at >> 2 & 1;
    let lives = |at: usize| at >> CENTRE & 1 == 1 || number >> above(at) & 1 == 1;
    Some(Ok((format!("W{number}"), Box::new(PlaneRule::of_table(Neighbourhood::Moore, lives)))))
}

impl PlaneRule {
    pub fn parse(text: &str) -> Parsed<Self> {
        Self::recognise(text, MapOrder::TwoStates)
            .unwrap_or_else(|| Err("it is not a two-state rule on the 3×3".into()))
    }

    pub fn recognise(text: &str, order: MapOrder) -> Option<Parsed<Self>> {
        if text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("map")) && text.len() >= 9 {
            return Some(Self::of_map(&text[3..], order));
        }
        let text = text.to_ascii_lowercase();
        let (counts, neighbourhood) = match (text.strip_suffix('v'), text.strip_suffix('h')) {
            (Some(counts), _) => (counts, Neighbourhood::VonNeumann),
            (_, Some(counts)) => (counts, Neighbourhood::Hexagonal),
            _ => (&*text, Neighbourhood::Moore),
        };
        let is_half = |half: &&str| {
            !half.starts_with(|c: char| !c.is_ascii_digit())
                && half.chars().all(|c| c.is_ascii_digit() || "-aceijknqrtwyz".contains(c))
        };
        let halves = halves(counts).filter(|halves| halves.iter().all(is_half))?;
        Some(Self::of_halves(halves, neighbourhood))
    }

    /// Converts another two-state rule on the 3×3.
    pub(super) fn like(other: &dyn Family) -> Self {
        let neighbourhood = match other.neighbourhood() {
            Neighbourhood::Line => Neighbourhood::VonNeumann,
            other => other,
        };
        Self::of_table(neighbourhood, |at| {
            let states = std::array::from_fn(|place| (at >> place & 1) as u8);
            other.next(&Surroundings { states, ..Surroundings::default() }) == 1
        })
    }

    /// From whether the centre lives in each arrangement. The result is a `MAP` only if it has to be.
    pub fn of_table(neighbourhood: Neighbourhood, lives: impl Fn(usize) -> bool) -> Self {
        let lives = std::array::from_fn(lives);
        let rule = Self { lives: lives.into(), neighbourhood, is_map: false };
        let is_exact = Self::parse(&rule.to_string()).is_ok_and(|read| read.lives == rule.lives);
        Self { is_map: !is_exact, ..rule }
    }

    fn of_halves(halves: [&str; 2], neighbourhood: Neighbourhood) -> Parsed<Self> {
        let mut rule = Self { lives: [false; 512].into(), neighbourhood, is_map: false };
        let ring = ring(neighbourhood);
        for (centre, half) in halves.into_iter().enumerate() {
            for (start, digit) in half.match_indices(|c: char| c.is_ascii_digit()) {
                let count = u32::from(digit.as_bytes()[0] - b'0');
                let rest = half[start + 1..].split(|c: char| c.is_ascii_digit()).next();
                let has = chosen(count, rest.unwrap_or_default(), neighbourhood)?;
                for at in (0..512).filter(|at| at >> CENTRE & 1 == centre) {
                    rule.lives[at] |= (at & ring).count_ones() == count && has(hensel::letter(at));
                }
            }
        }
        Ok(rule)
    }

    fn of_map(code: &str, order: MapOrder) -> Parsed<Self> {
        let code = code.trim_end_matches('=');
        let neighbourhood = match code.len() {
            86 => Neighbourhood::Moore,
            22 => Neighbourhood::Hexagonal,
            6 => Neighbourhood::VonNeumann,
            other => return Err(format!("MAP is followed by 86, 22 or 6 characters, not {other}")),
        };
        let bytes = BASE64.decode(code).map_err(|_| "what follows MAP is not base64")?;
        let lives = std::array::from_fn(|at| {
            let index = map_index(at, neighbourhood, order);
            bytes[index / 8] << (index % 8) >= 128
        });
        Ok(Self { lives: lives.into(), neighbourhood, is_map: true })
    }

    pub fn has_b0(&self) -> bool {
        self.lives[0]
    }

    /// Whether the centre lives by the rule as it is written. `is_alive` says which states are alive.
    pub fn lives(&self, around: &Surroundings, is_alive: impl Fn(u8) -> bool) -> bool {
        let bit = |place: usize| usize::from(is_alive(around.states[place])) << place;
        self.lives[(0..9).map(bit).sum::<usize>()]
    }

    /// Whether the centre lives after an arrangement of the 3×3, by the rule as it is written.
    pub fn lives_after(&self, arrangement: usize) -> bool {
        self.lives[arrangement]
    }

    /// The rule must not have `B0`.
    pub fn netlist(&self) -> Netlist {
        Netlist::of_plane(|cells| self.lives[usize::from(cells)])
    }

    /// The shortest notation for the survivals if `is_alive`, or else for the births.
    pub fn half(&self, is_alive: bool) -> String {
        let ring = ring(self.neighbourhood);
        let part = |count: u32| {
            let alike = (0..512).filter(|at| at & !ring == 0 && at.count_ones() == count);
            let living = alike.filter(|at| self.lives[at | usize::from(is_alive) << CENTRE]);
            let found: Vec<Option<char>> = living.map(hensel::letter).collect();
            let (with, without): (String, String) =
                hensel::letters(count).partition(|&letter| found.contains(&Some(letter)));
            match self.neighbourhood {
                _ if found.is_empty() => String::new(),
                Neighbourhood::Moore if without.len() + 1 < with.len() && !without.is_empty() => {
                    format!("{count}-{without}")
                }
                Neighbourhood::Moore if !without.is_empty() => format!("{count}{with}"),
                _ => count.to_string(),
            }
        };
        (0..=ring.count_ones()).map(part).collect()
    }

    /// The rule written as a `MAP`.
    pub fn map(&self, order: MapOrder) -> String {
        let mut bytes = vec![0; 1 << (ring(self.neighbourhood).count_ones() - 2)];
        for at in (0..512).filter(|&at| self.lives[at]) {
            let index = map_index(at, self.neighbourhood, order);
            bytes[index / 8] |= 128 >> (index % 8);
        }
        format!("MAP{}", BASE64.encode(bytes))
    }

    pub fn suffix(&self) -> &'static str {
        match self.neighbourhood {
            Neighbourhood::VonNeumann => "V",
            Neighbourhood::Hexagonal => "H",
            _ => "",
        }
    }
}

/// With `B0`, all of empty space comes alive. As in Golly, a generation whose background is alive is
/// shown as its negative: every one, if the background stays alive, and otherwise the odd ones.
impl Family for PlaneRule {
    fn states(&self) -> u16 {
        2
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    fn next(&self, around: &Surroundings) -> u8 {
        let is_negative = |is_odd: bool| self.has_b0() && (self.lives[FULL] || is_odd);
        let is_odd = around.generation % 2 == 1;
        let lives = self.lives(around, |state| (state == 1) != is_negative(is_odd));
        u8::from(lives != is_negative(!is_odd))
    }

    fn compile(&self) -> Logic {
        let lives = |cells: u16| self.lives[usize::from(cells)];
        if !self.has_b0() {
            return Logic::of_plane(lives);
        }
        if !self.alternates() {
            return Logic::of_plane(|cells| !lives(cells ^ FULL as u16));
        }
        let builder = Builder::default();
        let true_cells = builder.cells().map(|[cell]| cell ^ builder.odd());
        let dies = builder.embed(&Netlist::of_plane(|cells| !lives(cells)), true_cells);
        let netlist = builder.finish(&[dies ^ builder.odd()]);
        match [Counted::of(|cells| !lives(cells)), Counted::of(|cells| lives(cells ^ FULL as u16))]
        {
            [Some(even), Some(odd)] => Logic::Tuned(Tuned::Alternating([even, odd]), netlist),
            _ => Logic::Gates(netlist),
        }
    }

    fn is_isotropic(&self) -> bool {
        let is_alike =
            |at: usize| hensel::images(at).iter().all(|&image| self.lives[image] == self.lives[at]);
        (0..512).all(is_alike)
    }

    fn alternates(&self) -> bool {
        self.has_b0() && !self.lives[FULL]
    }
}

impl fmt::Display for PlaneRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_map {
            true => out.write_str(&self.map(MapOrder::TwoStates)),
            false => write!(out, "B{}/S{}{}", self.half(false), self.half(true), self.suffix()),
        }
    }
}

fn ring(neighbourhood: Neighbourhood) -> usize {
    neighbourhood.places().into_iter().map(|place| 1 << place).sum::<usize>() & RING
}

/// An arrangement's bit in a `MAP`. The index has only the cells that count, the first one highest.
fn map_index(arrangement: usize, neighbourhood: Neighbourhood, order: MapOrder) -> usize {
    let counting = ring(neighbourhood) | 1 << CENTRE;
    let places = match (neighbourhood, order) {
        (Neighbourhood::Hexagonal, MapOrder::TwoStates) => [6, 7, 8, 3, 4, 5, 0, 1, 2],
        _ => [0, 1, 2, 3, 4, 5, 6, 7, 8],
    };
    let places = places.into_iter().filter(|place| counting >> place & 1 == 1);
    places.fold(0, |index, place| index << 1 | arrangement >> place & 1)
}

/// Splits lower-case notation into its birth half and its survival half.
fn halves(counts: &str) -> Option<[&str; 2]> {
    fn split(rest: &str, letter: char) -> [&str; 2] {
        let (first, second) = rest.split_once(letter).unwrap_or((rest, ""));
        [first.strip_suffix(['/', '_']).unwrap_or(first), second]
    }
    if let Some(rest) = counts.strip_prefix('b') {
        Some(split(rest, 's'))
    } else if let Some(rest) = counts.strip_prefix('s') {
        let [survival, birth] = split(rest, 'b');
        Some([birth, survival])
    } else {
        counts.split_once('/').map(|(survival, birth)| [birth, survival])
    }
}

/// Which arrangements of `count` neighbours are meant by the `letters` that follow that number.
fn chosen(
    count: u32,
    letters: &str,
    neighbourhood: Neighbourhood,
) -> Parsed<impl Fn(Option<char>) -> bool> {
    let most = ring(neighbourhood).count_ones();
    if count > most {
        return Err(format!("a cell has only {most} neighbours"));
    }
    if !letters.is_empty() && neighbourhood != Neighbourhood::Moore {
        return Err("non-totalistic letters need the eight-cell neighbourhood".into());
    }
    let listed = letters.strip_prefix('-').unwrap_or(letters);
    let known: String = hensel::letters(count).collect();
    match listed.chars().find(|&letter| !known.contains(letter)) {
        Some(_) if known.is_empty() => Err(format!("{count} takes no letters")),
        Some(other) => Err(format!("{count} takes the letters {known}, and not `{other}`")),
        None if letters == "-" => Err(format!("the `-` after {count} needs letters")),
        None => Ok(move |letter: Option<char>| {
            let is_listed = letter.is_some_and(|letter| listed.contains(letter));
            letters.is_empty() || is_listed != letters.starts_with('-')
        }),
    }
}
