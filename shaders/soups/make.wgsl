// Makes one of Catagolue's soups: the SHA-256 of the seed followed by the soup's number, laid out by a symmetry.

const SOUP_SIDE = 32u;

struct Recipe {
    // The hash's state after the seed's whole blocks, and the rest of the seed, a byte to a word.
    state: array<u32, 8>,
    tail: array<u32, 64>,
    tail_length: u32,
    seed_length: u32,
    // Not a `@size`, which is lost in translation to GLSL.
    padding: array<u32, 2>,
    round_constants: array<u32, 64>,
    // The cells that each bit of the hash sets, by rows.
    images: array<array<u32, SOUP_SIDE>, 256>,
}

var<workgroup> soup_rows: array<Word, SOUP_SIDE>;

// The number that is `offset` after the job's first, in the same form.
fn soup_number(offset: u32) -> vec3<u32> {
    const BASE = 100000000u;
    var number = job.first;
    number.x += offset;
    number.y += number.x / BASE;
    number.z += number.y / BASE;
    return number % BASE;
}

fn digit(number: vec3<u32>, place: u32) -> u32 {
    var powers = array(1u, 10u, 100u, 1000u, 10000u, 100000u, 1000000u, 10000000u);
    return number[place / 8u] / powers[place % 8u] % 10u;
}

// A byte of the seed's tail, then the number's `digits`, and then the hash's padding.
fn message_byte(at: u32, number: vec3<u32>, digits: u32) -> u32 {
    let end = job.recipe.tail_length + digits;
    if at < job.recipe.tail_length {
        return job.recipe.tail[at];
    }
    if at < end {
        return 0x30u + digit(number, end - 1u - at);
    }
    return select(0u, 0x80u, at == end);
}

fn rotate_right(word: u32, bits: u32) -> u32 {
    return (word >> bits) | (word << (32u - bits));
}

// SHA-256's compression function. The message schedule is kept as a ring of its last 16 words.
fn compress(state: array<vec4<u32>, 2>, block: array<u32, 16>) -> array<vec4<u32>, 2> {
    var schedule = block;
    var abcd = state[0];
    var efgh = state[1];
    for (var turn = 0u; turn < 64u; turn++) {
        let a = abcd.x;
        let e = efgh.x;
        let choice = (e & efgh.y) ^ (~e & efgh.z);
        let most = (a & abcd.y) ^ (a & abcd.z) ^ (abcd.y & abcd.z);
        let first = efgh.w + (rotate_right(e, 6u) ^ rotate_right(e, 11u) ^ rotate_right(e, 25u)) + choice
            + job.recipe.round_constants[turn] + schedule[turn % 16u];
        let second = (rotate_right(a, 2u) ^ rotate_right(a, 13u) ^ rotate_right(a, 22u)) + most;
        efgh = vec4(abcd.w + first, efgh.xyz);
        abcd = vec4(first + second, abcd.xyz);

        let early = schedule[(turn + 1u) % 16u];
        let late = schedule[(turn + 14u) % 16u];
        schedule[turn % 16u] += (rotate_right(early, 7u) ^ rotate_right(early, 18u) ^ (early >> 3u))
            + (rotate_right(late, 17u) ^ rotate_right(late, 19u) ^ (late >> 10u)) + schedule[(turn + 9u) % 16u];
    }
    return array(state[0] + abcd, state[1] + efgh);
}

fn digest(number: vec3<u32>) -> array<vec4<u32>, 2> {
    var digits = 1u;
    for (var place = 1u; place < 20u; place++) {
        digits = select(digits, place + 1u, digit(number, place) != 0u);
    }
    var state: array<vec4<u32>, 2>;
    for (var i = 0; i < 8; i++) {
        state[i / 4][i % 4] = job.recipe.state[i];
    }
    let last_block = (job.recipe.tail_length + digits + 8u) / 64u;
    var block: array<u32, 16>;
    for (var nth = 0u; nth <= last_block; nth++) {
        for (var at = 0u; at < 64u; at++) {
            block[at / 4u] = (block[at / 4u] << 8u) | message_byte(64u * nth + at, number, digits);
        }
        if nth == last_block {
            block[14] = (job.recipe.seed_length + digits) >> 29u;
            block[15] = (job.recipe.seed_length + digits) << 3u;
        }
        state = compress(state, block);
    }
    return state;
}

// Puts the soup that is `offset` after the job's first in the four tiles around the origin. Under majority the next
// two are its green and blue planes. Each lane makes a row.
fn make_part(offset: u32) {
    var row = Planes();
    for (var plane = 0u; plane < PLANES; plane++) {
        var hash = digest(soup_number(offset + plane));
        for (var bit = 0u; bit < 256u; bit++) {
            let is_set = (hash[bit / 128u][bit / 32u % 4u] >> (31u - bit % 32u)) & 1u;
            row[plane] |= job.recipe.images[bit][lane] * is_set;
        }
    }
    soup_rows[lane] = to_word(row);
    workgroupBarrier();
    if lane < 4u {
        let within = vec2(lane % 2u, lane / 2u) * TILE;
        var tile: Tile;
        for (var y = 0; y < 16; y++) {
            let cells = (soup_rows[within.y + u32(y)] >> Word(within.x)) & Word(ROW);
            tile[y / 2] |= cells << Word(TILE * u32(y % 2));
        }
        add_tile(key_at(vec2(ORIGIN - TILE) + within), tile);
    }
    storageBarrier();
}
