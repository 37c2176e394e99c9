// Reading and preparing form controls, and scrolling.

const SET_DIRECTLY = /^(date|time|datetime-local|month|week|color|range)$/;

/** @type {Element | null} the field that is being typed into */
let typingIn = null;

/** @param {number} number */
function elementNumbered(number) {
  const node = nodeOf(number);
  if (!node) throw new Error("surefoot:gone");
  return elementOf(node);
}

/** The control itself, or the one that a label or a wrapper stands for.
 * @param {number} number @param {(element: Element) => boolean} fits */
function controlOf(number, fits) {
  const element = elementNumbered(number);
  if (fits(element)) return element;
  const labelled = element.closest("label")?.control;
  if (labelled && fits(labelled)) return labelled;
  const inner = [...descendants(element)].filter((node) => node instanceof Element && fits(node));
  return inner.length === 1 ? /** @type {Element} */ (inner[0]) : null;
}

/** @param {Element} element */
function textIn(element) {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
    return element.value;
  return element.getAttribute("aria-valuenow") ?? /** @type {HTMLElement} */ (element).innerText;
}

/** @param {number} number How a value gets into it. */
function fieldKind(number) {
  const element = elementNumbered(number);
  const type = element instanceof HTMLInputElement ? element.type : "";
  const base = {
    type,
    role: roleOf(element),
    disabled: isDisabled(element),
    editable: isEditable(element),
    focused: hasFocus(number),
  };
  if (element instanceof HTMLSelectElement) return { ...base, kind: "select" };
  if (element.hasAttribute("readonly")) return { ...base, kind: "readonly" };
  if (SET_DIRECTLY.test(type)) return { ...base, kind: "direct" };
  if (base.role === "slider") return { ...base, kind: "slider" };
  return {
    ...base,
    kind: /^(checkbox|radio|file|submit|button|reset|image)$/.test(type) ? "other" : "keys",
  };
}

/** @param {number} number @returns {boolean} whether it has the focus now */
function giveFocus(number) {
  const element = /** @type {HTMLElement} */ (elementNumbered(number));
  element.focus();
  const focus = focusedElement();
  return !!focus && lineage(focus).includes(element);
}

/** @param {number} number */
function hasFocus(number) {
  return (
    document.hasFocus() &&
    focusedElement() === nodeOf(number) &&
    !isCombobox(elementNumbered(number))
  );
}

/** One that opens its list on a click needs that click, focused or not. @param {Element} element */
function isCombobox(element) {
  return roleOf(element) === "combobox" && attribute(element, "aria-expanded") !== "true";
}

/** @param {boolean} careful @param {boolean} secret @returns {Promise<boolean>} whether a field of this document would get the key */
async function beforeKey(careful, secret) {
  if (careful) await settle(200);
  const focus = focusedElement();
  if (!focus || !isEditable(focus) || !document.hasFocus()) return false;
  if (secret) oncePassword.add(focus);
  return true;
}

function isInSecret() {
  const focus = focusedElement();
  return !!focus && isPasswordLike(focus);
}

function selectedText() {
  return tidy(String(getSelection()));
}

/** @param {number} number */
function isExpanded(number) {
  return attribute(elementNumbered(number), "aria-expanded") === "true";
}

/** @param {number} number */
function isInMultiSelect(number) {
  return lineage(elementNumbered(number)).some(
    (at) => attribute(at, "aria-multiselectable") === "true",
  );
}

function isMac() {
  return navigator.platform.startsWith("Mac");
}

function viewportSize() {
  return [innerWidth, innerHeight];
}

/** Select the text of the field that a click on the target has focused. @param {number | null} number */
async function beginTyping(number) {
  await settle(300); // input masks place the caret a moment after the focus
  const node = number === null ? null : nodeOf(number);
  const target = node && elementOf(node);
  let focus = focusedElement();
  const related =
    focus && (!target || lineage(focus).includes(target) || lineage(target).includes(focus));
  // Focus may move to a field that has just appeared, but never to another one that was there.
  const fresh = focus && isEditable(focus) && !numbers.has(focus);
  if (target && !(related && isEditable(/** @type {Element} */ (focus))) && !fresh) {
    const field = /** @type {HTMLElement | null} */ (controlOf(numberOf(target), isEditable));
    field?.focus();
    focus = field && focusedElement() === field ? field : null;
  }
  if (!focus || !isEditable(focus)) return null;
  typingIn = focus;
  const native = focus instanceof HTMLInputElement || focus instanceof HTMLTextAreaElement;
  // Code editors and terminals read keys through a field that shows nothing.
  const unseen =
    !focus.checkVisibility({ opacityProperty: true }) ||
    !measures(intersect(rectOf(focus), viewport()), 3);
  const boxedIn =
    focus instanceof HTMLTextAreaElement && !rectOf(focus.parentElement ?? focus).height;
  const proxy =
    native && (boxedIn || (unseen && (focus !== target || focus instanceof HTMLTextAreaElement)));
  if (native) /** @type {HTMLInputElement} */ (focus).select();
  const plain = native && !proxy && focus.getRootNode() === document;
  return {
    unheard: plain && !focus.matches("[type=number]") && askPage(focus, "typing") === "unheard",
    before: textIn(focus),
    selected: native && !proxy,
    proxy,
    multiline: !(focus instanceof HTMLInputElement),
    room: /** @type {HTMLInputElement} */ (focus).maxLength ?? -1,
    mac: isMac(),
  };
}

