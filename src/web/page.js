// The browser's events and services, for `page.rs`. Text goes into the page only as `textContent`.

import { listenToMirror } from "./mirror.js";
import { recall, store } from "./store.js";

export { mirror, takeRequests } from "./mirror.js";

const element = (id) => document.getElementById(id);
const link = () => location.hash.slice(1);
const hasEmbed = () => new URLSearchParams(link()).has("embed");
const embedded = hasEmbed();

let emit = () => {};
let largestFile = 0;
let isAtRisk = false;

export const isEmbedded = () => embedded;
export const isSmall = () => innerWidth < 800 || innerHeight < 500;
export const address = () => location.href.split("#")[0];

export function clearLink() {
  if (link()) history.replaceState(null, "", address());
}

// Covers the page with the reason why the program cannot go on.
export function stop(reason) {
  if (document.body.dataset.state === "stopped") return;
  document.body.dataset.state = "stopped";
  document.body.inert = false;
  element("reason").textContent = reason;
  element("reload").onclick = () => location.reload();
}

export function reveal() {
  if (document.body.dataset.state === "stopped") return;
  document.body.dataset.state = "playing";
  document.body.inert = false;
  performance.mark("playing");
  // There is no service worker without HTTPS, or where storage is blocked. The site then needs its server each time.
  if (!embedded) navigator.serviceWorker?.register("worker.js").catch(() => {});
}

export function announce(what, text) {
  if (what === "title") document.title = text;
  else element(what).textContent = text;
}

// Makes a canvas, which replaces any earlier one.
export function newCanvas() {
  const canvas = document.createElement("canvas");
  canvas.setAttribute("aria-label", "The Life+ board. Press Shift+Tab for its controls, or ? for its keys.");
  // This listener runs before eframe's, since the program must learn of the loss before its next frame.
  canvas.addEventListener("webglcontextlost", () => canvas.isConnected && emit("lost", ""));
  // eframe takes the keyboard as it starts, which a player in an article must not.
  document.body.inert = embedded && document.body.dataset.state === "loading";
  canvas.classList.toggle("whole", !embedded);
  element("stage").replaceChildren(canvas);
  return canvas;
}

export async function firstLinks() {
  // The other kinds of navigation are a reload, and a return through the tab's history.
  const isFollowed = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  const kept = embedded ? undefined : await recall(link(), isFollowed).catch(() => undefined);
  return kept ?? (link() ? [link()] : []);
}

export const keep = (links, isUnsaved) =>
  store(link(), links, isUnsaved).then(
    () => true,
    () => false,
  );

// Whether closing the page now would lose edits.
export function setAtRisk(given) {
  isAtRisk = given;
}

function pick(attributes) {
  const input = document.createElement("input");
  input.type = "file";
  Object.entries(attributes).forEach(([name, value]) => input.setAttribute(name, value));
  input.onchange = () => open(input.files[0]);
  input.click();
}

// A phone that is asked for these types converts its own format to JPEG.
const PICTURES = "image/jpeg,image/png,image/gif,image/webp,image/bmp,image/tiff";

export const pickFile = () => pick({});
export const pickPicture = () => pick({ accept: PICTURES });
export const takePhoto = () => pick({ accept: "image/*", capture: "environment" });

export const hasTouchScreen = () => matchMedia("(pointer: coarse)").matches;
export const reducesMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export async function readClipboard() {
  try {
    emit("text", await navigator.clipboard.readText());
  } catch {
    const advice = hasTouchScreen() ? "allow that in its settings for this site" : "press Ctrl+V";
    emit("refusal", `this browser does not let the page read the clipboard; ${advice}`);
  }
}

export async function toggleFullScreen() {
  try {
    await (document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen());
  } catch {
    emit("refusal", "this browser does not let the page fill the screen");
  }
}

async function open(file) {
  if (!file) return;
  if (file.size > largestFile) {
    const limit = `${largestFile >> 20} MiB`;
    return emit("refusal", `${file.name} is over the limit of ${limit} for a file in a browser`);
  }
  const bytes = await file.arrayBuffer().catch(() => undefined);
  if (bytes) emit("file", file.name, new Uint8Array(bytes));
  else emit("refusal", `cannot read ${file.name}`);
}

// Adds a listener that runs before eframe's, and so can hide an event from eframe.
const intercept = (type, handle) => addEventListener(type, handle, { capture: true, passive: false });

// `callback` is called with each event's kind, its text, and a file's bytes.
export function listen(callback, keys, largest) {
  emit = callback;
  largestFile = largest;
  watchVisibility();
  listenToMirror(() => emit("wake", ""));
  // Unlike `hashchange`, this also comes when the link that is already in the address is followed again.
  addEventListener("popstate", () => {
    if (hasEmbed() !== embedded) location.reload();
    else if (link()) emit("link", link());
  });
  if (embedded) return allowScrolling();

  addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault());
  // A touch fires both `pointerdown` and `touchstart`, and eframe knows only the second for a finger.
  intercept("pointerdown", (event) => event.pointerType === "touch" && event.stopPropagation());
  // eframe tries to cancel this event, which cannot be done, and browsers log that as an error.
  intercept("touchcancel", (event) => (event.preventDefault = () => {}));
  claimKeys(keys);
  const takeFile = (event, file) => {
    event.preventDefault();
    event.stopPropagation();
    open(file);
  };
  intercept("dragover", (event) => takeFile(event));
  intercept("drop", (event) => {
    takeFile(event, event.dataTransfer.files[0]);
    const text = event.dataTransfer.getData("text/plain");
    if (text && !event.dataTransfer.files.length) emit("text", text);
  });
  intercept("paste", (event) => event.clipboardData.files[0] && takeFile(event, event.clipboardData.files[0]));
}

function watchVisibility() {
  let isInView = true;
  const tell = () => emit(isInView && !document.hidden ? "visible" : "hidden", "");
  document.addEventListener("visibilitychange", tell);
  new IntersectionObserver((entries) => {
    isInView = entries.at(-1).isIntersecting;
    tell();
  }).observe(document.body);
}

// Lets the wheel and fingers scroll the enclosing page, unless Ctrl is held. Taps still reach the buttons.
function allowScrolling() {
  intercept("wheel", (event) => event.ctrlKey || event.stopPropagation());
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel", "dragover", "drop"]) {
    addEventListener(type, (event) => event.stopPropagation(), { capture: true, passive: true });
  }
  // A touch that has become a scroll fires no `pointerup` of its own.
  intercept("pointercancel", (event) => {
    event.target.dispatchEvent(new PointerEvent("pointerup", { bubbles: true, clientX: -1, clientY: -1 }));
  });
}

// Stops the browser from acting on the program's shortcuts. Ctrl+C, V and X are left alone, since the browser turns
// them into clipboard events.
function claimKeys(keys) {
  intercept("keydown", (event) => {
    const control = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}` : "";
    // On a layout with no Latin letters, a key goes by its place.
    const key = event.key.length === 1 && event.key >= "\u0370" ? event.code.replace("Key", "") : event.key;
    const name = control + (key.length === 1 ? key.toUpperCase() : key);
    if (keys.includes(name) && /^(F\d|Ctrl\+(?![CVX]$))/.test(name) && event.target.tagName === "CANVAS") {
      event.preventDefault();
    }
  });
}
