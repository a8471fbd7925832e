// One generation of a volume. A texel is 32 cells of a row, with the three planes in r, g and b.
// An invocation walks down through some layers at one texel, so that the sum over each layer's 3×3
// cells is made once and serves three layers.
//
// Empty space is skipped. An invocation that stores life stamps its own zone of the volume, and the
// zones that the life can reach, with the time. Where a zone's stamp is old, neither texture has
// any life, and there is nothing to do.
//
// The host defines BIRTH and SURVIVAL, with bit n set for n neighbours; DIAGONALS, whether a cell
// has 26 neighbours or 6; MAJORITY; WRAPS; WALK, the layers for each invocation; and ZONE_ROWS.
// A zone is so many whole rows of one walk.

// The three planes and, under the majority law, the cells that are alive in any.
alias Cells = vec4<u32>;

struct Work {
    // The cells in a row, which need not fill its last texel.
    width: u32,
    first_layer: u32,
    // The generations since all stamps were zero.
    time: u32,
}

@group(0) @binding(0) var source: texture_3d<u32>;
@group(0) @binding(1) var destination: texture_storage_3d<rgba32uint, write>;
@group(0) @binding(2) var<uniform> work: Work;
@group(0) @binding(3) var<storage, read_write> stamps: array<atomic<u32>>;

struct Count {
    ones: Cells,
    twos: Cells,
    fours: Cells,
    eights: Cells,
    sixteens: Cells,
}

fn count_of(cells: Cells) -> Count {
    return Count(cells, Cells(), Cells(), Cells(), Cells());
}

// For counts of up to nine. Digits that are known to be zero cost nothing.
fn sum(a: Count, b: Count, c: Count) -> Count {
    let ones = add3(a.ones, b.ones, c.ones);
    let twos = add3(a.twos, b.twos, c.twos);
    let fours = add3(a.fours, b.fours, c.fours);
    let eights = add3(a.eights, b.eights, c.eights);
    let second = add2(twos.ones, ones.twos);
    let third = add3(fours.ones, twos.twos, second.twos);
    let fourth = add3(eights.ones, fours.twos, third.twos);
    return Count(ones.ones, second.ones, third.ones, fourth.ones, eights.twos | fourth.twos);
}

// `at` may be one texel beyond a side.
fn load(at: vec3<i32>) -> Cells {
    let size = vec3<i32>(textureDimensions(source));
    let wrapped = select(select(at, vec3(0), at >= size), size - 1, at < vec3(0));
    let planes = select(vec3(0u), textureLoad(source, wrapped, 0).rgb, WRAPS || all(wrapped == at));
    return Cells(planes, select(0u, planes.r | planes.g | planes.b, MAJORITY));
}

// The bit of the last cell in this column of texels.
fn last_bit(column: i32) -> u32 {
    return min(work.width - 1u - 32u * u32(column), 31u);
}

// Each cell, with those to its left and right.
fn row_sum(at: vec3<i32>, cells: Cells) -> Count {
    let before = select(31u, (work.width - 1u) % 32u, at.x == 0);
    let left = (cells << Cells(1u)) | (load(at - vec3(1, 0, 0)) >> Cells(before));
    let right = (cells >> Cells(1u)) | (load(at + vec3(1, 0, 0)) << Cells(last_bit(at.x)));
    return sum(count_of(left), count_of(cells), count_of(right));
}

// What the row at `at` adds to the count of the rows beside it.
fn adjacent_row(at: vec3<i32>) -> Count {
    if DIAGONALS {
        return row_sum(at, load(at));
    }
    return count_of(load(at));
}

struct Layer {
    cells: Cells,
    // Each cell, with its neighbours in this layer.
    count: Count,
}

fn layer(at: vec3<i32>) -> Layer {
    let cells = load(at);
    let down = vec3(0, 1, 0);
    return Layer(cells, sum(adjacent_row(at - down), row_sum(at, cells), adjacent_row(at + down)));
}

