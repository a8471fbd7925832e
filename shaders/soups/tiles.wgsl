// Steps one part of a soup on a plane with no sides.
//
// Only the 16×16 *tiles* that have live cells, or are next to a change, exist. A tile's *key* is its position, and a
// hash table maps keys to *slots* of the arena. A pass advances four generations. In it each lane takes an *awake*
// tile, and steps it in registers with a margin of four cells. A tile is awake if any cell in it or in its margin has
// changed since the pass before, so still lifes and blinkers cost nothing.
//
// A slot has two *sides*, which passes read and write in turn. They are equal while the tile sleeps, and are both
// empty in a free slot.
//
// The host defines PASS; UNROLLED, the generations of a pass that are written out in full; and ORIGIN. Coordinates are
// unsigned, with the middle of the soup at ORIGIN.

const TILE = 16u;

// Two rows to a word, the upper one in the low half.
alias Tile = array<Word, 8>;
const ROW = 0xffffu;

const KEYS_ACROSS = 2u * ORIGIN / TILE;
const NO_KEY = 0u;

// A key may be in any of the `WAYS` slots of its bucket, so a search needs no loop, and a key is removed by erasing it.
const BUCKETS = 256u;
const WAYS = 4;
const SLOTS = BUCKETS * WAYS;

// An extra slot that is always empty, and stands in for every missing tile.
const ABSENT = SLOTS;

const MOST_AWAKE = 512u;

// A set of a tile and its neighbours has a bit for each, in reading order.
const ITSELF = 1u << 4u;

var<workgroup> keys: array<atomic<u32>, SLOTS>;

// Each change is a tile's key, above the set of the tiles that it wakes.
var<workgroup> changes: array<u32, MOST_AWAKE>;
var<workgroup> change_count: atomic<u32>;

// The slots that are awake, as a list and as a bit for each.
var<workgroup> awake: array<u32, MOST_AWAKE>;
var<workgroup> awake_count: atomic<u32>;
var<workgroup> awake_bits: array<atomic<u32>, LANES>;

var<workgroup> population: atomic<u32>;

// Set if a tile found no slot or no place in a list. The cells are then wrong, and the part is left to the host.
var<workgroup> has_overflowed: atomic<u32>;

// All ones while an odd generation is being stepped.
var<private> odd: u32;

// The rule's logic steps a row of `SPAN` words.
const SPAN = 1;
alias Window = array<Cells, SPAN>;

fn left_of(row: Window) -> Window {
    return Window(row[0] << Cells(1u));
}

fn right_of(row: Window) -> Window {
    return Window(row[0] >> Cells(1u));
}

fn as_window(row: Word) -> Window {
    return Window(from_planes(Planes(row)));
}

fn side_at(generation: u32) -> u32 {
    return generation / PASS % 2u;
}

fn key_at(cell: vec2<u32>) -> u32 {
    return cell.y / TILE * KEYS_ACROSS + cell.x / TILE;
}

fn corner_of(key: u32) -> vec2<u32> {
    return vec2(key % KEYS_ACROSS, key / KEYS_ACROSS) * TILE;
}

fn neighbour(key: u32, nth: u32) -> u32 {
    return key + nth / 3u * KEYS_ACROSS + nth % 3u - KEYS_ACROSS - 1u;
}

// Tiles in one bucket are about 16 apart, and not along the lines that ships fly on.
fn bucket_of(key: u32) -> u32 {
    return (key + 19u * (key / KEYS_ACROSS)) % BUCKETS;
}

fn find_slot(key: u32) -> u32 {
    var found = ABSENT;
    for (var way = 0; way < WAYS; way++) {
        let slot = bucket_of(key) + u32(way) * BUCKETS;
        found = select(found, slot, atomicLoad(&keys[slot]) == key);
    }
    return found;
}

// Lanes that want the same key try the same slots in the same order, so they all get the same one.
fn find_or_claim_slot(key: u32) -> u32 {
    var found = find_slot(key);
    for (var way = 0; way < WAYS; way++) {
        if found == ABSENT {
            let slot = bucket_of(key) + u32(way) * BUCKETS;
            let claim = atomicCompareExchangeWeak(&keys[slot], NO_KEY, key);
            if claim.exchanged || claim.old_value == key {
                found = slot;
            } else if claim.old_value == NO_KEY {
                // The exchange is allowed to fail for no reason.
                atomicStore(&has_overflowed, 1u);
            }
        }
    }
    if found == ABSENT {
        atomicStore(&has_overflowed, 1u);
    }
    return found;
}

