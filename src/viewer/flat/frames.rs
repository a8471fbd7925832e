//! Makes the frames of a flat board, when it has changed and there is time for one.

use std::borrow::Cow;

use glam::UVec2;

use crate::engine::Coverage;
use crate::fault::Result;
use crate::host::Instant;
use crate::model::{BinGrid, Board, Colour, Densities, Layout, Point, Rect, View};
use crate::viewer::messages::{FrameMaker, Update};
use crate::viewer::session::{Session, Stamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRequest {
    pub view: View,
    /// Whether the view is to be moved to keep the life in it.
    pub follow: bool,
    /// The minimap's size in pixels, if there is to be one.
    pub minimap: Option<UVec2>,
    pub pointer: Option<Point>,
}

/// The layers of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoverageOf {
    Board,
    Partner,
    Differences,
    Minimap,
}

#[derive(Default)]
pub struct Frame {
    /// The layers that have changed.
    pub layers: Vec<(CoverageOf, Coverage)>,
    /// If the board's layer has changed: its stamp, and the cells that it covers.
    pub counted: Option<(Stamp, Rect)>,
    pub followed: Option<View>,
    pub minimap: Option<View>,
}

#[derive(Default)]
pub struct BoardFrames {
    frame: Option<(Stamp, View, BinGrid)>,
    /// The last minimap, and the earliest time for the next.
    minimap: Option<(Stamp, Instant)>,
    /// The last count of each state, and the earliest time for the next.
    states: Option<(Stamp, Instant)>,
}

impl BoardFrames {
    /// Whether the last frame lacks anything that the view shows.
    fn wants_frame(&self, request: &FrameRequest, stamp: Stamp, life: Option<Rect>) -> bool {
        let FrameRequest { view, follow, .. } = *request;
        let is_current = |(then, last_view, bins): (Stamp, View, BinGrid)| {
            let shown = life.and_then(|life| life.intersection(view.cells()));
            let has_all = last_view.level() == view.level()
                && shown.is_none_or(|shown| bins.cells().holds(shown));
            then == stamp && (last_view == view || has_all)
        };
        let has_strayed = follow && life.is_some_and(|life| view.following(life) != view);
        has_strayed || !self.frame.is_some_and(is_current)
    }

    /// There is a minimap only while the view leaves something out.
    fn wanted_minimap(
        &self,
        request: &FrameRequest,
        stamp: Stamp,
        update: &Update<Board>,
    ) -> Option<View> {
        let whole = update.world.space.frame(update.status.census.bounds);
        let is_due = !request.view.cells().holds(whole)
            && self.minimap.is_none_or(|(then, _)| then != stamp);
        request
            .minimap
            .filter(|_| is_due)
            .map(|size| View::framing_tiled(request.view.tiling(), whole, size))
    }

    /// When the states are next to be counted, if the world has any and the last count is stale.
    fn states_due(
        &self,
        stamp: Stamp,
        update: &Update<Board>,
        earliest: Instant,
    ) -> Option<Instant> {
        let is_stale = self.states.is_none_or(|(then, _)| then != stamp);
        let allowed_at = self.states.map_or(earliest, |(_, next)| next.max(earliest));
        (is_stale && !update.world.layout().has_colours()).then_some(allowed_at)
    }

    async fn make_frame(
        &mut self,
        request: &mut FrameRequest,
        session: &mut Session<Board>,
        update: &mut Update<Board>,
    ) -> Result<()> {
        let stamp = session.stamp();
        let Session { run, partner, .. } = session;
        let frame = update.frame.get_or_insert_default();
        if request.follow
            && let Some(life) = run.census().await?.bounds
        {
            request.view = request.view.following(life);
            frame.followed = Some(request.view);
        }
        // The margin is what a drag shows before the next frame arrives.
        let wider = request.view.resized(request.view.size() + request.view.size() / 4);
        let coverage = run.image(&wider).await?;
        update.status.census = run.census().await?;
        (update.status.generation, update.status.revision) = stamp;
        self.frame = Some((stamp, request.view, coverage.grid()));
        frame.layers.push((CoverageOf::Board, coverage));
        frame.counted = Some((stamp, wider.cells()));

        let Some(partner) = partner else { return Ok(()) };
        update.status.verdict = Some(partner.verify(run).await?);
        let bins = BinGrid::under(
            &wider,
            Point::ORIGIN,
            partner.differences.bounds(),
            Coverage::LONGEST_SIDE,
        );
        let differences = match partner.run.world().layout().has_colours() {
            true => Cow::Borrowed(&partner.differences),
            false => Cow::Owned(partner.differences.painted(Colour::WHITE)),
        };
        frame.layers.push((
            CoverageOf::Differences,
            Coverage::Host(Densities::of(&differences, Layout::default(), bins)),
        ));
        frame.layers.push((CoverageOf::Partner, partner.run.image(&wider).await?));
        Ok(())
    }
}

impl FrameMaker<Board> for BoardFrames {
    fn due(
        &self,
        request: &FrameRequest,
        stamp: Stamp,
        update: &Update<Board>,
        earliest: Instant,
    ) -> Option<Instant> {
        if self.wants_frame(request, stamp, update.status.census.bounds) {
            return Some(earliest);
        }
        let allowed_at = self.minimap.map_or(earliest, |(_, next)| next.max(earliest));
        let minimap = self.wanted_minimap(request, stamp, update).map(|_| allowed_at);
        minimap.into_iter().chain(self.states_due(stamp, update, earliest)).min()
    }

    /// While the board is stepping, frames take at most half the time, and the minimap and the count of states a tenth
    /// each.
    async fn make(
        &mut self,
        request: &mut FrameRequest,
        session: &mut Session<Board>,
        update: &mut Update<Board>,
        earliest: &mut Instant,
    ) -> Result<()> {
        let began = Instant::now();
        let stamp = session.stamp();
        let is_allowed = began >= *earliest;
        let makes_frame =
            is_allowed && self.wants_frame(request, stamp, update.status.census.bounds);
        if makes_frame {
            self.make_frame(request, session, update).await?;
            *earliest = update.status.next_due(began, 2);
        }
        let allows_minimap = is_allowed && self.minimap.is_none_or(|(_, next)| began >= next);
        if let Some(view) = self.wanted_minimap(request, stamp, update).filter(|_| allows_minimap) {
            let began = Instant::now();
            let coverage = session.run.image(&view).await?;
            session.run.backend().finish().await?;
            let frame = update.frame.get_or_insert_default();
            frame.layers.push((CoverageOf::Minimap, coverage));
            frame.minimap = Some(view);
            self.minimap = Some((stamp, update.status.next_due(began, 10)));
        }
        if is_allowed && self.states_due(stamp, update, began) == Some(began) {
            let began = Instant::now();
            update.status.states = session.run.states().await?;
            self.states = Some((stamp, update.status.next_due(began, 10)));
        }
        if makes_frame || request.pointer != update.status.pointed.map(|(cell, _)| cell) {
            update.status.pointed =
                match request.pointer.filter(|&cell| update.world.space.contains(cell)) {
                    Some(cell) => Some((cell, session.run.get(cell).await?)),
                    None => None,
                };
        }
        Ok(())
    }
}
