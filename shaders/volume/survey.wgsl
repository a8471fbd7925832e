// Reduces each layer of a volume to its populations and the box around its life.
//
// Everything is a sum or a maximum, so that a report can start as zeros.

struct Report {
    // Red, green, blue and any.
    population: array<atomic<u32>, 4>,
    // The complements of the least x and y, then the greatest x and y plus one.
    edges: array<atomic<u32>, 4>,
}

@group(0) @binding(0) var cells: texture_3d<u32>;
@group(0) @binding(1) var<storage, read_write> reports: array<Report>;

// An invocation for each row.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let size = textureDimensions(cells);
    let y = invocation.x;
    let z = invocation.y;
    if y >= size.y {
        return;
    }
    var population = vec4(0u);
    var edges = vec4(0u, ~y, 0u, y + 1u);
    for (var x = 0u; x < size.x; x++) {
        let planes = textureLoad(cells, vec3(x, y, z), 0).rgb;
        let alive = planes.r | planes.g | planes.b;
        population += countOneBits(vec4(planes, alive));
        if alive != 0u {
            edges[0] = max(edges[0], ~(32u * x + firstTrailingBit(alive)));
            edges[2] = 32u * x + firstLeadingBit(alive) + 1u;
        }
    }
    if population.w != 0u {
        for (var i = 0; i < 4; i++) {
            atomicAdd(&reports[z].population[i], population[i]);
            atomicMax(&reports[z].edges[i], edges[i]);
        }
    }
}
