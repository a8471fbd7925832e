// Runs thousands of small soups until they settle. A workgroup takes one, with its three planes in
// a square arena, and each invocation holds a row in registers.
//
// A *part* is a plane, or under majority all three. Cells leave the arena by being written to the soup's report, each
// with its generation. All of a part's cells leave once it repeats or runs out of time. Cells that touch the rim leave
// early, in case they are a ship, which the host checks. That place is then *watched* for as long as a ship would be
// near. If other cells come there, the whole part leaves, and the host goes on stepping it.
//
// The host defines SPAN, the words in a row; TOGETHER, whether the law is majority; REPORT, the words
// in a report; CUT and WATCH, the radii about a touch; WATCH_TIME; and LAST_GENERATION.

alias Planes = vec3<u32>;

// A row's cells are dealt among its words: cell x is bit x / SPAN of word x % SPAN.
alias Window = array<Cells, SPAN>;

const SIDE = 32 * SPAN;
const SOUP_SIDE = 32;

// A part that is the same after this long has settled. The common periods all divide it.
const CYCLE = 24u;

// A report starts with its length and each plane's last generation.
const HEADER = 4u;

// An event is one of these, with a plane, y and x in its lower bytes. The highest is handled first.
const TOUCH = 1u << 24u;
const INTRUSION = 2u << 24u;
const SETTLED = 3u << 24u;

@group(0) @binding(0) var<storage> soups: array<array<vec4<u32>, SOUP_SIDE>>;
@group(0) @binding(1) var<storage, read_write> reports: array<array<u32, REPORT>>;

// By word, plane and row, so that neighbouring lanes use neighbouring banks.
var<workgroup> arena: array<array<array<u32, SIDE>, 3>, SPAN>;
var<workgroup> event: atomic<u32>;
var<workgroup> changed: atomic<u32>;
var<workgroup> reported: atomic<u32>;

// All ones while an odd generation is being stepped.
var<private> odd: u32;

// The columns of a row that are watched, in some planes, until some generation.
struct Watch {
    low: i32,
    high: i32,
    planes: u32,
    until: u32,
}

fn any_plane(planes: Planes) -> u32 {
    return planes.r | planes.g | planes.b;
}

// A bit for each plane that has any cells.
fn occupied(planes: Planes) -> u32 {
    return any_plane(select(Planes(), Planes(1u, 2u, 4u), planes != Planes()));
}

// The inverse of `occupied`: all ones in each plane that has its bit set.
fn spread(planes: u32) -> Planes {
    return select(Planes(), Planes(~0u), (Planes(planes) & Planes(1u, 2u, 4u)) != Planes());
}

// The planes of every part that includes any of `planes`.
fn parts_of(planes: u32) -> u32 {
    return select(planes, 7u, TOGETHER && planes != 0u);
}

// For each cell of a row, the one to its left.
fn left_of(row: Window) -> Window {
    var left: Window;
    left[0] = row[SPAN - 1] << Cells(1u);
    for (var i = 1; i < SPAN; i++) {
        left[i] = row[i - 1];
    }
    return left;
}

fn right_of(row: Window) -> Window {
    var right: Window;
    for (var i = 1; i < SPAN; i++) {
        right[i - 1] = row[i];
    }
    right[SPAN - 1] = row[0] >> Cells(1u);
    return right;
}

// The bits of word `i` that are left of column `x`.
fn columns_before(i: i32, x: i32) -> u32 {
    let count = u32(clamp((x - i + SPAN - 1) / SPAN, 0, 32));
    return select((1u << count) - 1u, ~0u, count == 32u);
}

fn within(row: Window, low: i32, high: i32, planes: u32) -> Window {
    var kept: Window;
    for (var i = 0; i < SPAN; i++) {
        let columns = columns_before(i, high) & ~columns_before(i, low);
        kept[i] = from_planes(row[i].rgb & Planes(columns) & spread(planes));
    }
    return kept;
}

fn folded(row: Window) -> Planes {
    var all = Planes();
    for (var i = 0; i < SPAN; i++) {
        all |= row[i].rgb;
    }
    return all;
}

// A false match does no harm, since the host steps on from where the arena left off.
fn fingerprint(row: Window) -> Planes {
    var sum = Planes();
    for (var i = 0; i < SPAN; i++) {
        sum = (sum ^ (sum >> Planes(15u))) * 0x9e3779b1u + row[i].rgb;
    }
    return sum;
}

fn load_soup(soup: u32, y: i32) -> Window {
    let own = y - (SIDE - SOUP_SIDE) / 2;
    let cells = select(Planes(), soups[soup][clamp(own, 0, SOUP_SIDE - 1)].rgb, own >= 0 && own < SOUP_SIDE);
    var row: Window;
    for (var i = 0; i < SPAN; i++) {
        var dealt = Planes();
        for (var bit = 0; bit < SOUP_SIDE / SPAN; bit++) {
            dealt |= ((cells >> Planes(u32(bit * SPAN + i))) & Planes(1u)) << Planes(u32(bit));
        }
        row[i] = from_planes(dealt << Planes(u32((SIDE - SOUP_SIDE) / 2 / SPAN)));
    }
    return row;
}

