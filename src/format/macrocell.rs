//! Golly's macrocell format: a quadtree, a node a line, each naming its quarters by their lines.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::fields::{is_separator, numbers};
use super::header::{Header, Letters, write_rule_file, write_world};
use super::notes::MARKS;
use super::text::is_blank;
use super::{Document, Notes, Text, TextStream};
use crate::fault::Result;
use crate::model::{
    BIT_PLANES, BitPlanes, Leaf, Node, NodeId, Nodes, Point, Quadtree, State, World, each_bit_plane,
};
use crate::words;

/// Golly never shrinks its tree, so a tree can be much deeper than its pattern needs.
const DEEPEST: i128 = 1024;

/// Reading takes about 200 bytes a node.
const MOST_NODES: usize = 1 << 25;

pub fn is_leaf(line: &str) -> bool {
    line.contains('$') && line.chars().all(|c| ".*$".contains(c) || is_blank(c))
}

pub fn is_branch(line: &str) -> bool {
    numbers::<5>(line).is_some()
}

/// What a line of the file stands for.
#[derive(Clone, Copy)]
enum Square {
    /// 2×2 or 4×4 cells, in the corner of a leaf.
    Small(BitPlanes<Leaf>),
    Node(NodeId),
}

#[derive(Default)]
struct Reader {
    nodes: Nodes,
    /// Each square with its level, in the file's order. Number 0 is the empty square.
    squares: Vec<(u32, Square)>,
    colour: State,
    two_state: bool,
    highest_state: u8,
}

pub fn read(stream: &mut TextStream<'_>, mut header: Header<'_>) -> Result<Document> {
    let squares = vec![(Quadtree::LEAF_LEVEL, Square::Node(Nodes::EMPTY))];
    let mut reader = Reader { squares, colour: header.colour(), ..Reader::default() };
    let letters = header.letters();
    let read = stream.each_line(|text, line| {
        let line = line.trim_matches(is_blank);
        if line.is_empty() || header.read_comment(text, line)? {
            return Ok(());
        }
        if reader.squares.len() > MOST_NODES {
            let limit = words::grouped(MOST_NODES as u64);
            return Err(text.error_in(line, format!("the tree is over the limit of {limit} nodes")));
        }
        let square = match line.starts_with(['.', '*', '$']) {
            true => reader.leaf(text, line),
            false => reader.branch(text, line, letters),
        };
        square.map(|square| reader.squares.push(square))
    });
    read.map_err(|fault| header.explain_by_rule(fault))?;

    let name = stream.name();
    let document = &mut header.document;
    (document.two_state, document.highest_state) = (reader.two_state, reader.highest_state);
    let unused = reader.unused_squares();
    if unused > 0 && !document.has_frames() {
        let nodes = words::counted(unused as u64, "unused node");
        document.notices.push(format!("{name}: the file may be cut off: it has {nodes}").into());
    }
    document.tree = Some(reader.finish().map_err(|cause| cause.at(name))?);
    header.finish(name)
}

impl Reader {
    /// Reads a line such as `.*$..*$***$`.
    fn leaf(&mut self, text: &Text, line: &str) -> Result<(u32, Square)> {
        let (mut cells, mut x, mut y): (Leaf, u32, u32) = (0, 0, 0);
        for (offset, c) in line.char_indices().filter(|&(_, c)| !is_blank(c)) {
            let fault = |message: &str| Err(text.error_in(&line[offset..], message));
            match c {
                '$' => (x, y) = (0, y.saturating_add(1)),
                '.' | '*' if x < 8 && y < 8 => {
                    (cells, x) = (cells | Leaf::from(c == '*') << (8 * y + x), x + 1)
                }
                '.' | '*' => return fault("a leaf has only 8×8 cells"),
                _ => return fault(&format!("unexpected `{}` in a leaf", c.escape_debug())),
            }
        }
        self.two_state = true;
        let leaf = self.nodes.add_leaf(self.colour.words(cells));
        Ok((Quadtree::LEAF_LEVEL, Square::Node(leaf)))
    }

    /// Reads a level and four quarters. At level 1 the quarters are the states of cells.
    fn branch(&mut self, text: &Text, line: &str, letters: Letters) -> Result<(u32, Square)> {
        let malformed =
            || text.error_in(line, "expected a level and four quarters, such as `4 0 0 2 1`");
        let [level, quarters @ ..] = numbers::<5>(line).ok_or_else(malformed)?;
        if !(1..=DEEPEST).contains(&level) {
            return Err(text.error_in(line, format!("a level is from 1 to the limit of {DEEPEST}")));
        }
        let level = level as u32;
        let mut small = [0; BIT_PLANES];
        let mut ids = [Nodes::EMPTY; 4];
        let word = |nth: usize| line.split(is_separator).filter(|word| !word.is_empty()).nth(nth);
        for (index, number) in quarters.into_iter().enumerate() {
            let quarter = self.quarter(level, number, letters);
            match quarter.map_err(|fault| text.error_in(word(1 + index).unwrap_or(line), fault))? {
                Square::Node(id) => ids[index] = id,
                Square::Small(cells) => {
                    let shift = (index % 2 + index / 2 * 8) << (level - 1);
                    small = each_bit_plane(|plane| small[plane] | cells[plane] << shift);
                }
            }
        }
        let square = match level {
            1 | 2 => Square::Small(small),
            Quadtree::LEAF_LEVEL => Square::Node(self.nodes.add_leaf(small)),
            _ => Square::Node(self.nodes.add(Node::Branch(ids))),
        };
        Ok((level, square))
    }

