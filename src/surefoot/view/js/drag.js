// Where a drag ends, and whether it did anything.

/** @type {string[]} */
let dragEvents = [];

/** @param {Event} event */
function onDragEvent(event) {
  if (event.isTrusted) dragEvents.push(event.type);
}

/** What a drag may change, and the browser's own drag events since the last call. @param {number} number */
function dragState(number) {
  const node = nodeOf(number);
  const rect = node && rectOf(node);
  const events = dragEvents;
  dragEvents = [];
  const place = rect && [Math.round(rect.left + scrollX), Math.round(rect.top + scrollY)];
  // Drag libraries announce even a drag that failed, to screen readers.
  let text = document.documentElement.textContent ?? "";
  for (const region of document.querySelectorAll("[aria-live]"))
    if (!measures(rectOf(region), 3)) text = text.replace(region.textContent ?? "", "");
  return { events, look: hash(`${place} ${text.replace(CLOCK, "")}`) };
}

/** A column's title stands for the box under it, unless a title is what is dragged.
 * @param {number} from @param {number} to @returns {number} pixels from the one down into the other */
function dropBelow(from, to) {
  const [dragged, place] = [elementNumbered(from), elementNumbered(to)];
  const title = place.closest("h1, h2, h3, h4, h5, h6");
  if (!title || !(nodeOf(to) instanceof Text) || dragged.closest(title.localName)) return 0;
  if (dragged.querySelector(title.localName)) return 0;
  const box = title.nextElementSibling ?? title.parentElement?.nextElementSibling;
  if (!box || lineage(place).some((at) => /\bdrop\b/.test(listenersOf(at).types))) return 0;
  const [above, below] = [rectOf(title), rectOf(box)];
  const under = below.top > above.bottom - 2 && below.top < above.bottom + 40 && below.height > 40;
  return under ? below.top + 20 - centreOf(above).y : 0;
}
