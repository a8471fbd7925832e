//! The rules that are known by name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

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
    "AntiLife"           "B0123478/S01234678" "Life with live and dead exchanged"
    "Bacteria"           "B34/S456"          "Colonies that spread slowly"
    "Blinkers"           "B345/S2"           "Small oscillators, and little else"
    "Castles"            "B3678/S135678"     "Day & Night's births, with other survivals"
    "Corrosion of Conformity" "B3/S124"           "Mazectric, without survival on 3"
    "Dance"              "B34/S35"           "34 Life's births, with survival on 3 or 5"
    "DotLife"            "B3/S023"           "Life, in which a lone cell survives"
    "DrighLife"          "B367/S23"          "DryLife and HighLife in one"
    "DryFlock"           "B37/S12"           "Flock, with birth on 7 too"
    "EightFlock"         "B3/S128"           "Flock, with survival on 8 too"
    "EightLife"          "B3/S238"           "Life, with survival on 8 too"
    "Electrified Maze"   "B45/S12345"        "Corridors that flicker"
    "Flock"              "B3/S12"            "Settles quickly into tiny objects"
    "Fredkin"            "B1357/S02468"      "Copies every pattern nine times"
    "Gems"               "B3457/S4568"       "Round oscillators of long periods"
    "Gems Minor"         "B34578/S456"       "A close relative of Gems"
    "Geology"            "B3578/S24678"      "Land and sea that drift"
    "Grounded Life"      "B35/S23"           "Life, with birth on 5 too"
    "H-Trees"            "B1/S012345678"     "Branches that never die"
    "HighFlock"          "B36/S12"           "Flock, with birth on 6 too"
    "Holstein"           "B35678/S4678"      "Black and white patches"
    "HoneyFlock"         "B38/S128"          "Flock, with birth and survival on 8"
    "HoneyLife"          "B38/S238"          "Life, with birth and survival on 8"
    "Iceballs"           "B25678/S5678"      "Sparks that freeze solid"
    "Invertamaze"        "B028/S0124"        "Mazes, with birth on 0"
    "IronFlock"          "B36/S128"          "HighFlock, with survival on 8 too"
    "IronLife"           "B36/S238"          "HighLife, with survival on 8 too"
    "Land Rush"          "B36/S234578"       "Spreads, and leaves fields"
    "Life SkyHigh"       "B368/S236"         "HighLife, with more births and survivals"
    "Logarithmic Replicator" "B36/S245"          "Has a replicator that slows down"
    "LongLife"           "B345/S5"           "Oscillators of very long periods"
    "LowDeath"           "B368/S238"         "HighLife, with birth and survival on 8"
    "LowFlockDeath"      "B368/S128"         "HighFlock, with birth and survival on 8"
    "LowLife"            "B3/S13"            "Life, with survival on 1 and not 2"
    "Majority"           "B45678/S5678"      "Birth on 4 or more, and survival on 5 or more"
    "Maze with Mice"     "B37/S12345"        "Corridors with something running in them"
    "Mazectric with Mice" "B37/S1234"         "Longer corridors, and mice"
    "Neon Blobs"         "B08/S4"            "Blobs, with birth on 0"
    "Pedestrian Flock"   "B38/S12"           "Flock, with birth on 8 too"
    "Plow World"         "B378/S012345678"   "Life without Death, with more births"
    "Pseudo Life"        "B357/S238"         "Looks like Life, but has other objects"
    "Rings 'n' Slugs"    "B56/S14568"        "Settles into rings and short lines"
    "Shoots and Roots"   "B3/S245678"        "Grows thin shoots"
    "Slow Blob"          "B367/S125678"      "Blobs that grow slowly"
    "SnowLife"           "B3/S1237"          "Flock, with survival on 3 and 7 too"
    "Star Trek"          "B3/S0248"          "Settles into a field of stars"
    "Virus"              "B36/S235"          "HighLife, with survival on 5 too"
    "tlife"              "B3/S2-i34q"        "Non-totalistic, and close to Life"
    "LeapLife"           "B2n3/S23-q"        "Non-totalistic, with a small oblique ship"
    "Conway--"           "B3/S2-ei3"         "Non-totalistic: Life with two survivals fewer"
    "Just Friends"       "B2-a/S12"          "Non-totalistic: parents may not touch"
    "Snowflakes"         "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e" "Non-totalistic, and rich in machines"
    "Conway++"           "B3/S234c"          "Non-totalistic: Life with one survival more"
    "GlideLife"          "B34ek5ak/S2-c34z"  "Non-totalistic, and close to Life"
    "Goat Flock"         "B2in3/S123a"       "Non-totalistic, and close to Flock"
    "Omosso"             "B2k3acijr4ijqy6i7c/S2aek3ijnqr4it5n" "Non-totalistic, with natural ships"
    "Salad"              "B2i34c/S2-i3"      "Non-totalistic, and close to Life"
    "Wolfram 22"         "W22"               "One-dimensional: nested triangles"
    "Wolfram 30"         "W30"               "One-dimensional, and chaotic"
    "Wolfram 90"         "W90"               "One-dimensional: Sierpiński's triangle"
    "Wolfram 110"        "W110"              "One-dimensional, and universal"
    "HexLife"            "B2/S34H"           "On hexagons"
    "Bosco's Rule"       "R5,C0,M1,S34..58,B34..45,NM"      "Range 5, with hollow ships"
    "Bugsmovie"          "R10,C0,M1,S123..212,B123..170,NM" "Range 10, with large ships"
    "Globe"              "R8,C0,M0,S163..223,B74..252,NM"   "Range 8: planets"
    "Waffle"             "R7,C0,M1,S100..200,B75..170,NM"   "Range 7: a growing lattice"
    "Majorly"            "R7,C0,M1,S113..225,B113..225,NM" "Range 7: a cell follows the majority"
    "ModernArt"          "R10,C255,M1,S2..3,B3..3,NM" "Range 10, and 255 states"
    "Brian's Brain"      "/2/3"              "3 states: nearly everything flies"
    "Star Wars"          "345/2/4"           "4 states: ships and forts"
    "Frogs"              "12/34/3"           "3 states: hopping clumps"
    "Sticks"             "3456/2/6"          "6 states: growing lines"
    "Swirl"              "23/34/8"           "8 states: spirals"
    "Lava"               "12345/45678/8"     "8 states: a crust that flows"
    "Banners"            "2367/3457/5"       "5 states: fronts that trail flags"
    "BelZhab"            "23/23/8"           "8 states: waves, as in a chemical reaction"
    "Bloomerang"         "234/34678/24"      "24 states: rounded waves"
    "Bombers"            "345/24/25"         "25 states: ships with long trails"
    "Cooties"            "23/2/8"            "8 states: crawling specks"
    "Faders"             "2/2/25"            "25 states: ships that fade behind"
    "Fireworks"          "2/13/21"           "21 states: bursts of sparks"
    "Lines"              "012345/458/3"      "3 states: settles into straight lines"
    "Spirals"            "2/234/5"           "5 states: square spirals"
    "Transers"           "345/26/5"          "5 states, and close to Star Wars"
    "Xtasy"              "1456/2356/16"      "16 states: restless waves"
    "QuadLife"           "QuadLife"          "Life in four colours, as 5 states"
    "JvN29"              "JvN29"             "29 states: von Neumann's constructor"
    "Nobili32"           "Nobili32"          "32 states: JvN29, with crossings"
    "Hutton32"           "Hutton32"          "32 states: Nobili32, with simpler construction"
    "WireWorld"          "WireWorld"         "4 states: electrons on wires"
};

/// Other names for rules of [`NAMED`].
const ALIASES: &[(&str, &str)] = &[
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
    ("Conway's Game of Life", "Conway"),
    ("Persian Rug", "Serviettes"),
    ("Vote 4/5", "Anneal"),
    ("Logarithmic replicator rule", "Logarithmic Replicator"),
    ("Hexagonal Life", "HexLife"),
    ("Rule 22", "Wolfram 22"),
    ("Rule 30", "Wolfram 30"),
    ("Rule 90", "Wolfram 90"),
    ("Rule 110", "Wolfram 110"),
];

/// The notation of a named rule. Case, spacing and apostrophes do not count, but other punctuation does.
pub fn notation(name: &str) -> Option<&'static str> {
    /// Every name and alias in its plain form, with its notation.
    static KNOWN: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
        let mut known: FxHashMap<String, &str> =
            NAMED.iter().map(|named| (plain(named.name), named.notation)).collect();
        for (alias, name) in ALIASES {
            known.insert(plain(alias), known[&plain(name)]);
        }
        known
    });
    KNOWN.get(&plain(name)).copied()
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
