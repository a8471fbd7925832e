// The service worker, which keeps one version of the site for use offline. `build` fills in the version and its files.
//
// The program's files are in a folder that is named for their contents, and the page names that folder. So whichever
// page is loaded, it gets its own files. The page comes from the server when it can, which is how a new version arrives.

const VERSION = "@VERSION@";
const FILES = "@FILES@".split(" ");

// Other copies of the site may be on the same host.
const PREFIX = `lifeplus ${registration.scope} `;
const CACHE = PREFIX + VERSION;

// In milliseconds. A server that takes longer is taken to be out of reach.
const PATIENCE = 4000;

async function keep() {
  const page = await fetch("./", { cache: "no-cache" });
  if (!(await page.clone().text()).includes(`${VERSION}/`)) throw new Error("the page is of another version");
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  await cache.put("./", page);
  await skipWaiting();
}

// A page that is open has loaded all of its files already.
async function dropOthers() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await clients.claim();
}

const kept = (address) => caches.match(address, { cacheName: CACHE });

async function page() {
  const fresh = await fetch("./", { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE) }).catch(() => undefined);
  return fresh?.ok ? fresh : ((await kept("./")) ?? fresh ?? Response.error());
}

addEventListener("install", (event) => event.waitUntil(keep()));
addEventListener("activate", (event) => event.waitUntil(dropOthers()));
addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0];
  const name = address.startsWith(registration.scope) ? address.slice(registration.scope.length) : undefined;
  if (name === "" || name === "index.html") event.respondWith(page());
  else if (FILES.includes(name)) event.respondWith(kept(name).then((file) => file ?? fetch(event.request)));
});
