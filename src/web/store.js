// Keeps each tab's board in the browser's database.

const MOST_KEPT = 8;
const TAB = "lifeplus tab";

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;

async function begin(mode) {
  if (!database) {
    const request = indexedDB.open("lifeplus", 1);
    request.onupgradeneeded = () =>
      request.result.createObjectStore("tabs").createIndex("worth", ["isUnsaved", "time"]);
    database = result(request);
  }
  return (await database).transaction("tabs", mode).objectStore("tabs");
}

// It lasts through reloads.
function tab() {
  if (!sessionStorage.getItem(TAB)) sessionStorage.setItem(TAB, `${Date.now()} ${Math.random()}`);
  return sessionStorage.getItem(TAB);
}

// The links that this tab kept while it was at this `link`. A tab that has none, and no link, takes
// up the latest work that was never saved, which no later tab then does.
export async function recall(link) {
  const tabs = await begin("readwrite");
  const own = await result(tabs.get(tab()));
  if (own?.link === link) return own.links;
  // What it kept at another link is left as a closed tab's would be.
  sessionStorage.removeItem(TAB);
  const latest = link ? undefined : await result(tabs.index("worth").openCursor(null, "prev"));
  if (!latest?.value.isUnsaved) return undefined;
  tabs.put({ ...latest.value, link, time: Date.now() }, tab());
  latest.update({ ...latest.value, isUnsaved: 0 });
  return latest.value.links;
}

// The oldest boards make way, and those with unsaved edits last.
export async function store(link, links, isUnsaved) {
  const tabs = await begin("readwrite");
  tabs.put({ link, links, isUnsaved: Number(isUnsaved), time: Date.now() }, tab());
  const all = await result(tabs.index("worth").getAllKeys());
  all.filter((key) => key !== tab()).slice(0, 1 - MOST_KEPT).forEach((key) => tabs.delete(key));
  await new Promise((resolve, reject) => {
    tabs.transaction.oncomplete = resolve;
    tabs.transaction.onabort = reject;
  });
}
