//! Which worlds an engine runs. Both refusals and `auto`'s choice follow each engine's [`Support`].

use crate::model::{Side, World};

#[derive(Clone, Copy)]
pub struct Support {
    /// Whether a rule may be Larger than Life.
    pub wide_rules: bool,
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
        } else if !self.wide_rules && rule.is_wide() {
            format!("does not run Larger than Life rules, such as {rule}")
        } else if !self.alternating_rules && rule.alternates() {
            format!("does not run {rule}, since with B0 its odd and even generations differ")
        } else {
            return None;
        })
    }
}
