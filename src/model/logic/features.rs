//! Eleven facts about a 3×3 that no turn or reflection changes. Together they tell apart all 102
//! arrangements that an isotropic rule can, so any such rule is a function of them alone.

use super::Signal;

pub const FEATURES: usize = 11;

/// The first features are the centre and three digits of the count, which nearly every rule needs.
pub const COUNTING_FEATURES: usize = 4;

#[inline(always)]
pub fn features<V: Signal>([nw, n, ne, w, centre, e, sw, s, se]: [V; 9]) -> [V; FEATURES] {
    let [three_edges, three_corners] = [add([n, s, w]), add([nw, se, ne])];
    let carry = three_edges[0] & e;
    let edges = [three_edges[0] ^ e, three_edges[1] ^ carry, three_edges[1] & carry];
    let ones = add([edges[0], three_corners[0], sw]);
    let twos = add([edges[1], three_corners[1], ones[1]]);
    [
        centre,
        ones[0],
        twos[0],
        twos[1] ^ edges[2],
        edges[0],
        edges[1],
        // Two opposite edges, and two opposite corners.
        n & s | w & e,
        nw & se | ne & sw,
        // A corner between two edges, and an edge between two corners.
        n & (nw & w | ne & e) | s & (sw & w | se & e),
        nw & (n & ne | w & sw) | se & (e & ne | s & sw),
        // An odd number of places at which an edge and a corner touch.
        nw & (n ^ w) ^ ne & (n ^ e) ^ se & (s ^ e) ^ sw & (s ^ w),
    ]
}

/// Two binary digits, lowest first.
#[inline(always)]
fn add<V: Signal>([a, b, c]: [V; 3]) -> [V; 2] {
    [a ^ b ^ c, a & b | (a ^ b) & c]
}
