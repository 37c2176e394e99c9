// What state a control is in, and whether its value may be shown.

const DRAWN_TOGGLE = /(^|[\s_-])(switch|toggle|checkbox|check|radio)(\s|$)/;
const PASSWORD_WORDS =
  /pass(word|wd|code|phrase)|\b(pwd?|pass|pin|otp|cvv|cvc|csc|ssn|token)\d?\b|secret|(api|private|access).?key|(security|recovery).?(code|answer|phrase)/i;
const PASSWORD_ABROAD =
  /passwort|kennwort|mot de passe|contraseña|\bsenha|wachtwoord|lösenord|passord|adgangskode|salasana|hasło|şifre|пароль|密码|密碼|パスワード|暗証番号|비밀번호|كلمة (المرور|السر)|סיסמה/i;
/** @type {Map<string, Element>} by what they held: a page may reveal one by swapping it for another */
const passwordFields = new Map();
/** @type {WeakSet<Element>} a field stays secret when its "show password" button is pressed */
const oncePassword = new WeakSet();

/** @param {Element} element */
function isPasswordLike(element) {
  if (!isEditable(element)) return false;
  const words = ["name", "id", "aria-label", "placeholder"].map((name) => attribute(element, name));
  words.push(...labelsOf(element).map((label) => label.textContent ?? ""));
  const name = words.join(" ").replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");
  const { value } = /** @type {HTMLInputElement} */ (element);
  const secret =
    attribute(element, "type").toLowerCase() === "password" ||
    /password|one-time-code|cc-number|cc-csc/.test(attribute(element, "autocomplete")) ||
    getComputedStyle(element).getPropertyValue("-webkit-text-security") !== "none" ||
    (value !== undefined && (PASSWORD_WORDS.test(name) || PASSWORD_ABROAD.test(name))) ||
    passwordFields.get(value)?.checkVisibility() === false;
  if (secret) oncePassword.add(element);
  if (secret && value) passwordFields.set(value, element);
  return oncePassword.has(element);
}

/** @param {Element} element */
function isDisabled(element) {
  return (
    element.matches(":disabled") ||
    (!!element.closest(".disabled") && getComputedStyle(element).pointerEvents === "none") ||
    (shadowRoots.size || internals?.tags.size !== 0
      ? lineage(element).some(isOutOfUse)
      : !!element.closest("[aria-disabled=true], [inert]"))
  );
}

/** @param {Element} element */
function isOutOfUse(element) {
  return attribute(element, "aria-disabled") === "true" || element.hasAttribute("inert");
}

/** @param {Element} element @returns {boolean | "mixed" | null} null when it is no toggle */
function checkedState(element) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  const state = attribute(element, "aria-checked") || attribute(element, "aria-pressed");
  if (state) return state === "mixed" ? state : state === "true";
  const role = roleOf(element);
  if (
    !TOGGLE.test(role) &&
    (role || !DRAWN_TOGGLE.test(`${element.localName} ${element.classList}`))
  )
    return null;
  return (
    element.matches("[checked], [data-checked], [data-state=checked], :state(checked)") ||
    /(^|[\s_-])(on|checked|active|selected)(\s|$)/.test(String(element.classList))
  );
}

/** @param {HTMLSelectElement} select */
function optionsOf(select) {
  const isListed = (/** @type {HTMLElement} */ at) =>
    !at.hidden && getComputedStyle(at).display !== "none";
  return [...select.options].filter(
    (option) =>
      isListed(option) && isListed(option.closest("optgroup") ?? option) && isLegibleOption(option),
  );
}

/** Options of the same name are told apart by their groups. @param {HTMLOptionElement[]} options */
function optionLabels(options) {
  const labels = options.map((option) => tidy(option.label));
  const places = Map.groupBy(options, (_, i) => labels[i]);
  return options.map(({ parentElement: group, value }, i) =>
    group instanceof HTMLOptGroupElement &&
    places.get(labels[i])?.some((other) => other.value !== value)
      ? `${tidy(group.label)}: ${labels[i]}`
      : labels[i],
  );
}

/** @param {Walk} walk @param {Box} box */
function valueOf(walk, box) {
  const element = box.control ?? box.element;
  if (element instanceof HTMLSelectElement) {
    const shows = isLegibleField(walk, box);
    const chosen = [...element.selectedOptions].filter((one) => shows || isLegibleOption(one));
    return chosen.map((option) => tidy(option.label)).join(", ");
  }
  if (element instanceof HTMLInputElement && element.files)
    return tidy([...element.files].map((file) => file.name).join(", "));
  if (faces.get(element) === box.element) return tidy(seenText(walk, box));
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const lettered = box.role !== "slider" && attribute(element, "type") !== "color";
    const legible = isLegibleField(walk, box);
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
    states.options = optionLabels(
      optionsOf(element).filter((option) => !option.matches(":disabled")),
    );
  }
  if (element instanceof HTMLInputElement && element.list && !secret)
    states.options = [...element.list.options].map((option) => unseenName(option.value));
  const checked = checkedState(element);
  if (checked) states[checked === "mixed" ? "mixed" : is("pressed") ? "pressed" : "checked"] = true;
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
  if (
    box.sight.region.scroller === element &&
    /^(scrollable|listbox)$/.test(box.role) &&
    element.localName !== "select"
  )
    states.at = scrollPlace(element);
  return Object.fromEntries(Object.entries(states).filter(([, value]) => value));
}

/** @param {Element} element */
function scrollPlace(element) {
  const { above, below, left, right } = spareOf(element);
  const [before, after, ends] =
    above + below > 2 ? [above, below, ["top", "bottom"]] : [left, right, ["left", "right"]];
  if (before <= 2 || after <= 2) return ends[+(before > 2)];
  return `${Math.round((100 * before) / (before + after))}%`;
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