fn load_tile(side: u32, slot: u32) -> Tile {
    return arenas[arena].own.tiles[side][slot];
}

fn load_row(side: u32, slot: u32, y: u32) -> Word {
    return (arenas[arena].own.tiles[side][slot][y / 2u] >> Word(y % 2u * TILE)) & Word(ROW);
}

fn population_of(tile: Tile) -> u32 {
    var cells = 0u;
    for (var i = 0; i < 8; i++) {
        cells += countOneBits(alive(tile[i]));
    }
    return cells;
}

// Whether some rows have cells in their first four columns, at all, and in their last four, as three bits.
fn columns_reached(rows: Word) -> u32 {
    let cells = alive(rows);
    return u32((cells & 0x000f000fu) != 0u) | (u32(cells != 0u) << 1u) | (u32((cells & 0xf000f000u) != 0u) << 2u);
}

// The set of the tiles that have some of a tile's cells in them or in their margins.
fn tiles_reached(tile: Tile) -> u32 {
    let top = tile[0] | tile[1];
    let bottom = tile[6] | tile[7];
    let whole = top | tile[2] | tile[3] | tile[4] | tile[5] | bottom;
    return columns_reached(top) | (columns_reached(whole) << 3u) | (columns_reached(bottom) << 6u);
}

fn note_change(key: u32, woken: u32) {
    let place = atomicAdd(&change_count, 1u);
    if place < MOST_AWAKE {
        changes[place] = (key << 9u) | woken;
    } else {
        atomicStore(&has_overflowed, 1u);
    }
}

fn wake(key: u32) {
    let slot = find_or_claim_slot(key);
    let bit = 1u << (slot / LANES);
    if slot != ABSENT && (atomicOr(&awake_bits[slot % LANES], bit) & bit) == 0u {
        let place = atomicAdd(&awake_count, 1u);
        if place < MOST_AWAKE {
            awake[place] = slot;
        } else {
            atomicStore(&has_overflowed, 1u);
        }
    }
}

// For generation 0, when the table has room.
fn add_tile(key: u32, tile: Tile) {
    arenas[arena].own.tiles[0][bucket_of(key)] = tile;
    atomicStore(&keys[bucket_of(key)], key);
    atomicAdd(&population, population_of(tile));
    note_change(key, tiles_reached(tile) | ITSELF);
}

// A tile and its margin, as 24 rows of 24 cells.
fn gather(side: u32, key: u32) -> array<Word, 24> {
    var slots: array<u32, 9>;
    for (var nth = 0; nth < 9; nth++) {
        slots[nth] = find_slot(neighbour(key, u32(nth)));
    }
    var rows: array<Word, 24>;
    for (var pair = 0; pair < 12; pair++) {
        const FIRST = (pair + 6) / 8 * 3;
        const WORD = (pair + 6) % 8;
        let left = (arenas[arena].own.tiles[side][slots[FIRST]][WORD] >> Word(12u)) & Word(0x000f000fu);
        let middle = arenas[arena].own.tiles[side][slots[FIRST + 1]][WORD];
        let right = arenas[arena].own.tiles[side][slots[FIRST + 2]][WORD] & Word(0x000f000fu);
        rows[2 * pair] = (left & Word(ROW)) | ((middle & Word(ROW)) << Word(4u)) | (right << Word(20u));
        rows[2 * pair + 1] = (left >> Word(TILE)) | ((middle >> Word(TILE)) << Word(4u)) | ((right >> Word(TILE)) << Word(20u));
    }
    return rows;
}

fn without_margin(rows: array<Word, 24>) -> Tile {
    var tile: Tile;
    for (var i = 0; i < 8; i++) {
        tile[i] = ((rows[2 * i + 4] >> Word(4u)) & Word(ROW)) | ((rows[2 * i + 5] >> Word(4u)) << Word(TILE));
    }
    return tile;
}

