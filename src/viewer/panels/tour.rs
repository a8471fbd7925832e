//! The strip under the board that welcomes a new user, and leads the tour.

use egui::{Align, Button, Frame, Layout, Panel, RichText, Ui};

use super::theme;
use crate::viewer::state::{STOPS, Tour, Viewer, WELCOME};

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let Some(tour) = viewer.tour else { return };
    let (title, text, next) = match tour {
        Tour::Offered => ("Welcome".into(), WELCOME, 0),
        Tour::At(index) => {
            let stop = &STOPS[index];
            (format!("{} of {}:  {}", index + 1, STOPS.len(), stop.title), stop.text, index + 1)
        }
    };
    let frame = Frame::new().fill(theme::PANEL).inner_margin(egui::Margin::symmetric(16, 10));
    Panel::bottom("tour").exact_size(112.0).frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(title).size(17.0).color(theme::ACCENT));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let onwards = match next {
                    0 => "Take the tour",
                    _ if next == STOPS.len() => "Finish",
                    _ => "Next",
                };
                if ui
                    .add(
                        Button::new(RichText::new(onwards).color(theme::PANEL)).fill(theme::ACCENT),
                    )
                    .clicked()
                {
                    viewer.tour_to(next);
                }
                if next > 0 && ui.button("Again").clicked() {
                    viewer.tour_to(next - 1);
                }
                if next > 1 && ui.button("Previous").clicked() {
                    viewer.tour_to(next - 2);
                }
                if ui.button("Skip").on_hover_text("The Help menu has it again").clicked() {
                    viewer.end_tour();
                }
            });
        });
        ui.label(RichText::new(text).size(14.5));
    });
}
