// What `clip`, `clip-path` and masks leave of an element, as the rectangle around it.

const LENGTH = /\w+\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|-?[\d.]+(?:e[+-]\d+)?(?:%|px)?/g;

/** A computed length, which may be a share of the whole or a formula. @param {string} value @param {number} whole */
function pixels(value, whole) {
  if (!value.includes("(")) return parseFloat(value) * (value.endsWith("%") ? whole / 100 : 1);
  const formula = value.replace(/([\d.]+)%/g, (_, share) => `${(share * whole) / 100}px`);
  try {
    return CSSNumericValue.parse(formula).to("px").value;
  } catch {
    return NaN;
  }
}

/** @param {string} list */
function lengthsIn(list) {
  return [...(list.match(LENGTH) ?? [])];
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Extent} rect
 * @param {string} position @returns {Rect | null} null if nothing is known to be cut off */
function clipOf(element, style, rect, position) {
  const { clipPath, maskImage } = style;
  const clip = position === "absolute" || position === "fixed" ? style.clip : "auto";
  if (clip === "auto" && clipPath === "none" && maskImage === "none") return null;
  const shapes = [
    clip !== "auto" && clipEdges(clip, rect),
    clipPath !== "none" && pathEdges(element, clipPath, rect),
    maskImage !== "none" && maskEdges(element, style, rect),
  ].flatMap((edges) => {
    if (!edges || edges.some(Number.isNaN)) return [];
    const [left, right] = [rect.left + edges[0], rect.left + edges[2]];
    return { left, right, top: rect.top + edges[1], bottom: rect.top + edges[3] };
  });
  return shapes.length ? shapes.reduce(intersect) : null;
}

// Edges are left, top, right and bottom, from the element's own corner.
const NO_EDGES = [0, 0, 0, 0];

/** @param {string} clip @param {Extent} rect */
function clipEdges(clip, { width, height }) {
  const [top, right, bottom, left] = clip
    .slice(5, -1)
    .split(", ")
    .map((side, i) => (side === "auto" ? [0, width, height, 0][i] : parseFloat(side)));
  return [left, top, right, bottom];
}

/** @param {Element} element @param {string} clipPath @param {Extent} rect */
function pathEdges(element, clipPath, { width, height }) {
  const [, kind, list = ""] = /^(\w+)\((.*)\)/.exec(clipPath) ?? [];
  if (kind === "url") return isEmptyDrawing(element, list) && NO_EDGES;
  if (kind === "path") {
    const [path, palette] = [new Path2D(/"(.*)"/.exec(list)?.[1]), blankPalette()];
    return !SPOTS.some(([x, y]) => palette.isPointInPath(path, x * width, y * height)) && NO_EDGES;
  }
  const [own, centre = "50% 50%"] = list.split(" round ")[0].split(/\bat /);
  const values = lengthsIn(own);
  const across = (/** @type {string} */ value) => pixels(value, width);
  const down = (/** @type {string} */ value) => pixels(value, height);
  if (kind === "inset") {
    const [top, right = top, bottom = top, left = right] = values;
    return [across(left), down(top), width - across(right), height - down(bottom)];
  }
  if (kind === "polygon" || (kind === "shape" && !/\b(by|arc|[hv]line)\b/.test(list))) {
    const xs = values.filter((_, i) => i % 2 === 0).map(across);
    const ys = values.filter((_, i) => i % 2).map(down);
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  }
  if ((kind !== "circle" && kind !== "ellipse") || !values.length) return null;
  const [x = "50%", y = "50%"] = lengthsIn(centre);
  const radius = pixels(values[0], Math.hypot(width, height) / Math.SQRT2);
  const [wide, high] = values[1] ? [across(values[0]), down(values[1])] : [radius, radius];
  return [across(x) - wide, down(y) - high, across(x) + wide, down(y) + high];
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Extent} rect */
function maskEdges(element, { maskImage, maskMode, maskSize, maskPosition, maskRepeat }, rect) {
  if (maskImage.startsWith('url("#')) return isEmptyDrawing(element, maskImage) && NO_EDGES;
  const lets = stopsOf(maskImage).map(
    ([red, green, blue, alpha]) =>
      alpha * (maskMode === "luminance" ? Math.max(red, green, blue) / 255 : 1),
  );
  if (lets.length && Math.max(...lets) <= FAINT) return NO_EDGES;
  if (maskSize.includes(", ")) return null;
  const sizes = maskSize.startsWith("auto") ? [] : lengthsIn(maskSize);
  const [width, height] = [rect.width, rect.height].map((whole, i) =>
    sizes[i] ? pixels(sizes[i], whole) : whole,
  );
  if (!width || !height) return NO_EDGES;
  const [x, y] = lengthsIn(maskPosition);
  if (maskRepeat !== "no-repeat" || sizes.length < 2 || !y) return null;
  const [left, top] = [pixels(x, rect.width - width), pixels(y, rect.height - height)];
  return [left, top, left + width, top + height];
}

/** Whether the SVG clip or mask that a `url` names has nothing in it. @param {Element} element @param {string} url */
function isEmptyDrawing(element, url) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const drawing = root.getElementById(/"#(.*?)"/.exec(url)?.[1] ?? "");
  return (
    (drawing instanceof SVGClipPathElement || drawing instanceof SVGMaskElement) &&
    drawing.checkVisibility() &&
    [...drawing.children].every(
      (shape) => shape instanceof SVGGraphicsElement && !shape.getBBox().height,
    )
  );
}
