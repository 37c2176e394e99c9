// Which elements can be acted on, and as what.

const CONTROL_ROLES = new Set(
  (
    "button link checkbox radio switch textbox searchbox combobox listbox option menuitem " +
    "menuitemcheckbox menuitemradio tab treeitem slider spinbutton"
  ).split(" "),
);
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  file: "file",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
};
const FIELD = /^(textbox|searchbox|combobox|listbox|slider|spinbutton|file)$/;
const TOGGLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
const CLICK_EVENT = /\b(click|dblclick|contextmenu|mousedown|mouseup|pointerdown|pointerup)\b/;
const ACTION_ATTRIBUTES =
  "[data-action],[data-toggle],[data-bs-toggle],[data-href],[hx-get],[hx-post],[phx-click],[on\\:click],[jsaction*=click],[aria-haspopup],[aria-expanded]";
const SIGNS = `${ACTION_ATTRIBUTES},[draggable=true]`;
// These listen on behalf of what is in them, or to keep the focus.
const PANEL = /^(toolbar|region|main|navigation|dialog|tabpanel|tablist|menu|menubar|separator)$/;

/** @param {Element} element @param {CSSStyleDeclaration} [style] */
function roleOf(element, style) {
  const tag = element.localName;
  const roles = attribute(element, "role");
  const declared = roles && roles.trim().split(" ")[0];
  const input = tag === "input" && element instanceof HTMLInputElement ? element.type : "";
  if (input === "file") return "file";
  if (CONTROL_ROLES.has(declared)) return declared;
  if (input) return INPUT_ROLES[input] ?? "textbox";
  if (tag === "select" && element instanceof HTMLSelectElement)
    return element.multiple || element.size > 1 ? "listbox" : "combobox";
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
    case "button":
    case "summary":
      return "button";
    case "textarea":
      return "textbox";
    case "canvas":
      return "canvas";
  }
  const edits = element.hasAttribute("contenteditable") || tag === "body";
  return edits && isEditable(element) && style?.display !== "contents" ? "textbox" : "";
}

/** @param {Element} element */
function isEditable(element) {
  if (element instanceof HTMLInputElement)
    return !/^(button|checkbox|radio|file)$/.test(INPUT_ROLES[element.type] ?? "");
  return (
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLElement &&
      (element.isContentEditable || !!Reflect.get(element, "editContext")))
  );
}

/** @param {Element} element */
function isFrame(element) {
  // The frame in a PDF's document holds the browser's viewer, which is no part of the page.
  return (
    (/^(iframe|frame)$/.test(element.localName) && document.contentType !== "application/pdf") ||
    (element instanceof HTMLObjectElement && !!element.contentWindow) ||
    (element instanceof HTMLEmbedElement && !/pdf/i.test(element.type + element.src))
  );
}

/** A transparent native control over a drawn one still takes the clicks. @param {Element} element @param {string} role */
function liesOverItsLook(element, role) {
  if (!role || !/^(input|select)$/.test(element.localName)) return false;
  if (element.localName === "select") {
    const { position, pointerEvents } = getComputedStyle(element);
    return position !== "static" && pointerEvents !== "none";
  }
  if (!/^(textbox|searchbox|button)$/.test(role)) return true;
  // One short field over a row of drawn code boxes.
  const room = +attribute(element, "maxlength");
  return (
    attribute(element, "autocomplete") === "one-time-code" ||
    (room > 0 && room <= 8 && getComputedStyle(element).position === "absolute")
  );
}

/**
 * Give a role to what has no markup for it: bare click targets, the items of a list that handles
 * their clicks, labels of hidden inputs, and boxes that scroll.
 * @param {Walk} walk @param {Box} box
 */
function inferRoles(walk, box) {
  if (box.element.hasAttribute("inert") && box.element !== walk.modal) return dropRoles(box);
  for (const child of box.children) if ("element" in child) inferRoles(walk, child);
  if (box.role) {
    box.shown ||= isCaretWide(box) || awaitsFocus(box);
    if (TOGGLE.test(box.role) || box.role === "slider") dropOrnaments(walk, box);
    if (!holdsAValue(box.role, box.element)) absorbCaption(walk, box);
  } else if (!box.enclosed && !isPassive(walk, box) && !scrollsThePage(box.element)) {
    inferRole(walk, box);
  }
}

/** Most boxes show no sign of being a target, which is quick to see. @param {Walk} walk @param {Box} box */
function isPassive(walk, { element, tag, sight, parent, hears, delegated, children }) {
  const { style, display, region } = sight;
  if (hears || tag === "label" || region.scroller === element) return false;
  if (children.some((child) => "element" in child && child.role === "slider")) return false;
  const { cursor } = style;
  return (
    (cursor === "auto" || cursor === parent?.sight.style.cursor) &&
    (display === "inline" || style.touchAction !== "none") &&
    !element.matches(SIGNS) &&
    !isHost(walk, element, "hover") &&
    !delegated.some((selector) => matchesSafely(element, selector))
  );
}

