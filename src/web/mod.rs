//! The program in a web page: the window's viewer, on a canvas. `build` makes the site.
//!
//! | file | job |
//! |---|---|
//! | `index.html`, `load.js` | Download the program, with a progress bar, or say why it cannot run |
//! | `page.js`, `page.rs` | The browser's events and services, and the same in Rust's terms |
//! | `host.js` | What `host/page.rs` needs: timers, downloads and settings |
//! | `shell.rs` | Acts on those events, and on the viewer's requests |
//! | `address.rs` | Clears the address bar when its link no longer names the board |
//! | `store.js` | Keeps the boards through a reload |
//! | `mirror.rs`, `mirror.js` | Give screen readers and the keyboard the canvas's controls |
//! | `worker.js`, `manifest.json` | Keep the site for use offline, and let it be installed |
//! | `tabs.js` | Tells which of the browser's tabs are open |

mod address;
mod mirror;
mod page;
mod shell;

use std::cell::RefCell;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew};
use parking_lot::Mutex;

use self::shell::{Page, Visit};
use crate::device::{AdapterChoice, Gpu};
use crate::engine::EngineKind;
use crate::fault::{Fault, Result};
use crate::host::{self, Instant};
use crate::source::Request;
use crate::viewer::app::App;
use crate::viewer::state::{Launcher, Viewer};
use crate::viewer::wording::worded;

const NO_GRAPHICS: &str = "Life+ needs WebGPU or WebGL 2, and this browser offers neither. Turn on \
    hardware acceleration in its settings, or use a recent Chrome, Edge, Firefox or Safari.";

/// A device that is lost more often than this in a minute is not opened again.
const MOST_LOSSES: usize = 2;

/// The egui context of the current canvas.
static CONTEXT: Mutex<Option<egui::Context>> = Mutex::new(None);

/// Starts the program in its page, and returns at once.
pub fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|report| {
        page::stop(&format!("Life+ has crashed, which is a bug; please report it. {report}"))
    }));
    host::spawn(async || {
        let Err(fault) = run().await;
        page::stop(&worded(&fault.message));
    });
    ExitCode::SUCCESS
}

/// Ends the program, for an allocator that has been refused memory.
pub fn out_of_memory() -> ! {
    page::stop("This browser tab has run out of memory.");
    std::process::abort()
}

/// A canvas cannot change its device, so after a device is lost the same viewer gets a new canvas.
async fn run() -> Result<std::convert::Infallible> {
    let viewer: &'static RefCell<Option<Viewer>> = Box::leak(Box::default());
    let visit = Rc::new(RefCell::new(Visit::begin().await));
    let runner = eframe::WebRunner::new();
    let mut losses: Vec<(Instant, Fault)> = Vec::new();
    loop {
        let gpu = open_canvas(&runner, viewer, &visit).await?;
        let adapters = AdapterChoice { opened: Some(gpu.clone()), ..AdapterChoice::default() };
        if let (Some(viewer), Some((_, loss))) = (&mut *viewer.borrow_mut(), losses.last()) {
            viewer.change_device(adapters.clone(), loss);
        }
        if losses.is_empty() {
            let launcher = Launcher::new(EngineKind::Auto, adapters, wake);
            let blank = Request::of("empty").prepare(&[]).await?;
            let scene = launcher.scene(blank, crate::engine::Backend::cpu(), true).await?;
            visit.borrow_mut().set_up(viewer.borrow_mut().insert(Viewer::new(scene, launcher)));
        }
        wake();

        let loss = loop {
            host::sleep(Duration::from_millis(100)).await;
            if let Err(loss) = gpu.check() {
                break loss;
            }
        };
        runner.destroy();
        losses.retain(|(then, _)| then.elapsed() < Duration::from_secs(60));
        if losses.len() >= MOST_LOSSES {
            return Err(loss.at("Life+ cannot go on"));
        }
        losses.push((Instant::now(), loss));
    }
}

/// Starts the app on a new canvas, with WebGPU if the browser has it and otherwise with WebGL.
async fn open_canvas(
    runner: &eframe::WebRunner,
    viewer: &'static RefCell<Option<Viewer>>,
    visit: &Rc<RefCell<Visit>>,
) -> Result<Gpu> {
    let opened: Rc<RefCell<Option<Gpu>>> = Rc::default();
    let (visit, found) = (Rc::clone(visit), Rc::clone(&opened));
    let creator: eframe::AppCreator<'static> = Box::new(move |creation| {
        let render = creation.wgpu_render_state.as_ref().ok_or(NO_GRAPHICS)?;
        let gpu =
            Gpu::of_window(render.adapter.clone(), render.device.clone(), render.queue.clone());
        *CONTEXT.lock() = Some(creation.egui_ctx.clone());
        creation.egui_ctx.add_plugin(mirror::Mirror::default());
        if page::has_touch_screen() {
            crate::viewer::fingers::expect(&creation.egui_ctx);
        }
        *found.borrow_mut() = Some(gpu.clone());
        let shell = Page { visit, gpu: gpu.clone() };
        Ok(Box::new(App::new(&creation.egui_ctx, viewer, shell, (&gpu, render.target_format))))
    });
    let setup = WgpuSetupCreateNew {
        device_descriptor: Arc::new(|adapter| Gpu::descriptor(adapter.limits())),
        ..WgpuSetupCreateNew::without_display_handle()
    };
    let wgpu_options =
        WgpuConfiguration { wgpu_setup: WgpuSetup::CreateNew(setup), ..Default::default() };
    // Browsers log an error if `preventDefault` is called on these touch moves. The style sheet stops scrolling
    // instead.
    let should_prevent_default =
        Box::new(|event: &egui::Event| !matches!(event, egui::Event::PointerMoved(_)));
    let options = eframe::WebOptions { wgpu_options, should_prevent_default, ..Default::default() };
    let started = runner.start(page::new_canvas(), options, creator).await;
    started.ok().and(opened.take()).ok_or_else(|| Fault::no_gpu(NO_GRAPHICS))
}

fn wake() {
    let context = CONTEXT.lock().clone();
    context.iter().for_each(egui::Context::request_repaint);
}
