//! Eleven facts about a 3×3 that no turn or reflection changes. Together they tell apart all 102
//! arrangements that an isotropic rule can, so any such rule is a function of them alone.

use super::Signal;

pub const FEATURES: usize = 11;

/// The first four are the centre and three digits of the count, which is all that most rules need.
#[inline(always)]
pub fn features<V: Signal>([nw, n, ne, w, centre, e, sw, s, se]: [V; 9]) -> [V; FEATURES] {
    let [edges, corners] = [count([n, s, w, e]), count([nw, se, ne, sw])];
    let carry = edges[0] & corners[0];
    let twos = edges[1] ^ corners[1];
    [
        centre,
        edges[0] ^ corners[0],
        twos ^ carry,
        edges[2] ^ corners[2] ^ (edges[1] & corners[1] | twos & carry),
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

/// Three binary digits, lowest first.
#[inline(always)]
fn count<V: Signal>([a, b, c, d]: [V; 4]) -> [V; 3] {
    let ones = a ^ b ^ c;
    let twos = a & b | (a ^ b) & c;
    [ones ^ d, twos ^ ones & d, twos & ones & d]
}
