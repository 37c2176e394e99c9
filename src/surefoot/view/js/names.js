// What a control is called, and what state it is in.

const MAX_UNSEEN_NAME = 80; // a name that is not on screen must be short to be passed on
const PASSWORD_WORDS =
  /pass(word|wd|code|phrase)|\bpwd?\b|\bpin\b|\b(cvv|cvc|csc|ssn)\b|secret|api.?key|\btoken\b|security.?code/i;
/** @type {WeakSet<Element>} a field stays secret when its "show password" button is pressed */
const oncePassword = new WeakSet();

/** @param {Box} box */
function isInline(box) {
  return /^(inline|contents|ruby)$/.test(box.sight.display) && box.element.localName !== "br";
}

/** The text that a person sees in a box, with a line break between blocks.
 * @param {Walk} walk @param {Box | null} box @param {Element} [except] @returns {string} */
function seenText(walk, box, except) {
  let text = "";
  for (const child of box?.children ?? []) {
    if ("node" in child) {
      if (walk.isLegible(child) && !isIconWord(child))
        text += isTypedAsIs(child.parent) ? child.text : squeeze(child.text);
    } else if (child.element !== except) {
      const inner = seenText(walk, child, except);
      text += isInline(child) ? inner : `\n${inner}\n`;
    }
  }
  return text;
}

/** An icon font draws a word such as "arrow_back" as a picture. @param {Piece} piece */
function isIconWord({ text, parent }) {
  return (
    /^\s*\w+\s*$/.test(text) && /material (icons|symbols)/i.test(parent.sight.style.fontFamily)
  );
}

/** In a code editor, indentation is part of the text. @param {Box} box */
function isTypedAsIs({ element, enclosed, sight }) {
  return enclosed && isEditable(element) && sight.style.whiteSpaceCollapse !== "collapse";
}

/** @param {string | null | undefined} text */
function unseenName(text) {
  const name = tidy(text);
  return name.length <= MAX_UNSEEN_NAME ? name : "";
}

/** @param {Walk} walk @param {Element[]} labels @param {Element} [except] */
function labelText(walk, labels, except) {
  const seen = tidy(labels.map((label) => seenText(walk, walk.alone(label), except)).join(" "));
  if (seen || labels.some((label) => except && label.contains(except) && except.textContent))
    return seen;
  const words = labels.map(
    (label) => tidy(label.textContent) || label.querySelector("[alt]")?.getAttribute("alt"),
  );
  return unseenName(words.join(" "));
}

/** @param {Element} element @returns {HTMLLabelElement[]} */
function labelsOf(element) {
  const { labels } = /** @type {HTMLInputElement} */ (element);
  return labels ? [...labels] : [];
}

/** @param {Walk} walk @param {Element} element */
function ariaName(walk, element) {
  // A dropdown that names itself by its own content would be called by its value.
  const valued = FIELD.test(roleOf(element));
  const labels = referenced(element, "aria-labelledby").filter(
    (label) => label !== element && !(valued && element.contains(label)),
  );
  return labelText(walk, labels, element) || unseenName(attribute(element, "aria-label"));
}

/** @param {string} role @param {Element} element Whether its content is its value, not its name. */
function holdsAValue(role, element) {
  return (
    FIELD.test(role) || /^(scrollable|canvas)$/.test(role) || element instanceof HTMLSelectElement
  );
}

/**
 * All that a control may be called, best first.
 * @param {Walk} walk @param {Box} box @param {string} content the text that it shows
 */
function namesOf(walk, box, content) {
  const element = box.control ?? box.element;
  const aria = ariaName(walk, element);
  const labels = labelText(walk, labelsOf(element), element);
  const title = unseenName(attribute(element, "title"));
  // The inner control of a web component is often named on its host.
  const root = element.getRootNode();
  const host = root instanceof ShadowRoot ? root.host : null;
  const hosted = host ? unseenName(attribute(host, "aria-label") || attribute(host, "label")) : "";
  let names;
  if (element instanceof HTMLInputElement && box.role === "button") {
    const fallback = { submit: "Submit", reset: "Reset" }[element.type];
    names = [
      element.type === "image" ? unseenName(element.alt) : tidy(element.value),
      aria,
      labels,
      title,
      fallback,
    ];
  } else if (holdsAValue(box.role, element) || element instanceof HTMLInputElement) {
    const placeholder =
      attribute(element, "placeholder") ||
      attribute(element, "aria-placeholder") ||
      attribute(element, "data-placeholder");
    names = [labels, aria, unseenName(placeholder), title, hosted];
  } else {
    const worded = /[\p{L}\p{N}]/u.test(content);
    const fuller = aria.toLowerCase().includes(content.toLowerCase());
    const icon = !worded && !hasControls(box) && innerName(element);
    names =
      worded && !fuller
        ? [content, aria, labels]
        : [aria, worded && content, labels, title, hosted, icon, content];
    if (worded && !aria && box.role !== "clickable" && content.length < 3) names.push(title);
  }
  return /** @type {string[]} */ ([...new Set(names.filter(Boolean))]);
}

