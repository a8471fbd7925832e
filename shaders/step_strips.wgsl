// Steps tiles by DEPTH generations with no exchange between invocations, which suits an adapter
// with few lanes and slow barriers.
//
// An invocation walks down a strip, ROWS rows at a time. The rows fall through a chain of stages,
// one a generation. A stage remembers the last two rows that it was given, so for each new one it
// can turn out the next generation of the row before.
//
// The host defines DEPTH, ROWS and WORKGROUP.

struct Stage {
    above: Window,
    middle: Window,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let strip = i32(invocation.x);
    let strips_down = TILE_SIDE / work.length;
    let tile = strip / (STRIPS_ACROSS * strips_down);
    if tile >= work.count {
        return;
    }
    job = jobs[work.first + tile];
    first_word = strip % STRIPS_ACROSS * WIDTH;

    let part = part_awake(job);
    let top = part.first.y + strip / STRIPS_ACROSS % strips_down * work.length;
    let bottom = min(top + work.length, part.end.y);
    if top >= bottom || strip_sleeps(part, first_word) {
        return;
    }

    find_sides();
    var stages: array<Stage, DEPTH>;
    for (var y = top - DEPTH; y < bottom + DEPTH; y += ROWS) {
        var rows: array<Window, ROWS>;
        for (var r = 0; r < ROWS; r++) {
            rows[r] = load_window(y + r);
        }
        for (var stage = 0; stage < DEPTH; stage++) {
            begin_generation(stage);
            for (var r = 0; r < ROWS; r++) {
                let last = stages[stage];
                stages[stage] = Stage(last.middle, rows[r]);
                rows[r] = step_row(last.above, last.middle, rows[r], y + r - stage - 1);
            }
        }
        for (var r = 0; r < ROWS; r++) {
            let finished = y + r - DEPTH;
            if finished >= top && finished < bottom {
                store_window(rows[r], finished);
            }
        }
    }
}
