// Whether letters can be read where they stand: under what, on what, and those that CSS adds.

const NO_COVER = { clearness: 1, patches: [] };
const PLAIN = {
  transform: "none",
  translate: "none",
  scale: "none",
  rotate: "none",
  clip: "auto",
  clipPath: "none",
  filter: "none",
  maskImage: "none",
  visibility: "visible",
};

/** @param {Walk} walk @param {Box} box @param {Rect} rect where its letters are */
function isReadable(walk, box, rect) {
  return !!patchesOn(walk, box, rect, box.order + 1, null);
}

/** Whether any of a text can be read. What is under a patch is cut out of it.
 * @param {Walk} walk @param {Piece} piece @param {Rect} rect */
function readPiece(walk, piece, rect) {
  const { node, parent, order = Infinity } = piece;
  const { reach } = parent.sight.region;
  const patches = patchesOn(walk, parent, intersect(rect, reach), order, node);
  if (patches?.length) piece.text = partThatShows(node, reach, patches);
  return !!patches && !!piece.text;
}

/**
 * What hides parts of some letters, or null if none of them can be read.
 * @param {Walk} walk @param {Box} box @param {Rect} rect @param {number} order @param {Text | null} node
 * @returns {Rect[] | null}
 */
function patchesOn(walk, box, rect, order, node) {
  const { element, sight } = box;
  const near = walk.paints.near(rect);
  const over = near.filter((paint) => isOver(paint, box, order));
  const under = over.length ? near.filter((paint) => !over.includes(paint)) : near;
  const covered = over.length > 0 && !isControlName(box, node);
  const cover = covered ? coverOf(over, box, rect, node) : NO_COVER;
  const { clearness } = cover;
  const patches = walk.patches.concat(cover.patches);
  if (clearness <= FAINT) return null;

  const lined = sight.display !== "inline" && isHost(walk, element, "firstLine");
  if (lined && rect.top < sight.rect.top + 10) {
    const style = getComputedStyle(element, "::first-line");
    const first = node ? rangeOf(node).getClientRects()[0] : rect;
    const legible = contrasts({ ...box, sight: { ...sight, style } }, first, under, clearness);
    if (encloses(first, rect)) return legible ? patches : null;
    if (!legible) patches.push(first);
  }
  return contrasts(box, rect, under, clearness) ? patches : null;
}

/** A control under an open menu is still a control, and keeps its name. @param {Box} box @param {Text | null} node */
function isControlName({ enclosed, element }, node) {
  if (node && node.data.trim().length > MAX_NAME && !isEditable(element)) return false;
  return enclosed || !!element.closest("label")?.control;
}

/** How much the paints over some letters let through of them all, and the parts that they hide.
 * @param {Paint[]} over @param {Box} box @param {Rect} rect @param {Text | null} node */
function coverOf(over, box, rect, node) {
  const lines = node ? [...rangeOf(node).getClientRects()] : [rect];
  const meets = (/** @type {Rect} */ part) =>
    lines.some((line) => measures(intersect(line, part), Math.min(6, line.right - line.left)));
  const patches = [];
  let clearness = 1;
  for (const paint of over) {
    const sheet = meets(paint.rect) && sheetOf(paint, box);
    if (!sheet) continue;
    // A name that is partly under a menu or a tooltip stays whole, to be known again.
    const short = !!node && node.length <= MAX_UNSEEN_NAME;
    const passing = short && paint.kind === "fill" && hasShownContent(paint.box);
    if (sheet.rects.some((part) => encloses(part, rect, 3))) clearness *= 1 - sheet.alpha;
    else if (sheet.alpha > 1 - FAINT && !passing) patches.push(...sheet.rects.filter(meets));
  }
  return { clearness, patches };
}

/** Whether a box's letters differ from what is behind them.
 * @param {Box} box @param {Rect} rect @param {Paint[]} under @param {number} clearness of what is over them */