/** @param {Walk} walk @param {Box} box */
function inferRole(walk, box) {
  const { element, sight } = box;
  const boxes = box.children.filter((child) => "element" in child);
  const [only] = boxes;
  // A drawn slider's thumb holds the real input, clipped to nothing.
  if (boxes.length === 1 && only.element.matches("input[type=range]") && !only.shown) {
    Object.assign(box, { role: "slider", control: only.element });
    return;
  }
  if (element instanceof HTMLLabelElement && element.control) {
    const { control } = element;
    const role = roleOf(control);
    if ((TOGGLE.test(role) || role === "file") && !walk.alone(control)?.shown)
      Object.assign(box, { role, control });
    return;
  }
  const own = sight.style.cursor;
  const cursor = own === "auto" || own === box.parent?.sight.style.cursor ? "" : own;
  const listens = element !== document.body && CLICK_EVENT.test(box.hears);
  const drags =
    attribute(element, "draggable") === "true" ||
    /grab|move|resize/.test(cursor) ||
    (!cursor &&
      sight.rect.height < 200 &&
      sight.display !== "inline" &&
      box.tag !== "svg" && // chart libraries set this on every drawing
      sight.style.touchAction === "none" &&
      !hasControls(box));
  const items =
    (listens || (cursor === "pointer" && !box.hears)) && !drags ? itemsOf(box, cursor) : [];
  for (const item of items) if (!item.role && isWorthARef(walk, item)) item.role = "clickable";

  if (scrolls(box)) {
    box.role = "scrollable";
    return;
  }
  const hovers =
    /\b(mouseenter|mouseover|pointerenter)\b/.test(box.hears) ||
    (isHost(walk, element, "hover") && hidesSomething(walk, element));
  const clicks =
    (listens && !items.length && sight.rect.height < innerHeight * 0.8) ||
    (cursor === "pointer" && !items.length) ||
    element.matches(ACTION_ATTRIBUTES) ||
    (/\bkey(down|up|press)\b/.test(box.hears) && attribute(element, "tabindex") === "0") ||
    box.delegated.some((selector) => matchesSafely(element, selector));
  const receives = element !== document.body && /\b(drop|dragover)\b/.test(box.hears);
  if (!(clicks || drags || receives || (hovers && sight.rect.height < 200))) return;
  if (!drags && (!isWorthARef(walk, box) || namesAField(walk, element))) return;
  if (!cursor && !drags && !receives && PANEL.test(attribute(element, "role"))) return;
  const field = clicks && !drags ? fieldIn(box) : null;
  if (field && !field.shown && field.role === "combobox") {
    faces.set(field.element, element);
    field.role = "";
    dropOrnaments(walk, box);
    Object.assign(box, { role: "combobox", control: field.element });
    return;
  }
  // A press anywhere in the frame around a field only gives that the focus.
  if (
    field?.shown &&
    cursor !== "pointer" &&
    !/click|drop/.test(box.hears) &&
    PRESS_EVENT.test(box.hears)
  )
    return;
  box.role = "clickable";
  if (drags) box.trait = "draggable";
  else if (hovers && !clicks) box.trait = "hover";
}

/** The one field in a box that is about a line high. @param {Box} box @returns {Box | null} */
function fieldIn(box) {
  /** @param {Box} outer @returns {Box[]} */
  const inputsIn = (outer) =>
    outer.children.flatMap((child) =>
      "node" in child ? [] : child.element.localName === "input" ? [child] : inputsIn(child),
    );
  const inputs = box.shown && box.sight.rect.height < 80 ? inputsIn(box) : [];
  return inputs.length === 1 && FIELD.test(inputs[0].role) ? inputs[0] : null;
}

/** A tick, a thumb or an arrow is no target of its own. @param {Walk} walk @param {Box} box */
function dropOrnaments(walk, box) {
  for (const child of box.children) {
    if ("node" in child) continue;
    if (child.role === "clickable" && !plainPieces(walk, child).length && !innerName(child.element))
      child.role = "";
    dropOrnaments(walk, child);
  }
}

/** A component shows a label in the place of its empty field, until that has the focus. @param {Box} box */
function awaitsFocus({ role, element, sight, parent }) {
  if (role !== "textbox" || /** @type {HTMLInputElement} */ (element).value) return false;
  const root = element.getRootNode();
  if (!(root instanceof ShadowRoot) || !root.delegatesFocus || !sight.visible) return false;
  while (parent && parent.element !== root.host) parent = parent.parent;
  return !!parent?.shown && measures(sight.rect, 10) && encloses(parent.sight.rect, sight.rect);
}

/** What is inert can be read, but not worked. @param {Box} box */
function dropRoles(box) {
  box.role = "";
  for (const child of box.children) if ("element" in child) dropRoles(child);
}

/** A field that grows with its text, as in a box of tags, begins as wide as its caret. @param {Box} box */
function isCaretWide({ role, sight, region }) {
  const { rect, opacity, visible } = sight;
  const upright = role === "textbox" && rect.width >= 1 && rect.height >= 10;
  return (
    upright &&
    visible &&
    opacity > FAINT &&
    encloses(region.reach, rect) &&
    sight.position === "static"
  );
}