fn store_row(row: Window, y: i32) {
    for (var i = 0; i < SPAN; i++) {
        arena[i][0][y] = row[i].r;
        arena[i][1][y] = row[i].g;
        arena[i][2][y] = row[i].b;
    }
}

// The rim is empty whenever the arena is stepped, so it stands in for the rows beyond.
fn load_row(wanted: i32) -> Window {
    let y = clamp(wanted, 0, SIDE - 1);
    var row: Window;
    for (var i = 0; i < SPAN; i++) {
        row[i] = from_planes(Planes(arena[i][0][y], arena[i][1][y], arena[i][2][y]));
    }
    return row;
}

// The event for a cell of this row that is on the rim, if there is one.
fn touch(row: Window, y: i32) -> u32 {
    var found = 0u;
    for (var i = 0; i < SPAN; i++) {
        let sides = select(0u, 1u, i == 0) | select(0u, 1u << 31u, i == SPAN - 1);
        let rim = row[i].rgb & Planes(select(sides, ~0u, y == 0 || y == SIDE - 1));
        if any_plane(rim) != 0u {
            let plane = firstTrailingBit(occupied(rim));
            let x = firstTrailingBit(any_plane(rim & spread(1u << plane))) * u32(SPAN) + u32(i);
            found = TOUCH | (plane << 16u) | (u32(y) << 8u) | x;
        }
    }
    return found;
}

// Writes each live cell of a row to the report: its generation, its colour, y and x.
fn report(soup: u32, row: Window, y: i32, generation: u32) {
    for (var i = 0; i < SPAN; i++) {
        for (var rest = any_plane(row[i].rgb); rest != 0u; rest &= rest - 1u) {
            let bit = firstTrailingBit(rest);
            let colour = occupied(row[i].rgb & Planes(1u << bit));
            let place = HEADER + atomicAdd(&reported, 1u);
            if place < u32(REPORT) {
                reports[soup][place] = (generation << 19u) | (colour << 16u) | (u32(y) << 8u) | (bit * u32(SPAN) + u32(i));
            }
        }
    }
}

@compute @workgroup_size(SIDE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let soup = group.x;
    let y = i32(lane);
    var row = load_soup(soup, y);
    var watch: Watch;
    var last_hash = fingerprint(row);
    var generation = 0u;
    var running = 7u;
    var settled = 0u;
    if lane == 0u {
        atomicStore(&event, 0u);
        atomicStore(&changed, 0u);
        atomicStore(&reported, 0u);
    }
    workgroupBarrier();

    while running != 0u {
        var own = touch(row, y);
        if generation < watch.until {
            let intruders = occupied(folded(within(row, watch.low, watch.high, watch.planes)));
            own = select(own, INTRUSION | (firstTrailingBit(intruders) << 16u), intruders != 0u);
        }
        if own != 0u {
            atomicMax(&event, own);
        }
        store_row(row, y);
        workgroupBarrier();
        let above = load_row(y - 1);
        let below = load_row(y + 1);
        let ended = select(settled & running, running, generation == LAST_GENERATION);
        let happened = max(workgroupUniformLoad(&event), select(0u, SETTLED | (firstTrailingBit(ended) << 16u), ended != 0u));

        if happened == 0u {
            // Most of an arena is empty, and whole waves skip this.
            if any_plane(folded(above) | folded(row) | folded(below)) != 0u {
                odd = 0u - (generation & 1u);
                row = apply_rule(above, row, below);
            }
            generation++;
            if generation % CYCLE == 0u {
                let new_hash = fingerprint(row);
                if any(new_hash != last_hash) {
                    atomicOr(&changed, occupied(new_hash ^ last_hash));
                }
                last_hash = new_hash;
                settled = ~parts_of(workgroupUniformLoad(&changed));
                if lane == 0u {
                    atomicStore(&changed, 0u);
                }
            }
            continue;
        }

        let part = parts_of(1u << ((happened >> 16u) & 3u));
        var leaving = within(row, 0, SIDE, part);
        if happened < INTRUSION {
            let at = vec2<i32>(vec2(happened, happened >> 8u) & vec2(255u));
            leaving = within(row, at.x - CUT, at.x + CUT + 1, select(0u, part, abs(y - at.y) <= CUT));
            if abs(y - at.y) <= WATCH {
                if generation >= watch.until {
                    watch = Watch(SIDE, 0, 0u, 0u);
                }
                watch = Watch(min(watch.low, at.x - WATCH), max(watch.high, at.x + WATCH + 1), watch.planes | part, generation + WATCH_TIME);
            }
        } else {
            running &= ~part;
            if lane < 3u && ((part >> lane) & 1u) == 1u {
                reports[soup][1u + lane] = generation;
            }
        }
        report(soup, leaving, y, generation);
        for (var i = 0; i < SPAN; i++) {
            row[i] = from_planes(row[i].rgb ^ leaving[i].rgb);
        }
        if lane == 0u {
            atomicStore(&event, 0u);
        }
        workgroupBarrier();
    }
    if lane == 0u {
        reports[soup][0] = HEADER + atomicLoad(&reported);
    }
}
