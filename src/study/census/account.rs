//! Describes a census in words, for both the command line and the window.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::object::Form;
use super::{Ending, Figure, Growth, Inventory, Object, Part, by_count, sum_of, title};
use crate::model::{Colour, Plane};
use crate::study::periods::speed;
use crate::words::{counted, grouped};

/// All of a part's objects that have one code.
pub struct Row<'a> {
    pub code: String,
    pub count: u64,
    pub title: String,
    /// Empty in the row for steady growth.
    pub objects: Vec<&'a Object>,
}

impl Part {
    /// A row for each code, the commonest first.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let mut by_code: FxHashMap<&str, Vec<&Object>> = Default::default();
        for object in &self.outcome.objects {
            by_code.entry(&object.form.code).or_default().push(object);
        }
        let row = |(code, count): (&str, u64)| Row {
            code: code.into(),
            count,
            title: match (&self.outcome.ending, super::common_name(code)) {
                (Ending::Growing(growth), None) if growth.code == code => growth.emitter().into(),
                _ => title(code),
            },
            objects: by_code.remove(code).unwrap_or_default(),
        };
        by_count(&self.outcome.counts()).into_iter().map(row).collect()
    }

    /// What becomes of the part, as in `settles at generation 1,103 into 25 objects`. The census began at `first`.
    fn story(&self, first: u64) -> String {
        let at = grouped(self.settled.unwrap_or(self.outcome.generation));
        match (&self.outcome.ending, self.outcome.objects.len() as u64) {
            (Ending::Settled, 0) if self.settled == Some(first) => "is empty".into(),
            (Ending::Settled, count) if self.settled == Some(first) => {
                format!("holds {}", counted(count, "object"))
            }
            (Ending::Settled, 0) => format!("is empty from generation {at}"),
            (Ending::Settled, count) => {
                format!("settles at generation {at} into {}", counted(count, "object"))
            }
            (Ending::Growing(growth), _) => {
                format!("grows steadily from generation {at}: {}", growth.describe())
            }
            (&Ending::Unsettled { unnamed, order, has_exploded, may_be_interrupted }, _) => {
                let order = order.filter(|&order| order >= 0.3);
                let growth = order
                    .map_or(String::new(), |order| format!(", and it grows about as t^{order:.1}"));
                let cells = counted(unnamed, "cell");
                let reason = match has_exploded {
                    true => return format!("explodes: it has {cells} at generation {at}{growth}"),
                    false if may_be_interrupted => {
                        "it is growing, but something may yet interrupt that".into()
                    }
                    false if unnamed == 0 => "a spaceship may yet hit something".into(),
                    false => format!("it has {cells} outside any object{growth}"),
                };
                format!("has not settled by generation {at}: {reason}")
            }
        }
    }

    /// The exponent n for which the population finally grows as tⁿ, if it is known.
    pub fn order(&self) -> Option<f64> {
        match self.outcome.ending {
            Ending::Settled => Some(0.0),
            Ending::Growing(_) => Some(1.0),
            Ending::Unsettled { order, .. } => order,
        }
    }
}

impl Inventory {
    /// Names some `planes` at the start of a sentence, as in `The red plane`.
    pub fn subject(&self, planes: Colour) -> String {
        match plane_names(planes)[..] {
            [one] => format!("The {one} plane"),
            [one, other] => format!("Each of the {one} and {other} planes"),
            _ if self.world.layout().is_coupled() => "The board".into(),
            _ => "Each plane".into(),
        }
    }

    /// A sentence about one of the [`Self::distinct_parts`]. A lone object that is not in all three planes is named.
    pub fn story(&self, planes: Colour, part: &Part) -> String {
        if let (Ending::Settled, [object]) = (&part.outcome.ending, &part.outcome.objects[..])
            && part.settled == Some(self.first)
            && planes != Colour::WHITE
        {
            let named = |plane| format!("a {plane} {}", title(&object.form.code));
            let each: Vec<String> = plane_names(planes).into_iter().map(named).collect();
            return format!("{}: {}.", counted(each.len() as u64, "object"), each.join(" and "));
        }
        format!("{} {}.", self.subject(planes), part.story(self.first))
    }

    /// Groups the figures by their members, with the longest periods first. A figure that is only one
    /// object repeated in several planes is left out.
    pub fn kinds_of_figure(&self) -> Vec<(String, Vec<&Figure>)> {
        let mut kinds: BTreeMap<(Reverse<u64>, String), Vec<&Figure>> = BTreeMap::new();
        for figure in &self.figures {
            let first = &figure.members[0].1;
            if !figure.members.iter().all(|(_, object)| object.cells_at(0).eq(first.cells_at(0))) {
                let kind = (Reverse(figure.period()), figure.describe());
                kinds.entry(kind).or_default().push(figure);
            }
        }
        kinds.into_iter().map(|((_, members), figures)| (members, figures)).collect()
    }
}

fn plane_names(planes: Colour) -> Vec<&'static str> {
    let planes = Plane::ALL.into_iter().filter(|&plane| planes.has(plane));
    planes.map(|plane| plane.colour().name()).collect()
}

impl Growth {
    fn emitter(&self) -> &'static str {
        let emits_ships = self.emits.keys().all(|code| code.starts_with("xq"));
        match self.shift {
            None => "steady growth",
            Some([0, 0]) => "gun",
            Some(_) if emits_ships => "rake",
            Some(_) => "puffer",
        }
    }

    fn describe(&self) -> String {
        let period = grouped(self.period);
        if self.shift.is_none() {
            return format!("it gains the same number of cells every {period} generations");
        }
        let speed = self.speed.as_ref().map_or(String::new(), |speed| format!(" at {speed}"));
        let term = |(code, count)| format!("{count} × {}", title(code));
        let made = by_count(&self.emits).into_iter().map(term).collect::<Vec<String>>().join(", ");
        format!("a {} of period {period}{speed}, which emits {made} in each period", self.emitter())
    }
}

impl Form {
    pub fn speed(&self) -> Option<String> {
        self.is_ship()
            .then(|| speed([self.shift.x, self.shift.y].map(i128::from), self.period.into()))
    }
}

impl Object {
    /// Details that the object's name leaves out, as in `period 4, c/4 diagonal, heat 4.0`.
    pub fn describe(&self) -> String {
        let Form { period, .. } = *self.form;
        match self.form.speed() {
            None if period == 1 => {
                format!("still, {}", counted(self.cells_at(0).count() as u64, "cell"))
            }
            None => format!("period {period}, heat {:.1}", self.form.heat()),
            Some(speed) => format!("period {period}, {speed}, heat {:.1}", self.form.heat()),
        }
    }
}

impl Figure {
    /// As in `2 × red blinker + blue block`.
    fn describe(&self) -> String {
        let members = self.members.iter();
        let mut members: Vec<(u8, &str)> =
            members.map(|(plane, object)| (plane.colour().state(), &*object.form.code)).collect();
        members.sort_unstable();
        let titled = |(state, code)| format!("{} {}", Colour::from_state(state), title(code));
        sum_of(&members.into_iter().map(titled).collect::<Vec<String>>())
    }
}
