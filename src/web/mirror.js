// Lays a transparent element over each of the canvas's controls, for screen readers and the keyboard. `mirror.rs` lists
// them. An element stays the same from one list to the next, so that it keeps the focus.

const holder = document.getElementById("controls");
const canvas = () => document.querySelector("canvas");
const elements = new Map();
let requests = [];
let wake = () => {};

function ask(what, element) {
  requests.push(`${what} ${element.dataset.id}`);
  wake();
}

export function takeRequests() {
  const taken = requests;
  requests = [];
  return taken;
}

function set(element, name, value) {
  if (value === null || value === undefined) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

function describe(element, { id, role, name, about, value, is_on, is_disabled, is_live, place }) {
  const isText = role === "text" || role === "heading";
  const text = isText ? name : role === "textbox" ? (value ?? "") : "";
  if (element.textContent !== text) element.textContent = text;
  const attributes = {
    "data-id": id,
    role: role === "text" ? null : role,
    tabindex: isText || role === "img" ? null : 0,
    "aria-label": isText ? null : name,
    "aria-level": role === "heading" ? 2 : null,
    "aria-description": about ?? (role === "button" ? value : null),
    "aria-valuenow": role === "slider" ? value : null,
    "aria-checked": role === "checkbox" ? is_on : null,
    "aria-pressed": role === "button" && is_on ? true : null,
    "aria-disabled": is_disabled || null,
    style: ["left", "top", "width", "height"].map((side, index) => `${side}:${place[index]}px`).join(";"),
  };
  Object.entries(attributes).forEach(([name, value]) => set(element, name, value));
  return is_live ? name : "";
}

export function mirror(list) {
  const hadFocus = holder.contains(document.activeElement);
  const controls = JSON.parse(list);
  const wanted = new Set(controls.map((control) => control.id));
  for (const [id, element] of elements) {
    if (!wanted.has(id) && elements.delete(id)) element.remove();
  }
  let next = holder.firstChild;
  let news = "";
  for (const control of controls) {
    if (!elements.has(control.id)) elements.set(control.id, document.createElement("div"));
    const element = elements.get(control.id);
    news += describe(element, control);
    if (element === next) next = next.nextSibling;
    else holder.insertBefore(element, next);
  }
  const tour = document.getElementById("tour");
  if (news && tour.textContent !== news) tour.textContent = news;
  // A dialog that opens or closes takes the focused element with it.
  if (hadFocus && !holder.contains(document.activeElement)) focusFirst();
}

const focusFirst = () => holder.querySelector("[tabindex]")?.focus({ preventScroll: true });

function activate(element) {
  if (element.role !== "textbox") return ask("click", element);
  canvas().focus();
  ask("focus", element);
}

// On the canvas Tab is a command, so Shift+Tab leads to the controls. Escape leads back.
export function listenToMirror(callback) {
  wake = callback;
  const steps = { ArrowRight: "more", ArrowUp: "more", ArrowLeft: "less", ArrowDown: "less" };
  holder.addEventListener("click", (event) => activate(event.target));
  holder.addEventListener("focusin", (event) => ask("reveal", event.target));
  holder.addEventListener("keydown", (event) => {
    if (event.key === "Escape") canvas().focus();
    else if (event.key === "Enter" || event.key === " ") activate(event.target);
    else if (event.target.role === "slider" && steps[event.key]) ask(steps[event.key], event.target);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  const leaveCanvas = (event) => {
    if (event.key !== "Tab" || !event.shiftKey || event.ctrlKey || event.target !== canvas()) return;
    event.preventDefault();
    event.stopPropagation();
    focusFirst();
  };
  addEventListener("keydown", leaveCanvas, { capture: true });
}
