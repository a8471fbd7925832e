//! Every square that HashLife has seen, each kept once, with what it was found to become.
//! Squares have one plane, so the three planes of a board share whatever they have in common.

use hashbrown::HashTable;

/// A square's place among the leaves or among the branches; its level tells which.
pub type Id = u32;

/// Stands for an empty square of any level.
pub const EMPTY: Id = 0;

/// 16×16 cells, a row a number, with bit 0 leftmost.
pub type Leaf = [u16; 16];
pub const LEAF_LEVEL: u32 = 4;

/// North-west, north-east, south-west and south-east.
pub type Quarters = [Id; 4];

#[derive(Clone, Copy)]
pub struct Branch {
    pub quarters: Quarters,
    /// The middle half, `1 << power` generations on.
    pub result: Id,
    pub power: u8,
    pub level: u8,
}

impl Branch {
    const UNKNOWN: u8 = u8::MAX;
}

pub struct Store {
    leaves: Vec<Leaf>,
    leaf_ids: HashTable<Id>,
    /// Quarters always come before the branch that they are in.
    pub branches: Vec<Branch>,
    branch_ids: HashTable<Id>,
}

impl Default for Store {
    fn default() -> Self {
        let empty =
            Branch { quarters: [EMPTY; 4], result: EMPTY, power: Branch::UNKNOWN, level: 0 };
        Self {
            leaves: vec![[0; 16]],
            leaf_ids: HashTable::new(),
            branches: vec![empty],
            branch_ids: HashTable::new(),
        }
    }
}

#[inline]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn leaf_hash(leaf: &Leaf) -> u64 {
    let [a, b, c, d]: [u64; 4] = bytemuck::cast(*leaf);
    mix(mix(a, b), mix(c, d))
}

#[inline]
fn branch_hash(quarters: Quarters, level: u8) -> u64 {
    let [north, south]: [u64; 2] = bytemuck::cast(quarters);
    mix(mix(north, south), level.into())
}

impl Store {
    pub fn bytes(&self) -> usize {
        let tables = self.leaf_ids.allocation_size() + self.branch_ids.allocation_size();
        size_of_val(&self.leaves[..]) + size_of_val(&self.branches[..]) + tables
    }

    #[inline]
    pub fn cells(&self, leaf: Id) -> &Leaf {
        &self.leaves[leaf as usize]
    }

    #[inline]
    pub fn quarters(&self, branch: Id) -> Quarters {
        self.branches[branch as usize].quarters
    }

    #[inline]
    pub fn leaf(&mut self, cells: Leaf) -> Id {
        if cells == [0; 16] {
            return EMPTY;
        }
        let (hash, leaves) = (leaf_hash(&cells), &mut self.leaves);
        if let Some(&id) = self.leaf_ids.find(hash, |&id| leaves[id as usize] == cells) {
            return id;
        }
        leaves.push(cells);
        *self
            .leaf_ids
            .insert_unique(hash, leaves.len() as Id - 1, |&id| leaf_hash(&leaves[id as usize]))
            .get()
    }

    #[inline]
    pub fn branch(&mut self, quarters: Quarters, level: u32) -> Id {
        if quarters == [EMPTY; 4] {
            return EMPTY;
        }
        let (level, branches) = (level as u8, &mut self.branches);
        let hash = branch_hash(quarters, level);
        let is_same = |&id: &Id| {
            branches[id as usize].quarters == quarters && branches[id as usize].level == level
        };
        if let Some(&id) = self.branch_ids.find(hash, is_same) {
            return id;
        }
        branches.push(Branch { quarters, result: EMPTY, power: Branch::UNKNOWN, level });
        let rehash =
            |&id: &Id| branch_hash(branches[id as usize].quarters, branches[id as usize].level);
        *self.branch_ids.insert_unique(hash, branches.len() as Id - 1, rehash).get()
    }

    /// The middle half of the square of `level` that has these quarters.
    #[inline]
    pub fn middle(&mut self, [a, b, c, d]: Quarters, level: u32) -> Id {
        if level > LEAF_LEVEL + 1 {
            let inner = [
                self.quarters(a)[3],
                self.quarters(b)[2],
                self.quarters(c)[1],
                self.quarters(d)[0],
            ];
            return self.branch(inner, level - 1);
        }
        let rows = self.rows([a, b, c, d]);
        self.leaf(std::array::from_fn(|y| (rows[y + 8] >> 8) as u16))
    }

