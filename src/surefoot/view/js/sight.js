// What a person can see: clipping, scrolling, transparency, stacking and colour.

/**
 * Where content may lie and still be seen, at once or by scrolling.
 * @typedef {object} Region
 * @property {Rect} reach
 * @property {Rect} screen the part of it that is showing now
 * @property {number} offset how far that part itself is from the viewport
 * @property {Element | null} scroller
 *
 * What an element hands down to its content.
 * @typedef {object} Sight
 * @property {Region} region
 * @property {Region} absolute the region for absolutely positioned content
 * @property {Region} fixed
 * @property {number} opacity
 * @property {number[]} layer its place in the painting order; compare with `isAbove`
 * @property {number[]} stack the same for its stacking context
 * @property {Element | null} stacker the element that makes that context
 * @property {number[] | null} backdrop the colour behind it; null for a picture
 * @property {boolean} floats it stays in place when the page scrolls
 * @property {boolean} stencil a background shows through its letters
 * @property {CSSStyleDeclaration} style
 * @property {string} display these few are read once, since every read of a style costs
 * @property {string} position
 * @property {boolean} visible
 * @property {number[]} colour of its own background
 * @property {boolean} pictured it has a background image
 * @property {Extent} rect
 *
 * Something painted, which may hide text or be its background.
 * @typedef {{element: Element, sight: Sight, colour: number[] | null, opaque: boolean}} Paint
 */

const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
const CLEAR = [0, 0, 0, 0];
const FAINT = 0.08;

/** @type {number[] | null} a frame without a background shows its parent's */
let behindFrame = null;

/** @returns {Sight} */
function pageSight() {
  const root = document.scrollingElement ?? document.documentElement;
  const style = getComputedStyle(document.documentElement);
  const screen = viewport();
  const body = getComputedStyle(document.body ?? document.documentElement);
  const reach = scrollReach(root, screen, body);
  if (/hidden|clip/.test(style.overflowX + body.overflowX))
    [reach.left, reach.right] = [0, innerWidth];
  const region = { reach, screen, offset: 0, scroller: null };
  const scheme =
    style.colorScheme + (document.head?.querySelector("meta[name=color-scheme]")?.outerHTML ?? "");
  const dark =
    /dark/.test(scheme) &&
    (!/light/.test(scheme) || matchMedia("(prefers-color-scheme: dark)").matches);
  const canvas = dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
  return {
    region,
    absolute: region,
    fixed: { ...region, reach: screen },
    opacity: 1,
    layer: [-0.5],
    stack: [],
    stacker: null,
    backdrop: window === top || dark ? canvas : behindFrame,
    floats: false,
    stencil: false,
    style,
    display: "block",
    position: "static",
    visible: true,
    colour: CLEAR,
    pictured: false,
    rect: { ...screen, width: screen.right, height: screen.bottom },
  };
}

/** @param {Element} element @param {Rect} rect @param {CSSStyleDeclaration} style @returns {Rect} */
function scrollReach(element, rect, style) {
  const spareX = Math.max(0, element.scrollWidth - element.clientWidth);
  const spareY = Math.max(0, element.scrollHeight - element.clientHeight);
  // Right-to-left and reversed boxes count their scroll position from the other end.
  const leftwards = style.direction === "rtl" || style.writingMode === "vertical-rl";
  const before = element.scrollLeft + (leftwards || element.scrollLeft < 0 ? spareX : 0);
  const above = element.scrollTop + (style.flexDirection === "column-reverse" ? spareY : 0);
  return {
    left: rect.left - before,
    right: rect.right + spareX - before,
    top: rect.top - above,
    bottom: rect.bottom + spareY - above,
  };
}

/** Pixels from what is on screen: negative above it. @param {Rect} rect @param {Region} region */
function distanceIn(rect, { screen, offset }) {
  const own =
    rect.top > screen.bottom ? rect.top - screen.bottom : Math.min(0, rect.bottom - screen.top);
  return offset ? offset + Math.sign(offset) * Math.abs(own) : own;
}

/**
 * The sight of an element's content, or null when none of it can be seen.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {string} display
 * @param {Extent} rect @param {Sight} outer @param {number} order @param {boolean} wheeled it scrolls by script
 * @returns {Sight | null}
 */
