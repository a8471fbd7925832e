//! A `@TREE`: nodes that each choose, by the state of one neighbour, among the nodes of the level below.

use super::Neighbourhood;
use super::family::{Parsed, check_states};
use super::listing::{Line, Listing, Read};
use crate::model::logic::{Diagram, Forks, Lookup};

pub const MOST_NODES: usize = 1 << 18;

/// The order in which a tree of eight neighbours looks at the places of the 3×3. One of four starts at the north.
pub const ORDER: [usize; 9] = [0, 2, 6, 8, 1, 3, 5, 7, 4];

pub struct Tree {
    states: u16,
    /// The places of the 3×3, from the root down.
    order: &'static [usize],
    /// Each node's level and branches. Level 1 branches to states, and the last node is the root.
    nodes: Vec<(usize, Vec<u32>)>,
}

impl Tree {
    /// `start` is the line number of the `@TREE` heading.
    pub fn read(start: usize, lines: &[Line<'_>]) -> Read<Self> {
        let mut tree = Self { states: 0, order: &[], nodes: Vec::new() };
        let mut declared = None;
        for &(number, line) in lines {
            let read = match line.split_once('=') {
                Some((key, value)) => tree.declare(key.trim(), value.trim(), &mut declared),
                None => tree.add(line),
            };
            read.map_err(|reason| (number, reason))?;
        }
        let last = lines.last().map_or(start, |(number, _)| *number);
        let found = tree.nodes.len();
        match (declared, tree.nodes.last()) {
            (Some(count), _) if count != found as u64 => {
                Err((last, format!("the tree has {found} nodes, but num_nodes is {count}")))
            }
            (_, Some(&(level, _))) if level == tree.order.len() => Ok(tree),
            _ => Err((last, "the tree ends before its root".into())),
        }
    }

    fn declare(&mut self, key: &str, value: &str, nodes: &mut Option<u64>) -> Parsed<()> {
        let value: u64 = value.parse().map_err(|_| format!("`{value}` is not a number"))?;
        match (key, value) {
            _ if !self.nodes.is_empty() => return Err(format!("`{key}` belongs above the nodes")),
            ("num_states", _) => self.states = check_states(value)?,
            ("num_neighbors", 4) => self.order = &ORDER[4..],
            ("num_neighbors", 8) => self.order = &ORDER,
            ("num_neighbors", _) => return Err("a tree has 4 or 8 neighbours".into()),
            ("num_nodes", _) => *nodes = Some(value),
            _ => return Err(format!("`{key}` is not num_states, num_neighbors or num_nodes")),
        }
        Ok(())
    }

    fn add(&mut self, line: &str) -> Parsed<()> {
        if self.states == 0 || self.order.is_empty() {
            return Err("num_states and num_neighbors come before the nodes".into());
        }
        if self.nodes.len() == MOST_NODES {
            return Err(format!("the tree is over the limit of {MOST_NODES} nodes"));
        }
        let numbers: Option<Vec<u32>> =
            line.split_whitespace().map(|word| word.parse().ok()).collect();
        let numbers = numbers.filter(|numbers| numbers.len() == usize::from(self.states) + 1);
        let numbers = numbers.ok_or(format!("expected a level and {} numbers", self.states))?;
        let level = numbers[0] as usize;
        for &next in &numbers[1..] {
            match self.nodes.get(next as usize) {
                _ if level == 1 && next >= self.states.into() => {
                    return Err(format!("there is no state {next}"));
                }
                _ if level == 1 => {}
                Some(&(below, _)) if below + 1 == level && level <= self.order.len() => {}
                _ => return Err(format!("node {next} is not an earlier node of the level below")),
            }
        }
        self.nodes.push((level, numbers[1..].into()));
        Ok(())
    }
}

/// Writes a diagram whose places are in [`ORDER`] as a `@TREE` section.
pub fn write(diagram: &Diagram) -> String {
    let width = diagram.width() as u32;
    let count = diagram.root() / width + 1;
    // A fork comes after those that it leads to, so levels can be handed down from the root.
    let mut levels = vec![ORDER.len(); count as usize];
    let mut lines = Vec::new();
    for node in (0..count).rev() {
        let level = levels[node as usize];
        let mut line = level.to_string();
        for &branch in diagram.fork(node * width) {
            if level > 1 {
                levels[(branch / width) as usize] = level - 1;
            }
            line += &format!(" {}", if level > 1 { branch / width } else { branch });
        }
        lines.push(line + "\n");
    }
    let nodes: String = lines.into_iter().rev().collect();
    format!("@TREE\nnum_states={}\nnum_neighbors=8\nnum_nodes={count}\n{nodes}", diagram.states)
}

impl Listing for Tree {
    fn states(&self) -> u16 {
        self.states
    }

    fn neighbourhood(&self) -> Neighbourhood {
        if self.order.len() == 9 { Neighbourhood::Moore } else { Neighbourhood::VonNeumann }
    }

    fn next(&self, states: [u8; 9]) -> u8 {
        let below =
            |node: u32, &place: &usize| self.nodes[node as usize].1[usize::from(states[place])];
        self.order.iter().fold(self.nodes.len() as u32 - 1, below) as u8
    }

    fn lookup(&self) -> Parsed<Lookup> {
        let mut forks = Forks::new(self.states, self.order);
        let mut numbers: Vec<u32> = Vec::new();
        for (index, &(level, ref branches)) in self.nodes.iter().enumerate() {
            // No node leads to one of the root's level, and the root must be the last fork.
            let is_unused = level == self.order.len() && index + 1 < self.nodes.len();
            let below = |&next: &u32| if level == 1 { next } else { numbers[next as usize] };
            let branches = branches.iter().map(below).collect();
            numbers.push(if is_unused { 0 } else { forks.add(self.order.len() - level, branches) });
        }
        Ok(Lookup::Diagram(forks.finish()))
    }
}
