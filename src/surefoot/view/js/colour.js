// Colour: what letters and backgrounds look like once drawn, and whether they differ.

/** @type {Map<string, number[]>} */
const colours = new Map();
/** @type {OffscreenCanvasRenderingContext2D | null} */
let palette = null;

function blankPalette() {
  palette ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d")
  );
  palette.reset();
  return palette;
}

/** Red, green, blue and alpha of a colour in any notation, seen through filters.
 * @param {string} css @param {string} [tint] @returns {number[]} */
function colourOf(css, tint = "") {
  let colour = colours.get(css + tint);
  if (colour) return colour;
  if (css.startsWith("rgb") && !tint) {
    const [red, green, blue, alpha = 1] = (css.match(/[\d.e-]+/g) ?? []).map(Number);
    colour = [red, green, blue, alpha];
  } else {
    colour = tint.includes("url(")
      ? filteredColour(css, tint)
      : daub(Object.assign(blankPalette(), { filter: tint || "none" }), css);
  }
  colours.set(css + tint, colour);
  return colour;
}

/** Only a canvas of the document can use its SVG filters. @param {string} css @param {string} tint */
function filteredColour(css, tint) {
  const canvas = /** @type {HTMLCanvasElement} */ (
    document.createElementNS("http://www.w3.org/1999/xhtml", "canvas")
  );
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(context, { filter: tint, fillStyle: css });
  context.fillRect(0, 0, canvas.width, canvas.height);
  try {
    const [red, green, blue, alpha] = context.getImageData(150, 75, 1, 1).data;
    return [red, green, blue, alpha / 255];
  } catch {
    return colourOf(css); // the filter uses another site's picture
  }
}

/** @param {OffscreenCanvasRenderingContext2D} palette @param {string} css */
function daub(palette, css) {
  palette.fillStyle = css;
  palette.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = palette.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

/** What `mix-blend-mode` makes of one colour on another.
 * @param {number[]} front @param {number[]} back @param {string} mode */
function mixed(front, back, mode) {
  const palette = blankPalette();
  daub(palette, `rgba(${back})`);
  palette.globalCompositeOperation = /** @type {GlobalCompositeOperation} */ (mode);
  return daub(palette, `rgba(${front})`);
}

/** The colours of a gradient. @param {string} image @param {string} [tint] */
function stopsOf(image, tint) {
  const stops = image.includes("url(") ? [] : image.match(/(rgba?|(ok)?l(ab|ch)|color)\([^)]*\)/g);
  return (stops ?? []).map((stop) => colourOf(stop, tint));
}

/** Some colours from all over a picture; none if it is another site's, which cannot be read.
 * @param {CanvasImageSource} picture @param {string} [tint] */
function samplesOf(picture, tint) {
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(16, 16).getContext("2d")
  );
  canvas.filter = tint || "none";
  try {
    canvas.drawImage(picture, 0, 0, 16, 16);
    const { data } = canvas.getImageData(0, 0, 16, 16);
    return Array.from({ length: 256 }, (_, i) => [
      ...data.slice(4 * i, 4 * i + 3),
      data[4 * i + 3] / 255,
    ]);
  } catch {
    return [];
  }
}

/** @type {Map<string, number[][]>} */
const embeddedPictures = new Map();

/** The colours of a background. Of pictures, only those in the style itself are read, since that
 * takes no request. @param {string} image @param {string} tint */
function coloursIn(image, tint) {
  const address = image.length < 20000 && /^url\("(data:[^"]*)"\)$/.exec(image)?.[1];
  if (!address) return stopsOf(image, tint);
  if (!embeddedPictures.has(address + tint)) {
    const picture = Object.assign(new Image(), { src: address });
    if (picture.complete) embeddedPictures.set(address + tint, samplesOf(picture, tint));
  }
  return embeddedPictures.get(address + tint) ?? [];
}

/** A background whose colours cannot be told apart is one colour. @param {CSSStyleDeclaration} style @param {string} tint */
function flatColour({ backgroundImage, backgroundRepeat, backgroundSize }, tint) {
  const fills = backgroundRepeat === "repeat" || /^(cover|100% 100%)$/.test(backgroundSize);
  const stops = fills || !backgroundImage.startsWith("url") ? coloursIn(backgroundImage, tint) : [];
  const flat = stops.every((stop) => isOpaque(stop) && !standsOut(stop, stops[0]));
  return (flat && stops[0]) || null;
}

/** @param {number[]} colour */
function isOpaque(colour) {
  return colour[3] >= 0.98;
}

/** @param {number[]} front @param {number[] | null} back */
function blend(front, back) {
  const alpha = front[3];
  if (alpha >= 0.98) return front;
  if (!back || !alpha) return back;
  return back.map((value, i) => (i < 3 ? front[i] * alpha + value * (1 - alpha) : 1));
}

/** @param {number[]} ink @param {number[] | null} backdrop */
function standsOut(ink, backdrop) {
  if (!backdrop) return true;
  const { abs, max } = Math;
  const gap = max(abs(ink[0] - backdrop[0]), abs(ink[1] - backdrop[1]), abs(ink[2] - backdrop[2]));
  return gap * ink[3] > 20;
}

/** The colour of an element's letters, or null if they show whatever it is.
 * @param {Element} element @param {Sight} sight */
function inkOf(element, { style, opacity, stencil, tint, blending, backdrop }) {
  const drawn = element instanceof SVGElement;
  // A stroke this thick leaves nothing of the fill.
  const stroked = parseFloat(style.webkitTextStrokeWidth) >= 4 && style.paintOrder === "normal";
  const css = drawn
    ? style.fill
    : stroked
      ? style.webkitTextStrokeColor
      : style.webkitTextFillColor;
  if (css.startsWith("url")) return null;
  let own = css === "none" ? CLEAR : colourOf(css, tint);
  if (own[3] < 1 && stencil === null) return null;
  if (own[3] < 1 && stencil) own = blend(own, stencil) ?? own;
  const alpha = own[3] * opacity * (drawn ? +style.fillOpacity : 1);
  const ink = [own[0], own[1], own[2], alpha];
  return blending !== "normal" && backdrop ? mixed(ink, backdrop, blending) : ink;
}

/** Letters that match their background are still read by a shadow or an outline. @param {Sight} sight */
function isOutlined({ style, backdrop }) {
  const cast = `${style.textShadow} ${style.filter}`.matchAll(
    /(\w+\([^()]*\)) (\S+)px (\S+)px ([\d.]+)px/g,
  );
  const shadows = [...cast]
    .filter(([, , x, y, blur]) => Math.hypot(+x, +y) < 20 && +blur < 10)
    .map(([, css]) => css);
  const stroke = parseFloat(style.webkitTextStrokeWidth) ? [style.webkitTextStrokeColor] : [];
  return [...shadows, ...stroke].some(
    (css) => colourOf(css)[3] > FAINT && standsOut(colourOf(css), backdrop),
  );
}

/** Whether a ::before or ::after near the element paints a background. @param {Element} element @param {number[]} ink */
function hasPaintedPseudo(element, ink) {
  return lineage(element)
    .slice(0, 4)
    .some((at) =>
      ["::before", "::after"].some((pseudo) => {
        const style = getComputedStyle(at, pseudo);
        if (style.content === "none" || style.position !== "absolute") return false;
        const colour = colourOf(style.backgroundColor);
        return style.backgroundImage !== "none" || (colour[3] > 0.2 && standsOut(ink, colour));
      }),
    );
}
