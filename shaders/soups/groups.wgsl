// Cuts a part into groups, looks them up, and checks that no two will ever meet.
//
// A *group* is the live cells of one piece of the trail, where cells up to two apart are of one piece. A lane starts
// from a *seed*, a cell that may be a group's first in reading order, and floods the trail in the 32×32 cells around
// it. It keeps the group only if the seed is its first cell and the window holds all of it. So no cell is in two
// groups, and if the groups' populations add up to the part's, none was missed.
//
// A group is *closed* if it stays within its trail for ever, or is a ship that repeats in a pass. Two closed groups of
// one velocity never meet, since their trails are apart. Any other two are compared by their boxes. A group that is
// not in the table is taken to be closed and at rest, and the host checks that it is.
//
// In the report, a group is the corner of its box; the count of its words, with KNOWN if it is in the table; and its
// words, which are the rows of its box, with a word for each plane. `table.rs` describes the table.
//
// The host defines KNOWN and HULL_REACH.

// The seed is in this row of the window. It is put in the middle column, or if the group does not fit, near each side.
const SEED_ROW = 5;
const SEED_COLUMNS = vec3(16u, 6u, 25u);

const MOST_SEEDS = 1024u;
const MOST_GROUPS = 512u;
const MOST_MOVERS = 128u;
const MOST_SWEEPS = 16u;

// The columns of the window that a group may have. Two are left at each side, to see that nothing else is joined on.
const INNER_COLUMNS = 0x3ffffffcu;

// The first and last cells of a box, and how far it moves in a cycle.
struct Motion {
    low: vec2<i32>,
    high: vec2<i32>,
    velocity: vec2<i32>,
}

struct Group {
    motion: Motion,
    corner: vec2<i32>,
    is_closed: u32,
    // Where the group's list of objects is in the table.
    objects: u32,
}

var<workgroup> seed_count: atomic<u32>;
var<workgroup> group_count: atomic<u32>;
var<workgroup> grouped_population: atomic<u32>;
var<workgroup> unknown_hash: atomic<u32>;
var<workgroup> is_in_doubt: atomic<u32>;

// The groups that move or are not closed. Of any two that can meet, one is here.
var<workgroup> movers: array<u32, MOST_MOVERS>;
var<workgroup> mover_count: atomic<u32>;

fn table_point(at: u32) -> vec2<i32> {
    return bitcast<vec2<i32>>(vec2(table[at], table[at + 1u]));
}

fn widened(row: u32) -> u32 {
    return row | (row << 1u) | (row << 2u) | (row >> 1u) | (row >> 2u);
}

// Lists the cells of a tile that have no earlier cell of that tile within two of them.
fn add_seeds(side: u32, slot: u32) {
    let corner = corner_of(atomicLoad(&keys[slot]));
    var above = vec2(0u);
    for (var y = 0u; y < TILE; y++) {
        let row = alive(load_row(side, slot, y));
        let seeds = row & ~((row << 1u) | (row << 2u) | widened(above.x | above.y));
        for (var rest = seeds; rest != 0u; rest &= rest - 1u) {
            let place = atomicAdd(&seed_count, 1u);
            if place < MOST_SEEDS {
                arenas[arena].own.seeds[place] = ((corner.y + y) << 16u) | (corner.x + firstTrailingBit(rest));
            }
        }
        above = vec2(above.y, row);
    }
}

// The 32 cells from `first` rightwards, given the slots of the three tiles that they lie in.
fn load_span(side: u32, slots: vec3<u32>, first: vec2<u32>) -> Word {
    let within = first % TILE;
    let two = load_row(side, slots.x, within.y) | (load_row(side, slots.y, within.y) << Word(TILE));
    let third = load_row(side, slots.z, within.y) << Word(TILE);
    return (two >> Word(within.x)) | (third << Word(TILE - within.x));
}

