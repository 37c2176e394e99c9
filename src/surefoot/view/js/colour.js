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
 * @param {string} css @param {string} [tint] */
function colourOf(css, tint = "") {
  let colour = colours.get(css + tint);
  if (colour) return colour;
  if (css.startsWith("rgb") && !tint) {
    const [red, green, blue, alpha = 1] = (css.match(/[\d.e-]+/g) ?? []).map(Number);
    colour = [red, green, blue, alpha];
  } else {
    colour = daub(Object.assign(blankPalette(), { filter: tint || "none" }), css);
  }
  colours.set(css + tint, colour);
  return colour;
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

/** A gradient from a colour to itself is that colour. @param {string} image @param {string} tint */
function flatColour(image, tint) {
  const stops = new Set(image.includes("url(") ? [] : image.match(/rgba?\([^)]*\)/g));
  const colour = stops.size === 1 ? colourOf([...stops][0], tint) : null;
  return colour?.[3] === 1 ? colour : null;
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
  return !backdrop || [0, 1, 2].some((i) => Math.abs(ink[i] - backdrop[i]) * ink[3] > 20);
}

/** The colour of an element's letters, or null if they show whatever it is.
 * @param {Element} element @param {Sight} sight */
function inkOf(element, { style, opacity, stencil, tint, blending, backdrop }) {
  const css = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
  if (css.startsWith("url")) return null;
  let own = css === "none" ? CLEAR : colourOf(css, tint);
  if (own[3] < 1 && stencil === null) return null;
  if (own[3] < 1 && stencil) own = blend(own, stencil) ?? own;
  const alpha = own[3] * opacity * (element instanceof SVGElement ? +style.fillOpacity : 1);
  const ink = [own[0], own[1], own[2], alpha];
  return blending !== "normal" && backdrop ? mixed(ink, backdrop, blending) : ink;
}

/** Letters that match their background are still read by a shadow or an outline. @param {Sight} sight */
function isOutlined({ style, backdrop }) {
  const shadows = style.textShadow.match(/rgba?\([^)]*\)/g) ?? [];
  const stroke = parseFloat(style.webkitTextStrokeWidth) ? [style.webkitTextStrokeColor] : [];
  return [...shadows, ...stroke].some(
    (css) => colourOf(css)[3] > FAINT && standsOut(colourOf(css), backdrop),
  );
}

/** @param {Element} element @param {Sight} sight @returns {Paint | null} */
function paintOf(element, sight) {
  const { style, colour } = sight;
  if (!sight.visible || sight.display === "contents" || sight.stencil !== false) return null;
  if (sight.pictured || /^(img|video|canvas|svg|iframe)$/.test(element.localName)) {
    const flat = sight.pictured && sight.backdrop && style.backgroundSize === "auto";
    const solid = !!flat && sight.opacity >= 0.98 && style.mixBlendMode === "normal";
    return { element, sight, colour: solid ? sight.backdrop : null, opaque: solid };
  }
  if (element instanceof SVGGeometryElement && style.fill !== "none") {
    return {
      element,
      sight,
      colour: style.fill.startsWith("url") ? null : colourOf(style.fill),
      opaque: false,
    };
  }
  if (!colour[3]) return null;
  const opaque = colour[3] * sight.opacity >= 0.98 && style.mixBlendMode === "normal";
  return { element, sight, colour, opaque };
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