// What a layer adds to the count of the layers beside it.
fn adjacent_layer(layer: Layer) -> Count {
    if DIAGONALS {
        return layer.count;
    }
    return count_of(layer.cells);
}

// The next state of cells whose count, which includes themselves, is `n`.
fn next_for(cells: Cells, n: u32) -> Cells {
    return pick(cells, Cells(0u - ((BIRTH >> n) & 1u)), Cells(0u - (((SURVIVAL << 1u) >> n) & 1u)));
}

// The rule is a table with the count as its index, and the compiler prunes the table.
fn next_for_four(cells: Cells, count: Count, n: u32) -> Cells {
    let fewer = pick(count.ones, next_for(cells, n), next_for(cells, n + 1u));
    return pick(count.twos, fewer, pick(count.ones, next_for(cells, n + 2u), next_for(cells, n + 3u)));
}

fn next_for_sixteen(cells: Cells, count: Count, n: u32) -> Cells {
    let fewer = pick(count.fours, next_for_four(cells, count, n), next_for_four(cells, count, n + 4u));
    let more = pick(count.fours, next_for_four(cells, count, n + 8u), next_for_four(cells, count, n + 12u));
    return pick(count.eights, fewer, more);
}

// The planes that more than half of the live cells have. Halving the live count moves each of its
// digits down one place, and the highest digit that differs decides.
fn planes_of_most(count: Count) -> Cells {
    var exceeds = count.ones & ~count.twos.wwww;
    exceeds = pick(count.twos ^ count.fours.wwww, exceeds, count.twos);
    exceeds = pick(count.fours ^ count.eights.wwww, exceeds, count.fours);
    exceeds = pick(count.eights ^ count.sixteens.wwww, exceeds, count.eights);
    return exceeds | count.sixteens;
}

fn next_planes(cells: Cells, count: Count) -> vec3<u32> {
    let lives = pick(count.sixteens, next_for_sixteen(cells, count, 0u), next_for_sixteen(cells, count, 16u));
    if !MAJORITY {
        return lives.rgb;
    }
    let inherited = planes_of_most(count);
    let newborn = inherited | Cells(~(inherited.r | inherited.g | inherited.b));
    return (lives.wwww & pick(cells.wwww, newborn, cells)).rgb;
}

// The zone of a texel, which may be one beyond a side.
fn zone(at: vec3<i32>) -> u32 {
    let size = textureDimensions(source).yz;
    let place = (vec2<u32>(at.yz + vec2<i32>(size)) % size) / vec2(ZONE_ROWS, WALK);
    return place.y * ((size.x + ZONE_ROWS - 1u) / ZONE_ROWS) + place.x;
}

// Stamps the zones of a row and of those beside it.
fn stamp_around(at: vec3<i32>) {
    for (var y = -1; y < 2; y++) {
        atomicStore(&stamps[zone(at + vec3(0, y, 0))], work.time + 1u);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let size = textureDimensions(source);
    let first = work.first_layer + invocation.y * WALK;
    var at = vec3<i32>(vec3(invocation.x % size.x, invocation.x / size.x, first));
    if u32(at.y) >= size.y {
        return;
    }
    // A stamp is from the generation being made, the source's, or the one before in the destination.
    if work.time + 1u - atomicLoad(&stamps[zone(at)]) > 2u {
        return;
    }
    let top = at;
    var life = vec3(0u);
    let inside = vec3(0xffffffffu >> (31u - last_bit(at.x)));
    let deeper = vec3(0, 0, 1);
    var above = adjacent_layer(layer(at - deeper));
    var here = layer(at);
    for (; u32(at.z) < min(first + WALK, size.z); at += deeper) {
        let below = layer(at + deeper);
        let count = sum(above, here.count, adjacent_layer(below));
        let planes = next_planes(here.cells, count) & inside;
        textureStore(destination, at, vec4(planes, 0u));
        life |= planes;
        above = adjacent_layer(here);
        here = below;
    }
    if any(life != vec3(0u)) {
        stamp_around(top - deeper);
        stamp_around(top);
        stamp_around(at);
    }
}