    /// The 32×32 cells of four leaves.
    #[inline]
    pub fn rows(&self, quarters: Quarters) -> [u32; 32] {
        let mut rows = [0; 32];
        for (half, &[west, east]) in
            rows.as_chunks_mut::<16>().0.iter_mut().zip(quarters.as_chunks().0)
        {
            for ((row, &west), &east) in half.iter_mut().zip(self.cells(west)).zip(self.cells(east))
            {
                *row = u32::from(west) | u32::from(east) << 16;
            }
        }
        rows
    }

    /// The same cells in the middle of a square one level higher.
    pub fn padded(&mut self, branch: Id, level: u32) -> Id {
        let mut quarters = self.quarters(branch);
        for (index, quarter) in quarters.iter_mut().enumerate() {
            let mut outer = [EMPTY; 4];
            outer[3 - index] = *quarter;
            *quarter = self.branch(outer, level);
        }
        self.branch(quarters, level + 1)
    }

    /// Whether all of the life is in the middle half. The quarters must be branches.
    pub fn is_padded(&self, branch: Id) -> bool {
        let is_inward = |(index, quarter): (usize, Id)| {
            self.quarters(quarter)
                .into_iter()
                .enumerate()
                .all(|(place, id)| id == EMPTY || place == 3 - index)
        };
        self.quarters(branch).into_iter().enumerate().all(is_inward)
    }

    /// Frees all that the branches in `roots` do not need, and renumbers those. A root keeps its
    /// result, and with `keep_results` so does every square that stays.
    pub fn collect_garbage(&mut self, roots: &mut [&mut Id], keep_results: bool) {
        let (mut leaves, mut branches) =
            (vec![EMPTY; self.leaves.len()], vec![EMPTY; self.branches.len()]);
        let mut pending: Vec<(Id, bool)> = roots.iter().map(|root| (**root, true)).collect();
        while let Some((id, with_result)) = pending.pop() {
            let Branch { quarters, result, level, .. } = self.branches[id as usize];
            let is_new = std::mem::replace(&mut branches[id as usize], 1) == EMPTY;
            let parts =
                quarters.into_iter().filter(|_| is_new).chain(with_result.then_some(result));
            for part in parts.filter(|&part| part != EMPTY) {
                if u32::from(level) == LEAF_LEVEL + 1 {
                    leaves[part as usize] = 1;
                } else if branches[part as usize] == EMPTY {
                    pending.push((part, keep_results));
                }
            }
        }
        compact(&mut self.leaves, &mut leaves);
        compact(&mut self.branches, &mut branches);
        for branch in &mut self.branches {
            let places =
                if u32::from(branch.level) == LEAF_LEVEL + 1 { &leaves } else { &branches };
            let result = places[branch.result as usize];
            if result == EMPTY && branch.result != EMPTY {
                branch.power = Branch::UNKNOWN;
            }
            (branch.quarters, branch.result) =
                (branch.quarters.map(|id| places[id as usize]), result);
        }
        roots.iter_mut().for_each(|root| **root = branches[**root as usize]);
        self.leaf_ids = index(&self.leaves, leaf_hash);
        self.branch_ids =
            index(&self.branches, |branch| branch_hash(branch.quarters, branch.level));
    }
}

/// Keeps the empty square and those that are marked, and turns each mark into its new place.
fn compact<T: Copy>(squares: &mut Vec<T>, marks: &mut [Id]) {
    let mut kept = 1;
    marks[0] = EMPTY;
    for (old, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| **mark != EMPTY) {
        (squares[kept], *mark) = (squares[old], kept as Id);
        kept += 1;
    }
    squares.truncate(kept);
}

fn index<T>(squares: &[T], hash: impl Fn(&T) -> u64) -> HashTable<Id> {
    let mut table = HashTable::with_capacity(squares.len());
    for (id, square) in (1..).zip(&squares[1..]) {
        table.insert_unique(hash(square), id, |&id| hash(&squares[id as usize]));
    }
    table
}