// The piece of a window's trail that the seed is in, or nothing if the window may not hold all of it.
fn flood(trail: array<u32, 32>, seed_column: u32) -> array<u32, 32> {
    var piece: array<u32, 32>;
    piece[SEED_ROW] = 1u << seed_column;
    var growth = 1u;
    for (var sweep = 0u; sweep < MOST_SWEEPS && growth != 0u; sweep++) {
        growth = 0u;
        for (var y = 0; y < 32; y++) {
            let near = piece[max(y - 2, 0)] | piece[max(y - 1, 0)] | piece[y] | piece[min(y + 1, 31)] | piece[min(y + 2, 31)];
            let grown = widened(near) & trail[y];
            growth |= grown ^ piece[y];
            piece[y] = grown;
        }
    }
    var outside = growth | piece[0] | piece[1] | piece[30] | piece[31];
    for (var y = 2; y < 30; y++) {
        outside |= piece[y] & ~INNER_COLUMNS;
    }
    if outside != 0u {
        return array<u32, 32>();
    }
    return piece;
}

// The place in the table that follows the `length` words at `start` of the report, or 0 if they are not there.
fn look_up_group(hash: u32, start: u32, length: u32) -> u32 {
    var probe = hash;
    var entry = table[job.index + (probe & job.index_mask)];
    while entry != 0u && (table[entry] != hash || table[entry + 1u] != length) {
        probe++;
        entry = table[job.index + (probe & job.index_mask)];
    }
    var is_same = entry != 0u;
    for (var i = 0u; i < length && is_same; i++) {
        is_same = table[entry + 2u + i] == arenas[arena].own.report[start + i];
    }
    return select(0u, entry + 2u + length, is_same);
}

// A piece of the trail, and its live cells, in the window whose top-left cell is `corner`.
struct Piece {
    corner: vec2<u32>,
    trail: array<u32, 32>,
    cells: array<Word, 32>,
}

fn piece_at(side: u32, seed: vec2<u32>) -> Piece {
    var piece: Piece;
    var does_fit = false;
    for (var attempt = 0u; attempt < 3u && !does_fit; attempt++) {
        piece.corner = seed - vec2(SEED_COLUMNS[attempt], SEED_ROW);
        for (var y = 0u; y < 32u; y++) {
            let start = piece.corner + vec2(0u, y);
            let key = key_at(start);
            let slots = vec3(find_slot(key), find_slot(key + 1u), find_slot(key + 2u));
            piece.cells[y] = load_span(side, slots, start);
            piece.trail[y] = alive(load_span(1u - side, slots, start));
        }
        piece.trail = flood(piece.trail, SEED_COLUMNS[attempt]);
        does_fit = piece.trail[SEED_ROW] != 0u;
    }
    for (var y = 0; y < 32; y++) {
        piece.cells[y] &= Word(piece.trail[y]);
    }
    return piece;
}

// Adds the group that starts at `seed` to the list and to the report, if there is such a group and there is room.
fn add_group(side: u32, seed: vec2<u32>) {
    var piece = piece_at(side, seed);
    var size = 0u;
    // A bit for each column, and for each row, that has any cells; and likewise for the trail.
    var live = vec2(0u);
    var traced = vec2(0u);
    for (var y = 0; y < 32; y++) {
        let row = alive(piece.cells[y]);
        size += countOneBits(row);
        live |= vec2(row, u32(row != 0u) << u32(y));
        traced |= vec2(piece.trail[y], u32(piece.trail[y] != 0u) << u32(y));
    }
    let offset = firstTrailingBit(live);
    let first = vec2(firstTrailingBit(alive(piece.cells[SEED_ROW])), offset.y);
    if size == 0u || any(piece.corner + first != seed) {
        return;
    }
    let length = (firstLeadingBit(live.y) + 1u - SEED_ROW) * PLANES;
    let place = atomicAdd(&group_count, 1u);
    let start = atomicAdd(&report_length, 2u + length) + 2u;
    if place >= MOST_GROUPS || start + length > REPORT {
        return;
    }
    atomicAdd(&grouped_population, size);

    var hash = 0u;
    for (var i = 0u; i < length; i++) {
        let word = Planes(piece.cells[SEED_ROW + i / PLANES])[i % PLANES] >> offset.x;
        arenas[arena].own.report[start + i] = word;
        hash = (hash ^ word) * 0x9e3779b1u;
        hash ^= hash >> 15u;
    }
    let entry = look_up_group(hash, start, length);
    let corner = vec2<i32>(piece.corner + offset);
    arenas[arena].own.report[start - 2u] = u32((corner.y << 16u) | corner.x);
    arenas[arena].own.report[start - 1u] = length | select(0u, KNOWN, entry != 0u);

    let low = vec2<i32>(piece.corner + firstTrailingBit(traced));
    let high = vec2<i32>(piece.corner + firstLeadingBit(traced));
    var group = Group(Motion(low, high, vec2(0)), corner, 1u, 0u);
    if entry == 0u {
        atomicAdd(&unknown_hash, (hash >> 10u) + 1u);
    } else {
        let motion = Motion(corner + table_point(entry), corner + table_point(entry + 2u), table_point(entry + 4u));
        group = Group(motion, corner, table[entry + 6u], entry + 7u);
    }
    arenas[arena].own.groups[place] = group;
    if any(group.motion.velocity != vec2(0)) || group.is_closed == 0u {
        let nth = atomicAdd(&mover_count, 1u);
        if nth < MOST_MOVERS {
            movers[nth] = place;
        } else {
            atomicStore(&is_in_doubt, 1u);
        }
    }
}