function contrasts(box, rect, under, clearness) {
  const { element, sight } = box;
  const ink = inkOf(element, sight);
  if (!ink) return true;
  ink[3] *= clearness;
  const middle = grown(rect, (rect.left - rect.right) / 2, (rect.top - rect.bottom) / 2);
  const behind = under.filter((paint) => encloses(paint.rect, middle));
  let top = behind[0];
  for (const paint of behind) if (!isAbove(top.layer, paint.layer)) top = paint;
  const sheet = top && sheetOf(top, box);
  const fits = !!sheet && sheet.rects.some((part) => encloses(part, rect, 3));
  const solid = fits && sheet.alpha >= 0.98 && !!top.colour;
  // Letters may stand outside the nearest background around them, on one further out.
  const around = fits && top.kind === "fill" && isInside(box, top.box) ? top.box : box;
  const backdrop = insetColour(sight, rect) ?? (solid ? top.colour : around.sight.backdrop);
  if ((ink[3] > FAINT && standsOut(ink, backdrop)) || isOutlined({ ...sight, backdrop }))
    return true;
  if (ink[3] <= FAINT) return false;
  if (hasPaintedBorder(box, middle, ink)) return true;
  // Its own background, where it has one, hides whatever else is there.
  if (sight.colour[3] >= 0.98) return false;
  const others = solid ? [] : behind.filter((paint) => !isInside(box, paint.box));
  return others.some((paint) => standsOut(ink, paint.colour)) || hasPaintedPseudo(element, ink);
}

/** Whether a box, or one just around it, draws a border where its letters are.
 * @param {Box} box @param {Rect} middle @param {number[]} ink */
function hasPaintedBorder(box, middle, ink) {
  return [box, box.parent, box.parent?.parent].some(
    (at) =>
      at &&
      ((at.sight.style.borderImageSource !== "none" && /fill/.test(at.sight.style.borderImage)) ||
        marksOf(at).some((mark) => encloses(mark.rect, middle) && standsOut(ink, mark.colour))),
  );
}

/** Where blank sheets lie on a box: not menus, which will close. @param {Walk} walk @param {Box} box */
function blankSheetsOver(walk, box) {
  return walk.paints.near(box.sight.rect).flatMap((paint) => {
    const { box: painter } = paint;
    if (!isOver(paint, box, box.order + 1) || painter.element.firstChild || isInside(painter, box))
      return [];
    const sheet = !LEAF.test(painter.tag) && sheetOf(paint, box);
    return sheet && sheet.alpha >= 0.98 ? sheet.rects : [];
  });
}

/** @param {Walk} walk @param {Box} box */
function isBuried(walk, box) {
  return blankSheetsOver(walk, box).some((sheet) => encloses(sheet, box.sight.rect, 3));
}

/** A control whose text cannot be seen, and that draws nothing else, cannot be seen at all.
 * @param {Walk} walk @param {Box} box */
function isBlank(walk, box) {
  const { element, sight } = box;
  const lettered = element.matches("input:is([type=submit], [type=button], [type=reset])");
  if (!lettered && element.matches("input, [aria-label], [aria-labelledby], [title]")) return false;
  const unread = lettered ? !isReadable(walk, box, sight.rect) : !!tidy(element.textContent);
  return unread && !draws(box);
}

/** Whether anything but text marks a box out from what is behind it. @param {Box | Piece} item @returns {boolean} */
function draws(item) {
  if ("node" in item) return false;
  const { element, sight, shown, parent, children } = item;
  const { borderTopWidth, boxShadow, stroke, maskImage } = sight.style;
  const paint = shown && paintOf(item);
  return (
    (!!paint && (!paint.colour || `${paint.colour}` !== `${parent?.sight.backdrop}`)) ||
    (shown && (parseFloat(borderTopWidth) > 0 || boxShadow !== "none" || stroke !== "none")) ||
    maskImage !== "none" ||
    ["::before", "::after"].some((at) => getComputedStyle(element, at).content !== "none") ||
    children.some(draws)
  );
}

/** What a person reads from a picture, an icon or a gauge, such as a tick's "Yes".
 * @param {Walk} walk @param {Box} box */
function pictureText(walk, box) {
  const { element, sight, children } = box;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement)
    return ` (image: ${element.localName} ${element.value} of ${element.max}) `;
  const tag = element.localName;
  if (
    children.length &&
    tag !== "svg" &&
    children.some((child) => !("node" in child) || child.rect)
  )
    return "";
  const titled = tag === "svg" ? drawingText(element) : "";
  const names = ["alt", "aria-label", "title"].map((name) => attribute(element, name));
  const text = tidy(names.find(Boolean) ?? titled);
  if (
    text &&
    text.length <= 40 &&
    !box.role &&
    !roleOf(element) &&
    draws(box) &&
    !isBuried(walk, box)
  )
    return ` (image: ${text}) `;
  return tag === "img" && measures(sight.rect, 100) ? " (image) " : "";
}

