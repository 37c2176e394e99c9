// What a control is called.

const MAX_UNSEEN_NAME = 80; // a name that is not on screen must be short to be passed on
const STYLING =
  /\d|:|^(css|sc|flex|items|justify|text|bg|rounded|visually|sr|hide|hidden)\b|^btn(-(outline|ghost).*|-(primary|secondary|default|light|dark|link|icon|flat|block|xs|sm|md|lg))?$/;

/** @param {Box} box */
function isInline(box) {
  const { display, rect, style } = box.sight;
  if (display !== "inline-block")
    return /^(inline|contents|ruby)$/.test(display) && box.element.localName !== "br";
  // An animated word has a box for each letter.
  const [only] = box.children;
  const letters = box.children.length === 1 && !box.role && "node" in only && only.rect;
  return !!letters && rect.width - letters.width < 1 && style.margin === "0px";
}

/** Two texts with no space between them in the markup may have one on screen.
 * @param {Rect | null} before @param {Rect} after */
function standApart(before, after) {
  return !!before && (after.left > before.right + 3 || after.right < before.left - 3);
}

/** The text that a person sees in a box, with a line break between blocks.
 * @param {Walk} walk @param {Box | null} box @param {Element} [except]
 * @param {{rect: Rect | null}} [last] @returns {string} */
