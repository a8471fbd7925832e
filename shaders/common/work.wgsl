// What a dispatch of a step kernel is given. Mirrors `gpu::step::Work`.

struct Work {
    // The range of jobs to step.
    first: i32,
    count: i32,
    // The generations in this pass, for a kernel that is not compiled for one depth.
    depth: i32,
    // The rows in a strip, a power of two, for a kernel that can vary it.
    length: i32,
    // 1 if the pass starts from an odd generation.
    parity: i32,
}

// All the jobs of a dispatch are in one bank.
@group(0) @binding(0) var destination: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(1) var<uniform> work: Work;
@group(0) @binding(2) var<storage> jobs: array<Job>;