/** The name of an icon: its picture's text, or words meant for screen readers. @param {Element} element */
function innerName(element) {
  let text = "";
  let count = 0;
  for (const node of [element, ...descendants(element)]) {
    if (++count > 40) break;
    const part = elementOf(node);
    const { display, visibility } = getComputedStyle(part);
    if (part instanceof HTMLElement && (display === "none" || visibility !== "visible")) continue;
    const name =
      node instanceof Element &&
      (node.getAttribute("alt") || node.getAttribute("aria-label") || node.getAttribute("title"));
    if (name) return unseenName(name);
    if (node instanceof Text) text += node.data;
  }
  for (const pseudo of ["::before", "::after"])
    text += /^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1] ?? "";
  return /[\p{L}\p{N}]/u.test(text) ? unseenName(text) : "";
}

/** Words from the markup of a nameless control. @param {Element} element */
function hintOf(element) {
  const words = [];
  const inner = FIELD.test(roleOf(element)) ? [] : [...element.querySelectorAll("*")].slice(0, 4);
  for (const part of [element, ...inner]) {
    const style = getComputedStyle(part);
    const picture =
      attribute(part, "src") ||
      attribute(part, "href") ||
      attribute(part, "xlink:href") ||
      /url\("([^"]*)"/.exec(style.content + style.backgroundImage + style.maskImage)?.[1];
    if (picture && !picture.startsWith("data:"))
      words.push(
        picture
          .split("?")[0]
          .split(/[/#]/)
          .filter(Boolean)
          .pop()
          ?.replace(/\.\w+$/, ""),
      );
    for (const name of ["data-icon", "data-testid", "data-action", "name", "id"])
      words.push(attribute(part, name));
    // Generated and utility class names say nothing.
    words.push(
      ...[...part.classList]
        .filter(
          (name) =>
            !/\d|:|^(css|sc|btn|flex|items|justify|text|bg|rounded|visually|sr|hide|hidden)\b/.test(
              name,
            ),
        )
        .slice(0, 3),
    );
  }
  const hint = [...new Set(words.filter((word) => word && word.length <= 30))].slice(0, 4);
  return tidy(hint.join(" "));
}

/** @param {Element} element */
function isPasswordLike(element) {
  if (!isEditable(element)) return false;
  const words = ["name", "id", "aria-label", "placeholder"].map((name) => attribute(element, name));
  words.push(...labelsOf(element).map((label) => label.textContent ?? ""));
  const secret =
    attribute(element, "type").toLowerCase() === "password" ||
    /password|one-time-code|cc-number|cc-csc/.test(attribute(element, "autocomplete")) ||
    getComputedStyle(element).getPropertyValue("-webkit-text-security") !== "none" ||
    (element instanceof HTMLInputElement &&
      PASSWORD_WORDS.test(words.join(" ").replace(/_|(?<=[a-z])(?=[A-Z])/g, " ")));
  if (secret) oncePassword.add(element);
  return oncePassword.has(element);
}

/** @param {Element} element */
function isDisabled(element) {
  return (
    element.matches(":disabled") ||
    (!!element.closest(".disabled") && getComputedStyle(element).pointerEvents === "none") ||
    lineage(element).some(
      (at) => attribute(at, "aria-disabled") === "true" || at.hasAttribute("inert"),
    )
  );
}

/** @param {Element} element @returns {boolean | "mixed" | null} null when it is no toggle */
function checkedState(element) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  const state = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  if (state === null) return TOGGLE.test(roleOf(element)) ? false : null;
  return state === "mixed" ? state : state === "true";
}

