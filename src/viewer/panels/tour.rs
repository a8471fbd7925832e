//! The strip under the board that welcomes a new user, and leads the tour.

use egui::{Frame, Panel, RichText, ScrollArea, Ui};

use super::widgets::{action_button, button, from_right, primary_button};
use super::{scheme, theme};
use crate::viewer::state::{Extra, STOPS, Tour, Viewer, WELCOME};

const PAUSED: &str = "You have left the tour's board. Look round for as long as you like.";

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let Some(tour) = viewer.tour else { return };
    let stop = if let Tour::At(index) = tour { STOPS.get(index) } else { None };
    let (title, text, next) = match tour {
        Tour::Offered => ("Welcome".into(), WELCOME, 0),
        Tour::Left(index) => ("The tour is paused".into(), PAUSED, index),
        Tour::At(index) => {
            let stop = &STOPS[index];
            (format!("{} of {}:  {}", index + 1, STOPS.len(), stop.title), stop.text, index + 1)
        }
    };
    let extra = stop.map_or(Extra::None, |stop| stop.extra);
    let frame = Frame::new().fill(theme::PANEL).inner_margin(egui::Margin::symmetric(16, 10));
    let is_narrow = ui.available_width() < 600.0;
    let title = RichText::new(title).size(17.0).color(theme::ACCENT);
    let text =
        RichText::new(if is_narrow { text.replace('\n', " ") } else { text.into() }).size(14.5);
    let height =
        if is_narrow { 190.0 } else { 112.0 } + if extra == Extra::Scheme { 56.0 } else { 0.0 };
    let height = f32::min(height, 0.5 * ui.available_height()).max(0.0).round();
    Panel::bottom("tour").exact_size(height).frame(frame).show(ui, |ui| {
        if is_narrow {
            ui.label(title.clone());
        }
        ui.spacing_mut().button_padding.x = 8.0;
        ui.horizontal(|ui| {
            if !is_narrow {
                ui.label(title);
            }
            from_right(ui, |ui| {
                let onwards = match next {
                    _ if matches!(tour, Tour::Left(_)) => "Resume the tour",
                    0 => "Take the tour",
                    _ if next == STOPS.len() => "Finish",
                    _ => "Next",
                };
                if ui.add(primary_button(onwards)).clicked() {
                    viewer.tour_to(next);
                }
                if stop.is_some() && ui.button("Replay").clicked() {
                    viewer.tour_to(next - 1);
                }
                if stop.is_some() && next > 1 && ui.button("Previous").clicked() {
                    viewer.tour_to(next - 2);
                }
                if ui
                    .add(button(ui, "Skip"))
                    .on_hover_text("Help > Tour starts the tour again")
                    .clicked()
                {
                    viewer.end_tour();
                }
            });
        });
        ScrollArea::vertical().min_scrolled_height(0.0).show(ui, |ui| {
            match extra {
                Extra::None => {}
                Extra::Scheme => scheme::show(ui, ui.available_width()),
                Extra::Buttons(actions) => {
                    ui.horizontal(|ui| {
                        for &action in actions {
                            if viewer.workspace.offers(action) {
                                action_button(ui, viewer, action);
                            }
                        }
                    });
                }
            }
            let text = ui.label(text);
            ui.ctx().accesskit_node_builder(text.id, |node| {
                node.set_live(egui::accesskit::Live::Polite)
            });
        });
    });
}
