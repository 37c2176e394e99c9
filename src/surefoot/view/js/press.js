// Making sure that a press lands on what it was aimed at, and ends in a click.

/**
 * @typedef {object} Trap
 * @property {Node | null} node null in the documents around the target's
 * @property {Identity} [identity]
 * @property {number} own
 * @property {string} verdict
 * @property {boolean} [leaves] the press took the focus from a field, and had upset nothing till then
 * @property {boolean} [edited] that field is in the target's row
 */

const CLICK_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const PRESS_EVENT = /(mouse|pointer)(down|up)/;

/** @type {Trap | null} */
let trap = null;

/** The page may change between the hit test and the press; a press on anything else is swallowed.
 * @param {Event} event */
function onClickEvent(event) {
  if (!event.isTrusted) return;
  watchChanges();
  if (!trap) return;
  const { clientX: x, clientY: y, detail: count } = /** @type {MouseEvent} */ (event);
  const { node } = trap;
  if (!trap.verdict) {
    const right = node?.isConnected && reaches(node, hitAt({ x, y })) && ownHash(node) === trap.own;
    trap.verdict = right && !isRecycled(trap) ? "pressed" : "swallowed";
    const focus = focusedElement();
    if (node && focus && focus !== node && isEditable(focus))
      watchLeaving(trap, node, focus, { x, y });
  }
  if (trap.verdict === "pressed" && node) {
    // A disabled control gets no mouseup.
    const last = event.type === "pointerup" && trap.leaves && isDisabled(elementOf(node));
    if (last || (event.type === "mouseup" && count < 2))
      trap.verdict = verdictAtRelease(trap, node, { x, y });
  }
  if (trap.verdict === "swallowed") {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** What a press does before the focus goes is its own work, which a second press would do again.
 * @param {Trap} trap @param {Node} node @param {Element} field @param {Point} point */
function watchLeaving(trap, node, field, point) {
  // Its own row may well show what was entered.
  if (lineage(field).includes(lineage(node)[trap.identity?.up ?? -1])) trap.edited = true;
  const note = () => (trap.leaves ??= reaches(node, hitAt(point)) && !isDisabled(elementOf(node)));
  for (const type of ["change", "blur"])
    field.addEventListener(type, note, { capture: true, once: true });
}

/** @param {Trap} trap */
function isRecycled({ node, identity }) {
  return !!node && !!identity?.repeated && !isInItsRow(node, identity);
}

/** Leaving a field can move, cover, disable or redraw the target, and then no click follows.
 * @param {Trap} trap @param {Node} node @param {Point} point @returns {string} */
function verdictAtRelease(trap, node, point) {
  const { leaves, own } = trap;
  const hit = hitAt(point);
  if (!node.isConnected) {
    const twin = hit && lineage(hit).find((at) => ownHash(at) === own);
    if (twin && !hearsPresses(twin)) return "swallowed";
    return twin && awaitsAClick(twin) ? (leaves ? "swallowed" : "slipped") : "pressed";
  }
  const element = elementOf(node);
  if (leaves && !trap.edited && isRecycled(trap)) return "swallowed";
  if (reaches(node, hit) && !(leaves && isDisabled(element))) return "pressed";
  // What opens a list, or is taken away by its press, has done its work by now.
  const surfaces = surfacesOf(node);
  if (!surfaces.length || element.matches("[aria-haspopup], [aria-expanded]")) return "pressed";
  const pressedOnly = PRESS_EVENT.test(listenersOf(element).types);
  const needsClick =
    /^(button|link|checkbox|radio|switch)$/.test(roleOf(element)) ||
    (awaitsAClick(element) && !pressedOnly && !isEditable(element));
  if (!needsClick) return "pressed";
  if (leaves && (!pressedOnly || awaitsAClick(element))) return "swallowed";
  const spot = { left: point.x, right: point.x, top: point.y, bottom: point.y };
  return surfaces.some((rect) => encloses(rect, spot)) ? "pressed" : "slipped";
}

/** @param {Element} element */
function awaitsAClick(element) {
  const nearest = lineage(element)
    .map((at) => listenersOf(at).types)
    .find((types) => CLICK_EVENT.test(types));
  return /\bclick\b/.test(nearest ?? "") || element.matches("a[href], form button");
}

/** Whether a press or a release alone may have done something, so that it is not safe to repeat.
 * @param {Element} element */
function hearsPresses(element) {
  return [...lineage(element), document].some((at) =>
    PRESS_EVENT.test(askPage(at, "listeners").split(/[\n\0]/, 1)[0]),
  );
}

/** @returns {string} pressed, swallowed, slipped, or nothing if no press arrived here */
function releaseTrap() {
  const verdict = trap?.node && !runsScripts() ? "pressed" : (trap?.verdict ?? "");
  trap = null;
  return verdict;
}

/** Leave the field that has the focus, as a click on the target would.
 * @param {number} number @returns {Point} a place for the pointer where it holds nothing open */
function letGo(number) {
  const focus = /** @type {HTMLElement | null} */ (focusedElement());
  const target = elementNumbered(number);
  noteInput();
  if (focus && isEditable(focus) && !lineage(focus).includes(target)) focus.blur();
  const corners = [0.97, 0.5, 0.03].flatMap((down) =>
    [0.97, 0.03].map((across) => ({ x: across * innerWidth, y: down * innerHeight })),
  );
  const depth = (/** @type {Point} */ point) => lineage(hitAt(point) ?? target).length;
  return corners.sort((a, b) => depth(a) - depth(b))[0];
}
