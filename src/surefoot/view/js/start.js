// The way in from Python. Loaded last.

/** Adding a listener twice does nothing, and document.open() removes them all, so every call adds them. */
function listenToPage() {
  const early = { capture: true };
  for (const type of CLICK_EVENTS) addEventListener(type, onClickEvent, early);
  for (const type of ["keydown", "pointerover", "input"])
    addEventListener(type, watchChanges, early);
  for (const type of ["dragstart", "drop"]) addEventListener(type, onDragEvent, early);
  addEventListener("scroll", onScroll, early);
  Reflect.get(window, "navigation")?.addEventListener("navigate", onNavigate);
  addEventListener("surefoot:listeners", onPageAnswer);
}

/** @param {string} name @param {string} json the arguments */
async function callObserver(name, json) {
  listenToPage();
  const result = await /** @type {any} */ (globalThis)[name](...JSON.parse(json));
  return name === "survey" ? result : JSON.stringify(result ?? null);
}

listenToPage();
addEventListener("load", onLoad);
