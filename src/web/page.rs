//! The browser's events and services, which `page.js` provides and describes.

use eframe::web_sys::HtmlCanvasElement;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::fault::{Fault, Result};

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub fn stop(reason: &str);

    #[wasm_bindgen(js_name = newCanvas)]
    pub fn new_canvas() -> HtmlCanvasElement;

    #[wasm_bindgen(js_name = listen)]
    fn listen_with(on_event: JsValue, keys: Vec<String>, largest_file: f64);

    pub fn address() -> String;

    #[wasm_bindgen(js_name = clearLink)]
    pub fn clear_link();

    #[wasm_bindgen(js_name = isEmbedded)]
    pub fn is_embedded() -> bool;

    #[wasm_bindgen(js_name = isSmall)]
    pub fn is_small() -> bool;

    pub fn reveal();

    pub fn announce(what: &str, text: &str);

    #[wasm_bindgen(js_name = pickFile)]
    pub fn pick_file();

    #[wasm_bindgen(js_name = pickPicture)]
    pub fn pick_picture();

    #[wasm_bindgen(js_name = takePhoto)]
    pub fn take_photo();

    #[wasm_bindgen(js_name = hasTouchScreen)]
    pub fn has_touch_screen() -> bool;

    #[wasm_bindgen(js_name = reducesMotion)]
    pub fn reduces_motion() -> bool;

    /// Takes the controls as JSON.
    pub fn mirror(controls: &str);

    /// What has been done to the mirrored controls: a verb and a control's id each.
    #[wasm_bindgen(js_name = takeRequests)]
    pub fn take_requests() -> Vec<String>;

    #[wasm_bindgen(js_name = readClipboard)]
    pub fn read_clipboard();

    #[wasm_bindgen(js_name = toggleFullScreen)]
    pub fn toggle_full_screen();

    #[wasm_bindgen(js_name = setAtRisk)]
    pub fn set_at_risk(is_at_risk: bool);

    /// Resolves to an array of links.
    #[wasm_bindgen(js_name = firstLinks)]
    async fn first_links() -> JsValue;

    /// Resolves to whether the links were stored.
    #[wasm_bindgen(js_name = keep)]
    async fn keep_links(links: Vec<String>, is_unsaved: bool) -> JsValue;
}

pub enum PageEvent {
    File(String, Vec<u8>),
    Text(String),
    Link(String),
    Visible(bool),
    Refusal(String),
    ContextLost,
    /// A mirrored control has a request for the next frame.
    Wake,
}

/// Starts passing the browser's events to `on_event`, and stops the browser from acting on `keys`.
pub fn listen(keys: Vec<String>, largest_file: u64, on_event: impl Fn(PageEvent) + 'static) {
    let translate = move |kind: String, text: String, bytes: Option<Uint8Array>| {
        on_event(match (kind.as_str(), bytes) {
            (_, Some(bytes)) => PageEvent::File(text, bytes.to_vec()),
            ("text", _) => PageEvent::Text(text),
            ("link", _) => PageEvent::Link(text),
            ("visible" | "hidden", _) => PageEvent::Visible(kind == "visible"),
            ("wake", _) => PageEvent::Wake,
            ("lost", _) => PageEvent::ContextLost,
            _ => PageEvent::Refusal(text),
        })
    };
    let translate = Closure::<dyn Fn(String, String, Option<Uint8Array>)>::new(translate);
    listen_with(translate.into_js_value(), keys, largest_file as f64);
}

/// The links to open when the page loads. The last is the one to show.
pub async fn links() -> Vec<String> {
    js_sys::Array::from(&first_links().await).iter().filter_map(|link| link.as_string()).collect()
}

pub async fn keep(links: Vec<String>, is_unsaved: bool) -> Result<()> {
    let refusal = "this browser will not keep the board through a reload; save it as a file";
    keep_links(links, is_unsaved)
        .await
        .is_truthy()
        .then_some(())
        .ok_or_else(|| Fault::limit(refusal))
}