/** The words of a control are its name, not a second target. @param {Walk} walk @param {Box} box */
function absorbCaption(walk, box) {
  /** @param {Box} outer @returns {Box[]} */
  const targetsIn = (outer) =>
    outer.children.flatMap((child) =>
      "node" in child ? [] : child.role ? [child] : targetsIn(child),
    );
  const worded = targetsIn(box).filter(
    (inner) => inner.role === "clickable" && plainPieces(walk, inner).length,
  );
  if (worded.length === 1 && !plainPieces(walk, box).length) worded[0].role = "";
}

/** A caption that only passes the focus to its field. @param {Walk} walk @param {Element} element */
function namesAField(walk, element) {
  if (!element.id) return false;
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  if (!walk.captions.has(root)) {
    const fields = [...root.querySelectorAll("[aria-labelledby]")].filter((field) =>
      field.matches(
        "input, textarea, select, [role=combobox], [role=radiogroup], [role=spinbutton], [aria-haspopup=listbox]",
      ),
    );
    const ids = fields.flatMap((field) => attribute(field, "aria-labelledby").split(/\s+/));
    walk.captions.set(root, new Set(ids));
  }
  return !!walk.captions.get(root)?.has(element.id);
}

/** @param {Box} box */
function scrolls({ element, sight, hears }) {
  const { scroller, reach } = sight.region;
  // A list may draw other rows at each turn of the wheel, and never overflow.
  if (scroller !== element)
    return /\bwheel\b/.test(hears) && sight.rect.height > 40 && sight.style.overflowY !== "visible";
  // One that scrolls only sideways matters when it may hold more than it has drawn.
  return reach.bottom - reach.top > sight.rect.height + 2 || /\bscroll\b/.test(hears);
}

/** @param {Walk} walk @param {Element} element */
function hidesSomething(walk, element) {
  return [element.nextElementSibling ?? element, ...firstInside(element, 30)].some((other) => {
    const box = walk.boxes.get(other);
    if (box === undefined || box?.shown || UNRENDERED.test(other.localName)) return false;
    return !box || box.sight.opacity <= FAINT || !box.sight.visible || !!tidy(other.textContent);
  });
}

/** A wrapper around controls that says nothing itself would only repeat them. @param {Walk} walk @param {Box} box */
function isWorthARef(walk, box) {
  const { width, height } = box.sight.rect;
  const isRule = height < 12 && width > 100 && box.element.localName === "li";
  return plainPieces(walk, box).length > 0 || !(hasControls(box) || isRule);
}

/** The like children of a box that listens for them all. @param {Box} box @param {string} cursor @returns {Box[]} */
function itemsOf(box, cursor) {
  if (box.element.localName === "tr" || box.children.some((child) => "node" in child && child.rect))
    return [];
  const boxes = /** @type {Box[]} */ (
    box.children.filter((child) => "element" in child && child.shown)
  );
  const alike = boxes.filter((child) => hasLikeSibling(child.element));
  const body =
    boxes.find((child) => child.element.matches(alike.length ? "tbody" : "tbody, ul, ol")) ??
    (boxes.length === 1 && boxes[0]);
  if (body) {
    const lists = /^(clickable|scrollable)$/.test(body.role) && body.element.matches("ul, ol");
    return body.role && !lists ? [] : itemsOf(body, cursor);
  }
  // A pointer over two or three unmarked parts is one card; over a list, many targets.
  if (
    cursor === "pointer" &&
    !alike.some((child) => child.element.matches("li, tr")) &&
    alike.length < 4
  )
    return [];
  return alike.flatMap((item) => {
    if (PANEL.test(attribute(item.element, "role"))) return [];
    const cells = /** @type {Box[]} */ (item.children.filter((child) => "element" in child));
    const isGrid =
      cells.length > 2 &&
      cells.every(({ element }) => tidy(element.textContent).length <= 3) &&
      cells.some(({ element }) => tidy(element.textContent) || hasLikeSibling(element));
    return isGrid ? cells : [item];
  });
}

/** @param {Element} element */
function hasLikeSibling(element) {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (sibling) =>
      sibling?.localName === element.localName &&
      (sibling.classList[0] === element.classList[0] || element.matches("li, tr")),
  );
}

/** @param {Box} box @returns {boolean} */
function hasControls(box) {
  return box.children.some(
    (child) =>
      "element" in child &&
      ((child.role && child.shown) || isFrame(child.element) || hasControls(child)),
  );
}

/** The legible texts in a box that belong to no control in it. @param {Walk} walk @param {Box} box @returns {Piece[]} */
function plainPieces(walk, box) {
  return box.children.flatMap((child) => {
    if ("node" in child) return child.rect && walk.isLegible(child) ? [child] : [];
    const labels = child.element instanceof HTMLLabelElement && child.element.control;
    return child.role || labels ? [] : plainPieces(walk, child);
  });
}
