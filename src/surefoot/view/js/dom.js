// The observer: these files share one isolated world in each frame, out of the page's reach.
// This one holds the flat tree (shadow roots and slots in place), node numbers and geometry.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */
/** @typedef {Rect & {width: number, height: number}} Extent */
/** @typedef {{x: number, y: number}} Point */

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakMap<Node, HTMLSlotElement>} assignedSlot hides the slots of closed roots */
const slots = new WeakMap();
/** @type {Set<ShadowRoot>} those that a walk has entered, for their animations and fields */
const shadowRoots = new Set();
/** @type {WeakMap<Node, number>} */
const numbers = new WeakMap();
/** @type {Map<number, WeakRef<Node>>} */
const numbered = new Map();
/** @type {FinalizationRegistry<number>} */
const forgetful = new FinalizationRegistry((number) => numbered.delete(number));
let lastNumber = 0;

/** @param {Node} node */
function numberOf(node) {
  let number = numbers.get(node);
  if (!number) {
    numbers.set(node, (number = ++lastNumber));
    numbered.set(number, new WeakRef(node));
    forgetful.register(node, number);
  }
  return number;
}

/** @param {number} number */
function nodeOf(number) {
  const node = numbered.get(number)?.deref();
  return node?.isConnected ? node : undefined;
}

/** @param {Node} node @returns {Element} the node, or the element around a text */
function elementOf(node) {
  return node instanceof Element ? unshadowed(node) : (parentOf(node) ?? document.documentElement);
}

/** @param {Element} element */
function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** @param {ShadowRoot} root */
function adoptClosedRoot(root) {
  closedRoots.set(root.host, root);
}

/** @param {Element} element @returns {Node[]} */
function childrenOf(element) {
  if (element.localName === "slot" && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes().map(unshadowed);
    for (const node of assigned) slots.set(node, element);
    if (assigned.length) return assigned;
  }
  const children = [];
  const root = shadowOf(element);
  if (root) shadowRoots.add(root);
  for (
    let child = (root ?? element).firstChild;
    (child = unshadowed(child));
    child = child.nextSibling
  )
    children.push(child);
  return children;
}

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const parent = unshadowed(node.parentNode);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slottable = node instanceof Element || node instanceof Text;
  return (slottable && shadowOf(parent) && (node.assignedSlot ?? slots.get(node))) || parent;
}

/** @param {Node} node @returns {Element[]} from the node's element outwards */
function lineage(node) {
  const chain = [];
  for (let /** @type {Element | null} */ at = elementOf(node); at; at = parentOf(at))
    chain.push(at);
  return chain;
}

/** @param {Element} root @returns {Generator<Node>} everything below it, visible or not */
function* descendants(root) {
  const stack = childrenOf(root).reverse();
  for (let node; (node = stack.pop());) {
    if (node instanceof Element) {
      if (/^(script|style|template|noscript)$/.test(node.localName)) continue;
      for (const child of childrenOf(node).reverse()) stack.push(child);
    }
    yield node;
  }
}

/** @param {Element} element @param {number} most @returns {Element[]} */
function firstInside(element, most) {
  const all = element.getElementsByTagName("*");
  return Array.from({ length: most }, (_, i) => all[i]).filter(Boolean);
}

/** @param {Point} point The element that a click there would reach. */
function hitAt({ x, y }) {
  let hit = unshadowed(document.elementFromPoint(x, y));
  while (hit) {
    const root = shadowOf(hit);
    const inner = root && unshadowed(root.elementFromPoint(x, y));
    if (inner && inner !== hit) hit = inner;
    else return (root && slotAt(hit, { x, y })) ?? hit;
  }
  return null;
}

/** Slotted text answers a hit test with its host, yet events reach its slot.
 * @param {Element} host @param {Point} point */
function slotAt(host, { x, y }) {
  const spot = { left: x, right: x, top: y, bottom: y };
  for (const child of host.childNodes) {
    if (child instanceof Text && encloses(rectOf(child), spot)) return parentOf(child);
  }
  return null;
}