async function readBack() {
  if (runsScripts()) await nextTask();
  if (!typingIn?.isConnected) return null;
  return {
    text: textIn(typingIn),
    secret: isPasswordLike(typingIn),
    focused: focusedElement() === typingIn,
  };
}

/** @param {Element} element */
function announceChange(element) {
  noteInput();
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Date, colour and range fields take keys by locale and by pixel, so they get their value whole.
 * @param {number} number @param {string} value @param {boolean} secret @returns {boolean} whether it is a value of that kind */
function setValue(number, value, secret) {
  const input = /** @type {HTMLInputElement} */ (elementNumbered(number));
  const trial = Object.assign(document.createElement("input"), { type: input.type, value });
  const valid =
    input.type === "range"
      ? value !== "" && isFinite(+value)
      : input.type === "color"
        ? /^#[\da-f]{6}$/i.test(value)
        : !value || !!trial.value;
  if (!valid) return false;
  if (secret) oncePassword.add(input);
  input.focus();
  input.value = value;
  typingIn = input;
  announceChange(input);
  return true;
}

/** @param {number} number */
async function sliderValue(number) {
  await nextTask();
  return Number(textIn(elementNumbered(number)));
}

/** @param {number} number */
function listOptions(number) {
  const select = /** @type {HTMLSelectElement} */ (elementNumbered(number));
  const options = optionsOf(select).map((option) => ({
    index: option.index,
    label: tidy(option.label),
    value: option.value,
    disabled: option.matches(":disabled"),
    selected: option.selected,
  }));
  return { multiple: select.multiple, options };
}

/** @param {number} number @param {number[]} indexes */
function chooseOptions(number, indexes) {
  const select = /** @type {HTMLSelectElement} */ (elementNumbered(number));
  select.focus();
  for (const index of indexes) select.options[index].selected = true;
  announceChange(select);
  return indexes.every((index) => select.options[index]?.selected ?? true) || !select.isConnected;
}

/** @param {number} number */
function toggleState(number) {
  const toggle = controlOf(number, (element) => checkedState(element) !== null);
  return toggle && { checked: checkedState(toggle), radio: /radio/.test(roleOf(toggle)) };
}

/** Open the chooser of the file input that the target is, holds or labels. @param {number} number */
function openChooser(number) {
  const input = controlOf(
    number,
    (element) => element instanceof HTMLInputElement && element.type === "file",
  );
  if (!input || isDisabled(input)) return false;
  /** @type {HTMLInputElement} */ (input).showPicker();
  return true;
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
  const sideways = direction === "left" || direction === "right";
  const page = document.scrollingElement ?? document.documentElement;
  const near = number === null ? walkOf(new Walk({ near: true, limit: 0 })).walk : null;
  const box = near
    ? mainScroller(near)
    : (scrollerAround(elementNumbered(/** @type {number} */ (number)), sideways) ?? page);
  if (near && box === page && page.scrollHeight <= innerHeight + 30 && !sideways) {
    const frames = [...near.boxes.values()].filter(
      (inner) =>
        inner?.shown && isFrame(inner.element) && inner.sight.rect.height > innerHeight / 3,
    );
    if (frames.length === 1 && frames[0]) return { frame: numberOf(frames[0].element) };
  }
  if (box !== page) box.scrollIntoView({ block: "nearest", behavior: "instant" });
  const visible = sideways
    ? Math.min(box.clientWidth, innerWidth)
    : Math.min(box.clientHeight, innerHeight);
  const amount = /top|bottom/.test(direction)
    ? box.scrollHeight
    : visible * 0.85 + (near ? further : 0);
  const delta = /up|top|left/.test(direction) ? -amount : amount;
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