/** A drawing's title, or else the words in the symbols that it uses. @param {Element} svg */
function drawingText(svg) {
  const title = svg.querySelector(":scope > title");
  if (title) return title.textContent;
  const root = /** @type {Document | ShadowRoot} */ (svg.getRootNode());
  const symbols = [...svg.querySelectorAll("use")].flatMap(
    (use) => root.getElementById(use.href.baseVal.slice(1)) ?? [],
  );
  const texts = symbols.flatMap((symbol) =>
    symbol.matches("text") ? symbol : [...symbol.querySelectorAll("text")],
  );
  const shown = texts.filter((text) => {
    const { display, visibility, opacity, fill, fontSize } = getComputedStyle(text);
    const inked = fill !== "none" && +opacity > FAINT && parseFloat(fontSize) > 0;
    return inked && display !== "none" && visibility === "visible";
  });
  return shown.map((text) => text.textContent).join(" ");
}

/** Whether an option can be read in its open list, which has a ground of its own. @param {HTMLOptionElement} option */
function isLegibleOption(option) {
  const { color, fontSize } = getComputedStyle(option);
  const grounds = [option, option.closest("select") ?? option].map((at) =>
    colourOf(getComputedStyle(at).backgroundColor),
  );
  const [ink, ground] = [colourOf(color), grounds.find((colour) => colour[3] >= 0.98) ?? null];
  return parseFloat(fontSize) >= LEAST_HEIGHT && ink[3] > FAINT && standsOut(ink, ground);
}

/** Whether what a field holds can be read in it. @param {Walk} walk @param {Box} box */
function isLegibleField(walk, box) {
  const { style, rect } = box.sight;
  const inPlace = Math.abs(pixels(style.textIndent, rect.width)) < rect.width;
  const sized = parseFloat(style.fontSize) >= LEAST_HEIGHT && rect.width >= 3;
  return inPlace && sized && isReadable(walk, box, rect);
}

/** An inner shadow as deep as the box is a background. @param {Sight} sight @param {Rect} rect */
function insetColour({ style, tint, rect: box }, rect) {
  const shadow = /^(rgb\([^)]*\)).* ([\d.]+)px inset$/.exec(style.boxShadow);
  return shadow && +shadow[2] >= rect.bottom - box.top - 4 ? colourOf(shadow[1], tint) : null;
}

/** @param {CSSStyleDeclaration} style Whether it is drawn just where and as its box says. */
function isPlain(style) {
  const drawn = style.content !== "none" && style.display !== "none";
  return (
    drawn && Object.entries(PLAIN).every(([name, value]) => Reflect.get(style, name) === value)
  );
}

/** The short text that CSS puts before or after a box's content, where it is plainly legible.
 * @param {Walk} walk @param {Box} box */
function generatedText(walk, box) {
  const { element, sight } = box;
  if (!box.shown || !isHost(walk, element, "words") || walk.isVeiled(box)) return null;
  const whole = measures(sight.rect, 6) && encloses(sight.region.reach, sight.rect);
  if (!whole || LEAF.test(element.localName) || element.scrollHeight > sight.rect.height + 8)
    return null;
  const [marker, before, after] = ["::marker", "::before", "::after"].map((pseudo) => {
    if (pseudo === "::marker" && sight.display !== "list-item") return "";
    const style = getComputedStyle(element, pseudo);
    if (!style.content.includes('"')) return "";
    const inPlace = isPlain(style) && style.position === "static" && style.overflow === "visible";
    if (
      !inPlace ||
      parseFloat(style.fontSize) < 6 ||
      /^-\d\d\d/.test(style.textIndent) ||
      /-\d\d\d/.test(style.margin)
    )
      return "";
    const backdrop = blend(colourOf(style.backgroundColor, sight.tint), sight.backdrop);
    const own = { ...sight, style, backdrop, opacity: sight.opacity * +style.opacity };
    const ink = inkOf(element, own);
    if (ink && !(ink[3] > FAINT && standsOut(ink, backdrop))) return "";
    const strings =
      style.content.replace(/url\(".*?"\)| \/ ".*/g, "").match(/"(\\.|[^"\\])*"/g) ?? [];
    const text = strings
      .map((string) => string.slice(1, -1).replace(/\\a ?|\\(.)/g, (_, sign) => sign ?? " "))
      .join("");
    const worded = /[\p{L}\p{N}\p{Sc}]/u.test(text) && !/icon|symbol/i.test(style.fontFamily);
    return worded &&
      text.length <= MAX_NAME &&
      isReadable(walk, { ...box, sight: { ...own, layer: sight.layer } }, sight.rect)
      ? squeeze(text)
      : "";
  });
  return { before: marker + before, after };
}
