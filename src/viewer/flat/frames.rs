//! Counts the coverage of a flat board, no more often than it changes or can be afforded.

use glam::UVec2;

use crate::engine::Coverage;
use crate::fault::Result;
use crate::host::Instant;
use crate::model::{BinGrid, Board, Densities, Point, Rect, View};
use crate::viewer::messages::{Counter, Update};
use crate::viewer::session::{Session, Stamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRequest {
    pub view: View,
    /// Whether the view is to be moved to keep the life in it.
    pub follow: bool,
    /// The pixels of the minimap, if there is to be one.
    pub minimap: Option<UVec2>,
    pub pointer: Option<Point>,
}

/// The things that there is coverage of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoverageOf {
    Board,
    Partner,
    Differences,
    Minimap,
}

#[derive(Default)]
pub struct Frame {
    /// Those whose last coverage will no longer do.
    pub layers: Vec<(CoverageOf, Coverage)>,
    /// If the board is among them: its moment, and the cells that were in view.
    pub counted: Option<(Stamp, Rect)>,
    pub followed: Option<View>,
    pub minimap: Option<View>,
}

#[derive(Default)]
pub struct BoardCounter {
    frame: Option<(Stamp, View, BinGrid)>,
    /// With the time from which there may be another.
    minimap: Option<(Stamp, Instant)>,
    /// The last count of each state, with the time from which there may be another.
    states: Option<(Stamp, Instant)>,
}

impl BoardCounter {
    /// Whether the last frame lacks anything that the view shows.
    fn wants_frame(&self, request: &FrameRequest, stamp: Stamp, life: Option<Rect>) -> bool {
        let FrameRequest { view, follow, .. } = *request;
        let serves = |(then, counted, bins): (Stamp, View, BinGrid)| {
            let shown = life.and_then(|life| life.intersection(view.cells()));
            let has_all = counted.level() == view.level()
                && shown.is_none_or(|shown| bins.cells().holds(shown));
            then == stamp && (counted == view || has_all)
        };
        let has_strayed = follow && life.is_some_and(|life| view.following(life) != view);
        has_strayed || !self.frame.is_some_and(serves)
    }

    /// There is a minimap only while the view leaves something out.
    fn wanted_minimap(
        &self,
        request: &FrameRequest,
        stamp: Stamp,
        news: &Update<Board>,
    ) -> Option<View> {
        let whole = news.world.space.frame(news.status.census.bounds);
        let is_due = !request.view.cells().holds(whole)
            && self.minimap.is_none_or(|(then, _)| then != stamp);
        request
            .minimap
            .filter(|_| is_due)
            .map(|size| View::framing_tiled(request.view.tiling(), whole, size))
    }

    /// When the states are next to be counted, if the world has any and the last count is stale.
    fn states_due(&self, stamp: Stamp, news: &Update<Board>, earliest: Instant) -> Option<Instant> {
        let is_stale = self.states.is_none_or(|(then, _)| then != stamp);
        let rested = self.states.map_or(earliest, |(_, next)| next.max(earliest));
        (is_stale && !news.world.layout().has_colours()).then_some(rested)
    }

    async fn count_frame(
        &mut self,
        request: &mut FrameRequest,
        session: &mut Session<Board>,
        news: &mut Update<Board>,
    ) -> Result<()> {
        let stamp = session.stamp();
        let Session { run, partner, .. } = session;
        let frame = news.frame.get_or_insert_default();
        if request.follow
            && let Some(life) = run.census().await?.bounds
        {
            request.view = request.view.following(life);
            frame.followed = Some(request.view);
        }
        // The margin is what a drag shows before the next frame arrives.
        let wider = request.view.resized(request.view.size() + request.view.size() / 4);
        let coverage = run.image(&wider).await?;
        news.status.census = run.census().await?;
        (news.status.generation, news.status.revision) = stamp;
        self.frame = Some((stamp, request.view, coverage.grid()));
        frame.layers.push((CoverageOf::Board, coverage));
        frame.counted = Some((stamp, wider.cells()));

        let Some(partner) = partner else { return Ok(()) };
        news.status.verdict = Some(partner.verify(run).await?);
        let bins = BinGrid::under(
            &wider,
            Point::ORIGIN,
            partner.differences.bounds(),
            Coverage::LONGEST_SIDE,
        );
        frame.layers.push((
            CoverageOf::Differences,
            Coverage::Host(Densities::of(&partner.differences, bins)),
        ));
        frame.layers.push((CoverageOf::Partner, partner.run.image(&wider).await?));
        Ok(())
    }
}

impl Counter<Board> for BoardCounter {
    fn due(
        &self,
        request: &FrameRequest,
        stamp: Stamp,
        news: &Update<Board>,
        earliest: Instant,
    ) -> Option<Instant> {
        if self.wants_frame(request, stamp, news.status.census.bounds) {
            return Some(earliest);
        }
        let rested = self.minimap.map_or(earliest, |(_, next)| next.max(earliest));
        let minimap = self.wanted_minimap(request, stamp, news).map(|_| rested);
        minimap.into_iter().chain(self.states_due(stamp, news, earliest)).min()
    }

    /// Of the time of a board that is stepping, frames take at most half, and the minimap and the
    /// count of states a tenth each.
    async fn count(
        &mut self,
        request: &mut FrameRequest,
        session: &mut Session<Board>,
        news: &mut Update<Board>,
        earliest: &mut Instant,
    ) -> Result<()> {
        let began = Instant::now();
        let stamp = session.stamp();
        let may_count = began >= *earliest;
        let counts_frame = may_count && self.wants_frame(request, stamp, news.status.census.bounds);
        if counts_frame {
            self.count_frame(request, session, news).await?;
            *earliest = news.status.rest_after(began, 2);
        }
        let is_rested = may_count && self.minimap.is_none_or(|(_, next)| began >= next);
        if let Some(view) = self.wanted_minimap(request, stamp, news).filter(|_| is_rested) {
            let began = Instant::now();
            let coverage = session.run.image(&view).await?;
            session.run.backend().finish().await?;
            let frame = news.frame.get_or_insert_default();
            frame.layers.push((CoverageOf::Minimap, coverage));
            frame.minimap = Some(view);
            self.minimap = Some((stamp, news.status.rest_after(began, 10)));
        }
        if may_count && self.states_due(stamp, news, began) == Some(began) {
            let began = Instant::now();
            news.status.states = session.run.states().await?;
            self.states = Some((stamp, news.status.rest_after(began, 10)));
        }
        if counts_frame || request.pointer != news.status.pointed.map(|(cell, _)| cell) {
            news.status.pointed =
                match request.pointer.filter(|&cell| news.world.space.contains(cell)) {
                    Some(cell) => Some((cell, session.run.get(cell).await?)),
                    None => None,
                };
        }
        Ok(())
    }
}
