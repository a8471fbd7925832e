// Steps tiles by one generation of a rule of up to 256 states. Eight bit-planes would not fit in registers as bands do.
//
// A workgroup takes 32 rows of a tile, and an invocation walks down ROWS rows of one word.
//
// The host defines ROWS and WORKGROUP. It writes `next_states` from the rule's gates, or takes it from `lookup.wgsl`.

const BAND_ROWS = WORKGROUP / TILE_WORDS * ROWS;
const BANDS = TILE_SIDE / BAND_ROWS;

// A word of cells and those around them, in reading order.
alias Nine = array<States, 9>;

// A word of cells, with the cell to the left of each and the one to its right.
struct Row {
    left: States,
    own: States,
    right: States,
}

fn load_row(job: Job, word: i32, y: i32) -> Row {
    var row: Row;
    var line = find_line(job, y);
    for (var part = 0; part < PARTS; part++) {
        var seam = Seam();
        if SEAM {
            seam = load_seam(job, line);
        }
        let own = line_word(job, line, seam, word);
        row.left[part] = (own << Planes(1u)) | (line_word(job, line, seam, word - 1) >> Planes(31u));
        row.own[part] = own;
        row.right[part] = (own >> Planes(1u)) | (line_word(job, line, seam, word + 1) << Planes(31u));
        line.slots += 1u;
    }
    return row;
}

fn store_word(job: Job, word: i32, y: i32, states: States) {
    let on_board = Planes(bits_between(job.low.x - 32 * word, job.high.x - 32 * word));
    for (var part = 0; part < PARTS; part++) {
        let corner = slot_corner(job.around[4] + u32(part));
        textureStore(destination, corner.xy + vec2(word, y), corner.z, states[part] & on_board);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let job = jobs[work.first + i32(group.x) / BANDS];
    let word = i32(lane) % TILE_WORDS;
    let first_row = i32(group.x) % BANDS * BAND_ROWS + i32(lane) / TILE_WORDS * ROWS;
    let awake = part_awake(job);
    let top = max(first_row, awake.first.y);
    let bottom = min(first_row + ROWS, awake.end.y);
    if top >= bottom || 32 * word >= awake.end.x || 32 * (word + 1) <= awake.first.x {
        return;
    }

    var above = load_row(job, word, top - 1);
    var middle = load_row(job, word, top);
    for (var y = top; y < bottom; y++) {
        let below = load_row(job, word, y + 1);
        store_word(job, word, y, next_states(Nine(
            above.left, above.own, above.right,
            middle.left, middle.own, middle.right,
            below.left, below.own, below.right,
        )));
        above = middle;
        middle = below;
    }
}
