use super::*;

#[test]
fn an_apgcode_is_read_however_it_was_copied() {
    let glider = from_bytes(b"xq4_153").unwrap().0;
    assert_eq!(glider.pattern, white(&[(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)]));
    for copied in [
        " xq4_153 \r\n",
        "\u{feff}xq4_153",
        "```\nxq4_153\n```",
        "https://catagolue.hatsya.com/object/xq4_153/b3s23",
    ] {
        assert_eq!(
            from_bytes(copied.as_bytes()).unwrap().0,
            from_bytes(b"xq4_153").unwrap().0,
            "{copied}"
        );
    }
}

#[test]
fn a_code_may_name_its_world() {
    let world =
        from_bytes(b"coloursoup/C1/k_test/7/B36/S23@colours=majority@size=40x50@edges=wrap")
            .unwrap()
            .0
            .world;
    assert_eq!(
        (world.rule.to_string(), world.is_coupled(), world.space.size()),
        ("B36/S23".into(), true, Size::new(40, 50))
    );
}

#[test]
fn a_wrong_code_is_refused_with_its_fault() {
    assert_refused("xs4_", "cut short");
    assert_refused("xs4_33y", "cut short");
    assert_refused("xs4_3!", "no `!`");
    assert_refused("xs4_33 xs4_33", "one apgcode");
    assert_refused("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "does not hold its cells");
    assert_refused("hashsoup/C3/k_test7", "not a symmetry");
    assert_refused("coloursoup/C1/k_test", "a soup is written");
    assert_refused(format!("xs4_{}", "z".repeat(1 << 17)), "too long");
}