// One box comes within reach of the other when it has moved, relative to the other, to somewhere from `low` to `high`.
// Its course is a ray, which misses that box if an axis or the ray's own line separates the two.
fn may_meet(one: Group, other: Group) -> bool {
    let velocity = one.motion.velocity - other.motion.velocity;
    let keep_apart = all(velocity == vec2(0)) && one.is_closed == 1u && other.is_closed == 1u;
    let low = other.motion.low - one.motion.high - HULL_REACH;
    let high = other.motion.high - one.motion.low + HULL_REACH;
    let is_behind = any(((low > vec2(0)) & (velocity <= vec2(0))) | ((high < vec2(0)) & (velocity >= vec2(0))));
    let across = vec2(velocity.y, -velocity.x);
    let is_aside = abs(dot(across, low + high)) > dot(abs(across), high - low);
    return !(keep_apart || is_behind || is_aside);
}

fn check_courses(listed_movers: u32, groups: u32) {
    for (var i = lane; i < listed_movers * groups; i += LANES) {
        let one = movers[i / groups];
        let other = i % groups;
        if one != other && may_meet(arenas[arena].own.groups[one], arenas[arena].own.groups[other]) {
            atomicStore(&is_in_doubt, 1u);
        }
    }
}

struct Survey {
    // Whether every cell is in a group, and whether no two groups can meet.
    is_whole: bool,
    is_clear: bool,
    // A hash of the groups that are not in the table, which is 0 only if there are none.
    unknown: u32,
    effort: u32,
}

fn survey(side: u32, report_start: u32) -> Survey {
    if lane == 0u {
        atomicStore(&report_length, report_start);
        atomicStore(&seed_count, 0u);
        atomicStore(&group_count, 0u);
        atomicStore(&mover_count, 0u);
        atomicStore(&grouped_population, 0u);
        atomicStore(&unknown_hash, 0u);
        atomicStore(&is_in_doubt, 0u);
    }
    let traced = trace_tiles(side);
    workgroupBarrier();
    for (var i = lane; i < traced.tiles; i += LANES) {
        add_seeds(side, awake[i]);
    }
    storageBarrier();
    let seeds = min(workgroupUniformLoad(&seed_count), MOST_SEEDS);
    for (var i = lane; i < seeds; i += LANES) {
        let seed = arenas[arena].own.seeds[i];
        add_group(side, vec2(seed & 0xffffu, seed >> 16u));
    }
    storageBarrier();
    let grouped = workgroupUniformLoad(&grouped_population);
    let cells = workgroupUniformLoad(&population);
    let is_sound = workgroupUniformLoad(&has_overflowed) == 0u;
    let listed = workgroupUniformLoad(&group_count);
    let is_whole = is_sound && grouped == cells;
    let groups = select(0u, listed, is_whole);
    let listed_movers = min(workgroupUniformLoad(&mover_count), MOST_MOVERS);
    check_courses(listed_movers, groups);
    let is_clear = workgroupUniformLoad(&is_in_doubt) == 0u;
    let effort = 500u + traced.effort + 2u * traced.tiles + (5u + 2u * PLANES) * seeds + listed_movers * groups / LANES;
    return Survey(is_whole, is_clear, workgroupUniformLoad(&unknown_hash), effort);
}
