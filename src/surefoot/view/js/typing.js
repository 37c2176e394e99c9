// Following a text into its field: where each key lands, and what the page makes of it.

const BRIEF_WORK = 120; // the longest wait, after a key, for a redraw
const LATE_ECHO = 2000; // and for a field that shows a key only once its page has stored it
const KEY_ARRIVAL = 500;

/** @type {Typing | null} */
let typing = null;

class Typing {
  /** A key was held back, because the focus had gone elsewhere. */
  strayed = false;
  /** The field did not show the last key at once. */
  withheld = false;
  released = Promise.withResolvers();
  since = performance.now();

  /** @param {Element} field @param {boolean} guarded */
  constructor(field, guarded) {
    /** More than one if the text spreads over boxes. */
    this.fields = [field];
    this.guarded = guarded;
    this.text = textIn(field);
  }

  get field() {
    return this.fields[this.fields.length - 1];
  }

  /** @param {Element | null} focus @param {boolean} forKey @returns {boolean} whether the text may go on there */
  follow(focus, forKey) {
    const { field } = this;
    if (focus === field) return true;
    if (!focus || !(isEditable(focus) || roleOf(focus) === "spinbutton")) return false;
    const text = textIn(field);
    const replaced = !field.checkVisibility() || field.contains(focus) || focus.contains(field);
    // A search box may hand its first letters to a larger one.
    const handedOn = textIn(focus) && (text ? textIn(focus) === text : !numbers.has(focus));
    if (forKey && !replaced && isNextBox(field, focus)) {
      this.fields.push(focus);
      if (focus instanceof HTMLInputElement) focus.select();
    } else if ((replaced && (forKey || isSuccessor(field, focus))) || handedOn) {
      if (isPasswordLike(field)) oncePassword.add(focus);
      this.fields.splice(-1, 1, focus);
    }
    return this.field === focus;
  }
}

/** A field that a redraw has put in another's place, and not the next step's.
 * @param {Element} field @param {Element} other */
function isSuccessor(field, other) {
  const marks = ["name", "type", "placeholder", "aria-label"];
  return (
    !numbers.has(other) && marks.every((name) => attribute(field, name) === attribute(other, name))
  );
}

/** The parts of a code, a date or a card number. @param {Element} box @param {Element} next */
function isNextBox(box, next) {
  const [from, to] = [rectOf(box), rectOf(next)];
  const gap = Math.max(to.left - from.right, from.left - to.right);
  const { maxLength } = /** @type {HTMLInputElement} */ (box);
  const beside = to.top < from.bottom && to.bottom > from.top && gap > -5 && gap < 80;
  return beside || (maxLength > 0 && textIn(box).length >= maxLength);
}

