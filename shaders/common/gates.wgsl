// Logic gates on whole words. A number is held as one word for each binary digit, and so 32 of them
// are added at once. The shader that uses these defines Cells.

struct Sum2 {
    ones: Cells,
    twos: Cells,
}

fn add2(a: Cells, b: Cells) -> Sum2 {
    return Sum2(a ^ b, a & b);
}

fn add3(a: Cells, b: Cells, c: Cells) -> Sum2 {
    let two = add2(a, b);
    return Sum2(two.ones ^ c, two.twos | (two.ones & c));
}

// Each bit from `one` where `choice` is set, and from `zero` where it is not.
fn pick(choice: Cells, zero: Cells, one: Cells) -> Cells {
    return (zero & ~choice) | (one & choice);
}
