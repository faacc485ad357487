// What every page shares: finding elements, remembering things, shortcuts, notices, the theme and the help.

const PRESSABLE = "a, button, input[type=checkbox]";
const NOTICE_MS = 6000;
let fade;
let delay = "";

export const $ = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A value that outlives the page. Browsers may refuse storage, and play goes on without it. */
export function stored(key, area = "localStorage") {
  return {
    get() {
      try {
        return JSON.parse(window[area].getItem(key));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, JSON.stringify(value));
      } catch {
        // See above.
      }
    },
  };
}

/** A stored list with a version. Whatever is damaged, or of another version, reads as missing. */
export function storedList(key, version, isSound) {
  const saved = stored(key);
  return {
    get() {
      const found = saved.get();
      return found?.version === version && Array.isArray(found.items) ? found.items.filter(isSound) : [];
    },
    set(items) {
      if (!(saved.get()?.version > version)) saved.set({ version, items });
    },
  };
}

/** `actions` maps a key, in lower case, to what it does anywhere outside a text box and the help. */
export function shortcuts(actions) {
  addEventListener("keydown", (event) => {
    const action = actions[event.key?.toLowerCase()];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if ($("help").open && action !== toggleHelp) return;
    const typing = event.target.matches("select, input:not([type=range], [type=checkbox])");
    const pressing = [" ", "Enter"].includes(event.key) && event.target.matches(PRESSABLE);
    if ((typing && !/^F\d/.test(event.key)) || pressing) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) action(event);
  });
}

/** Now, and whenever Back brings the page out of the browser's cache. */
export function whenShown(draw) {
  draw();
  addEventListener("pageshow", ({ persisted }) => persisted && draw());
}

/** Tell a screen reader. A new node is read even when its words are the same as the last. */
export function announce(text) {
  $("announcer").replaceChildren(element("p", {}, text));
}

/** For a few seconds, after any word of a delay. */
export function notify(text = "") {
  clearTimeout(fade);
  $("notice").textContent = delay.includes(text) ? delay : `${delay} ${text}`.trim();
  if (text) fade = setTimeout(notify, NOTICE_MS);
}

/** Say why moves are waiting, until this is called with null. */
export function showDelay(error) {
  const before = delay;
  delay = error ? `${error.message.replace(/\.?$/, ".")} Your moves are kept.` : "";
  if (delay !== before) notify(error ? "" : "Connected again.");
}

/** Only pages on HTTPS or localhost may write to the clipboard, so select the text first. */
export async function copySelected(text, name) {
  await navigator.clipboard?.writeText(text);
  notify(navigator.clipboard ? `${name} copied.` : `${name} selected: copy it with Ctrl+C.`);
}

/** `action`, with any failure shown to the player. */
export const reporting = (action) => async () => {
  try {
    await action();
  } catch (error) {
    notify(error.message);
  }
};

/** `table` maps a button's id to what it does, followed by the keys that do the same. */
export function commands(table) {
  for (const [id, [action, ...keys]] of Object.entries(table)) {
    $(id).onclick = reporting(action);
    for (const key of keys) shortcuts({ [key]: $(id).onclick });
  }
}

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function switchTheme() {
  const { dataset } = document.documentElement;
  const light = dataset.theme
    ? dataset.theme === "light"
    : matchMedia("(prefers-color-scheme: light)").matches;
  dataset.theme = light ? "dark" : "light";
  stored("theme").set(dataset.theme);
}

/** The help opens over the page, so a game or a review stays as it is. */
async function toggleHelp(event) {
  event.preventDefault();
  if ($("help").open) return $("help").close();
  $("help").showModal();
  try {
    const html = await (await fetch($("open-help").href)).text();
    $("help-text").replaceChildren(...new DOMParser().parseFromString(html, "text/html").querySelector("main").children);
  } catch {
    $("help-text").textContent = "The help cannot be reached. Try again in a moment.";
  }
}

$("open-help").onclick = toggleHelp;
$("theme").onclick = switchTheme;
shortcuts({ t: switchTheme, f1: toggleHelp, "?": toggleHelp });
