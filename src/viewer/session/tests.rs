//! History and edits, checked against a plain record of every board.

use proptest::prelude::*;

use super::*;
use crate::engine::gpu::UPLOADED;
use crate::model::{
    Board, Colour, Flip, Orientation, Pattern, Point, Rect, Rule, Size, Space, World,
};
use crate::testing::*;

fn session(board: Board, backend: Backend, budget: usize) -> Session<Board> {
    Session::with_budget(Setup::new("test", board), backend, budget).wait().unwrap()
}

fn run_to(session: &mut Session<Board>, goal: u64) {
    while session.generation() < goal || !session.is_in_step() {
        session.advance(goal).wait().unwrap();
    }
}

fn seek(session: &mut Session<Board>, to: Moment) -> Board {
    session.seek(to).wait().unwrap();
    run_to(session, to.generation);
    session.run.board().wait().unwrap()
}

fn edited(rle: &str, edit: Edit) -> Result<Pattern> {
    let board = board(Space::sized(20, 20, "absorb")?, cells(rle));
    let mut session = session(board, Backend::on(gpu()), HISTORY_BYTES);
    session.edit(0, edit).wait()?;
    Ok(session.run.board().wait()?.pattern)
}

#[test]
fn each_edit_changes_just_what_it_says() {
    let region = Rect { x: 0, y: 0, width: 2, height: 1 };
    let at = Point::new;
    let moved = |orientation: Orientation, to: Point| Edit::Move { region, orientation, to };
    for (edit, wanted) in [
        (Edit::Paint(vec![at(1, 0), at(0, 1), at(10, 0)], Colour::CYAN.into()), "AFD$F!"),
        (Edit::Paint(vec![at(0, 0)], Colour::EMPTY.into()), ".BD!"),
        (Edit::Clear(region), "2.D!"),
        (Edit::Paste(cells("2B$B!")), "CBD$B!"),
        (moved(Orientation::default(), at(1, 0)), ".AF!"),
        (moved(Orientation { flip: Some(Flip::LeftRight), quarter_turns: 0 }, at(0, 0)), "BAD!"),
        (moved(Orientation { flip: None, quarter_turns: 1 }, at(0, 0)), "A.D$B!"),
    ] {
        assert_eq!(edited("ABD!", edit.clone()), Ok(cells(wanted)), "{edit:?}");
    }
    let error = edited("ABD!", moved(Orientation::default(), at(9, 0))).unwrap_err();
    assert!(error.to_string().contains("outside the board"));
    let region = Size::new(10, 10).centred();
    let filled =
        edited("A!", Edit::Fill { region, colour: Colour::CYAN.into(), seed: 1 }).unwrap().census();
    assert_eq!((filled.bounds, filled.population.red), (Some(region), 0));
    assert!((30..70).contains(&filled.population.green));
}

#[derive(Clone, Debug)]
enum Operation {
    Run(u64),
    Back(u64),
    Paint(Point),
    ChangeRule,
    Undo,
    Redo,
    Checkpoint,
}

fn operations() -> impl Strategy<Value = Vec<Operation>> {
    let operation = prop_oneof![
        3 => (1..20_u64).prop_map(Operation::Run),
        1 => (1..20_u64).prop_map(Operation::Back),
        3 => points(8).prop_map(Operation::Paint),
        1 => Just(Operation::ChangeRule),
        2 => Just(Operation::Undo),
        2 => Just(Operation::Redo),
        2 => Just(Operation::Checkpoint),
    ];
    prop::collection::vec(operation, 1..40)
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The model keeps the board before and after every edit, and steps with the reference engine.
    #[test]
    fn any_walk_through_history_shows_the_board_that_was_there(operations in operations()) {
        let first = soup_board(20, 20, "wrap");
        let mut session = session(first.clone(), Backend::cpu(), HISTORY_BYTES);
        let mut now = first.clone();
        let mut done = Vec::<[Board; 2]>::new();
        let mut undone = Vec::new();
        for (gesture, operation) in (0..).zip(operations) {
            let before = now.clone();
            let timeline = &session.timeline;
            let to = match operation {
                Operation::Run(count) => {
                    now = stepped(&Backend::Reference, &now, count);
                    Some(timeline.at(now.generation))
                }
                Operation::Back(count) => {
                    let generation = now.generation.saturating_sub(count);
                    undone.extend(done.split_off(done.partition_point(|[_, after]| after.generation <= generation)).into_iter().rev());
                    let from = done.last().map_or(&first, |[_, after]| after);
                    now = stepped(&Backend::Reference, from, generation - from.generation);
                    Some(timeline.at(generation))
                }
                Operation::Undo => {
                    undone.extend(done.pop().inspect(|[before, _]| now = before.clone()));
                    timeline.undone()
                }
                Operation::Redo => {
                    done.extend(undone.pop().inspect(|[_, after]| now = after.clone()));
                    timeline.redone()
                }
                Operation::Checkpoint => session.take_checkpoint().wait().map(|()| None).unwrap(),
                Operation::Paint(cell) => {
                    let colour = now.pattern.get(cell) ^ Colour::YELLOW;
                    now.pattern.set(cell, colour);
                    session.edit(gesture, Edit::Paint(vec![cell], colour.into())).wait().map(|_| None).unwrap()
                }
                Operation::ChangeRule => {
                    now.world.rule = if now.world.rule == Rule::CONWAY { "B36/S23".parse().unwrap() } else { Rule::CONWAY };
                    session.edit(gesture, Edit::World { world: now.world, cropped: false }).wait().map(|_| None).unwrap()
                }
            };
            if matches!(operation, Operation::Paint(_) | Operation::ChangeRule) {
                done.push([before, now.clone()]);
                undone.clear();
            }
            let to = to.unwrap_or(session.now());
            prop_assert_eq!(&seek(&mut session, to), &now, "after {:?}", operation);
            prop_assert_eq!(session.has_unsaved_edits(), !done.is_empty());
        }
    }
}