function sightOf(element, style, display, rect, outer, order, wheeled) {
  const { position, filter, opacity } = style;
  const visible = style.visibility === "visible";
  // Spelled out, since a spread is several times slower in a page's first walks.
  const sight = {
    region: outer.region,
    absolute: outer.absolute,
    fixed: outer.fixed,
    opacity: outer.opacity,
    layer: outer.layer,
    stack: outer.stack,
    stacker: outer.stacker,
    backdrop: outer.backdrop,
    floats: outer.floats,
    stencil: outer.stencil,
    style,
    display,
    position,
    visible,
    colour: CLEAR,
    pictured: false,
    rect,
  };
  if (display === "contents") return { ...sight, position: "static", rect: outer.rect };
  // Transforms and overflow do nothing to a run of text.
  const inline =
    display === "inline" && element instanceof HTMLElement && !LEAF.test(element.localName);
  const positioned = position !== "static";
  if (positioned && element.matches(":modal, :popover-open")) {
    Object.assign(sight, { fixed: pageSight().fixed, opacity: 1, stack: [Infinity] });
  }
  if (position === "fixed") sight.region = sight.fixed;
  if (position === "absolute") sight.region = sight.absolute;
  sight.floats ||= position === "fixed" || position === "sticky";
  sight.opacity *= +opacity * (filter === "none" ? 1 : filterOpacity(filter));

  // Parked far to the side of everything, to be out of sight.
  const parked =
    positioned &&
    !sight.region.scroller &&
    rect.left > Math.max(outer.rect.right, innerWidth) + 2000;
  if (parked && outer.rect.width) return null;
  const transformed = !inline && style.transform !== "none";
  if (transformed && style.backfaceVisibility === "hidden" && facesAway(element)) return null;
  const { maskImage } = style;
  if (maskImage.includes("gradient") && !/rgb\(|url\(|, 0\.\d+\)/.test(maskImage)) return null;

  const zIndex = positioned || /flex|grid/.test(outer.display) ? style.zIndex : "auto";
  const ranked = zIndex !== "auto";
  const grouped = transformed || opacity !== "1" || filter !== "none" || style.isolation !== "auto";
  if (positioned || ranked || grouped) {
    const place = [...sight.stack, ranked ? +zIndex : 0, order];
    if (ranked || grouped || position === "fixed" || position === "sticky") {
      [sight.stack, sight.stacker] = [place, element];
    }
    sight.layer = [...place, -0.5];
  }

  const shape = positioned || style.clipPath !== "none" ? clipShape(style, rect) : null;
  if (shape) {
    for (const key of /** @type {const} */ (["region", "absolute", "fixed"])) {
      sight[key] = { ...sight[key], reach: intersect(sight[key].reach, shape) };
    }
  }
  if (!inline) sight.region = overflowRegion(element, style, rect, sight.region, wheeled);
  if (positioned || transformed) sight.absolute = sight.region;
  if (transformed || filter !== "none") sight.fixed = sight.region;

  const { backgroundImage } = style;
  sight.colour = colourOf(style.backgroundColor);
  sight.pictured = backgroundImage !== "none";
  if (!sight.pictured && !sight.colour[3]) return sight;
  if (style.backgroundClip === "text") sight.stencil = true;
  else
    sight.backdrop = sight.pictured
      ? flatColour(backgroundImage)
      : blend(sight.colour, outer.backdrop);
  return sight;
}

/** @param {string} filter */
function filterOpacity(filter) {
  if (+(/blur\(([\d.]+)px/.exec(filter)?.[1] ?? 0) >= 5) return 0;
  return +(/opacity\(([\d.e-]+)/.exec(filter)?.[1] ?? 1);
}

/** @param {Element} element */
function facesAway(element) {
  const turns = lineage(element).map((at) => new DOMMatrix(getComputedStyle(at).transform).m33);
  return turns.reduce((product, turn) => product * turn) < 0;
}

/** The box that `clip` or `clip-path` leaves. @param {CSSStyleDeclaration} style @param {Extent} rect */
function clipShape({ clip, clipPath, position }, rect) {
  /** @param {string} value @param {number} whole */
  const length = (value, whole) =>
    (parseFloat(value) || 0) * (value.endsWith("%") ? whole / 100 : 1);
  /** @param {number} left @param {number} top @param {number} right @param {number} bottom */
  const within = (left, top, right, bottom) => ({
    left: rect.left + left,
    top: rect.top + top,
    right: rect.left + right,
    bottom: rect.top + bottom,
  });
  if (clip !== "auto" && /absolute|fixed/.test(position)) {
    const sides = [0, rect.width, rect.height, 0];
    const [top, right, bottom, left] = clip
      .slice(5, -1)
      .split(", ")
      .map((side, i) => (side === "auto" ? sides[i] : parseFloat(side)));
    return within(left, top, right, bottom);
  }
  if (clipPath === "none") return null;
  const [, kind, list = ""] = /^(\w+)\(([^()]*)\)/.exec(clipPath) ?? [];
  const values = list
    .split(/ round | at /)[0]
    .split(/,? /)
    .filter((value) => /\d/.test(value));
  if (kind === "inset") {
    const [top, right = top, bottom = top, left = right] = values;
    const { width, height } = rect;
    return within(
      length(left, width),
      length(top, height),
      width - length(right, width),
      height - length(bottom, height),
    );
  }
  if (kind === "polygon") {
    const xs = values.filter((_, i) => i % 2 === 0).map((value) => length(value, rect.width));
    const ys = values.filter((_, i) => i % 2).map((value) => length(value, rect.height));
    return within(Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
  }
  const round = kind === "circle" || kind === "ellipse";
  return round && values.some((value) => length(value, rect.width) < 2) ? NOWHERE : null;
}

/**
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Extent} rect
 * @param {Region} region @param {boolean} wheeled @returns {Region}
 */
function overflowRegion(element, style, rect, region, wheeled) {
  const contained = /paint|strict|content/.test(style.contain);
  if (style.overflow === "visible" && !contained) return region;
  if (/^(inline|table-row|table-row-group)$/.test(style.display) || scrollsThePage(element))
    return region;
  const [x, y] = [style.overflowX, style.overflowY].map((way) =>
    contained && way === "visible" ? "clip" : way,
  );
  const showing = intersect(region.reach, {
    left: x === "visible" ? -Infinity : rect.left,
    right: x === "visible" ? Infinity : rect.right,
    top: y === "visible" ? -Infinity : rect.top,
    bottom: y === "visible" ? Infinity : rect.bottom,
  });
  const scrollsX =
    (wheeled || /auto|scroll/.test(x)) && element.scrollWidth > element.clientWidth + 2;
  const scrollsY =
    (wheeled || /auto|scroll/.test(y)) && element.scrollHeight > element.clientHeight + 2;
  if (!(scrollsX || scrollsY) || !measures(showing, 8)) return { ...region, reach: showing };
  const full = scrollReach(element, rect, style);
  const reach = {
    ...showing,
    ...(scrollsX && { left: full.left, right: full.right }),
    ...(scrollsY && { top: full.top, bottom: full.bottom }),
  };
  const offset = distanceIn(rect, region);
  return {
    reach,
    offset,
    screen: offset ? rect : intersect(region.screen, rect),
    scroller: element,
  };
}

/** The root's overflow, and often the body's, belongs to the viewport. @param {Element} element */
function scrollsThePage(element) {
  const root = document.documentElement;
  return (
    element === root || (element === document.body && getComputedStyle(root).overflow === "visible")
  );
}

/** @param {number[]} a @param {number[]} b Whether layer `a` is painted over layer `b`. */
function isAbove(a, b) {
  const split = a.findIndex((value, i) => value !== b[i]);
  return split >= 0 && a[split] > (b[split] ?? -Infinity);
}

/** @type {Map<string, number[]>} */
const colours = new Map();
/** @type {OffscreenCanvasRenderingContext2D | null} */
let palette = null;

/** Red, green, blue and alpha of a colour in any notation. @param {string} css */
function colourOf(css) {
  let colour = colours.get(css);
  if (colour) return colour;
  if (css.startsWith("rgb")) {
    const [red, green, blue, alpha = 1] = (css.match(/[\d.e-]+/g) ?? []).map(Number);
    colour = [red, green, blue, alpha];
  } else {
    palette ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext("2d")
    );
    palette.clearRect(0, 0, 1, 1);
    palette.fillStyle = css;
    palette.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = palette.getImageData(0, 0, 1, 1).data;
    colour = [red, green, blue, alpha / 255];
  }
  colours.set(css, colour);
  return colour;
}

/** A gradient from a colour to itself is that colour. @param {string} image */
function flatColour(image) {
  const stops = new Set(image.includes("url(") ? [] : image.match(/rgba?\([^)]*\)/g));
  const colour = stops.size === 1 ? colourOf([...stops][0]) : null;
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
function inkOf(element, { style, opacity, stencil }) {
  const css = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
  if (css.startsWith("url")) return null;
  const [red, green, blue, alpha] = css === "none" ? [0, 0, 0, 0] : colourOf(css);
  if (stencil && alpha < 1) return null;
  return [
    red,
    green,
    blue,
    alpha * opacity * (element instanceof SVGElement ? +style.fillOpacity : 1),
  ];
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
  if (!sight.visible || sight.display === "contents") return null;
  if (sight.pictured || /^(img|video|canvas|svg|iframe)$/.test(element.localName)) {
    return { element, sight, colour: null, opaque: false };
  }
  if (element instanceof SVGGeometryElement && style.fill !== "none") {
    return {
      element,
      sight,
      colour: style.fill.startsWith("url") ? null : colourOf(style.fill),
      opaque: false,
    };
  }
  return colour[3] ? { element, sight, colour, opaque: colour[3] * sight.opacity >= 0.98 } : null;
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