function focusedElement() {
  let focus = document.activeElement;
  for (let inner; focus && (inner = shadowOf(focus)?.activeElement);) focus = inner;
  return focus;
}

const ruler = new Range();

/** @param {Node} node */
function rangeOf(node) {
  ruler.selectNodeContents(node);
  return ruler;
}

/** A plain copy, since each read of a DOMRect is a call into the browser.
 * @param {Node} node @returns {Extent} */
function rectOf(node) {
  const { x, y, width, height } = (
    node instanceof Element ? node : rangeOf(node)
  ).getBoundingClientRect();
  return { left: x, top: y, right: x + width, bottom: y + height, width, height };
}

/** @returns {Rect} */
function viewport() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/** @param {Rect} a @param {Rect} b @returns {Rect} */
function intersect(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** @param {Rect} rect @param {number} least */
function measures(rect, least) {
  return rect.right - rect.left >= least && rect.bottom - rect.top >= least;
}

/** @param {Rect} outer @param {Rect} inner */
function encloses(outer, inner, slack = 1) {
  return (
    outer.left <= inner.left + slack &&
    outer.top <= inner.top + slack &&
    outer.right >= inner.right - slack &&
    outer.bottom >= inner.bottom - slack
  );
}

/** @param {Rect} rect @returns {Point} */
function centreOf(rect) {
  return { x: (rect.left + rect.right) / 2, y: (rect.top + rect.bottom) / 2 };
}

// Control characters, and the characters that draw nothing and so could carry a message.
const UNPRINTED = /[\p{Cc}\u00ad\u200b\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e01ef}]/gu;

/** @param {string} text */
function squeeze(text) {
  if (!/[^ -~]| {2}/.test(text)) return text;
  return text
    .replace(/[\s\u0085]+/g, " ")
    .replace(UNPRINTED, "")
    .toWellFormed();
}

/** @param {string | null | undefined} text */
function tidy(text) {
  return text ? squeeze(text).trim() : "";
}

/** @param {Element} element @param {string} name */
function attribute(element, name) {
  return element.getAttribute(name) ?? internalsOf(element)?.get(name.replace("-", "")) ?? "";
}

/** @type {{tags: Set<string>, known: Map<Element, Map<string, string>>} | null} until the page next runs */
let internals = null;

/** The role and ARIA states that a custom element has given itself. @param {Element} element */
function internalsOf(element) {
  if (!internals) {
    const tags = askPage(window, "internals").match(/\S+/g);
    internals = { tags: new Set(tags), known: new Map() };
    queueMicrotask(() => (internals = null));
  }
  const { tags, known } = internals;
  if (!tags.size || !tags.has(element.localName)) return undefined;
  if (!known.has(element)) {
    const pairs = [...askPage(element, "internals").matchAll(/^(role|aria\w+) (.*)/gm)];
    known.set(element, new Map(pairs.map(([, name, value]) => [name.toLowerCase(), value])));
  }
  return known.get(element);
}

/** @param {Element} element @param {string} name An attribute that lists ids. */
function referenced(element, name) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const ids = attribute(element, name).split(/\s+/).filter(Boolean);
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}

/** @param {Element} element @param {string} selector One from the page, so it may be invalid. */
function matchesSafely(element, selector) {
  try {
    return element.matches(selector);
  } catch {
    return false;
  }
}

/** Put a question to main_world/causes.js, which answers at once.
 * @param {EventTarget} target @param {string} kind @param {number} [detail] */
function askPage(target, kind, detail) {
  pageAnswer = "";
  // Making an event costs as much as sending it, and a walk asks about most elements.
  // The window needs a new one, for it would be given the path that the event took last.
  const again = kind === "listeners" && target !== window && listenerQuestion;
  if (!again) addEventListener(`surefoot:${kind}`, onPageAnswer);
  target.dispatchEvent(again || new CustomEvent(`surefoot:${kind}?`, { composed: true, detail }));
  return pageAnswer;
}

let pageAnswer = "";
const listenerQuestion = new Event("surefoot:listeners?", { composed: true });

/** @param {Event} event */
function onPageAnswer(event) {
  pageAnswer = String(/** @type {CustomEvent} */ (event).detail);
}
