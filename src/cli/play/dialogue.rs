//! The game in text, a line at a time.

use std::io::{self, BufRead, Read};
use std::path::Path;

use crate::cli::console;
use crate::fault::{Fault, Result};
use crate::format::Destination;
use crate::game::{Army, Game, MOVE_LIMIT, Player, Square};

const HELP: &str = "\
+c3 adds your token, -d4 removes anyone's, and pass does neither; then a generation goes by.
An army with no tokens loses. You can also type hint, back, moves, save FILE, help or quit.";

const LONGEST_LINE: u64 = 4096;

/// Plays until the game or the input ends, saving to `file` after every move.
pub fn play(mut game: Game, mut file: Option<Destination>) -> Result<()> {
    if game.players.contains(&Player::Human) {
        console::print(HELP)?;
    }
    loop {
        if let Some(Err(failure)) = file.as_ref().map(|file| game.save(file)) {
            console::error(failure);
            file = None;
        }
        console::print(diagram(&game))?;
        match game.player() {
            Some(Player::Human) if ask(&mut game, &mut file)? => {}
            Some(Player::Human) => break,
            Some(player) => {
                let turn = player.choose(&game);
                console::print(format_args!("{} ({player}) plays {turn}", game.to_move().title()))?;
                game.play(turn)?;
            }
            None => break,
        }
    }
    match (game.ending(), file) {
        (Some(ending), _) => console::print(ending),
        (None, Some(file)) => {
            console::print(format!("Go on with: lifeplus play --resume {}", file.path().display()))
        }
        (None, None) if game.turns().is_empty() => Ok(()),
        (None, None) => console::print(format_args!(
            "To go on later, put these lines in a file for --resume:\n{}",
            game.record()?.trim_end()
        )),
    }
}

/// Reads commands until the position changes. Returns false if the player quits.
fn ask(game: &mut Game, file: &mut Option<Destination>) -> Result<bool> {
    loop {
        console::print_with(|out| write!(out, "{} to move: ", game.to_move().title()))?;
        let Some(line) = read_line()? else { return console::print("").map(|()| false) };
        let (command, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let reply = match command.to_lowercase().as_str() {
            "" => continue,
            "quit" | "q" | "exit" => return Ok(false),
            "help" | "?" => Ok(HELP.into()),
            "hint" => Ok(format!("Try {}", Player::Human.choose(game))),
            "moves" => Ok(game.move_list().join("\n")),
            "back" | "undo" if game.take_back() => return Ok(true),
            "back" | "undo" => Err(Fault::input("you have no move to take back")),
            "save" if rest.is_empty() => Err(Fault::input("say where, as in: save mine.game")),
            "save" => super::new_file(Path::new(rest.trim()), file.as_ref().map(Destination::path))
                .and_then(|destination| {
                    game.save(&destination)?;
                    *file = Some(destination);
                    Ok(format!("Saved in {}, as each further move will be", rest.trim()))
                }),
            _ => {
                let turn = Square::parse(&line).map_or_else(|| line.parse(), |at| game.turn_on(at));
                match turn.and_then(|turn| game.play(turn)) {
                    Ok(()) => return Ok(true),
                    Err(refusal) => Err(refusal),
                }
            }
        };
        console::print(reply.unwrap_or_else(|refusal| format!("No: {refusal}.")))?;
    }
}

/// Returns `None` at the end of the input.
fn read_line() -> Result<Option<String>> {
    let mut line = Vec::new();
    let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line);
    match read.map_err(|cause| Fault::io("cannot read a move", cause))? {
        0 => Ok(None),
        length if length as u64 == LONGEST_LINE => {
            Err(Fault::input(format!("cannot read a move: a line is over {LONGEST_LINE} bytes")))
        }
        _ => Ok(Some(String::from_utf8_lossy(&line).trim().into())),
    }
}

fn diagram(game: &Game) -> String {
    let ((files, ranks), position) = (game.size(), game.position());
    let row =
        |symbol: &dyn Fn(u8) -> char| (0..files).flat_map(|file| [' ', symbol(file)]).collect();
    let mut lines: Vec<String> = vec![String::new()];
    for rank in (0..ranks).rev() {
        let token = |file: u8| {
            position.get(Square { file, rank }).map_or('.', |army| ['W', 'B'][army as usize])
        };
        let tokens: String = row(&token);
        lines.push(format!("{:3} {tokens}", rank + 1));
    }
    let [white, black] = Army::BOTH.map(|army| position.tokens(army));
    lines.push(format!("    {}", row(&Square::file_letter)));
    let moves = game.turns().len();
    lines.push(format!("White {white}, black {black}; {moves} of {MOVE_LIMIT} moves made"));
    lines.join("\n")
}
