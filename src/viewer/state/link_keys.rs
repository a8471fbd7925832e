//! Writes the `key=value` pairs of a link, which `link.rs` reads.

use std::fmt::Display;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use glam::DVec2;

use super::board::VisibleArea;
use crate::model::{Look, Symmetry};
use crate::source::Request;

/// A builder of a link's text.
#[derive(Clone, Default, PartialEq)]
pub struct Keys(String);

impl Keys {
    pub(super) fn add(&mut self, key: &str, value: impl Display) {
        let value: String = form_urlencoded::byte_serialize(value.to_string().as_bytes()).collect();
        // Commas and slashes need no escaping after a `#`, and read better without it.
        self.0 += &format!("&{key}={}", value.replace("%2C", ",").replace("%2F", "/"));
    }

    pub(super) fn add_some(&mut self, key: &str, value: Option<impl Display>) {
        value.into_iter().for_each(|value| self.add(key, value));
    }

    pub(super) fn add_unless<T: Display + PartialEq>(&mut self, key: &str, value: T, usual: T) {
        self.add_some(key, (value != usual).then_some(value));
    }

    pub(super) fn add_switch(&mut self, key: &str, is_on: bool, usual: bool) {
        self.add_some(key, (is_on != usual).then_some(if is_on { "yes" } else { "no" }));
    }

    pub(super) fn add_source(&mut self, request: &Request) {
        let Request { source, overrides, fractal, .. } = request;
        let size = overrides.size.map(|size| format!("{}x{}", size.width, size.height));
        if source.as_os_str() == "soup" {
            self.add_some("soup", size);
        } else {
            self.add("scenario", source.display());
            self.add_some("size", size);
        }
        self.add_some("rule", overrides.rule);
        self.add_some("colours", overrides.law);
        self.add_some("edges", overrides.edges);
        self.add_some("colour", request.colour);
        self.add_some("seed", request.seed);
        self.add_some("density", request.density);
        self.add_some("symmetry", request.symmetry.map(Symmetry::name));
        request.moves.iter().for_each(|planned| self.add("move", planned));
        request.volume.moves.iter().for_each(|planned| self.add("move", planned));
        self.add_some("figure", fractal.figure.as_ref().map(|figure| figure.name()));
        self.add_some("digits", fractal.digits);
        self.add_some("shift", fractal.shift);
        self.add_some("levels", fractal.levels);
        self.add_some("arrangement", fractal.arrangement.as_ref().map(|seeds| seeds.name()));
    }

    pub(super) fn add_look(&mut self, look: Look) {
        let usual = Look::default();
        self.add_unless("colour-by", look.shading.name(), usual.shading.name());
        self.add_unless("trails", look.trails, usual.trails);
        self.add_unless("glow", look.glow, usual.glow);
        self.add_unless("exposure", look.exposure, usual.exposure);
        self.add_unless("margin", look.margin, usual.margin);
        self.add_switch("flat", look.is_flat, usual.is_flat);
    }

    pub(super) fn add_view(&mut self, area: Option<VisibleArea>) {
        let short = |pair: DVec2| format!("{},{}", pair.x as f32, pair.y as f32);
        let write = |VisibleArea { middle, within, cells }: VisibleArea| {
            let within =
                if within == DVec2::ZERO { String::new() } else { format!(",{}", short(within)) };
            format!("{},{},{}{within}", middle.x, middle.y, short(cells))
        };
        self.add_some("view", area.map(write));
    }

    /// The file comes last, so that a link which has been cut short fails its checksum.
    pub(super) fn with_file(mut self, gzipped: &[u8]) -> String {
        self.add_file("board", gzipped);
        self.text()
    }

    pub(super) fn add_file(&mut self, key: &str, gzipped: &[u8]) {
        self.0 += &format!("&{key}=");
        BASE64_URL_SAFE_NO_PAD.encode_string(gzipped, &mut self.0);
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.0 += &other.0;
    }

    pub(super) fn text(mut self) -> String {
        self.0.drain(..self.0.len().min(1));
        self.0
    }
}
