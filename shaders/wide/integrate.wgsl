// Turns the tables into prefix sums along one step. An invocation takes a line.
//
// A diagonal line that leaves one side of a table comes back at the other. That only changes where its sums start.

@group(0) @binding(1) var<storage, read_write> tables: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let start = invocation.x / batch.stride * batch.segment;
    let end = min(start + batch.segment, batch.panels * batch.size.x * batch.size.y);
    var sum = 0u;
    for (var entry = start + invocation.x % batch.stride; entry < end; entry += batch.stride) {
        sum += tables[entry];
        tables[entry] = sum;
    }
}
