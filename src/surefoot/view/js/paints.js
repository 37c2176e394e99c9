// What is painted where: the things that may hide a text, or be its background.

/**
 * @typedef {object} Paint
 * @property {Box} box
 * @property {Rect} rect
 * @property {number[] | null} colour null for a picture
 * @property {number} alpha how much it is known to hide
 * @property {number[]} layer
 * @property {"fill" | "mark" | "outline"} kind
 *
 * Where a paint is sure to be, and how much it hides there.
 * @typedef {{rects: Rect[], alpha: number}} Sheet
 */

const BAND = 256; // paints are indexed by bands of this height
const THICK = 8; // a thinner line neither hides nor carries letters
const PICTURE = /^(img|video|canvas|svg|iframe)$/;

/** @type {WeakMap<Element, boolean>} */
const solidPictures = new WeakMap();

class Paints {
  /** @type {Map<number, Paint[]>} */
  bands = new Map();

  /** @param {Box} box */
  note(box) {
    const { element, sight, parent, shown } = box;
    const fill = shown && paintOf(box);
    if (fill) this.add(fill);
    if (sight.display === "inline" || !sight.visible) return;
    // Any other box keeps its border and shadow clear of text.
    if (sight.layer !== parent?.sight.layer || !element.firstChild)
      for (const mark of marksOf(box)) this.add(mark);
    if (sight.style.outlineOffset[0] === "-") for (const side of outlineOf(box)) this.add(side);
  }

  /** @param {Paint} paint */
  add(paint) {
    const { top, bottom } = paint.rect;
    const last = Math.min(bottom, top + 100 * BAND) / BAND;
    for (let band = Math.floor(top / BAND); band <= last; band++) {
      const paints = this.bands.get(band);
      if (paints) paints.push(paint);
      else this.bands.set(band, [paint]);
    }
  }

  /** Those that meet a rectangle. @param {Rect} rect */
  near({ left, top, right, bottom }) {
    const near = [];
    const first = Math.floor(top / BAND);
    for (let band = first; band <= bottom / BAND && band < first + 100; band++) {
      for (const paint of this.bands.get(band) ?? []) {
        const at = paint.rect;
        if (at.left >= right || at.right <= left || at.top >= bottom || at.bottom <= top) continue;
        if (band === first || at.top >= band * BAND) near.push(paint); // else met in the band before
      }
    }
    return near;
  }
}

/** @param {Box} inner @param {Box} outer */
function isInside(inner, { element }) {
  for (let /** @type {Box | null} */ at = inner; at; at = at.parent)
    if (at.element === element) return true;
  return false;
}

/** A box's background or picture. @param {Box} box @returns {Paint | null} */
function paintOf(box) {
  const { element, sight, tag } = box;
  const { style, rect } = sight;
  if (!sight.visible || sight.display === "contents" || sight.stencil !== false) return null;
  /** @type {number[] | null} */
  let colour = sight.colour;
  let alpha = colour[3];
  if (sight.pictured) {
    const { backgroundImage: image, backgroundSize: size, backgroundRepeat: repeat } = style;
    const filled = repeat === "repeat" || (size === "auto" && !image.startsWith("url"));
    const colours = filled ? coloursIn(image, "") : [];
    colour = filled ? sight.backdrop : null;
    if (colours.length && colours.every(isOpaque)) alpha = 1;
  } else if (PICTURE.test(tag)) {
    colour = null;
  } else if (element instanceof SVGGeometryElement && style.fill !== "none") {
    colour = style.fill.startsWith("url") ? null : colourOf(style.fill);
    alpha = colour && tag === "rect" ? colour[3] * +style.fillOpacity : 0;
  } else if (!alpha) {
    return null;
  }
  // The page and a stacking context paint their backgrounds under all that is in them.
  const ground = sight.stacker === element || tag === "body" || tag === "html";
  const layer = ground ? [...sight.stack, -Infinity] : sight.layer;
  return { box, rect, colour, alpha, layer, kind: "fill" };
}