/** @param {HTMLSelectElement} select */
function optionsOf(select) {
  return [...select.options].filter(
    (option) => !option.hidden && getComputedStyle(option).display !== "none",
  );
}

/** @param {Walk} walk @param {Box} box */
function valueOf(walk, box) {
  const element = box.control ?? box.element;
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (element instanceof HTMLInputElement && element.files)
    return tidy([...element.files].map((file) => file.name).join(", "));
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const lettered = box.role !== "slider" && attribute(element, "type") !== "color";
    const legible =
      parseFloat(box.sight.style.fontSize) >= 4 && walk.contrasts(box, box.sight.rect);
    return lettered && !legible && !liesOverItsLook(element, box.role) ? "" : element.value;
  }
  const number = attribute(element, "aria-valuetext") || attribute(element, "aria-valuenow");
  if (number || hasControls(box)) return unseenName(number);
  return seenText(walk, box)
    .replace(isTypedAsIs(box) ? /\s*\n/g : / *\n[\n ]*/g, "\n")
    .trim();
}

/** @param {Walk} walk @param {Box} box */
function statesOf(walk, box) {
  const element = box.control ?? box.element;
  /** @type {Record<string, unknown>} */
  const states = {};
  const is = (/** @type {string} */ name) => attribute(element, `aria-${name}`) === "true";
  const secret = isPasswordLike(element);
  if (FIELD.test(box.role)) {
    if (secret)
      states.filled = !!(/** @type {HTMLInputElement} */ (element).value ?? element.textContent);
    else states.value = valueOf(walk, box).slice(0, 20000).replace(/\S.*/g, squeeze);
    states.required = element.matches(":required") || is("required");
    states.readonly = element.hasAttribute("readonly") || is("readonly");
  }
  if (element instanceof HTMLInputElement) {
    if (/^(date|time|month|week|color)/.test(element.type)) states.type = element.type;
    if (box.role === "slider")
      Object.assign(states, { min: String(+element.min), max: String(+element.max || 100) });
  }
  if (element instanceof HTMLSelectElement) {
    states.multiple = element.multiple;
    states.options = optionsOf(element)
      .filter((option) => !option.matches(":disabled"))
      .map((option) => tidy(option.label));
  }
  const checked = checkedState(element);
  if (checked)
    states[checked === "mixed" ? "mixed" : TOGGLE.test(box.role) ? "checked" : "pressed"] = true;
  const details = element.localName === "summary" && element.parentElement;
  const expanded = details
    ? String(details.hasAttribute("open"))
    : attribute(element, "aria-expanded");
  if (expanded) states[expanded === "true" ? "expanded" : "collapsed"] = true;
  states.selected = is("selected");
  states.sorted = /^(asc|desc)ending$/.exec(element.closest("[aria-sort]")?.ariaSort ?? "")?.[0];
  if (!FIELD.test(box.role) && !states.selected && !checked) states.current = isCurrent(element);
  states.disabled = isDisabled(element);
  if (is("invalid") || element.matches(":user-invalid")) {
    const notes = [
      ...referenced(element, "aria-errormessage"),
      ...referenced(element, "aria-describedby"),
    ];
    const shown = tidy(notes.map((note) => seenText(walk, walk.alone(note))).join(" "));
    states.invalid =
      (secret ? "" : tidy(/** @type {HTMLInputElement} */ (element).validationMessage)) ||
      shown ||
      true;
  }
  if (box.trait) states[box.trait] = true;
  if (box.role === "scrollable") {
    const { above, below } = spareOf(element);
    states.at = above <= 2 ? "top" : below <= 2 ? "bottom" : "middle";
  }
  return Object.fromEntries(Object.entries(states).filter(([, value]) => value));
}

/** @param {Element} element */
function isCurrent(element) {
  const item = element.parentElement?.localName === "li" ? element.parentElement : element;
  return [element, item].some(
    (at) =>
      !/^(false)?$/.test(attribute(at, "aria-current")) ||
      /(^|\s|--|\bis-|-tabs?-|mod-)(active|selected|current)(\s|$)/.test(attribute(at, "class")),
  );
}

/** How far a box can still scroll. @param {Element} element */
function spareOf(element) {
  const rect = { left: 0, top: 0, right: 0, bottom: 0 };
  const reach = scrollReach(element, rect, getComputedStyle(element));
  return { above: -reach.top, below: reach.bottom, left: -reach.left, right: reach.right };
}
