// Finding a point at which a click reaches an element.

const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.06, 0.5],
  [0.94, 0.5],
  [0.1, 0.1],
  [0.9, 0.9],
];
// For a ring, or the edge that a cover leaves.
const MORE_SPOTS = Array.from({ length: 144 }, (_, i) => [
  0.02 + (i % 12) * 0.087,
  0.02 + Math.floor(i / 12) * 0.087,
]);

/** The boxes through which a node can be clicked. @param {Node} node @returns {DOMRect[]} */
function surfacesOf(node) {
  if (node instanceof HTMLAreaElement) return areaSurfaces(node);
  const face = node instanceof Element && !measures(rectOf(node), 5) && faces.get(node);
  if (face) return [...face.getClientRects()];
  const own = [...(node instanceof Element ? node : rangeOf(node)).getClientRects()].filter(
    (rect) => measures(rect, 1.5),
  );
  if (!(node instanceof Element)) return own;
  const inner = own.length
    ? []
    : childrenOf(node).flatMap((child) =>
        child instanceof Element || child instanceof Text ? surfacesOf(child) : [],
      );
  return [...own, ...inner, ...standInsOf(node).flatMap((at) => [...at.getClientRects()])];
}

/** @type {WeakMap<Element, Element>} the drawn dropdown that a hidden field takes the keys for */
const faces = new WeakMap();

/** What passes a click on to an element. @param {Element} element @returns {Element[]} */
function standInsOf(element) {
  const face = faces.get(element);
  return face ? [face] : labelsOf(element);
}

/** The links of a picture's map. @param {Element} picture */
function areasOf(picture) {
  const name = CSS.escape(attribute(picture, "usemap").slice(1));
  const root = /** @type {ParentNode} */ (/** @type {unknown} */ (picture.getRootNode()));
  return name ? [...root.querySelectorAll(`map[name="${name}"] area[href]`)] : [];
}

/** @param {HTMLAreaElement} area */
function pictureOf(area) {
  const root = /** @type {ParentNode} */ (/** @type {unknown} */ (area.getRootNode()));
  return [...root.querySelectorAll("img[usemap]")].find((img) => areasOf(img).includes(area));
}

/** @param {HTMLAreaElement} area */
function areaSurfaces(area) {
  const whole = pictureOf(area)?.getBoundingClientRect();
  let numbers = area.coords.split(/[\s,]+/).map(Number);
  if (!whole || numbers.length < 3) return whole ? [whole] : [];
  const [x, y, radius] = numbers;
  if (numbers.length === 3) numbers = [x - radius, y - radius, x + radius, y + radius];
  const [xs, ys] = [0, 1].map((odd) => numbers.filter((_, i) => i % 2 === odd));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [
    new DOMRect(whole.x + left, whole.y + top, Math.max(...xs) - left, Math.max(...ys) - top),
  ];
}

/** Whether a click on `hit` is a click on the node, and not on another control in it.
 * @param {Node} node @param {Element | null} hit */
function reaches(node, hit) {
  if (!hit) return false;
  const element = elementOf(node);
  const surfaces = [element, ...standInsOf(element)];
  const chain = lineage(hit);
  const depth = chain.findIndex((at) => surfaces.includes(at));
  const foreign = (/** @type {Element} */ at) => (roleOf(at) || isFrame(at)) && at !== element;
  if (depth >= 0)
    return holdsAValue(roleOf(element), element) || !chain.slice(0, depth).some(foreign);
  // A field's own decoration, such as a placeholder or a drawn tick, passes the click on.
  if (!/^(input|select|textarea)$/.test(element.localName)) return false;
  const wrapper = lineage(element)
    .slice(1, 3)
    .find((at) => chain.includes(at));
  if (!wrapper || chain.slice(0, chain.indexOf(wrapper)).some(foreign)) return false;
  const compact = rectOf(wrapper).height <= Math.max(60, rectOf(element).height + 20);
  return compact && wrapper !== document.body && encloses(rectOf(wrapper), rectOf(hit), 12);
}

/** Whether `hit` is in a part that has a click of its own, such as the cross on a tab or a chip.
 * @param {Node} node @param {Element} hit */
function isSideline(node, hit) {
  const chain = lineage(hit);
  const parts = chain.slice(0, Math.max(0, chain.indexOf(/** @type {Element} */ (node))));
  const part = parts.findLast((at) => /\bclick\b/.test(listenersOf(at).types));
  const words = part && firstWords(node);
  return !!words && !lineage(words).includes(part);
}

/** @param {Node} node */
function firstWords(node) {
  for (const inner of node instanceof Element ? descendants(node) : [])
    if (inner instanceof Text && /[\p{L}\p{N}]/u.test(inner.data) && measures(rectOf(inner), 3))
      return inner;
  return null;
}

/** Words for what is in the way. @param {Element | null} hit */
function describeBlocker(hit) {
  if (!hit) return "";
  const layer =
    lineage(hit).find((at) => /fixed|sticky|absolute/.test(getComputedStyle(at).position)) ?? hit;
  const walk = new Walk();
  const text = scrollsThePage(layer) ? "" : tidy(seenText(walk, walk.alone(layer)));
  return {
    tag: layer.localName,
    text: text.slice(0, 2000) || ariaName(walk, layer) || hintOf(layer),
  };
}

