// Reading and preparing form controls.

const SET_DIRECTLY = /^(date|time|datetime-local|month|week|color|range)$/;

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
  return attribute(element, "aria-valuenow") || /** @type {HTMLElement} */ (element).innerText;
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
    listed: attribute(element, "aria-haspopup") === "listbox",
  };
  if (element instanceof HTMLSelectElement) return { ...base, kind: "select" };
  if (element.hasAttribute("readonly")) return { ...base, kind: "readonly" };
  if (element instanceof HTMLInputElement && element.list && !SET_DIRECTLY.test(type))
    return { ...base, kind: "suggested" };
  if (SET_DIRECTLY.test(type)) {
    const { min, max, step } = /** @type {HTMLInputElement} */ (element);
    return { ...base, kind: "direct", range: [+min, max ? +max : 100, +step || 1] };
  }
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

function isInSecret() {
  const focus = focusedElement();
  return !!focus && isPasswordLike(focus);
}

function selectedText() {
  return tidy(String(getSelection()));
}

function isMac() {
  return navigator.platform.startsWith("Mac");
}

function viewportSize() {
  return [innerWidth, innerHeight];
}

/** @param {Element} element */
function announceChange(element) {
  noteInput();
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Date, colour and range fields take keys by locale and by pixel, so they get their value whole.
 * @param {number} number @param {string} value @param {boolean} secret
 * @returns {{value: string} | null} as the browser writes it, if it is a value of that kind */
function setValue(number, value, secret) {
  const input = /** @type {HTMLInputElement} */ (elementNumbered(number));
  const { type, min, max, step } = input;
  const trial = Object.assign(document.createElement("input"), { type, min, max, step, value });
  const valid =
    type === "range"
      ? value !== "" && +value === +trial.value
      : type === "color"
        ? /^#[\da-f]{6}$/i.test(value)
        : !value || !!trial.value;
  if (!valid) return null;
  if (secret) oncePassword.add(input);
  input.focus();
  input.value = value;
  typing = new Typing(input, false);
  announceChange(input);
  return { value: trial.value };
}

/** @param {number} number */
async function sliderValue(number) {
  await nextTask();
  return Number(textIn(elementNumbered(number)));
}

/** @param {number} number */
function toggleState(number) {
  const toggle = controlOf(number, (element) => checkedState(element) !== null);
  return toggle && { checked: checkedState(toggle), radio: /radio/.test(roleOf(toggle)) };
}

/** Open the chooser of the file input that the target is, holds, labels or lies under. @param {number} number */
function openChooser(number) {
  const element = elementNumbered(number);
  const liesOver = (/** @type {Element} */ other) =>
    measures(intersect(rectOf(other), rectOf(element)), 8);
  const input =
    controlOf(number, (other) => roleOf(other) === "file") ??
    [...(parentOf(element)?.querySelectorAll("input[type=file]") ?? [])].find(liesOver);
  if (!input || isDisabled(input)) return false;
  // Its own click may empty it, so that the same file counts as a change.
  const picker = /** @type {HTMLInputElement} */ (input);
  if (/\bclick\b/.test(listenersOf(picker).types)) picker.click();
  else picker.showPicker();
  return true;
}

/** @type {HTMLInputElement | null} takes the files for a place that has no input of its own */
let carrier = null;

/** @param {number} number Whether a drop on it is handled, and whether a click is. */
function dropZone(number) {
  const heard = lineage(elementNumbered(number)).map((at) => listenersOf(at).types);
  const zone = heard.findIndex((types) => /\bdrop\b/.test(types));
  const inside = heard.slice(0, zone + 1).join(" ");
  return {
    // A page's own drop handler is often there only to keep the browser from opening the file.
    drops:
      zone >= 0 ||
      [document, window].some((at) =>
        /dataTransfer\??\.(files|items)/.test(askPage(at, "listeners")),
      ),
    clicks: !!roleOf(elementNumbered(number)) || CLICK_EVENT.test(inside),
  };
}

function openCarrier() {
  carrier = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  carrier.showPicker();
}

/** @param {number} number @returns {boolean} whether the page took the files */
function dropCarried(number) {
  const element = elementNumbered(number);
  const dataTransfer = new DataTransfer();
  for (const file of carrier?.files ?? []) dataTransfer.items.add(file);
  const { x: clientX, y: clientY } = centreOf(rectOf(element));
  const details = {
    dataTransfer,
    clientX,
    clientY,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  noteInput();
  const refusals = ["dragenter", "dragover", "drop"].map((type) =>
    element.dispatchEvent(new DragEvent(type, details)),
  );
  return refusals.includes(false);
}
