use super::*;

#[test]
fn an_apgcode_is_read_however_it_was_copied() {
    let glider = board_of("xq4_153");
    assert_eq!(glider.pattern, white(&[(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)]));
    for copied in [
        " xq4_153 \r\n",
        "\u{feff}xq4_153",
        "```\nxq4_153\n```",
        "https://catagolue.hatsya.com/object/xq4_153/b3s23",
    ] {
        assert_eq!(board_of(copied), glider, "{copied}");
    }
}

#[test]
fn a_code_may_name_its_world() {
    let world =
        board_of("coloursoup/C1/k_test/7/B36/S23@colours=majority@size=40x50@edges=wrap").world;
    assert_eq!(
        (world.rule.to_string(), world.layout().is_coupled(), world.space.size()),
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

#[test]
fn an_address_may_end_in_a_slash_and_a_size_may_have_either_cross() {
    let block = board_of("https://catagolue.hatsya.com/object/xs4_33/b3s23/");
    assert_eq!(block, board_of("2o$2o!"));
    assert_eq!(board_of("xs4_33/23/").world.rule.to_string(), "B/S23");
    let released = board_of("hashsoup/C1/test7/highlife@size=32×32@edges=wrap");
    assert_eq!(released.world.space, Space::sized(32, 32, "wrap").unwrap());
}

#[test]
fn a_generations_apgcode_has_lifelibs_numbers_for_its_states() {
    assert_eq!(cells("xq1_11_66_22/g4b2s345"), cells("2A$2B$2C!"));
    assert_eq!(cells("xq1_11_22/g3b2s"), cells("2A$2B!"));
    for (layers, state) in [
        ("1", 'A'),
        ("0_1_1_0_1", 'B'),
        ("0_1_0_0_1", 'C'),
        ("0_1_1_1", 'D'),
        ("0_1_0_1", 'E'),
        ("0_1_1", 'F'),
        ("0_1", 'G'),
    ] {
        assert_eq!(cells(&format!("xp1_{layers}/g8b34s23")), cells(&format!("{state}!")));
    }
    let asked = Reading { rule: "345/2/4".parse().ok(), ..Reading::default() };
    assert_eq!(document(b"xq1_11_66_22", asked).unwrap().cells, cells("2A$2B$2C!"));
    assert_refused("xs1_1_1/g4b2s345", "not an apgcode of a rule of 4 states");
    assert_refused(format!("xs1{}/g4b2s345", "_1".repeat(40)), "not an apgcode");
}

/// lifelib's two halves are 32×31 cells in all, and the seed decides which way round each half lies.
#[test]
fn c2_2_soups_of_a_seed_that_starts_with_l_lie_sideways() {
    let size = |name: &str| cells(name).bounds().unwrap().size();
    let names = ["C2_2/k_test7", "C2_2/ltest7", "C2_2/l_test7", "C2_2k/l_test7"];
    let [upright, sideways] = [Size::new(31, 32), Size::new(32, 31)];
    assert_eq!(
        names.map(|name| size(&format!("hashsoup/{name}"))),
        [upright, upright, sideways, upright]
    );
    let soup = cells("hashsoup/C2_2/l_test7");
    let middle: String =
        (-16..16).map(|x| if soup.get(Point::new(x, 0)).is_alive() { 'O' } else { '.' }).collect();
    assert_eq!((soup.census().population.any, &*middle), (284, ".O...O.O.OOOOO....OOOOO.O.O...O."));
}

#[test]
fn the_symmetries_of_gpu_searches_are_the_usual_ones() {
    let soup = |symmetry: &str| cells(&format!("hashsoup/{symmetry}/l_test7"));
    for (gpus, usual) in [("G1", "C1"), ("G2_2", "C2_2"), ("H4_+1", "D4_+1")] {
        assert_eq!(soup(gpus), soup(usual));
    }
}
