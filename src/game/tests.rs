//! The game's rules, its players and its files.

use proptest::prelude::*;

use super::*;
use crate::engine::Backend;
use crate::format::Text;
use crate::model::{Board, Colour, ColourLaw, Pattern, Point, Rule, Side, World};
use crate::testing::*;

fn as_cells(board: Chessboard, position: &Position) -> Pattern {
    let corner = board.space().unwrap().size().centred().corner();
    let cell = |square: Square| {
        let at = Point::new(square.file.into(), (board.ranks - 1 - square.rank).into());
        Some((corner + at, [Colour::WHITE, Colour::BLUE][position.get(square)? as usize]))
    };
    board.squares().filter_map(cell).collect()
}

fn square(name: &str) -> Square {
    Square::parse(name).unwrap()
}

/// White is to move.
fn game_from(white: &str, black: &str) -> Game {
    let mut position = Position::default();
    for (army, squares) in Army::BOTH.into_iter().zip([white, black]) {
        squares.split(' ').for_each(|name| position.set(square(name), Some(army)));
    }
    Game { positions: vec![position], ..Game::default() }
}

fn played(mut game: Game, turns: &str) -> Game {
    turns.split(' ').for_each(|turn| game.play(turn.parse().unwrap()).unwrap());
    game
}

fn ends() -> impl Strategy<Value = [Side; 2]> {
    use Side::*;
    let walls = [[Absorb; 2], [Reflect; 2], [Absorb, Reflect], [Reflect, Absorb]];
    prop::sample::select([&[[Wrap; 2]], &walls[..]].concat())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_generation_matches_the_reference_engine(
        (width, height) in (5..=26_u64, 5..=26_u64),
        ([left, right], [top, bottom]) in (ends(), ends()),
        tokens in prop::collection::vec(0..4_usize, 26 * 26),
    ) {
        let space = Space::new(Size::new(width, height), [top, right, bottom, left]).unwrap();
        let board = Chessboard::new(space).unwrap();
        let mut position = Position::default();
        for (square, token) in board.squares().zip(tokens) {
            position.set(square, Army::BOTH.get(token).copied());
        }
        let world = World::new(Rule::CONWAY, ColourLaw::Majority, space);
        let start = Board::new(world, as_cells(board, &position)).unwrap();
        for generation in 1..=3 {
            position = board.after(&position, Turn::Pass, Army::White);
            let wanted = stepped(&Backend::Reference, &start, generation).pattern;
            prop_assert_eq!(as_cells(board, &position).differences(&wanted).first_cell(), None);
            let tokens = position.tokens(Army::White) + position.tokens(Army::Black);
            prop_assert_eq!(u128::from(tokens), wanted.census().population.any);
        }
    }
}

#[test]
fn the_opening_is_still_so_that_passing_ends_in_a_draw() {
    let opening =
        game_from("a1 b1 a2 b2 d1 e1 d2 e2 g1 h1 g2 h2", "a7 b7 a8 b8 d7 e7 d8 e8 g7 h7 g8 h8");
    assert_eq!(Game::default(), opening);
    for edges in ["reflect", "absorb", "wrap"] {
        let start = Game::new(None, edges.parse().ok()).unwrap();
        let game = played(start.clone(), &["pass"; MOVE_LIMIT].join(" "));
        assert_eq!(game.position(), start.position());
        assert_eq!(game.ending(), Some(Ending::MoveLimit(None)));
    }
}

#[test]
fn an_army_with_no_tokens_loses_and_so_does_one_that_kills_both() {
    let ending = |white, black| played(game_from(white, black), "pass").ending().unwrap();
    assert_eq!(ending("a1 a2 b1 b2", "f6"), Ending::WipedOut(Army::Black));
    assert_eq!(ending("f6", "a1 a2 b1 b2").winner(), Some(Army::Black));
    assert_eq!(ending("a1", "f6").to_string(), "Black wins: white's move killed both sides");
    let start = game_from("a1 a2 b1 b2 g1 g2 h1 h2", "a7 a8 b7 b8");
    let game = played(start, &["pass"; MOVE_LIMIT].join(" "));
    assert_eq!(game.ending(), Some(Ending::MoveLimit(Some(Army::White))));
}

