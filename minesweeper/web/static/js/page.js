// What every page shares: finding elements, remembering things, shortcuts, the theme and the help.

const PRESSABLE = "a, button, input[type=checkbox]";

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