    fn quarter(&mut self, level: u32, number: i128, letters: Letters) -> Result<Square, String> {
        match (level, usize::try_from(number).ok().and_then(|line| self.squares.get(line))) {
            _ if number == 0 => Ok(Square::Node(Nodes::EMPTY)),
            (1, _) => {
                let state = letters.state(u32::try_from(number).unwrap_or(u32::MAX));
                let state = state.map_err(|reason| format!("state {number} {reason}"))?;
                self.highest_state = self.highest_state.max(number as u8);
                Ok(Square::Small(state.words(1)))
            }
            (_, Some(&(own, square))) if own == level - 1 => Ok(square),
            (_, Some((own, _))) => {
                Err(format!("node {number} is of level {own}, not {}", level - 1))
            }
            (_, None) => Err(format!("node {number} does not come before this line")),
        }
    }

    /// The last line is the root.
    fn finish(mut self) -> Result<Quadtree> {
        let (level, square) = self.squares[self.squares.len() - 1];
        let cells = match square {
            Square::Node(root) if level > Quadtree::LEAF_LEVEL => {
                return Quadtree::new(self.nodes, root, level);
            }
            Square::Node(leaf) => self.nodes.leaves(leaf),
            Square::Small(cells) => cells,
        };
        // A root no larger than a leaf is split among the four leaves around the centre.
        let half = 1 << (level - 1);
        let mut around = [[0; BIT_PLANES]; 4];
        for bit in 0..64 {
            let (x, y) = (bit % 8 + 8 - half, bit / 8 + 8 - half);
            for (leaf, plane) in around[x / 8 + y / 8 * 2].iter_mut().zip(cells) {
                *leaf |= (plane >> bit & 1) << (x % 8 + y % 8 * 8);
            }
        }
        let quarters = around.map(|leaves| self.nodes.add_leaf(leaves));
        let root = self.nodes.add(Node::Branch(quarters));
        Quadtree::new(self.nodes, root, Quadtree::LEAF_LEVEL + 1)
    }

    /// Counts the other squares at least as large as the root. A truncated file nearly always has some.
    fn unused_squares(&self) -> usize {
        let (root_level, _) = self.squares[self.squares.len() - 1];
        let large = self.squares[1..].iter().filter(|&&(level, _)| level >= root_level);
        large.count().saturating_sub(1)
    }
}

/// An all-white tree is written in the two-state form, which Golly runs.
pub fn write(
    tree: &Quadtree,
    world: World,
    generation: u64,
    notes: &Notes,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (rule, our_lines) = write_world(world);
    write!(
        out,
        "[M2] (lifeplus {})\n{}#R {rule}\n#G {generation}\n{our_lines}",
        env!("CARGO_PKG_VERSION"),
        write_rule_file(world.rule)
    )?;
    notes.counted_from(Point::ORIGIN).write(MARKS, out)?;
    let two_state = tree.census().population.is_all_white() && world.layout().has_colours();
    let nodes = FxHashMap::default();
    let small = FxHashMap::default();
    Writer { tree, out, two_state, lines: 0, nodes, small }
        .node(tree.root(), tree.level())
        .map(drop)
}

struct Writer<'a> {
    tree: &'a Quadtree,
    out: &'a mut dyn Write,
    two_state: bool,
    lines: u64,
    /// The line of each node that has been written, and of each part of a coloured leaf.
    nodes: FxHashMap<NodeId, u64>,
    small: FxHashMap<(u32, BitPlanes<Leaf>), u64>,
}

impl Writer<'_> {
    fn node(&mut self, id: NodeId, level: u32) -> io::Result<u64> {
        if let Some(&line) = self.nodes.get(&id).or((id == Nodes::EMPTY).then_some(&0)) {
            return Ok(line);
        }
        let line = match self.tree.node(id) {
            Node::Leaf([cells, ..]) if self.two_state => self.leaf(cells),
            Node::Leaf(_) | Node::DeepLeaf(_) => self.coloured(self.tree.leaves(id), level),
            Node::Branch(quarters) => {
                self.branch(level, |writer, index| writer.node(quarters[index], level - 1))
            }
        }?;
        self.nodes.insert(id, line);
        Ok(line)
    }

    fn leaf(&mut self, cells: Leaf) -> io::Result<u64> {
        for row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
            let width = 8 - row.leading_zeros();
            let symbols = (0..width).map(|x| if row >> x & 1 == 1 { '*' } else { '.' });
            write!(self.out, "{}$", symbols.collect::<String>())?;
        }
        self.lines += 1;
        writeln!(self.out).map(|()| self.lines)
    }

    /// Writes the square of `1 << level` cells in the corner of `leaves`.
    fn coloured(&mut self, leaves: BitPlanes<Leaf>, level: u32) -> io::Result<u64> {
        const SQUARES: [Leaf; 4] = [1, 0x0303, 0x0f0f_0f0f, Leaf::MAX];
        let cells = leaves.map(|leaf| leaf & SQUARES[level as usize]);
        if level == 0 || cells == [0; BIT_PLANES] {
            return Ok(State::in_words(cells, 0).0.into());
        }
        if let Some(&line) = self.small.get(&(level, cells)) {
            return Ok(line);
        }
        let line = self.branch(level, |writer, index| {
            let shift = (index % 2 + index / 2 * 8) << (level - 1);
            writer.coloured(cells.map(|leaf| leaf >> shift), level - 1)
        })?;
        self.small.insert((level, cells), line);
        Ok(line)
    }

    fn branch(
        &mut self,
        level: u32,
        quarter: impl Fn(&mut Self, usize) -> io::Result<u64>,
    ) -> io::Result<u64> {
        let [a, b, c, d] =
            [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.lines += 1;
        writeln!(self.out, "{level} {a} {b} {c} {d}").map(|()| self.lines)
    }
}
