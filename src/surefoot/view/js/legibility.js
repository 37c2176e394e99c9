// Whether letters can be read where they stand: under what, on what, and those that CSS adds.

/** @type {WeakMap<Element, boolean>} */
const solidPictures = new WeakMap();
const PLAIN = {
  transform: "none",
  translate: "none",
  scale: "none",
  clipPath: "none",
  filter: "none",
  maskImage: "none",
  visibility: "visible",
};

/** @param {Walk} walk @param {Box} box @param {Rect} rect where its letters are */
function isReadable(walk, box, rect) {
  const { element, sight } = box;
  const { near, lasting } = paintsAt(walk, box, rect);
  const covered =
    lasting.some(
      (paint) => isAbove(paint.sight.layer, sight.layer) && (paint.opaque || isSolidPicture(paint)),
    ) || isUnderPseudo(walk, box, rect);
  // A control under an open menu is still a control, and keeps its name.
  if (covered && !box.enclosed && !element.closest("label")) return false;

  const oneLine = rect.bottom - rect.top < 40;
  const lined = oneLine && rect.top < sight.rect.top + 10 && isHost(walk, element, "firstLine");
  const ink = inkOf(
    element,
    lined ? { ...sight, style: getComputedStyle(element, "::first-line") } : sight,
  );
  if (!ink) return true;
  const under = near.filter((paint) => !isAbove(paint.sight.layer, sight.layer));
  const top = under.length
    ? under.reduce((a, b) => (isAbove(a.sight.layer, b.sight.layer) ? a : b))
    : null;
  const ground = top?.opaque && lasting.includes(top) ? top.colour : null;
  const backdrop = insetColour(sight, rect) ?? ground ?? sight.backdrop;
  if ((ink[3] > FAINT && standsOut(ink, backdrop)) || isOutlined({ ...sight, backdrop }))
    return true;
  if (ink[3] <= FAINT) return false;
  // Its own background, where it has one, hides whatever else is there.
  if (sight.colour[3] >= 0.98) return false;
  const others = ground ? [] : near.filter((paint) => !paint.element.contains(element));
  return others.some((paint) => standsOut(ink, paint.colour)) || hasPaintedPseudo(element, ink);
}

/** What is painted where a rectangle of a box is.
 * @param {Walk} walk @param {Box} box @param {Rect} rect */
function paintsAt(walk, { element, sight }, rect) {
  const middle = centreOf(rect);
  const spot = { left: middle.x, right: middle.x, top: middle.y, bottom: middle.y };
  const near = (walk.paints.get(Math.floor(middle.y / BAND)) ?? []).filter(
    (paint) => encloses(paint.sight.rect, spot) && !isGroundOf(paint, element),
  );
  // What scrolls apart from the text only passes over or under it.
  const lasting = near.filter(
    ({ sight: other }) =>
      other.floats === sight.floats &&
      other.position !== "sticky" &&
      other.region.scroller === sight.region.scroller &&
      encloses(intersect(other.rect, other.region.reach), rect, 3),
  );
  return { near, lasting };
}

/** Under a blank sheet, and not just under a menu that will close. @param {Walk} walk @param {Box} box */
function isBuried(walk, box) {
  return paintsAt(walk, box, box.sight.rect).lasting.some(
    ({ element, sight, opaque }) =>
      opaque &&
      !element.firstChild &&
      isAbove(sight.layer, box.sight.layer) &&
      !box.element.contains(element),
  );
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
  const paint = shown && paintOf(element, sight);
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
  const titled = tag === "svg" ? element.querySelector(":scope > title")?.textContent : "";
  const names = ["alt", "aria-label", "title"].map((name) => attribute(element, name));
  const text = tidy(names.find(Boolean) ?? titled);
  if (text && text.length <= 40 && !box.role && draws(box) && !isBuried(walk, box))
    return ` (image: ${text}) `;
  return tag === "img" && measures(sight.rect, 100) ? " (image) " : "";
}

/** An inner shadow as deep as the box is a background. @param {Sight} sight @param {Rect} rect */
function insetColour({ style, tint, rect: box }, rect) {
  const [, css, spread] = /^(rgb\([^)]*\)).* ([\d.]+)px inset$/.exec(style.boxShadow) ?? [];
  return css && +spread >= rect.bottom - box.top - 4 ? colourOf(css, tint) : null;
}

/** @param {Paint} paint */
function isSolidPicture({ element, sight }) {
  if (!(element instanceof HTMLImageElement) || !element.complete || !element.naturalWidth)
    return false;
  const { objectFit, mixBlendMode } = sight.style;
  if (sight.opacity < 0.98 || mixBlendMode !== "normal" || !/fill|cover/.test(objectFit))
    return false;
  if (!solidPictures.has(element)) {
    const sample = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(16, 16).getContext("2d")
    );
    try {
      sample.drawImage(element, 0, 0, 16, 16);
      solidPictures.set(
        element,
        sample.getImageData(0, 0, 16, 16).data.every((value, i) => i % 4 < 3 || value > 250),
      );
    } catch {
      // Another site's picture cannot be read.
      solidPictures.set(element, /\.jpe?g\b/i.test(element.currentSrc));
    }
  }
  return solidPictures.get(element);
}

/** @param {CSSStyleDeclaration} style Whether it is drawn just where and as its box says. */
function isPlain(style) {
  const drawn = style.content !== "none" && style.display !== "none";
  return (
    drawn && Object.entries(PLAIN).every(([name, value]) => Reflect.get(style, name) === value)
  );
}

/** Whether the ::before or ::after of the positioned box around a text is painted over it.
 * @param {Walk} walk @param {Box} box @param {Rect} rect */
function isUnderPseudo(walk, box, rect) {
  let host = box;
  while (
    host.parent &&
    host.sight.position === "static" &&
    host.sight.layer === host.parent.sight.layer
  )
    host = host.parent;
  if (host.sight.position === "static" || !isHost(walk, host.element, "cover")) return false;
  return ["::before", "::after"].some((pseudo) => {
    const style = getComputedStyle(host.element, pseudo);
    if (style.position !== "absolute" || !isPlain(style) || +style.zIndex < 0) return false;
    if (
      colourOf(style.backgroundColor)[3] * +style.opacity < 0.98 ||
      style.mixBlendMode !== "normal"
    )
      return false;
    const left = host.sight.rect.left + parseFloat(style.left);
    const top = host.sight.rect.top + parseFloat(style.top);
    const [right, bottom] = [left + parseFloat(style.width), top + parseFloat(style.height)];
    return encloses({ left, top, right, bottom }, rect, 3);
  });
}

/** The short text that CSS puts before or after a box's content, where it is plainly legible.
 * @param {Walk} walk @param {Box} box @returns {[string, string]} */
function generatedText(walk, box) {
  const { element, sight } = box;
  if (!box.shown || !isHost(walk, element, "words") || walk.isVeiled(box)) return ["", ""];
  const whole = measures(sight.rect, 6) && encloses(sight.region.reach, sight.rect);
  if (!whole || LEAF.test(element.localName) || element.scrollHeight > sight.rect.height + 8)
    return ["", ""];
  const [marker, before, after] = ["::marker", "::before", "::after"].map((pseudo) => {
    const style = getComputedStyle(element, pseudo);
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
  return [marker + before, after];
}
