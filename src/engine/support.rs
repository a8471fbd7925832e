//! Which worlds an engine runs. Both refusals and `auto`'s choice follow each engine's [`Support`].

use crate::model::{Side, World};

#[derive(Clone, Copy)]
pub struct Support {
    pub most_bit_planes: usize,
    /// How many cells away a rule may look.
    pub longest_reach: u32,
    /// Whether a board may have sides that are not open.
    pub sides: bool,
    /// Whether a rule may step odd and even generations differently, as one with `B0` does.
    pub alternating_rules: bool,
    pub volumes: bool,
}

impl Support {
    /// Why the engine does not run a flat world, as words that follow its name.
    pub fn refusal(self, world: World) -> Option<String> {
        let World { rule, space, .. } = world;
        Some(if !self.sides && space.sides() != [Side::Open; 4] {
            format!("runs only infinite boards, not a {space} board")
        } else if world.layout().bit_planes() > self.most_bit_planes {
            let most = 1 << self.most_bit_planes;
            format!("runs up to {most} states, and {rule} has {}", rule.states())
        } else if rule.reach() > self.longest_reach {
            let longest = self.longest_reach;
            format!("does not run Larger than Life rules of a range over {longest}, such as {rule}")
        } else if !self.alternating_rules && rule.alternates() {
            format!("does not run {rule}, since with B0 its odd and even generations differ")
        } else {
            return None;
        })
    }
}
