// Adds up each cell's neighbourhood from the taps of its table. An invocation takes a cell.

struct Tap {
    x: i32,
    y: i32,
    weight: i32,
}

@group(0) @binding(1) var<storage> targets: array<Target>;
@group(0) @binding(2) var<storage> taps: array<Tap>;
@group(0) @binding(3) var<storage> tables: array<i32>;
@group(0) @binding(4) var<storage, read_write> sums: array<i32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let tile = targets[invocation.y];
    let cell = vec2<i32>(vec2(invocation.x % SIDE, invocation.x / SIDE));
    if any(cell < tile.first) || any(cell >= tile.end) {
        return;
    }
    let width = i32(batch.size.x);
    let own = tile.corner + cell.y * width + cell.x;
    let ends = select(batch.tap_ends.xy, batch.tap_ends.zw, (tile.parity + u32(cell.x + cell.y)) % 2u == 1u);
    var sum = 0;
    for (var index = ends.x; index < ends.y; index++) {
        let tap = taps[index];
        sum += tap.weight * tables[own + tap.y * width + tap.x];
    }
    sums[first_sum(batch.plane, invocation.y) + invocation.x] = sum;
}
