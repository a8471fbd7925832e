//! LifeViewer's scripts, which are commands between `[[` and `]]` in a pattern's comments.
//!
//! A script stays in the comments as it was written, so that commands which Life+ does not know are saved with it.
//! Labels are therefore changed by replacing parts of that text. Their coordinates count from the top-left of the
//! pattern, and so are rewritten whenever a pattern is saved with another corner.

use std::ops::Range;

use crate::model::Point;

/// An invisible character. It follows any character of a label that LifeViewer would otherwise act on.
const WORD_JOINER: char = '\u{2060}';

/// The commands that start with the x and y of some points, and then have a zoom.
const PLACED: [&str; 4] = ["LABEL", "ARROW", "POLYLINE", "POLYFILL"];

/// The words of all the scripts in some comments.
pub struct Script<'a> {
    comments: &'a str,
    /// Where each word is. A quoted string is one word.
    words: Vec<Range<usize>>,
}

/// Text on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The cell under the middle of the text.
    pub cell: Point,
    pub text: String,
}

/// A part of the comments, and the text that is to replace it.
type Replacement = (Range<usize>, String);

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '{' | '}')
}

/// The length of the word that `text` starts with. A string ends with a quote that ends a word, or else with its line.
fn word_length(text: &str) -> usize {
    let ends_word =
        |at: usize| text[at..].starts_with(is_separator) || text[at..].starts_with("]]");
    let is_string = text.starts_with('"');
    let is_end = |&(at, c): &(usize, char)| match is_string {
        true => c == '\n' || (at > 1 && text[..at].ends_with('"') && ends_word(at)),
        false => ends_word(at),
    };
    text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at)
}

/// A number, which may be a fraction such as `1/4`.
fn number(word: &str) -> Option<f64> {
    let (above, below) = word.split_once('/').unwrap_or((word, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
        .filter(|number| number.is_finite())
}

impl<'a> Script<'a> {
    pub fn within(comments: &'a str) -> Self {
        let mut words = Vec::new();
        let mut rest = comments;
        while let Some((_, inside)) = rest.split_once("[[") {
            rest = inside.trim_start_matches(is_separator);
            while !rest.is_empty() && !rest.starts_with("]]") {
                let (start, length) = (comments.len() - rest.len(), word_length(rest));
                words.push(start..start + length);
                rest = rest[length..].trim_start_matches(is_separator);
            }
        }
        Self { comments, words }
    }

    /// An empty string past the last word.
    fn word(&self, index: usize) -> &'a str {
        self.words.get(index).map_or("", |word| &self.comments[word.clone()])
    }

    /// The indices of the words that are one of these commands. `COLOR LABEL` is no `LABEL`.
    fn commands(&self, names: &[&str]) -> impl Iterator<Item = usize> {
        let is_colour =
            |index: usize| matches!(self.word(index.wrapping_sub(1)), "COLOR" | "COLOUR");
        (0..self.words.len())
            .filter(move |&index| names.contains(&self.word(index)) && !is_colour(index))
    }

    /// The numbers that follow a command.
    fn arguments(&self, command: usize) -> impl Iterator<Item = f64> {
        (command + 1..).map_while(|index| number(self.word(index)))
    }

    /// Whether the script adds cells to the pattern.
    pub fn pastes(&self) -> bool {
        (0..self.words.len()).any(|index| self.word(index).eq_ignore_ascii_case("PASTE"))
    }

    /// The comments, with every point that the script names moved `by` some cells.
    pub fn shifted(&self, by: Point) -> String {
        let moved = |index: usize, by: i64| {
            let word = self.word(index);
            let whole = word.parse::<i64>().map(|at| at.saturating_add(by).to_string());
            let text = whole
                .unwrap_or_else(|_| (number(word).unwrap_or_default() + by as f64).to_string());
            (self.words[index].clone(), text)
        };
        self.with(self.commands(&PLACED).flat_map(|command| {
            let points = self.arguments(command).count().saturating_sub(1) / 2;
            (0..2 * points).map(move |nth| moved(command + 1 + nth, [by.x, by.y][nth % 2]))
        }))
    }

    /// The comments, after some replacements that are in order.
    fn with(&self, replacements: impl IntoIterator<Item = Replacement>) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (part, replacement) in replacements {
            text.extend([&self.comments[copied..part.start], &replacement]);
            copied = part.end;
        }
        text + &self.comments[copied..]
    }
}

impl Label {
    /// A line of the comments for this label. LifeViewer draws the text at its usual size when a cell is `zoom`
    /// pixels across.
    pub fn script(&self, zoom: f64) -> String {
        let zoom = (16.0 * zoom).round().clamp(1.0, 16.0 * 64.0) / 16.0;
        format!("[[ LABEL {} {} {zoom} {} ]]", self.cell.x, self.cell.y, quoted(&self.text))
    }
}

/// Text as a string of a script, in which no part of it can end the string or be taken for a variable.
fn quoted(text: &str) -> String {
    let mut string = String::from('"');
    let mut rest = text.trim().chars().filter(|&c| c != WORD_JOINER && c != '\r').peekable();
    string.extend(rest.peek().is_none_or(|&first| is_separator(first)).then_some(WORD_JOINER));
    while let Some(c) = rest.next() {
        match c {
            '\n' => string += "\\n",
            _ => string.push(if c.is_control() { ' ' } else { c }),
        }
        let starts_entity = c == '&' && rest.peek().is_some_and(char::is_ascii_alphabetic);
        string.extend((matches!(c, '"' | '#' | '\\') || starts_entity).then_some(WORD_JOINER));
    }
    string + "\""
}

