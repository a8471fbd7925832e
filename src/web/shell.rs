//! Acts on what happens in the browser, and on what the viewer asks of it.

use std::cell::RefCell;
use std::rc::Rc;

use egui::Context;

use super::address::AddressBar;
use super::page::{self, PageEvent};
use crate::device::Gpu;
use crate::fault::Fault;
use crate::host::Instant;
use crate::source::Request;
use crate::source::scenario::FIRST_SHOWN;
use crate::viewer::Start;
use crate::viewer::app::Shell;
use crate::viewer::state::{Autosave, Embedding, Link, Motion, Restoring, Viewer, bindings};
use crate::viewer::wording::worded;

/// A file is read in one go, and one of this many bytes holds the page up for about a second.
const LARGEST_FILE: u64 = 64 << 20;

/// The state that lasts from the page's loading to its closing, across canvases.
pub struct Visit {
    events: flume::Receiver<PageEvent>,
    /// The links that are yet to be opened, one after another.
    restoring: Restoring,
    /// None in an embedded player.
    autosave: Option<Autosave>,
    address_bar: AddressBar,
    is_revealed: bool,
    /// The engine that was last announced to screen readers, and the time of the last message that was.
    engine: String,
    announced: Option<Instant>,
}

/// The shell of one canvas.
pub struct Page {
    pub visit: Rc<RefCell<Visit>>,
    pub gpu: Gpu,
}

impl Visit {
    pub async fn begin() -> Self {
        let (sender, events) = flume::unbounded();
        let keys = bindings().flat_map(|binding| binding.own_keys()).map(String::from).collect();
        page::listen(keys, LARGEST_FILE, move |event| {
            _ = sender.send(event);
            super::wake();
        });
        Self {
            events,
            restoring: Restoring::of(page::links().await),
            autosave: (!page::is_embedded()).then(Autosave::default),
            address_bar: AddressBar::default(),
            is_revealed: false,
            engine: String::new(),
            announced: None,
        }
    }

    /// Prepares a new viewer. The tour is offered only if the page was opened with no link.
    pub fn set_up(&mut self, viewer: &mut Viewer) {
        viewer.workspace.address = Some(page::address());
        viewer.workspace.has_touch_screen = page::has_touch_screen();
        viewer.workspace.reduces_motion = page::reduces_motion();
        viewer.workspace.display.sidebar = !page::is_small();
        if !page::is_embedded() {
            viewer.begin(&Start::default());
            viewer.tour.take_if(|_| !self.restoring.is_done());
        }
        if self.restoring.is_done() {
            let first = Link::to(Request::of(FIRST_SHOWN));
            viewer.follow(Link { motion: Some(Motion::Endless), ..first });
        }
    }

    fn follow(&mut self, text: &str, viewer: &mut Viewer) {
        let mut link = Link::read(text, FIRST_SHOWN);
        if page::is_embedded() {
            let keys = text.split('&').filter(|key| key.split('=').next() != Some("embed"));
            let whole = format!("{}#{}", page::address(), keys.collect::<Vec<&str>>().join("&"));
            viewer.workspace.embedding = Some(Embedding { whole });
            link.iter_mut().for_each(|link| _ = link.motion.get_or_insert(Motion::Running));
        } else {
            self.address_bar.begin_opening(viewer);
        }
        viewer.workspace.unless_failed(link).into_iter().for_each(|link| viewer.follow(link));
    }

    /// Copies the engine and the last message into the DOM, since screen readers cannot read the canvas.
    fn announce(&mut self, viewer: &Viewer) {
        let engine = viewer.engine();
        if engine != self.engine {
            page::announce("engine", &engine);
            self.engine = engine;
        }
        let message = viewer.workspace.message.as_ref();
        if std::mem::replace(&mut self.announced, message.map(|message| message.since))
            != self.announced
        {
            let text = message
                .map(|message| message.text.clone().unwrap_or_else(|fault| worded(&fault.message)));
            page::announce("message", &text.unwrap_or_default());
        }
    }
}

impl Shell for Page {
    fn listen(&mut self, context: &Context, viewer: &mut Viewer) {
        let visit = &mut *self.visit.borrow_mut();
        for event in visit.events.drain() {
            match event {
                PageEvent::File(name, bytes) => viewer
                    .open_source(Request { contents: Some(bytes.into()), ..Request::of(name) }),
                PageEvent::Text(text) => viewer.take_text(text),
                PageEvent::Link(link) => visit.restoring.links.push_back(link),
                PageEvent::Visible(is_visible) => viewer.rest(!is_visible),
                PageEvent::Refusal(reason) => viewer.workspace.say(Err(Fault::input(reason))),
                PageEvent::Wake => {}
                PageEvent::ContextLost => self.gpu.fail("the GPU was lost"),
            }
        }
        let mut restoring = std::mem::take(&mut visit.restoring);
        restoring.update(viewer, |link, viewer| visit.follow(link, viewer));
        visit.restoring = restoring;
        if visit.restoring.is_done() {
            visit.address_bar.update(viewer);
        }
        // A record that was stored while some of its tabs were still to be restored would lack them.
        if let Some(autosave) = visit.autosave.as_mut().filter(|_| visit.restoring.is_done()) {
            let lost = visit.restoring.lost.clone();
            let wait = autosave.update(viewer, async |record| {
                let is_unsaved = record.is_unsaved || !lost.is_empty();
                page::keep([lost, record.links].concat(), is_unsaved).await
            });
            wait.into_iter().for_each(|wait| context.request_repaint_after(wait));
            let lacks_edits = viewer.has_unsaved_work() && !autosave.has_all_edits(viewer);
            page::set_at_risk(lacks_edits || viewer.searching.is_unsaved());
        }
    }

    fn oblige(&mut self, context: &Context, viewer: &mut Viewer) {
        let workspace = &mut viewer.workspace;
        let requests: [(&mut bool, fn()); 5] = [
            (&mut workspace.wants_file, page::pick_file),
            (&mut workspace.wants_picture, page::pick_picture),
            (&mut workspace.wants_camera, page::take_photo),
            (&mut workspace.wants_clipboard, page::read_clipboard),
            (&mut workspace.toggles_full_screen, page::toggle_full_screen),
        ];
        for (is_wanted, serve) in requests {
            std::mem::take(is_wanted).then(serve);
        }
        self.gpu.frame(false, || ());

        let visit = &mut *self.visit.borrow_mut();
        visit.announce(viewer);
        // If a board is slow to open, the canvas is shown anyway, so that the user can cancel.
        if !visit.is_revealed && (!viewer.files.is_opening() || context.time() > 1.5) {
            visit.is_revealed = true;
            page::reveal();
        }
        if !visit.is_revealed {
            context.request_repaint_after_secs(0.5);
        }
    }

    fn set_title(&mut self, _: &Context, title: &str) {
        page::announce("title", title);
    }
}