function seenText(walk, box, except, last = { rect: null }) {
  let text = "";
  for (const child of box?.children ?? []) {
    if ("node" in child) {
      if (!walk.isLegible(child) || isIconWord(child)) continue;
      const asIs = isTypedAsIs(child.parent);
      if (!asIs && child.rect && standApart(last.rect, child.rect)) text += " ";
      text += asIs ? child.text : squeeze(child.text);
      last.rect = child.rect;
    } else if (child.element !== except) {
      const inner = seenText(walk, child, except, last);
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
  const titled =
    !/[\p{L}\p{N}]/u.test(seen) && labels[0] && unseenName(attribute(labels[0], "title"));
  if (titled) return titled;
  if (seen || labels.some((label) => except && label.contains(except) && except.textContent))
    return seen;
  const words = labels.map((label) => tidy(label.textContent) || innerName(label));
  return unseenName(words.join(" "));
}

/** @param {Element} element @returns {HTMLLabelElement[]} */
function labelsOf(element) {
  const { labels } = /** @type {HTMLInputElement} */ (element);
  if (labels) return [...labels];
  if (!internalsOf(element)) return [];
  // A custom element keeps its labels to itself.
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const named = root.querySelectorAll(`label[for="${CSS.escape(element.id)}"]`);
  const all = /** @type {HTMLLabelElement[]} */ ([
    ...new Set([...named, element.closest("label")]),
  ]);
  return all.filter((label) => label?.control === element);
}

/** @param {Walk} walk @param {Element} element */
function ariaName(walk, element) {
  // A dropdown that names itself by its own content would be called by its value.
  const valued = FIELD.test(roleOf(element));
  const labels = referenced(element, "aria-labelledby").filter(
    (label) => label !== element && !(valued && element.contains(label)),
  );
  const own = unseenName(attribute(element, "aria-label"));
  const text = labelText(walk, labels, element);
  // A part of a date is "month", and then the field's label.
  const both =
    text && own && !text.includes(own) && referenced(element, "aria-labelledby")[0] === element;
  return both ? `${own} ${text}` : text || own;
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
  const hosted = host
    ? unseenName(attribute(host, "aria-label") || attribute(host, "label")) ||
      labelText(walk, labelsOf(host), host)
    : "";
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
    // A rich-text editor's body is named by the frame around it.
    const frame = element === document.body && frameElement;
    const framed = frame
      ? unseenName(attribute(frame, "aria-label") || attribute(frame, "title"))
      : "";
    // A drawn dropdown may hold the native one that it was made from, and that has the label.
    const native = box.role === "combobox" && !labels && !aria && element.querySelector("select");
    const inherited = native ? labelText(walk, labelsOf(native), element) : "";
    names = [labels, aria, inherited, unseenName(placeholder), title, hosted, framed];
    if (box.role === "scrollable" && !aria) names.push(borrowedName(walk, box));
  } else {
    const worded = /[\p{L}\p{N}]/u.test(content);
    // A lone letter, such as X, is an icon.
    const fuller =
      aria.toLowerCase().includes(content.toLowerCase()) || (!!aria && /^[a-z]$/i.test(content));
    const icon = !worded && !hasControls(box) && innerName(element);
    names =
      worded && !fuller
        ? [content, aria, labels]
        : [aria, worded && content, labels, title, hosted, icon, content];
    if (worded && !aria && box.role !== "clickable" && content.length < 3) names.push(title);
    const caption = worded && !fuller && isDropdownFace(box, content) && (aria || labels);
    if (caption && !content.includes(caption)) names.unshift(`${caption}: ${content}`);
  }
  const captions = referenced(element, "aria-labelledby");
  for (const caption of captions.length > 1 ? captions : []) {
    if (caption === element) names.push(unseenName(attribute(element, "aria-label")));
    else if (!element.contains(caption)) names.push(labelText(walk, [caption]));
  }
  return /** @type {string[]} */ ([...new Set(names.filter(Boolean))]);
}

/** A drawn dropdown shows its value, which says nothing of what it is for.
 * @param {Box} box @param {string} content */
function isDropdownFace({ element, role }, content) {
  if (role !== "button" && role !== "clickable") return false;
  return (
    element.matches("[aria-haspopup=listbox], select + *") ||
    (element.matches("[aria-haspopup], [aria-expanded]") &&
      element.matches("[aria-labelledby], label + *")) ||
    /^(select|choose|pick)( one| an option)?(…|\.\.\.)$/i.test(content)
  );
}

/** The box that scrolls is often a bare wrapper around a named list, or inside a named panel.
 * @param {Walk} walk @param {Box} box */
function borrowedName(walk, box) {
  const inner = box.children.filter((child) => "element" in child);
  const outer = [box.parent, box.parent?.parent].filter(
    (at) => at && at.sight.rect.height < box.sight.rect.height + 200,
  );
  const others = [inner.length === 1 && !inner[0].role ? inner[0] : null, ...outer];
  return others.map((other) => other && ariaName(walk, other.element)).find(Boolean) ?? "";
}

/** The name of an icon: its picture's text, or words meant for screen readers. @param {Element} element */
function innerName(element) {
  let text = "";
  /** @type {Node[]} */
  const nodes = [element];
  for (const node of descendants(element)) if (nodes.push(node) >= 40) break;
  for (const node of nodes) {
    const part = elementOf(node);
    const { display, visibility } = getComputedStyle(part);
    if (
      part instanceof HTMLElement &&
      part.localName !== "area" &&
      (display === "none" || visibility !== "visible")
    )
      continue;
    const name =
      node instanceof Element &&
      (node.getAttribute("alt") || node.getAttribute("aria-label") || node.getAttribute("title"));
    if (name) return unseenName(name);
    if (node instanceof SVGUseElement) text += drawingText(node.ownerSVGElement ?? node);
    if (node instanceof Text) text += node.data;
  }
  for (const pseudo of ["::before", "::after"])
    text += /^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1] ?? "";
  return /[\p{L}\p{N}]/u.test(text) ? unseenName(text) : "";
}

/** Words from the markup of a nameless control. @param {Element} element */
function hintOf(element) {
  const words = [];
  const inner = FIELD.test(roleOf(element)) ? [] : firstInside(element, 4);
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
    words.push(...[...part.classList].filter((name) => !STYLING.test(name)).slice(0, 3));
  }
  const hint = [
    ...new Set(words.filter((word) => word && word !== "." && word.length <= 30)),
  ].slice(0, 4);
  return tidy(hint.join(" "));
}
