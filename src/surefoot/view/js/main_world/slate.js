// Runs in a blank document of the origin whose storage it replaces.
/** @param {Record<"localStorage" | "sessionStorage", {name: string, value: string}[]>} items */
function replaceStorage(items) {
  for (const kind of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    window[kind].clear();
    for (const { name, value } of items[kind]) window[kind].setItem(name, value);
  }
  window.name = "";
}
