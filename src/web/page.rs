//! The browser's events and services, which `page.js` provides and describes.

use eframe::web_sys::HtmlCanvasElement;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub fn stop(reason: &str);

    #[wasm_bindgen(js_name = newCanvas)]
    pub fn new_canvas() -> HtmlCanvasElement;

    #[wasm_bindgen(js_name = listen)]
    fn listen_with(hear: JsValue, keys: Vec<String>, largest_file: f64);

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

    #[wasm_bindgen(js_name = hasCamera)]
    pub fn has_camera() -> bool;

    #[wasm_bindgen(js_name = readClipboard)]
    pub fn read_clipboard();

    #[wasm_bindgen(js_name = toggleFullScreen)]
    pub fn toggle_full_screen();

    #[wasm_bindgen(js_name = setAtRisk)]
    pub fn set_at_risk(is_at_risk: bool);

    /// Gives an array of links.
    #[wasm_bindgen(js_name = firstLinks)]
    async fn first_links() -> JsValue;

    /// Gives whether that has worked.
    #[wasm_bindgen(js_name = keep)]
    async fn keep_links(links: Vec<String>, is_unsaved: bool) -> JsValue;
}

/// What has happened in the browser.
pub enum News {
    File(String, Vec<u8>),
    Text(String),
    Link(String),
    Seen(bool),
    Refusal(String),
    ContextLost,
}

/// From now on, `keys` are not the browser's.
pub fn listen(keys: Vec<String>, largest_file: u64, hear: impl Fn(News) + 'static) {
    let translate = move |kind: String, text: String, bytes: Option<Uint8Array>| {
        hear(match (kind.as_str(), bytes) {
            (_, Some(bytes)) => News::File(text, bytes.to_vec()),
            ("text", _) => News::Text(text),
            ("link", _) => News::Link(text),
            ("seen" | "unseen", _) => News::Seen(kind == "seen"),
            ("lost", _) => News::ContextLost,
            _ => News::Refusal(text),
        })
    };
    let translate = Closure::<dyn Fn(String, String, Option<Uint8Array>)>::new(translate);
    listen_with(translate.into_js_value(), keys, largest_file as f64);
}

/// What this visit is to open, with the one to show last.
pub async fn links() -> Vec<String> {
    js_sys::Array::from(&first_links().await).iter().filter_map(|link| link.as_string()).collect()
}

pub async fn keep(links: Vec<String>, is_unsaved: bool) -> bool {
    keep_links(links, is_unsaved).await.is_truthy()
}
