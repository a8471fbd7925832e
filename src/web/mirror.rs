//! Mirrors the canvas's controls in the page, for screen readers and the keyboard.
//!
//! egui describes each frame as an AccessKit tree, which eframe does not pass on to a browser. This lists the tree's
//! named nodes for `mirror.js`, which lays a transparent element over each.

use std::time::Duration;

use egui::accesskit::{self, Action, ActionRequest, Node, NodeId, Role, Toggled, TreeId};
use egui::{Context, Event, FullOutput, RawInput};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::page;
use crate::host::Instant;

/// The page is changed no more often than this.
const INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Mirror {
    shown: String,
    changed: Option<Instant>,
}

#[derive(Serialize)]
struct Control<'a> {
    /// As text, since JavaScript's numbers have too few digits.
    id: String,
    /// The role in ARIA, or `text`.
    role: &'static str,
    name: String,
    about: Option<&'a str>,
    value: Option<String>,
    is_on: Option<bool>,
    is_disabled: bool,
    is_live: bool,
    /// The left, top, width and height, in CSS pixels.
    place: [i32; 4],
}

type Nodes<'a> = FxHashMap<NodeId, &'a Node>;

impl egui::Plugin for Mirror {
    fn debug_name(&self) -> &'static str {
        "mirror"
    }

    fn setup(&mut self, context: &Context) {
        context.enable_accesskit();
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        for request in page::take_requests() {
            let Some((name, Ok(id))) = request.split_once(' ').map(|(name, id)| (name, id.parse()))
            else {
                continue;
            };
            let action = match name {
                "focus" => Action::Focus,
                "reveal" => Action::ScrollIntoView,
                "more" => Action::Increment,
                "less" => Action::Decrement,
                _ => Action::Click,
            };
            let request = ActionRequest {
                action,
                target_tree: TreeId::ROOT,
                target_node: NodeId(id),
                data: None,
            };
            input.events.push(Event::AccessKitActionRequest(request));
        }
    }

    fn output_hook(&mut self, context: &Context, output: &mut FullOutput) {
        let Some(accesskit::TreeUpdate { nodes, tree: Some(tree), .. }) =
            output.platform_output.accesskit_update.take()
        else {
            return;
        };
        let wait =
            self.changed.map_or(Duration::ZERO, |then| INTERVAL.saturating_sub(then.elapsed()));
        if !wait.is_zero() {
            return context.request_repaint_after(wait);
        }
        let nodes: Nodes<'_> = nodes.iter().map(|(id, node)| (*id, node)).collect();
        let mut controls = Vec::new();
        list(tree.root, &nodes, context.zoom_factor().into(), &mut controls);
        let text = serde_json::to_string(&controls).unwrap_or_default();
        if text != self.shown {
            page::mirror(&text);
            (self.shown, self.changed) = (text, Some(Instant::now()));
        }
    }
}

/// Adds the controls at and below a node. A dialog hides all that came before it.
fn list<'a>(id: NodeId, nodes: &Nodes<'a>, zoom: f64, controls: &mut Vec<Control<'a>>) {
    let Some(&node) = nodes.get(&id) else { return };
    let role = match node.role() {
        Role::Button | Role::Tab | Role::ComboBox | Role::RadioButton | Role::Link => "button",
        Role::CheckBox => "checkbox",
        Role::Slider | Role::SpinButton => "slider",
        Role::TextInput | Role::MultilineTextInput => "textbox",
        Role::Image => "img",
        Role::Label => "text",
        Role::Dialog => {
            controls.clear();
            "heading"
        }
        _ => "",
    };
    let text =
        |node: &'a Node| node.label().or(node.value().filter(|_| node.role() == Role::Label));
    let labelled = node.labelled_by().iter().find_map(|label| text(nodes.get(label)?));
    let name = text(node).filter(|name| !name.is_empty()).or(labelled).filter(|_| !role.is_empty());
    if let Some(name) = name {
        let bounds = node.bounds().unwrap_or_default();
        let value = node
            .numeric_value()
            .map(|number| number.to_string())
            .or(node.value().map(String::from));
        controls.push(Control {
            id: id.0.to_string(),
            role,
            name: name.into(),
            about: node.description(),
            value: value.filter(|_| role != "text"),
            is_on: node.toggled().map(|state| state == Toggled::True),
            is_disabled: node.is_disabled(),
            is_live: node.live().is_some(),
            place: [bounds.x0, bounds.y0, bounds.width(), bounds.height()]
                .map(|points| (points * zoom).round() as i32),
        });
    }
    node.children().iter().for_each(|&child| list(child, nodes, zoom, controls));
}
