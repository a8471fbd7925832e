// What `host/page.rs` needs of a browser.

const SETTINGS = "lifeplus settings";

const waiting = [];
const channel = new MessageChannel();
channel.port1.onmessage = () => waiting.shift()();

// A zero timeout is delayed by 4 ms, and in a hidden tab by a second. A message is not delayed.
export function later(milliseconds, call) {
  if (milliseconds > 0) {
    setTimeout(call, milliseconds);
  } else {
    waiting.push(call);
    channel.port2.postMessage(null);
  }
}

// Only some browsers report their memory. Otherwise a phone is taken to have half as much as a computer.
const memory = navigator.deviceMemory ?? (matchMedia("(pointer: coarse)").matches ? 4 : 8);

export function gibibytes() {
  return memory;
}

export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// A browser that blocks site data throws at any use of `localStorage`.
export function keptSettings() {
  try {
    return localStorage.getItem(SETTINGS) ?? undefined;
  } catch {
    return undefined;
  }
}

export function keepSettings(text) {
  try {
    localStorage.setItem(SETTINGS, text);
    return true;
  } catch {
    return false;
  }
}
