//! Files of more than eight states.

use super::*;
use crate::model::{Quadtree, State, World};

/// The same four cells in each format.
pub const SAMPLES: [&str; 4] = [
    "x = 4, y = 1, rule = /2/256\nX2pAyO!",
    "x = 4, y = 1, rule = /2/256\nX2p\nA y\nO!",
    "#MCell 4.20\n#GAME Generations\n#RULE /2/256\n#L X2aAjO\n",
    "[M2]\n#R /2/256\n1 24 25 0 0\n1 25 255 0 0\n2 1 2 0 0\n",
];

#[test]
fn every_format_reads_states_of_two_letters() {
    for file in SAMPLES {
        let pattern = board_of(file).laid_out().unwrap().pattern.clone();
        let corner = pattern.bounds().unwrap().corner();
        let states = [0, 1, 2, 3].map(|x| pattern.state(corner + Point::new(x, 0)).0);
        assert_eq!((states, pattern.census().population.any), ([24, 25, 25, 255], 4), "{file}");
    }
}

#[test]
fn every_state_is_saved_and_counted() {
    let world = World { rule: "/2/256".parse().unwrap(), ..World::default() };
    let cells = (1..=255)
        .flat_map(|state| (0..state).map(move |x| (Point::new(x - 70, state), State(state as u8))));
    let board = Board::new(world, Pattern::from_states(cells)).unwrap();
    assert!(board.states().iter().all(|(State(state), cells)| cells == state.into()));
    assert_eq!(board_of(rle_of(&board)), board);

    let (tree, mut file) = (Quadtree::of(&board.pattern).unwrap(), Vec::new());
    assert_eq!(tree.states(), board.states());
    macrocell::write(&tree, world, 0, &Notes::default(), &mut file).unwrap();
    assert_eq!(board_of(file).laid_out().unwrap().pattern, board.pattern);
}

#[test]
fn a_state_that_the_rule_lacks_is_refused_where_it_stands() {
    for (file, said) in [
        (
            "x = 1, y = 1, rule = JvN29\npE!",
            "test:2:2: state 29 is beyond the last state, which is 28",
        ),
        ("x = 1, y = 1, rule = /2/256\nyP!", "state 256 is beyond"),
        ("x = 1, y = 1, rule = /2/9\nI!", "`I` is beyond the last state, which is 8"),
        ("x = 1, y = 1, rule = JvN29\np2A!", "expected the second letter"),
        ("x = 1, y = 1, rule = JvN29\nAp", "cut off in the middle of a state"),
        ("[M2]\n#R JvN29\n1 0 0 0 29", "state 29 is beyond"),
        (
            "x = 1, y = 1, rule = Late\nH!\n@RULE Late\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n",
            "there is no state 8",
        ),
    ] {
        assert_refused(file, said);
    }
}
