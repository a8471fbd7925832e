// Counts the objects of a colour soup whose groups are all in the table, and its *figures*: the sets of objects from
// different planes that share a cell in some phase.
//
// A figure's kind is the list of its members that are not still lifes. The host gives each kind of oscillator a prime,
// and a still life has 1, so the product over a figure's members stands for its kind. Ships, objects of longer periods
// and large objects have 0. If the box of one overlaps another plane's object, the soup goes back to the host.

const MOST_OBJECTS = 512u;
const MOST_PAIRS = 128u;

// The words of an object in the table: its counter, its prime, its box, and its rows.
const OBJECT_WORDS = 14u;
const OBJECT_ROWS = 6u;

const NO_FIGURE = ~0u;

struct Object {
    // At generation 0, as if it had always been there.
    motion: Motion,
    part: u32,
    entry: u32,
    // Figures are trees of objects. The root has the product of all their primes, and the figure's counter.
    parent: u32,
    product: u32,
    figure: u32,
}

var<workgroup> object_count: atomic<u32>;

// The objects whose boxes overlap.
var<workgroup> pairs: array<u32, MOST_PAIRS>;
var<workgroup> pair_count: atomic<u32>;

fn list_objects(part: u32, generation: u32) {
    for (var i = lane; i < atomicLoad(&group_count); i += LANES) {
        let group = arenas[arena].own.groups[i];
        let velocity = group.motion.velocity;
        let origin = group.corner - velocity * i32(generation / CYCLE);
        let count = table[group.objects];
        let first = atomicAdd(&object_count, count);
        for (var nth = 0u; nth < count && first + nth < MOST_OBJECTS; nth++) {
            let entry = group.objects + 1u + nth * OBJECT_WORDS;
            let motion = Motion(origin + table_point(entry + 2u), origin + table_point(entry + 4u), velocity);
            let place = first + nth;
            arenas[arena].own.objects[place] = Object(motion, part, entry, place, table[entry + 1u], NO_FIGURE);
        }
    }
}

// The objects are in the order of their parts.
fn list_pairs(count: u32) {
    for (var one = lane; one < count; one += LANES) {
        let ours = arenas[arena].own.objects[one];
        for (var other = 0u; arenas[arena].own.objects[other].part < ours.part; other++) {
            let theirs = arenas[arena].own.objects[other].motion;
            let overlaps = all(ours.motion.low <= theirs.high) && all(theirs.low <= ours.motion.high);
            if overlaps && all(ours.motion.velocity == theirs.velocity) {
                let place = atomicAdd(&pair_count, 1u);
                if place < MOST_PAIRS {
                    pairs[place] = (one << 16u) | other;
                } else {
                    atomicStore(&is_in_doubt, 1u);
                }
            }
        }
    }
}

// An object's row `y` from column `x` on, with its even phase in the low half and its odd phase in the high half.
fn object_row(object: Object, x: i32, y: i32) -> u32 {
    let low = object.motion.low;
    return table[object.entry + OBJECT_ROWS + u32(y - low.y)] << u32(low.x - x);
}

fn share_a_cell(one: Object, other: Object) -> bool {
    let left = min(one.motion.low.x, other.motion.low.x);
    var common_cells = 0u;
    for (var y = max(one.motion.low.y, other.motion.low.y); y <= min(one.motion.high.y, other.motion.high.y); y++) {
        common_cells |= object_row(one, left, y) & object_row(other, left, y);
    }
    return common_cells != 0u;
}

fn root_of(object: u32) -> u32 {
    var root = object;
    while arenas[arena].own.objects[root].parent != root {
        root = arenas[arena].own.objects[root].parent;
    }
    return root;
}

// Puts two objects in one figure if they share a cell. Returns false if that cannot be decided here.
fn join(pair: u32) -> bool {
    let one = arenas[arena].own.objects[pair >> 16u];
    let other = arenas[arena].own.objects[pair & 0xffffu];
    if one.product == 0u || other.product == 0u {
        return false;
    }
    let root = root_of(pair >> 16u);
    let child = root_of(pair & 0xffffu);
    if root == child || !share_a_cell(one, other) {
        return true;
    }
    let factors = vec2(arenas[arena].own.objects[root].product, arenas[arena].own.objects[child].product);
    arenas[arena].own.objects[root].product = factors.x * factors.y;
    arenas[arena].own.objects[root].figure = 0u;
    arenas[arena].own.objects[child].parent = root;
    arenas[arena].own.objects[child].figure = NO_FIGURE;
    return factors.x <= ~0u / factors.y;
}

// Gives each figure the counter of its kind.
fn look_up_figures(count: u32) {
    for (var i = lane; i < count; i += LANES) {
        let object = arenas[arena].own.objects[i];
        if object.figure != NO_FIGURE {
            var kind = 0u;
            while kind < KINDS && job.kinds[kind] != object.product {
                kind++;
            }
            arenas[arena].own.objects[i].figure = kind;
            if kind == KINDS {
                atomicStore(&is_in_doubt, 1u);
            }
        }
    }
}

// Returns whether the soup was counted. If it was not, no count has changed.
fn count_objects() -> bool {
    if lane == 0u {
        atomicStore(&pair_count, 0u);
        atomicStore(&is_in_doubt, 0u);
    }
    storageBarrier();
    let count = workgroupUniformLoad(&object_count);
    if count > MOST_OBJECTS {
        return false;
    }
    list_pairs(count);
    let pairs_found = min(workgroupUniformLoad(&pair_count), MOST_PAIRS);
    storageBarrier();
    if lane == 0u {
        for (var i = 0u; i < pairs_found; i++) {
            if !join(pairs[i]) {
                atomicStore(&is_in_doubt, 1u);
            }
        }
    }
    storageBarrier();
    look_up_figures(count);
    if workgroupUniformLoad(&is_in_doubt) != 0u {
        return false;
    }
    for (var i = lane; i < count; i += LANES) {
        let object = arenas[arena].own.objects[i];
        atomicAdd(&results.words[table[object.entry]], 1u);
        if object.figure != NO_FIGURE {
            atomicAdd(&results.words[object.figure], 1u);
        }
    }
    return true;
}