/** @param {Node} node @param {ScrollLogicalPosition} block */
async function bringIntoView(node, block) {
  const element = (node instanceof HTMLAreaElement && pictureOf(node)) || elementOf(node);
  const boxed =
    [faces.get(element) ?? element, ...labelsOf(element), ...lineage(element)].find((at) =>
      measures(rectOf(at), 1.5),
    ) ?? element;
  const before = rectOf(boxed);
  boxed.scrollIntoView({ block, inline: block, behavior: "instant" });
  // A text deep in a tall block is not where the block's middle is.
  if (node instanceof Text && rectOf(boxed).height > innerHeight) {
    scrollerAround(boxed, false)?.scrollBy({
      top: rectOf(node).top - innerHeight / 2,
      behavior: "instant",
    });
  }
  if (window === top && rectOf(boxed).top === before.top && rectOf(boxed).left === before.left)
    return;
  noteInput();
  await nextFrame();
  await nextFrame();
}

/**
 * @param {number} number @param {Identity} identity @param {boolean} disturbed
 * @param {ScrollLogicalPosition | null} block where to scroll it first
 * @param {boolean} press set the trap for a click
 */
async function aim(number, identity, disturbed, block, press) {
  let found = confirmTarget(number, identity, disturbed);
  if (block && "node" in found) {
    await bringIntoView(/** @type {Node} */ (nodeOf(found.node)), block);
    found = confirmTarget(found.node, identity, true);
  }
  if (!("node" in found)) return found;
  const node = /** @type {Node} */ (nodeOf(found.node));
  if (press && isDisabled(elementOf(node))) return { problem: "disabled" };
  const surfaces = surfacesOf(node);
  const spots = block === "start" ? [...SPOTS, ...MORE_SPOTS] : SPOTS;
  let blocker = null;
  for (const surface of surfaces.slice(0, 8)) {
    const { left, top, right, bottom } = intersect(surface, viewport());
    for (const [across, down] of right > left && bottom > top ? spots : []) {
      let point = {
        x: Math.round(left + (right - left) * across),
        y: Math.round(top + (bottom - top) * down),
      };
      const hit = hitAt(point);
      if (hit && reaches(node, hit)) {
        const words = press && isSideline(node, hit) && firstWords(node);
        const onWords = words && centreOf(rangeOf(words).getClientRects()[0]);
        if (onWords && reaches(node, hitAt(onWords))) point = onWords;
        trap = press ? { node, identity, own: ownHash(node), verdict: "" } : null;
        return { ...found, point: asFraction(point), size: [surface.width, surface.height] };
      }
      blocker ??= hit;
    }
  }
  if (!surfaces.length) return { problem: "hidden" };
  return { ...found, ...coveredBy(blocker, node) };
}

/** @param {Element | null} blocker @param {Node} node */
function coveredBy(blocker, node) {
  const veils = (/** @type {Element} */ at) =>
    at.matches(":modal") ||
    (getComputedStyle(at).position === "fixed" && encloses(rectOf(at), viewport(), 20));
  const around = lineage(node);
  const modal = !!blocker && lineage(blocker).some((at) => veils(at) && !around.includes(at));
  return { problem: "covered", blocker: describeBlocker(blocker), modal };
}

/** The top document speaks in pixels; a frame in shares of its size, which scaling leaves alone. @param {Point} point */
function asFraction(point) {
  return window === top ? point : { x: point.x / innerWidth, y: point.y / innerHeight };
}

/** The browser gives a pointer event's place in its target, through every kind of transform.
 * @param {Element} frame @param {Point} point @returns {Point} as shares of the frame's size */
function intoFrame(frame, { x, y }) {
  const probe = new PointerEvent("surefoot:where?", { clientX: x, clientY: y });
  frame.dispatchEvent(probe);
  const style = getComputedStyle(frame);
  const [top, right, bottom, left] = [
    style.paddingTop,
    style.paddingRight,
    style.paddingBottom,
    style.paddingLeft,
  ].map(parseFloat);
  const zoom = frame.currentCSSZoom;
  return {
    x: (probe.offsetX / zoom - left) / (frame.clientWidth - left - right),
    y: (probe.offsetY / zoom - top) / (frame.clientHeight - top - bottom),
  };
}

/** The inverse of intoFrame, by Newton's method. @param {Element} frame @param {Point} inner */
function fromFrame(frame, inner) {
  let { x, y } = centreOf(rectOf(frame));
  for (let round = 0; round < 12; round++) {
    const [at, right, down] = [
      { x, y },
      { x: x + 1, y },
      { x, y: y + 1 },
    ].map((point) => intoFrame(frame, point));
    const slope = [right.x - at.x, right.y - at.y, down.x - at.x, down.y - at.y];
    const step = new DOMMatrix([...slope, at.x, at.y]).inverse().transformPoint(inner);
    [x, y] = [x + step.x, y + step.y];
    if (!(Math.hypot(step.x, step.y) > 0.1)) break;
  }
  return { x, y };
}

/** Carry a point out of a frame, and check that nothing here covers it.
 * @param {number} number @param {Point} inner @param {boolean} press */
function outOfFrame(number, inner, press) {
  const frame = /** @type {Element | undefined} */ (nodeOf(number));
  if (!frame) return { problem: "gone" };
  const { x, y } = fromFrame(frame, inner);
  const hit = isFinite(x + y) ? hitAt({ x, y }) : null;
  if (hit !== frame) return coveredBy(hit, frame);
  // The browser routes input by its last drawn frame, so a click meant for the child can land here.
  trap = press ? { node: null, own: 0, verdict: "" } : null;
  return { point: asFraction({ x, y }) };
}
