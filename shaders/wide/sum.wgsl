// Adds up each cell's neighbourhood from the taps of its table. A workgroup takes a row of a tile, and an invocation
// four cells of it, so that it reads each tap once for all four.

struct Tap {
    x: i32,
    y: i32,
    weight: i32,
}

@group(0) @binding(1) var<storage> targets: array<Target>;
@group(0) @binding(2) var<storage> taps: array<Tap>;
@group(0) @binding(3) var<storage> tables: array<i32>;
@group(0) @binding(4) var<storage, read_write> sums: array<i32>;

const APART = vec4(0, 1, 2, 3) * i32(WORKGROUP);
const_assert 4u * WORKGROUP == SIDE;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let tile = targets[invocation.y];
    let cell = vec2<i32>(vec2(invocation.x % WORKGROUP, invocation.x / WORKGROUP));
    if cell.y < tile.first.y || any(cell >= tile.end) {
        return;
    }
    // A cell that is off the board gets the sum of one that is on it, which is never read.
    let width = i32(batch.size.x);
    let own = tile.corner + cell.y * width + clamp(cell.x + APART, vec4(tile.first.x), vec4(tile.end.x - 1));
    let ends = select(batch.tap_ends.xy, batch.tap_ends.zw, (tile.parity + u32(cell.x + cell.y)) % 2u == 1u);
    var sum = vec4(0);
    for (var index = ends.x; index < ends.y; index++) {
        let tap = taps[index];
        let at = own + tap.y * width + tap.x;
        sum += tap.weight * vec4(tables[at.x], tables[at.y], tables[at.z], tables[at.w]);
    }
    let at = i32(first_sum(batch.plane, invocation.y)) + cell.y * i32(SIDE) + cell.x + APART;
    sums[at.x] = sum.x;
    sums[at.y] = sum.y;
    sums[at.z] = sum.z;
    sums[at.w] = sum.w;
}
