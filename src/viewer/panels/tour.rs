//! The strip under the board that welcomes a new user, and leads the tour.

use egui::{Align, Button, Frame, Layout, Panel, RichText, ScrollArea, Ui};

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
    let is_narrow = theme::is_narrow(ui.ctx());
    let title = RichText::new(title).size(17.0).color(theme::ACCENT);
    let text =
        RichText::new(if is_narrow { text.replace('\n', " ") } else { text.into() }).size(14.5);
    let height = if is_narrow { 176.0 } else { 112.0 };
    Panel::bottom("tour").exact_size(height).frame(frame).show(ui, |ui| {
        if is_narrow {
            ui.label(title.clone());
        }
        ui.horizontal(|ui| {
            if !is_narrow {
                ui.label(title);
            }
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
        ScrollArea::vertical().min_scrolled_height(0.0).show(ui, |ui| ui.label(text));
    });
}