/** @param {Box} box @param {Rect} rect @param {number[] | null} colour @returns {Paint} */
function markOf(box, rect, colour, alpha = colour?.[3] ?? 0) {
  return { box, rect, colour, alpha, layer: box.sight.layer, kind: "mark" };
}

/** What a positioned box's ::before and ::after paint.
 * @param {Box} box @param {number} end how many boxes come before its end @returns {Paint[]} */
function pseudosOf(box, end) {
  const { element, sight } = box;
  return ["::before", "::after"].flatMap((pseudo, after) => {
    const style = getComputedStyle(element, pseudo);
    if (style.position !== "absolute" || !isPlain(style)) return [];
    const colour = colourOf(style.backgroundColor, sight.tint);
    const pictured = style.backgroundImage !== "none";
    const left = sight.rect.left + parseFloat(style.left);
    const top = sight.rect.top + parseFloat(style.top);
    const [right, bottom] = [left + parseFloat(style.width), top + parseFloat(style.height)];
    const rect = { left, top, right, bottom };
    if (!(colour[3] || pictured) || !measures(rect, THICK)) return [];
    const exact = style.mixBlendMode === "normal" && !style.borderRadius.includes("%");
    const mark = markOf(box, rect, pictured ? null : colour, +exact * colour[3] * +style.opacity);
    const order = after ? end - 0.5 : box.order + 0.5;
    return { ...mark, layer: [...sight.stack, +style.zIndex || 0, order] };
  });
}

/** Frosted glass, thick borders and a spread shadow. @param {Box} box @returns {Paint[]} */
function marksOf(box) {
  const { style, rect, tint, backdrop } = box.sight;
  /** @type {Paint[]} */
  const marks = [];
  if (!filterOpacity(style.backdropFilter)) marks.push(markOf(box, rect, backdrop, 1));

  if (/\d\dpx|[89]px/.test(style.borderWidth)) {
    const read = (/** @type {string} */ part) =>
      ["top", "right", "bottom", "left"].map((side) =>
        style.getPropertyValue(`border-${side}-${part}`),
      );
    const [widths, colours, styles] = [read("width").map(parseFloat), read("color"), read("style")];
    sidesOf(rect, widths).forEach((side, i) => {
      const colour = colourOf(colours[i], tint);
      // Sides of different colours meet on a slant, as in a drawn triangle.
      const square = colours.every((other, j) => other === colours[i] || widths[j] < THICK);
      const alpha = square && styles[i] === "solid" ? colour[3] : 0;
      if (widths[i] >= THICK && colour[3]) marks.push(markOf(box, side, colour, alpha));
    });
  }

  const shadow = /^(\w+\([^)]*\)) (\S+)px (\S+)px (\S+)px (\S+)px(,|$)/.exec(style.boxShadow);
  const [x, y, blur, spread] = shadow?.slice(2, 6).map(Number) ?? [];
  const solid = Math.min(spread - blur, 5000);
  if (shadow && solid >= THICK) {
    const colour = colourOf(shadow[1], tint);
    const { left, top, right, bottom } = grown(rect, solid, solid);
    const outer = { left: left + x, top: top + y, right: right + x, bottom: bottom + y };
    const widths = [solid - y, solid + x, solid + y, solid - x];
    for (const side of measures(rect, 3) ? sidesOf(outer, widths) : [outer])
      marks.push(markOf(box, side, colour));
  }
  return marks;
}

/** An outline that is drawn inwards lies over its box's content. @param {Box} box @returns {Paint[]} */
function outlineOf(box) {
  const { style, rect, tint } = box.sight;
  const [width, offset] = [style.outlineWidth, style.outlineOffset].map(parseFloat);
  if (style.outlineStyle !== "solid" || width < THICK) return [];
  const colour = colourOf(style.outlineColor, tint);
  const outer = grown(rect, width + offset, width + offset);
  const open = measures(grown(rect, offset, offset), 3);
  const sides = open ? sidesOf(outer, [width, width, width, width]) : [outer];
  return sides.map((side) => ({ ...markOf(box, side, colour), kind: "outline" }));
}

