// What a person can see: clipping, scrolling, transparency and stacking.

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
 * @property {number[] | null | false} stencil the background that shows through its letters, if any
 * @property {string} tint the filters that change its colours
 * @property {string} blending how its letters mix with the backdrop
 * @property {CSSStyleDeclaration} style
 * @property {string} display these few are read once, since every read of a style costs
 * @property {string} position
 * @property {boolean} visible
 * @property {number[]} colour of its own background
 * @property {boolean} pictured it has a background image
 * @property {Extent} rect
 */

const CLEAR = [0, 0, 0, 0];
const FAINT = 0.08;
const TINT = /(brightness|contrast|invert|grayscale|sepia|saturate|url)\([^)]*\)/g;

/** @returns {Sight} */
function pageSight() {
  const root = document.scrollingElement ?? document.documentElement;
  const style = getComputedStyle(document.documentElement);
  const { opening, backdrop, opacity, tint } = surround;
  const screen = opening ? intersect(viewport(), inViewport(opening)) : viewport();
  const body = getComputedStyle(document.body ?? document.documentElement);
  const reach = scrollReach(root, screen, body);
  if (/hidden|clip/.test(style.overflowX + body.overflowX))
    [reach.left, reach.right] = [screen.left, screen.right];
  const locked = /hidden|clip/.test(
    style.overflowY === "visible" ? body.overflowY : style.overflowY,
  );
  const framed = frameElement?.getAttribute("scrolling") === "no";
  const region = { reach: framed ? screen : reach, screen, offset: 0, scroller: null };
  const scheme =
    style.colorScheme + (document.head?.querySelector("meta[name=color-scheme]")?.outerHTML ?? "");
  const dark =
    /dark/.test(scheme) &&
    (!/light/.test(scheme) || matchMedia("(prefers-color-scheme: dark)").matches);
  const canvas = dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
  return {
    region,
    // On a page that does not scroll, what is placed beyond the screen is parked there.
    absolute: locked && !scrollY ? { ...region, reach: screen } : region,
    fixed: { ...region, reach: screen },
    opacity,
    layer: [-0.5],
    stack: [],
    stacker: null,
    backdrop: window === top || dark ? canvas : backdrop,
    floats: false,
    stencil: false,
    tint,
    blending: "normal",
    style,
    display: "block",
    position: "static",
    visible: true,
    colour: CLEAR,
    pictured: false,
    rect: { ...viewport(), width: innerWidth, height: innerHeight },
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
    tint: outer.tint,
    blending: outer.blending,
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
  // A filter on the root tints the paper as it does the ink.
  if (filter !== "none" && element !== document.documentElement)
    sight.tint = `${filter.match(TINT)?.join(" ") ?? ""} ${outer.tint}`.trim();
  const { mixBlendMode } = style;
  if (mixBlendMode !== "normal") sight.blending = mixBlendMode;

  // Parked far to the side of everything, to be out of sight.
  const parked =
    positioned &&
    !sight.region.scroller &&
    rect.left > Math.max(outer.rect.right, innerWidth) + 2000;
  if (parked && outer.rect.width) return null;
  if (!rect.width && display === "table-cell") return null; // its column is collapsed
  const transformed = !inline && isTransformed(style);
  if (transformed && style.backfaceVisibility === "hidden" && facesAway(element)) return null;
  if (style.textDecorationThickness !== "auto" && isStruckOut(style)) sight.opacity = 0;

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

  const shape = clipOf(element, style, rect, position);
  if (shape) {
    for (const key of /** @type {const} */ (["region", "absolute", "fixed"])) {
      sight[key] = { ...sight[key], reach: intersect(sight[key].reach, shape) };
    }
  }
  if (!inline) sight.region = overflowRegion(element, style, rect, sight.region, wheeled);
  if (positioned || transformed) sight.absolute = sight.region;
  if (transformed || filter !== "none") sight.fixed = sight.region;

  sight.colour = colourOf(style.backgroundColor, sight.tint);
  sight.pictured = style.backgroundImage !== "none";
  if (!sight.pictured && !sight.colour[3]) return sight;
  const ground = sight.pictured
    ? flatColour(style, sight.tint)
    : blend(sight.colour, outer.backdrop);
  if (style.backgroundClip === "text") sight.stencil = ground;
  else [sight.backdrop, sight.blending] = [ground, "normal"];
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

/** @param {CSSStyleDeclaration} style */
function isTransformed({ transform, translate, scale, rotate, willChange }) {
  const moved = transform !== "none" || translate !== "none";
  return moved || scale !== "none" || rotate !== "none" || willChange.includes("transform");
}

/** By a line as thick as the letters: over them, or behind them in their colour. @param {CSSStyleDeclaration} style */
function isStruckOut(style) {
  const { textDecorationLine: line, textDecorationColor: colour } = style;
  const size = parseFloat(style.fontSize);
  const raised = pixels(style.textUnderlineOffset, size) < -size / 2 && colour === style.color;
  const across = line.includes("line-through") || (line.includes("underline") && raised);
  const thick = pixels(style.textDecorationThickness, size) > size * 0.7;
  return across && thick && colourOf(colour)[3] > 1 - FAINT;
}

/**
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Extent} rect
 * @param {Region} region @param {boolean} wheeled @returns {Region}
 */
function overflowRegion(element, style, rect, region, wheeled) {
  const contained = /paint|strict|content/.test(style.contain);
  if (style.overflow === "visible" && !contained) return region;
  const boxless = /^(inline|table-row|table-row-group)$/.test(style.display);
  if ((boxless && element.localName !== "svg") || scrollsThePage(element)) return region;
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
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return a[i] > (b[i] ?? -Infinity);
  return false;
}