#[test]
fn a_scenarios_moves_are_made_again_in_a_replay() {
    let mut session = Session::new(open("chessboard").unwrap(), Backend::cpu()).wait().unwrap();
    run_to(&mut session, 10);
    let wanted = session.run.board().wait().unwrap();
    let ten = session.now();
    let two = session.timeline.at(2);
    seek(&mut session, two);
    assert_eq!(seek(&mut session, ten), wanted);
    assert_ne!(stepped(&Backend::cpu(), &open("chessboard").unwrap().board, 10), wanted);
}

#[test]
fn history_stays_within_its_budget_by_forgetting_the_oldest_edits() {
    let mut session = session(board(Space::INFINITE, Pattern::default()), Backend::cpu(), 20_000);
    let mut forgot = false;
    for x in 0..40 {
        let paint = Edit::Paint(vec![Point::new(x, 0)], Colour::RED.into());
        forgot |= session.edit(x as u64, paint).wait().unwrap();
        session.take_checkpoint().wait().unwrap();
    }
    let mut left = 40;
    while let Some(earlier) = session.timeline.undone() {
        left -= 1;
        assert_eq!(seek(&mut session, earlier).pattern, cells(&format!("{left}A!")));
    }
    assert!(forgot && (28..=33).contains(&left) && session.has_unsaved_edits(), "{left}");
}

#[test]
fn cropping_to_a_smaller_board_is_undone_with_its_cells() {
    let first = soup_board(30, 30, "wrap");
    let mut session = session(first.clone(), Backend::on(gpu()), HISTORY_BYTES);
    let smaller = World { space: Space::sized(10, 10, "reflect").unwrap(), ..first.world };
    assert!(session.edit(1, Edit::World { world: smaller, cropped: false }).wait().is_err());
    assert_eq!(session.run.board().wait().unwrap(), first);
    session.edit(2, Edit::World { world: smaller, cropped: true }).wait().unwrap();
    assert_eq!(session.run.census().wait().unwrap().bounds, smaller.space.closed());
    let earlier = session.timeline.undone().unwrap();
    assert_eq!(seek(&mut session, earlier), first);
}

#[test]
fn a_partner_follows_edits_and_replays_and_shows_a_difference() {
    let mut session = session(soup_board(40, 40, "wrap"), Backend::on(gpu()), HISTORY_BYTES);
    session.compare_with(Some(Backend::cpu()), false).wait().unwrap();
    run_to(&mut session, 20);
    session.edit(1, Edit::Clear(Size::new(9, 9).centred())).wait().unwrap();
    run_to(&mut session, 40);
    let back = session.timeline.at(30);
    seek(&mut session, back);
    let Session { run, partner: Some(partner), .. } = &mut session else { panic!("no partner") };
    let verdict = partner.verify(run).wait().unwrap();
    assert_eq!((verdict.verified, verdict.differing), (Some(30), 0));
    partner.run.flip(&cells("B!")).wait().unwrap();
    assert_eq!(partner.verify(run).wait().unwrap().differing, 1);
    assert_eq!(partner.differences, cells("B!"));
}

#[test]
fn editing_one_cell_of_a_16384_board_uploads_one_tile() {
    let mut session = session(soup_board(16384, 16384, "wrap"), Backend::on(gpu()), HISTORY_BYTES);
    let cell = Point::new(1000, -2000);
    let loaded = UPLOADED.get();
    let colour = session.run.get(cell).wait().unwrap() ^ Colour::WHITE.into();
    session.edit(0, Edit::Paint(vec![cell], colour)).wait().unwrap();
    assert_eq!((UPLOADED.get() - loaded, session.run.get(cell).wait()), (32 << 10, Ok(colour)));
}