// Writes a tile's other side: its cells a pass later or, if `is_tracing`, its *trail*, which is every cell that is
// alive at some time from now until then. A traced tile stays awake, so that the next pass overwrites the trail.
fn step_tile(side: u32, slot: u32, is_tracing: bool) {
    let key = atomicLoad(&keys[slot]);
    var rows = gather(side, key);
    let before = without_margin(rows);
    var trail = rows;
    for (var first = 0u; first < PASS; first += UNROLLED) {
        for (var later = 0; later < UNROLLED; later++) {
            odd = 0u - (first + u32(later)) % 2u;
            var above = rows[0];
            for (var y = 1; y < 23; y++) {
                let next = apply_rule(as_window(above), as_window(rows[y]), as_window(rows[y + 1]));
                above = rows[y];
                rows[y] = to_word(next[0].rgb);
                trail[y] |= rows[y];
            }
        }
    }
    if is_tracing {
        rows = trail;
    }
    let after = without_margin(rows);
    arenas[arena].own.tiles[1u - side][slot] = after;

    var changed: Tile;
    for (var i = 0; i < 8; i++) {
        changed[i] = before[i] ^ after[i];
    }
    let woken = tiles_reached(changed);
    if woken == 0u && tiles_reached(after) == 0u {
        // Another lane may or may not find this slot meanwhile, and reads no cells either way.
        atomicStore(&keys[slot], NO_KEY);
    } else if is_tracing {
        note_change(key, ITSELF);
    } else if woken != 0u {
        atomicAdd(&population, population_of(after) - population_of(before));
        note_change(key, woken);
    }
}

struct Pass {
    // The length of `awake`.
    tiles: u32,
    effort: u32,
}

fn step_awake_tiles(side: u32, is_tracing: bool) -> Pass {
    // A lane takes the three tiles above a change, or those level with it, or those below.
    let requests = 3u * min(workgroupUniformLoad(&change_count), MOST_AWAKE);
    if lane == 0u {
        atomicStore(&change_count, 0u);
    }
    for (var i = lane; i < requests; i += LANES) {
        let change = changes[i / 3u];
        for (var across = 0; across < 3; across++) {
            let nth = i % 3u * 3u + u32(across);
            if ((change >> nth) & 1u) == 1u {
                wake(neighbour(change >> 9u, nth));
            }
        }
    }
    let tiles = min(workgroupUniformLoad(&awake_count), MOST_AWAKE);
    if lane == 0u {
        atomicStore(&awake_count, 0u);
    }
    atomicStore(&awake_bits[lane], 0u);
    for (var i = lane; i < tiles; i += LANES) {
        step_tile(side, awake[i], is_tracing);
    }
    storageBarrier();
    return Pass(tiles, 4u + requests / LANES + (PASS / UNROLLED + 2u) * ((tiles + LANES - 1u) / LANES));
}

// Writes the trail of every tile in its other side.
fn trace_tiles(side: u32) -> Pass {
    if lane == 0u {
        atomicStore(&change_count, 0u);
    }
    workgroupBarrier();
    for (var slot = lane; slot < SLOTS; slot += LANES) {
        let key = atomicLoad(&keys[slot]);
        if key != NO_KEY {
            note_change(key, tiles_reached(load_tile(side, slot)) | ITSELF);
        }
    }
    return step_awake_tiles(side, true);
}

fn reset_tiles() {
    for (var slot = lane; slot < SLOTS; slot += LANES) {
        atomicStore(&keys[slot], NO_KEY);
    }
    atomicStore(&awake_bits[lane], 0u);
    if lane == 0u {
        atomicStore(&change_count, 0u);
        atomicStore(&awake_count, 0u);
        atomicStore(&population, 0u);
        atomicStore(&has_overflowed, 0u);
    }
    workgroupBarrier();
}

fn clear_tiles() {
    workgroupBarrier();
    for (var slot = lane; slot < SLOTS; slot += LANES) {
        if atomicLoad(&keys[slot]) != NO_KEY {
            arenas[arena].own.tiles[0][slot] = Tile();
            arenas[arena].own.tiles[1][slot] = Tile();
        }
    }
    storageBarrier();
    reset_tiles();
}