/** A key that missed its field could press a button or be a shortcut. @param {KeyboardEvent} event */
function onTypedKey(event) {
  if (!typing?.guarded || !event.isTrusted) return;
  if (event.type === "keyup") {
    onTypedInput();
    typing.released.resolve(0);
  } else if (event.key !== "Shift") {
    typing.strayed ||= !typing.follow(focusedElement(), true);
  }
  if (!typing.strayed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onTypedInput() {
  if (typing?.guarded && "value" in typing.field)
    typing.withheld ||= textIn(typing.field) === typing.text;
}

function listenToKeys() {
  addEventListener("keydown", onTypedKey, true);
  addEventListener("keyup", onTypedKey, true);
}
listenToKeys();

/** Asked while a key is on its way. Answers once the page has dealt with it. */
async function afterKey() {
  const run = /** @type {Typing} */ (typing);
  await Promise.race([run.released.promise, new Promise((end) => setTimeout(end, KEY_ARRIVAL))]);
  // A framework's render and its effects are a task each, and the next key would overtake them.
  for (let task = 0; task < 3 && askPage(window, "brief", run.since); task++) await nextTask();
  const start = performance.now();
  const changed = () => textIn(run.field) !== run.text;
  const isBusy = () =>
    (performance.now() - start < BRIEF_WORK && askPage(window, "brief", run.since) === "busy") ||
    (performance.now() - start < LATE_ECHO &&
      run.field.isConnected &&
      !changed() &&
      askPage(window, "work", run.since) === "busy");
  while (isBusy()) await new Promise((resolve) => setTimeout(resolve, 2));
  const { field } = run;
  const stayed = run.follow(focusedElement(), false) && run.fields.length === 1;
  const answer = {
    late:
      askPage(window, "brief", run.since) === "touched" ||
      (run.withheld && changed()) ||
      !stayed ||
      field !== run.field,
    text: stayed ? textIn(run.field) : null,
    caret: /** @type {HTMLInputElement} */ (run.field).selectionStart,
  };
  run.text = textIn(run.field);
  run.since = performance.now();
  run.withheld = false;
  run.released = Promise.withResolvers();
  return answer;
}

/** @param {boolean} careful @param {boolean} secret @returns {Promise<boolean>} whether a field of this document would get the key */
async function beforeKey(careful, secret) {
  if (careful) await settle(200);
  const focus = focusedElement();
  if (!focus || !isEditable(focus) || !document.hasFocus()) return false;
  if (secret) oncePassword.add(focus);
  return true;
}

/** Select the text of the field that a click on the target has focused.
 * @param {number | null} number @param {boolean} [guarded] keep keys from anything else, until endTyping */
async function beginTyping(number, guarded = false) {
  listenToKeys();
  await settle(300); // input masks place the caret a moment after the focus
  const node = number === null ? null : nodeOf(number);
  const target = node && elementOf(node);
  let focus = focusedElement();
  // A part of a drawn date field takes digits as they come, and Backspace leaves it.
  if (focus && focus === target && roleOf(focus) === "spinbutton" && !("value" in focus)) {
    if (isEditable(focus)) getSelection()?.selectAllChildren(focus);
    typing = new Typing(focus, guarded);
    return {
      before: textIn(focus),
      unheard: false,
      watched: false,
      counts: true,
      selected: true,
      proxy: false,
      multiline: true,
      room: -1,
    };
  }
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
  typing = new Typing(focus, guarded);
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
  const unheard = plain && askPage(focus, "typing") === "unheard";
  const watched = native && !proxy && !unheard && runsScripts();
  // Added last, so that it runs after the page's own handlers.
  if (watched && guarded) addEventListener("input", onTypedInput);
  return {
    unheard: unheard && !focus.matches("[type=number]"),
    watched,
    password: isPasswordLike(focus),
    before: textIn(focus),
    selected: native && !proxy,
    proxy,
    multiline: !(focus instanceof HTMLInputElement),
    room: /** @type {HTMLInputElement} */ (focus).maxLength ?? -1,
    mac: isMac(),
  };
}

function endTyping() {
  if (typing) typing.guarded = false;
  removeEventListener("input", onTypedInput);
}

/** @param {number} patience in milliseconds, for what the keys set off
 * @param {boolean} keepFocus for Enter, although suggestions or a search have taken it meanwhile */
async function readBack(patience, keepFocus) {
  endTyping();
  const run = /** @type {Typing} */ (typing);
  const first = textIn(run.field);
  const hadFocus = focusedElement() === run.field;
  if (patience) await settle(patience);
  else if (runsScripts()) await nextTask();
  if (keepFocus && hadFocus && !run.follow(focusedElement(), false))
    /** @type {HTMLElement} */ (run.field).focus();
  const focused = run.follow(focusedElement(), false);
  const { field, fields, strayed } = run;
  return {
    strayed,
    first,
    text: field.isConnected ? fields.map(textIn).join("") : null,
    secret: fields.some(isPasswordLike),
    left: hadFocus && !focused,
    focused: focused && fields.length === 1,
    around: patience ? (lineage(field).slice(1, 4).at(-1)?.textContent ?? "").slice(0, 5000) : "",
  };
}