/// What a script says about how to show its pattern at first.
#[cfg(feature = "window")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Presentation {
    /// The middle of the view, from the middle of the pattern.
    pub offset: Point,
    /// The cells that LifeViewer would show.
    pub size: Option<crate::model::Size>,
    pub generations_a_second: Option<f64>,
    /// After how many generations to open, and to pause.
    pub first: Option<u64>,
    pub stop: Option<u64>,
    pub starts: bool,
    pub follows: bool,
}

#[cfg(feature = "window")]
impl Script<'_> {
    /// The pixels across LifeViewer's picture, and the steps that it makes in a second, unless a script says otherwise.
    const USUAL_SIDE: f64 = 560.0;
    const USUAL_RATE: f64 = 60.0;

    /// Each label's command and its string, as the indices of words.
    fn label_words(&self) -> impl Iterator<Item = [usize; 2]> {
        self.commands(&["LABEL"]).filter_map(|command| {
            let string = command + if self.word(command + 4) == "FIXED" { 5 } else { 4 };
            let is_whole =
                self.arguments(command).take(3).count() == 3 && self.word(string).starts_with('"');
            is_whole.then_some([command, string])
        })
    }

    fn label(&self, [command, string]: [usize; 2]) -> Label {
        let [x, y] = [1, 2].map(|nth| self.word(command + nth)).map(|word| {
            word.parse().unwrap_or_else(|_| number(word).unwrap_or_default().round() as i64)
        });
        let text = &self.word(string)[1..];
        let text = text.strip_suffix('"').unwrap_or(text).replace("\\n", "\n").replace("##", "#");
        Label { cell: Point::new(x, y), text: text.replace(WORD_JOINER, "") }
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> {
        self.label_words().map(|words| self.label(words))
    }

    /// The comments, with the `nth` label changed or removed.
    pub fn with_label(&self, nth: usize, new: Option<&Label>) -> String {
        let Some(words @ [command, string]) = self.label_words().nth(nth) else {
            return self.comments.into();
        };
        let Some(new) = new else {
            let whole = self.words[command].start..self.words[string].end;
            let [before, after] = [&self.comments[..whole.start], &self.comments[whole.end..]];
            let has_own_line = before
                .strip_suffix("[[ ")
                .is_some_and(|before| before.is_empty() || before.ends_with('\n'))
                && after.starts_with(" ]]\n");
            let removed = if has_own_line { whole.start - 3..whole.end + 4 } else { whole };
            return self.with([(removed, String::new())]);
        };
        // Text that has not changed keeps any variables that it has.
        let text = (new.text != self.label(words).text).then(|| (string, quoted(&new.text)));
        let place = [(command + 1, new.cell.x.to_string()), (command + 2, new.cell.y.to_string())];
        self.with(
            place.into_iter().chain(text).map(|(index, text)| (self.words[index].clone(), text)),
        )
    }

    /// The commands from the first waypoint on move the camera later, and are left out.
    pub fn presentation(&self) -> Presentation {
        let waypoint = self.commands(&["T", "PAUSE", "POI"]).find(|&command| {
            self.word(command) != "T"
                || self.arguments(command).next().is_some_and(|time| time > 0.0)
        });
        let value = |names: &[&str], end: Option<usize>| {
            let mut found =
                self.commands(names).take_while(|&command| end.is_none_or(|end| command < end));
            found.find_map(|command| self.arguments(command).next())
        };
        let at_first = |names: &[&str]| value(names, waypoint);
        let count = |name: &str| {
            value(&[name], None).filter(|&count| count >= 1.0).map(|count| count as u64)
        };
        let is_on = |name: &str| {
            self.commands(&[name]).next().is_some_and(|command| self.word(command + 1) != "OFF")
        };
        let [x, y] = ["X", "Y"].map(|name| at_first(&[name]).unwrap_or_default().round() as i32);
        // A zoom of −4 is four cells to a pixel.
        let zoom =
            at_first(&["ZOOM", "Z"]).map(|zoom| if zoom < 0.0 { -zoom.recip() } else { zoom });
        let size = zoom.filter(|zoom| (1e-3..=1e3).contains(zoom)).map(|zoom| {
            let [width, height] = ["WIDTH", "HEIGHT"].map(|name| {
                (value(&[name], None).unwrap_or(Self::USUAL_SIDE).clamp(1.0, 1e4) / zoom).ceil()
                    as u64
            });
            crate::model::Size::new(width, height)
        });
        let (rate, step) = (at_first(&["GPS"]), at_first(&["STEP"]));
        Presentation {
            offset: Point::new(x.into(), y.into()),
            size,
            generations_a_second: rate
                .or(step)
                .map(|_| rate.unwrap_or(Self::USUAL_RATE) * step.unwrap_or(1.0)),
            first: count("STARTFROM"),
            stop: count("STOP"),
            starts: is_on("AUTOSTART"),
            follows: is_on("AUTOFIT"),
        }
    }
}
