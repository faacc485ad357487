// What every page shares: finding elements, remembering things, shortcuts and the theme.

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

/** `actions` maps a key, in lower case, to what it does anywhere outside a text box. */
export function shortcuts(actions) {
  addEventListener("keydown", (event) => {
    const action = actions[event.key?.toLowerCase()];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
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

const lastBoard = stored("last board", "sessionStorage");
if ($("board")) lastBoard.set(location.pathname + location.search);
if ($("back") && lastBoard.get()) {
  Object.assign($("back"), { href: lastBoard.get(), hidden: false });
  shortcuts({ escape: () => $("back").click() });
}

const toggleHelp = () => location.assign($("back")?.href ?? "/how-to-play");

$("theme").onclick = switchTheme;
shortcuts({ t: switchTheme, f1: toggleHelp, "?": toggleHelp });
