// Scrolling the page or a box.

/** A heading stands for the box that scrolls just under it. @param {number} number */
function boxUnderTitle(number) {
  const title = elementNumbered(number);
  if (!title.closest("h1, h2, h3, h4, h5, h6, header, legend, label")) return null;
  return lineage(title)
    .slice(0, 3)
    .flatMap((at) => at.nextElementSibling ?? [])
    .find((next) => scrollerAround(next, false) === next);
}

/** @param {Element} element @param {boolean} sideways */
function scrollerAround(element, sideways) {
  const scroller = lineage(element).find((at) => {
    if (scrollsThePage(at)) return false;
    const style = getComputedStyle(at);
    const spare = sideways ? at.scrollWidth - at.clientWidth : at.scrollHeight - at.clientHeight;
    const overflow = sideways ? style.overflowX : style.overflowY;
    return (
      spare > 2 &&
      (/auto|scroll/.test(overflow) ||
        (overflow === "hidden" && /wheel/.test(listenersOf(at).types)))
    );
  });
  return scroller ?? document.scrollingElement;
}

/**
 * @param {number | null} number the box, or something in it; null for the page
 * @param {string} direction @param {number} further pixels beyond one screen
 */
async function scrollBox(number, direction, further) {
  const page = document.scrollingElement ?? document.documentElement;
  if (!page) return { x: 0, y: 0 };
  const own = number === null ? null : (boxUnderTitle(number) ?? elementNumbered(number));
  const upright = own && scrollerAround(own, false) === own;
  // On a strip that only goes sideways, "down" means onwards.
  const sideways =
    /left|right/.test(direction) || (!!own && !upright && scrollerAround(own, true) === own);
  const back = /up|top|left/.test(direction);
  const wheel = (/** @type {Element} */ { clientWidth, clientHeight }) => {
    const step = Math.round((sideways ? clientWidth : clientHeight) * (back ? -0.85 : 0.85));
    return { wheel: sideways ? [step, 0] : [0, step] };
  };
  if (own && scrollerAround(own, sideways) !== own && /\bwheel\b/.test(listenersOf(own).types))
    return wheel(own);
  const near = number === null ? walkOf(new Walk({ near: true, limit: 0 })).walk : null;
  const box = near
    ? mainScroller(near)
    : (scrollerAround(/** @type {Element} */ (own), sideways) ?? page);
  if (near && box === page && page.scrollHeight <= innerHeight + 30 && !sideways) {
    const frames = [...near.boxes.values()].filter(
      (inner) =>
        inner?.shown && isFrame(inner.element) && inner.sight.rect.height > innerHeight / 3,
    );
    if (frames.length === 1 && frames[0]) return { frame: numberOf(frames[0].element) };
    // A page of slides locks its own scrolling, and listens to the wheel.
    const locked = [page, document.body ?? page].some(
      (at) => getComputedStyle(at).overflowY === "hidden",
    );
    if (locked && window === parent && !near.modal && !near.veil) return wheel(page);
  }
  if (box !== page) box.scrollIntoView({ block: "nearest", behavior: "instant" });
  const visible = sideways
    ? Math.min(box.clientWidth, innerWidth)
    : Math.min(box.clientHeight, innerHeight);
  const amount = /top|bottom/.test(direction)
    ? Math.max(box.scrollHeight, box.scrollWidth)
    : visible * 0.85 + (near ? further : 0);
  const delta = back ? -amount : amount;
  const [left, top] = [box.scrollLeft, box.scrollTop];
  noteInput();
  box.scrollBy({ [sideways ? "left" : "top"]: delta, behavior: "instant" });
  const moved = { x: Math.round(box.scrollLeft - left), y: Math.round(box.scrollTop - top) };
  await nextFrame();
  return moved;
}

/** @param {number} number */
async function reveal(number) {
  const node = nodeOf(number);
  if (node) await bringIntoView(node, "center");
}

function markupHash() {
  return hash(document.documentElement.outerHTML);
}
