// Searches a batch of soups. A workgroup takes one colour soup at a time, and handles each of its *parts* in turn. A
// part is a plane, or under majority all three.
//
//   make.wgsl     makes the part from its number
//   tiles.wgsl    steps it, on a plane with no sides, until its population repeats
//   groups.wgsl   cuts it into groups of cells, looks each up in the host's table, and checks that no two will meet
//   count.wgsl    counts the soup's objects and colour figures
//
// A soup that cannot be counted here is sent back, as a *report* of its groups.
//
// The host defines PLANES, in a part; CYCLE, the generations between two checks of the population; KINDS, the most
// kinds of figure in the table; ARENA_BYTES; and MOST_EFFORT, for each colour soup. *Effort* is an upper estimate of
// the iterations of all loops. A soup can go about 22,000 past that limit before it ends.
//
// A soup's status is the host's COUNTED, or the place of its report, or 0 if there was no room for the report.

const LANES = 32u;
const PARTS = 3u / PLANES;

// No cell can reach the end of the tiles' coordinates in this time.
const LAST_GENERATION = 16200u;

// A report starts with two words for each part: its generation, or 0 if it did not settle, and where its groups end.
const REPORT = 6144u;
const REPORT_HEADER = 2u * PARTS;

struct Job {
    // The number of the first soup's red plane, eight decimal digits to a word, the lowest first.
    first: vec3<u32>,
    soups: u32,
    // Only these soups may be counted here, and only if they settle before generation `record`.
    first_counted: u32,
    end_counted: u32,
    record: u32,
    workgroups: u32,
    // Where the statuses and the reports start in `results.words`. The counts come first.
    statuses: u32,
    reports: u32,
    // Where the hash index starts in `table`, and its length less one.
    index: u32,
    index_mask: u32,
    kinds: array<u32, KINDS>,
    recipe: Recipe,
}

// A workgroup's own memory. Its tiles are empty between one part and the next.
struct Arena {
    tiles: array<array<Tile, SLOTS + 1u>, 2>,
    seeds: array<u32, MOST_SEEDS>,
    groups: array<Group, MOST_GROUPS>,
    objects: array<Object, MOST_OBJECTS>,
    report: array<u32, REPORT>,
}

struct PaddedArena {
    @size(ARENA_BYTES) own: Arena,
}

struct Results {
    soups_taken: atomic<u32>,
    words_reported: atomic<u32>,
    words: array<atomic<u32>>,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> table: array<u32>;
@group(0) @binding(2) var<storage, read_write> arenas: array<PaddedArena>;
@group(0) @binding(3) var<storage, read_write> results: Results;

var<private> arena: u32;
var<private> lane: u32;

var<workgroup> report_length: atomic<u32>;

// A word that lane 0 passes to the others.
var<workgroup> broadcast: u32;

fn alive(cells: Word) -> u32 {
    return any_plane(Planes(cells));
}

struct Ending {
    // 0 if the part did not settle.
    generation: u32,
    is_known: bool,
    effort: u32,
}

// Steps the part until it is all groups that will never meet. If some are not in the table, the same ones must be
// seen twice, since two things that are only passing each other look like an unknown group too.
fn settle(effort_before: u32, report_start: u32) -> Ending {
    var effort = effort_before;
    var last_population = ~0u;
    var last_unknown = 0u;
    var steady_cycles = 0u;
    for (var generation = CYCLE; generation <= LAST_GENERATION && effort < MOST_EFFORT; generation += CYCLE) {
        for (var start = generation - CYCLE; start < generation; start += PASS) {
            effort += step_awake_tiles(side_at(start), false).effort;
        }
        if workgroupUniformLoad(&has_overflowed) != 0u {
            break;
        }
        let cells = workgroupUniformLoad(&population);
        steady_cycles = select(0u, steady_cycles + 1u, cells == last_population);
        last_population = cells;
        // A ship may be a long way from what it will hit, so surveys come at longer and longer intervals.
        if countOneBits(steady_cycles) != 1u {
            continue;
        }
        let found = survey(side_at(generation), report_start);
        effort += found.effort;
        if found.is_whole && found.is_clear && (found.unknown == 0u || found.unknown == last_unknown) {
            return Ending(generation, found.unknown == 0u, effort);
        }
        if !found.is_whole && steady_cycles >= 4u {
            break;
        }
        last_unknown = found.unknown;
    }
    return Ending(0u, false, effort);
}

fn send_back(soup: u32) {
    storageBarrier();
    let length = workgroupUniformLoad(&report_length);
    if lane == 0u {
        broadcast = job.reports + atomicAdd(&results.words_reported, length);
    }
    let start = workgroupUniformLoad(&broadcast);
    if start + length <= arrayLength(&results.words) {
        for (var i = lane; i < length; i += LANES) {
            atomicStore(&results.words[start + i], arenas[arena].own.report[i]);
        }
        if lane == 0u {
            atomicStore(&results.words[job.statuses + soup], start);
        }
    }
    storageBarrier();
}

fn search(soup: u32) {
    if lane == 0u {
        atomicStore(&report_length, REPORT_HEADER);
        atomicStore(&object_count, 0u);
    }
    var effort = 0u;
    var can_count = soup >= job.first_counted && soup < job.end_counted;
    for (var part = 0u; part < PARTS; part++) {
        let report_start = workgroupUniformLoad(&report_length);
        make_part(3u * soup + part);
        let ending = settle(effort, report_start);
        effort = ending.effort;
        can_count = can_count && ending.is_known && ending.generation < job.record;
        if can_count {
            list_objects(part, ending.generation);
        }
        if lane == 0u {
            if ending.generation == 0u {
                atomicStore(&report_length, report_start);
            }
            arenas[arena].own.report[2u * part] = ending.generation;
            arenas[arena].own.report[2u * part + 1u] = atomicLoad(&report_length);
        }
        clear_tiles();
    }
    if can_count {
        can_count = count_objects();
    }
    if !can_count {
        send_back(soup);
    } else if lane == 0u {
        atomicStore(&results.words[job.statuses + soup], COUNTED);
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    arena = workgroup.x;
    lane = invocation;
    reset_tiles();
    var soup = workgroup.x;
    while soup < job.soups {
        search(soup);
        if lane == 0u {
            broadcast = job.workgroups + atomicAdd(&results.soups_taken, 1u);
        }
        soup = workgroupUniformLoad(&broadcast);
    }
}
