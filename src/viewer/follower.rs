//! Keeps two boards in step, each on its own player.
//!
//! Whenever the leader sets out for a generation, it summons the follower to the matching one. It takes its next stride
//! only once both have arrived, so the pair runs at the pace of the slower.

use std::sync::Arc;

use flume::WeakSender;

use super::messages::Command;
use crate::model::Board;

/// The leader's handle on its follower.
pub struct Follower {
    commands: WeakSender<Command<Board>>,
    /// How many generations the follower is ahead.
    lead: i128,
    /// The leader's goal at the last summons.
    goal: Option<u64>,
    /// Each summons holds a clone.
    outstanding: Arc<()>,
}

/// The follower drops this when it has arrived, or cannot.
pub struct Summons {
    pub generation: u64,
    _outstanding: Arc<()>,
}

impl Follower {
    pub fn new(commands: WeakSender<Command<Board>>, lead: i128) -> Self {
        Self { commands, lead, goal: None, outstanding: Arc::default() }
    }

    pub fn has_arrived(&self) -> bool {
        Arc::strong_count(&self.outstanding) == 1
    }

    /// Tells the follower where the leader is going, if that has changed.
    pub fn summon(&mut self, goal: u64) {
        if self.goal.replace(goal) != Some(goal)
            && let Some(commands) = self.commands.upgrade()
        {
            let generation = (i128::from(goal) + self.lead).clamp(0, u64::MAX.into()) as u64;
            let summons = Summons { generation, _outstanding: Arc::clone(&self.outstanding) };
            // A follower that has been closed holds nobody up.
            _ = commands.send(Command::Follow(summons));
        }
    }
}