#[test]
fn a_move_that_is_not_allowed_is_explained() {
    for (turn, said) in [
        ("+a1", "a1 has a token already"),
        ("-c3", "c3 is empty"),
        ("+i1", "squares are a1 to h8"),
        ("+a99", "off the board"),
        ("+a0", "is not a move"),
        ("+é3", "is not a move"),
        ("", "is not a move"),
    ] {
        let refusal = turn.parse().and_then(|turn| Game::default().play(turn)).unwrap_err();
        assert!(refusal.to_string().contains(said), "{refusal}");
    }
}

#[test]
fn taking_back_returns_to_the_humans_last_turn() {
    let mut game = played(Game::default(), "+c3 +c6 pass pass");
    assert!(game.take_back());
    assert_eq!(game, played(Game::default(), "+c3 +c6"));
    assert!(game.take_back() && !game.take_back());
}

/// Searches every line of play to the full depth, with no cut-offs.
fn minimax(game: &Game, depth: u32) -> i32 {
    let army = game.to_move();
    let position = game.position();
    match game.ending().map(Ending::winner) {
        Some(winner) => {
            (1000 - game.turns.len() as i32) * if winner == Some(army) { 1 } else { -1 }
        }
        None if depth == 0 => position.tokens(army) as i32 - position.tokens(army.other()) as i32,
        None => search::all_turns(game.board, position)
            .map(|turn| -minimax(&played(game.clone(), &turn.to_string()), depth - 1))
            .max()
            .unwrap(),
    }
}

#[test]
fn the_computer_finds_a_move_as_good_as_plain_minimax_does() {
    let mut game = Game::new(Some(Size::new(6, 6)), None).unwrap();
    while game.ending().is_none() && game.turns.len() < 8 {
        let after = played(game.clone(), &Player::Computer(2).choose(&game).to_string());
        assert_eq!(-minimax(&after, 2), minimax(&game, 3));
        game.play(Player::Greedy.choose(&game)).unwrap();
    }
    assert!(game.turns.len() >= 4);
}

#[test]
fn each_of_the_quick_players_beats_the_one_below_as_either_colour() {
    for pair in Player::ALL[1..5].windows(2) {
        let tally = |players| Tally::play(&Game { players, ..Game::default() }, 5, || ()).unwrap();
        let won = tally([pair[0], pair[1]]).black + tally([pair[1], pair[0]]).white;
        assert!(won >= 9, "{} won {won} of 10", pair[1]);
    }
}

#[test]
fn a_saved_game_resumes_with_its_board_players_and_seed() {
    let start = Game::new(Some(Size::new(12, 10)), "wrap,top=absorb,bottom=reflect".parse().ok());
    let mut game = Game { players: [Player::Greedy; 2], seed: 9, ..start.unwrap() };
    while let Some(player) = game.player() {
        game.play(player.choose(&game)).unwrap();
        assert_eq!(Game::read(&Text::new("saved", &game.record().unwrap())).as_ref(), Ok(&game));
    }
}

#[test]
fn a_record_may_be_typed_by_hand_and_a_wrong_move_in_it_has_its_place() {
    let read = |text: &str| Game::read(&Text::new("mine", text));
    let typed = read("life+ game\r\n1.+C3 −a8 # hm\r\n2. PASS");
    assert_eq!(typed, Ok(played(Game::default(), "+c3 -a8 pass")));
    let refusal = read("Life+ game\n1. pass +a1").unwrap_err().to_string();
    assert!(refusal.starts_with("mine:2:9: a1 has a token already"), "{refusal}");
    assert!(read("Life+ game\nsize 40x40").unwrap_err().to_string().contains("5 to 26"));
    assert!(read("bo$2bo$3o!").unwrap_err().to_string().contains("not a saved game"));
}

proptest! {
    #![proptest_config(damage::fuzzing())]

    #[test]
    fn a_damaged_record_is_refused_by_name_or_gives_a_game_that_can_be_saved(
        file in damage::damaged(vec![played(Game::default(), "+c3 -a8 pass +h4").record().unwrap().into()]),
    ) {
        match Game::read(&Text::new("test", &String::from_utf8_lossy(&file)).with_plain_blanks()) {
            Ok(game) => prop_assert_eq!(Game::read(&Text::new("saved", &game.record().unwrap())), Ok(game)),
            Err(refusal) => prop_assert!(refusal.to_string().starts_with("test:"), "{}", refusal),
        }
    }
}