/** @param {Rect} rect @param {number[]} widths clockwise from the top @returns {Rect[]} */
function sidesOf({ left, top, right, bottom }, widths) {
  return [
    { left, top, right, bottom: top + widths[0] },
    { left: right - widths[1], top, right, bottom },
    { left, top: bottom - widths[2], right, bottom },
    { left, top, right: left + widths[3], bottom },
  ];
}

/** @param {Rect} rect @param {number} x @param {number} y @returns {Rect} */
function grown({ left, top, right, bottom }, x, y) {
  return { left: left - x, top: top - y, right: right + x, bottom: bottom + y };
}

/** Whether a paint lies over a box's own content.
 * @param {Paint} paint @param {Box} box @param {number} order of that content, among the boxes */
function isOver({ box: painter, layer, kind }, box, order) {
  if (layer !== box.sight.layer) return isAbove(layer, box.sight.layer);
  if (kind === "outline") return true;
  if (painter.order < order) return false;
  // Within a layer, the backgrounds of blocks come first, and all else in the order of the markup.
  for (let /** @type {Box | null} */ at = painter; at?.parent && !isInside(box, at); at = at.parent)
    if (at.sight.display.startsWith("inline") || /flex|grid/.test(at.parent.sight.display))
      return true;
  return false;
}

/** What a paint is sure to hide from where a box is, wherever the page is scrolled to.
 * @param {Paint} paint @param {Box} box @returns {Sheet | null} */
function sheetOf({ box: painter, rect, alpha, kind }, box) {
  const { element, sight } = painter;
  const reach = kind === "mark" ? painter.region.reach : sight.region.reach;
  const scrollsApart = sight.region.scroller !== box.sight.region.scroller;
  if (scrollsApart || sight.floats !== box.sight.floats || sight.position === "sticky") return null;
  let rects = [rect];
  if (!isInside(box, painter)) {
    const slant = slantOf(painter, box);
    if (slant === null) return null;
    const [width, height] = [rect.right - rect.left, rect.bottom - rect.top];
    const { borderRadius } = sight.style;
    const asked = Math.max(...borderRadius.split(/[ /]+/).map((part) => pixels(part, width)));
    const radius = Math.min(asked, width / 2, height / 2);
    if (slant) rects = [grown(rect, -slant * height, -slant * width)];
    else if (sight.display === "inline" && kind !== "mark") rects = [...element.getClientRects()];
    else if (radius > 3 && kind !== "mark")
      rects = [0, 0.3, 1].map((share, i) => grown(rect, -radius * share, -radius * [1, 0.3, 0][i]));
  }
  return {
    rects: rects.map((part) => intersect(part, reach)),
    alpha: (alpha < 1 && isSolidPicture(painter) ? 1 : alpha) * sight.opacity,
  };
}

/** The sine of the angle by which one box is turned against another; null if its shape is unknown.
 * @param {Box} box @param {Box} other */
function slantOf(box, other) {
  let slant = 0;
  for (let /** @type {Box | null} */ at = box; at && !isInside(other, at); at = at.parent) {
    const { clipPath, maskImage, mixBlendMode, transform, rotate } = at.sight.style;
    if (!/^(none|inset)/.test(clipPath) || maskImage !== "none" || mixBlendMode !== "normal")
      return null;
    const { b, c } = new DOMMatrix(transform).rotate(parseFloat(rotate) || 0);
    slant += Math.max(Math.abs(b), Math.abs(c));
  }
  return slant;
}

/** @param {Box} box */
function isSolidPicture({ element, sight }) {
  const loaded = element instanceof HTMLImageElement && element.complete && !!element.naturalWidth;
  const drawn = element instanceof HTMLCanvasElement && element.width * element.height > 0;
  if (!(loaded || drawn) || !/fill|cover/.test(sight.style.objectFit)) return false;
  if (drawn || !solidPictures.has(element)) {
    const samples = samplesOf(element);
    const guessed = loaded && /\.jpe?g\b/i.test(element.currentSrc);
    solidPictures.set(element, samples.length ? samples.every(isOpaque) : guessed);
  }
  return solidPictures.get(element);
}
