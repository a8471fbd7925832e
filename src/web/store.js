// Keeps each tab's board in the browser's database.

import { lastName, openTabs, takeName } from "./tabs.js";

// The boards of this many closed tabs are kept, besides all that have unsaved work.
const MOST_KEPT = 8;

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;
// The key of this tab's record, which no other open tab has.
let name;
let hasAskedToPersist = false;

async function begin(mode) {
  if (!database) {
    const request = indexedDB.open("lifeplus", 1);
    request.onupgradeneeded = () =>
      request.result.createObjectStore("tabs").createIndex("worth", ["isUnsaved", "time"]);
    database = result(request);
  }
  return (await database).transaction("tabs", mode).objectStore("tabs");
}

// Returns the links that this tab is to restore, if there are any.
//
// A link that has just been followed opens afresh. A tab that is reloaded or duplicated restores its last board. A new
// tab with no link adopts the latest unsaved work of a closed tab.
export async function recall(link, isFollowed) {
  const open = await openTabs();
  const last = lastName();
  const own = last && (await result((await begin("readonly")).get(last)));
  const resumes = own && (!link || (own.link === link && !isFollowed));
  name = await takeName(resumes && !open.has(last) ? last : undefined);

  const tabs = await begin("readwrite");
  // The oldest come first.
  const closed = async (range) =>
    (await result(tabs.index("worth").getAllKeys(range))).filter((key) => key !== name && !open.has(key));
  const saved = await closed(IDBKeyRange.upperBound([1], true));
  saved.slice(0, -MOST_KEPT).forEach((key) => tabs.delete(key));

  let record = resumes ? own : undefined;
  const abandoned = record || link ? undefined : (await closed(IDBKeyRange.lowerBound([1]))).at(-1);
  if (abandoned) {
    record = await result(tabs.get(abandoned));
    // The work is this tab's from now on. The old record stays, in case its tab is restored.
    tabs.put({ ...record, isUnsaved: 0 }, abandoned);
  }
  if (record && name !== last) tabs.put({ ...record, link, time: Date.now() }, name);
  return record?.links;
}

export async function store(link, links, isUnsaved) {
  if (isUnsaved && !hasAskedToPersist) {
    hasAskedToPersist = true;
    // Without this request, a browser that is short of space may clear the database. The browser may refuse it.
    navigator.storage?.persist?.().catch(() => {});
  }
  const tabs = await begin("readwrite");
  tabs.put({ link, links, isUnsaved: Number(isUnsaved), time: Date.now() }, name);
  await new Promise((resolve, reject) => {
    tabs.transaction.oncomplete = resolve;
    tabs.transaction.onabort = reject;
  });
}
