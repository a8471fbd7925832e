// Gives this tab a name, and tells which names belong to tabs that are open.

const NAME = "lifeplus tab";
const PING_MILLISECONDS = 300;

// A page that is served without HTTPS has no Web Locks, so there the tabs answer a ping instead.
const channel = navigator.locks ? undefined : new BroadcastChannel(NAME);

// The name that this tab had before it was reloaded. A duplicated tab starts with its original's.
export const lastName = () => sessionStorage.getItem(NAME);

// Until the page closes, `openTabs` in any other tab has this name. With no name, a new one is made.
export async function takeName(name = `${Date.now()} ${Math.random()}`) {
  sessionStorage.setItem(NAME, name);
  channel?.addEventListener("message", ({ data }) => data.isCall && channel.postMessage({ name }));
  if (channel) return name;
  return new Promise((resolve, reject) => {
    const hold = () => new Promise(() => resolve(name));
    navigator.locks.request(`${NAME} ${name}`, { mode: "shared" }, hold).catch(reject);
  });
}

export async function openTabs() {
  if (!channel) {
    const { held } = await navigator.locks.query();
    return new Set(held.map((lock) => lock.name.slice(NAME.length + 1)));
  }
  const names = new Set();
  channel.addEventListener("message", ({ data }) => data.name && names.add(data.name));
  channel.postMessage({ isCall: true });
  await new Promise((resolve) => setTimeout(resolve, PING_MILLISECONDS));
  return names;
}
