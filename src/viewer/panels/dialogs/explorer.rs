//! The wall of rules, each with a running soup.

use egui::{Ui, vec2};

use crate::model::World;
use crate::study::rule_space::{Choice, Verdict};
use crate::viewer::panels::widgets::{
    card, card_advice, card_title, excerpt, fit_cards, pick, rest_of_dialog, thumbnail,
    two_to_a_row,
};
use crate::viewer::state::{Explorer, Link, Scene, TILE, Viewer, WorldChange, trial_soup};

const TEXT_HEIGHT: f32 = 38.0;

const CHOICES: [(&str, Choice); 3] = [
    ("Neighbours", Choice::Neighbours),
    ("Random", Choice::Totalistic),
    ("Random, with letters", Choice::Isotropic),
];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let Viewer { explorer, workspace, scene: Scene::Board(scene), .. } = viewer else {
        return viewer.close_dialog();
    };
    let size = two_to_a_row(ui, TILE);
    let columns = fit_cards(ui, size.x, 6);
    controls(ui, explorer);
    ui.ctx().request_repaint_after(explorer.animate(workspace));

    let mut chosen = None;
    rest_of_dialog(ui, 30.0).show(ui, |ui| {
        let numbered: Vec<_> = explorer.tiles.iter().enumerate().collect();
        for row in numbered.chunks(columns) {
            ui.horizontal_top(|ui| {
                for &(nth, tile) in row {
                    let notation = tile.rule.to_string();
                    let contents = |ui: &mut Ui| {
                        thumbnail(ui, (explorer.ticks, nth), &tile.picture, size);
                        ui.spacing_mut().item_spacing.y = 1.0;
                        card_title(ui, &notation);
                        let fate = match tile.verdict {
                            Verdict::Dies => "dies or freezes",
                            Verdict::Lasts => "",
                            Verdict::Explodes => "explodes",
                        };
                        excerpt(
                            ui,
                            format!("{} {fate}", tile.rule.name().unwrap_or_default()).trim(),
                            1,
                        );
                    };
                    let response = ui
                        .push_id(nth, |ui| {
                            card(ui, &notation, size + vec2(0.0, TEXT_HEIGHT), contents)
                        })
                        .inner;
                    if response.clicked() || response.secondary_clicked() {
                        chosen = Some((tile.rule, response.secondary_clicked()));
                    }
                    response.on_hover_text(notation);
                }
            });
        }
        if explorer.is_filling() {
            ui.weak("Trying more rules…");
        } else if explorer.tiles.is_empty() {
            ui.weak("None of these rules is left. Try More.");
        }
    });
    card_advice(ui, "a rule to give it to the board", "start a new soup under it");

    match chosen {
        Some((rule, false)) => {
            workspace.dialog = None;
            scene.change_world(WorldChange::Rule(rule.to_string()), workspace);
        }
        Some((rule, true)) => {
            let request = trial_soup(World { rule, ..scene.playing.world });
            workspace
                .unless_failed(request)
                .into_iter()
                .for_each(|request| viewer.open_link(Link::to(request)));
        }
        None => {}
    }
}

fn controls(ui: &mut Ui, explorer: &mut Explorer) {
    let mut wanted = explorer.wanted;
    ui.horizontal_wrapped(|ui| {
        pick(ui, &mut wanted.choice, &CHOICES);
    });
    ui.horizontal_wrapped(|ui| {
        ui.label("Leave out those that");
        ui.checkbox(&mut wanted.leaves_out_dying, "die");
        ui.checkbox(&mut wanted.leaves_out_exploding, "explode");
        ui.button("More")
            .on_hover_text("Show the next rules")
            .clicked()
            .then(|| explorer.turn_page());
    });
    if wanted.choice == Choice::Neighbours {
        ui.weak(format!(
            "These differ from {} by one count of neighbours, or by one letter.",
            wanted.centre
        ));
    }
    if wanted != explorer.wanted {
        *explorer = Explorer::new(wanted);
    }
}
