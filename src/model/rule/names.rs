//! The rules that are known by name.

use super::Rule;

pub struct Named {
    pub name: &'static str,
    pub notation: &'static str,
    pub about: &'static str,
}

macro_rules! named {
    ($($name:literal $notation:literal $about:literal)+) => {
        &[$(Named { name: $name, notation: $notation, about: $about }),+]
    };
}

pub static NAMED: &[Named] = named! {
    "Conway"             "B3/S23"            "John Conway's Life"
    "Orthogonal"         "B1/SV"             "Grows fractals, with four neighbours"
    "HighLife"           "B36/S23"           "Life, with a replicator"
    "Day & Night"        "B3678/S34678"      "Live and dead cells behave alike"
    "Seeds"              "B2/S"              "Nothing survives, yet patterns explode"
    "Life without Death" "B3/S012345678"     "Grows ladders"
    "Maze"               "B3/S12345"         "Grows corridors"
    "Mazectric"          "B3/S1234"          "Longer corridors"
    "Coral"              "B3/S45678"         "Grows slowly, as a reef does"
    "2x2"                "B36/S125"          "Blocks of four stay blocks"
    "34 Life"            "B34/S34"           "Small oscillators, and large explosions"
    "Amoeba"             "B357/S1358"        "Chaos that holds together"
    "Anneal"             "B4678/S35678"      "Borders smooth themselves out"
    "Assimilation"       "B345/S4567"        "Stable diamonds"
    "Coagulations"       "B378/S235678"      "Chaos that solidifies"
    "Diamoeba"           "B35678/S5678"      "Diamonds with restless sides"
    "DryLife"            "B37/S23"           "Life, with a puffer"
    "Gnarl"              "B1/S1"             "Lace from a single cell"
    "Live Free or Die"   "B2/S0"             "Only loners survive"
    "Morley"             "B368/S245"         "Many slow ships"
    "Pedestrian Life"    "B38/S23"           "Life, with natural guns"
    "Replicator"         "B1357/S1357"       "Every pattern copies itself"
    "Serviettes"         "B234/S"            "Persian rugs"
    "Stains"             "B3678/S235678"     "Spreads, and stops"
    "Vote"               "B5678/S45678"      "A cell follows the majority of its 3×3"
    "Walled Cities"      "B45678/S2345"      "Busy patches inside walls"
    "tlife"              "B3/S2-i34q"        "Non-totalistic, and close to Life"
    "LeapLife"           "B2n3/S23-q"        "Non-totalistic, with a small oblique ship"
    "Conway--"           "B3/S2-ei3"         "Non-totalistic: Life with two survivals fewer"
    "Just Friends"       "B2-a/S12"          "Non-totalistic: parents may not touch"
    "Snowflakes"         "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e" "Non-totalistic, and rich in machines"
    "HexLife"            "B2/S34H"           "On hexagons"
    "Bosco's Rule"       "R5,C0,M1,S34..58,B34..45,NM"      "Range 5, with hollow ships"
    "Bugsmovie"          "R10,C0,M1,S123..212,B123..170,NM" "Range 10, with large ships"
    "Globe"              "R8,C0,M0,S163..223,B74..252,NM"   "Range 8: planets"
    "Waffle"             "R7,C0,M1,S100..200,B75..170,NM"   "Range 7: a growing lattice"
    "Brian's Brain"      "/2/3"              "3 states: nearly everything flies"
    "Star Wars"          "345/2/4"           "4 states: ships and forts"
    "Frogs"              "12/34/3"           "3 states: hopping clumps"
    "Sticks"             "3456/2/6"          "6 states: growing lines"
    "Swirl"              "23/34/8"           "8 states: spirals"
    "Lava"               "12345/45678/8"     "8 states: a crust that flows"
    "WireWorld"          "WireWorld"         "4 states: electrons on wires"
};

/// Other names for rules of [`NAMED`].
const ALIASES: [(&str, &str); 10] = [
    ("Life", "Conway"),
    ("Conway's Life", "Conway"),
    ("Game of Life", "Conway"),
    ("D:1//0-6", "Orthogonal"),
    ("Flakes", "Life without Death"),
    ("Move", "Morley"),
    ("Persian Rugs", "Serviettes"),
    ("Bosco", "Bosco's Rule"),
    ("Bugs", "Bosco's Rule"),
    ("2×2", "2x2"),
];

/// The notation of a named rule. Case, spacing and apostrophes do not count, but other punctuation does.
pub fn notation(name: &str) -> Option<&'static str> {
    let wanted = plain(name);
    let other = ALIASES.iter().find(|(other, _)| plain(other) == wanted);
    let wanted = other.map_or(wanted, |(_, name)| plain(name));
    NAMED.iter().find(|named| plain(named.name) == wanted).map(|named| named.notation)
}

/// A lone `-` or `_` between two words is spacing, as in `day-and-night`.
fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace('&', "and").replace([' ', '\'', '’'], "");
    let words = name.split(['-', '_']);
    if words.clone().any(str::is_empty) { name } else { words.collect() }
}

impl Rule {
    #[cfg(feature = "window")]
    pub(crate) fn name(self) -> Option<&'static str> {
        let notation = self.to_string();
        let named = NAMED.iter().find(|named| named.notation == notation);
        named.filter(|_| self.file().is_none()).map(|named| named.name)
    }
}
