// Scrolling all that scrolls, to bring out rows that are loaded or drawn only when they are near.

const SWEEP_STEP = 0.7; // of a box's height, so that each look overlaps the one before
const FOOTER_SCREENS = 2; // that may lie under the end of a list

/** @type {Map<Element, number>} the boxes that scroll, and where each stood */
let swept = new Map();
let sweepChanged = false;
const sweepWatcher = new MutationObserver(() => (sweepChanged = true));

/** @returns {boolean} whether anything scrolls */
function beginSweep() {
  const page = document.scrollingElement;
  const roots = [document, ...shadowRoots];
  const boxes = roots
    .flatMap((root) => [...root.querySelectorAll("*:not(textarea, select)")])
    .filter((box) => box.scrollHeight > box.clientHeight + 30 && box.clientHeight > 30)
    .filter((box) => box === page || /auto|scroll/.test(getComputedStyle(box).overflowY));
  swept = new Map(boxes.map((box) => [box, box.scrollTop]));
  sweepChanged = false;
  for (const root of swept.size ? roots : [])
    sweepWatcher.observe(root, { subtree: true, childList: true, characterData: true });
  return swept.size > 0;
}

/** @param {"top" | "end" | "on"} where @returns {Promise<boolean>} whether anything moved */
async function sweep(where) {
  /** @param {(box: Element) => number} place */
  const scroll = async (place) => {
    const before = [...swept.keys()].map((box) => box.scrollTop).join();
    for (const box of swept.keys()) box.scrollTo({ top: place(box), behavior: "instant" });
    if (before === [...swept.keys()].map((box) => box.scrollTop).join()) return false;
    noteInput();
    await nextFrame();
    return true;
  };
  /** @param {Element} box */
  const step = (box) => Math.min(box.clientHeight, innerHeight) * SWEEP_STEP;
  if (where !== "end") return scroll((box) => (where === "on" ? box.scrollTop + step(box) : 0));
  let moved = false;
  for (let above = FOOTER_SCREENS; above >= 0; above--)
    if (await scroll((box) => box.scrollHeight - box.clientHeight * (above + 1))) moved = true;
  return moved;
}

/** The height of all that scrolls, and whether the page has changed since this was last asked. */
function sweepState() {
  const height = [...swept.keys()].reduce((sum, box) => sum + box.scrollHeight, 0);
  const changed = sweepChanged;
  sweepChanged = false;
  return { height, changed };
}

/** Where these elements would be if nothing were scrolled. @param {number[]} numbers */
function sweepTops(numbers) {
  return numbers.map((number) => {
    const element = nodeOf(number);
    let top = element instanceof Element ? element.getBoundingClientRect().top : 0;
    for (let node = element && parentOf(element); node; node = parentOf(node))
      top += node.scrollTop;
    return top;
  });
}

async function endSweep() {
  sweepWatcher.disconnect();
  for (const [box, top] of swept) box.scrollTo({ top, behavior: "instant" });
  swept.clear();
  noteInput();
  await nextFrame();
}
