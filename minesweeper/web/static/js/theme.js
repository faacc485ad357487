// Not a module: it must run before the first paint, or the page would flash in the wrong theme.

try {
  document.documentElement.dataset.theme = JSON.parse(localStorage.getItem("theme")) ?? "";
} catch {
  // Storage is switched off, so the system's theme applies.
}
