// A frame cannot tell how the page around it shows it, so that page says.

/**
 * @typedef {object} Surround
 * @property {number[] | null} backdrop the colour behind it
 * @property {number} opacity
 * @property {string} tint
 * @property {number} scale
 * @property {Rect | null} opening the part that is not cut off, as shares of its size
 * @property {Rect[]} patches parts that are painted over, likewise
 */

/** @type {Surround} */
const NO_SURROUND = { backdrop: null, opacity: 1, tint: "", scale: 1, opening: null, patches: [] };
let surround = NO_SURROUND;

/** @param {Walk} walk @param {Box} frame @returns {Surround} */
function surroundOf(walk, frame) {
  const { element, sight } = frame;
  const { backdrop, opacity, tint, rect } = sight;
  /** @param {Rect} part @returns {Rect} */
  function shares(part) {
    const { left, top, right, bottom } = intersect(part, rect);
    const corners = [left, right].flatMap((x) =>
      [top, bottom].map((y) => intoFrame(element, { x, y })),
    );
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const [least, most] = [Math.min, Math.max];
    return { left: least(...xs), top: least(...ys), right: most(...xs), bottom: most(...ys) };
  }
  const { reach } = sight.region;
  return {
    backdrop,
    opacity,
    tint,
    scale: surround.scale * enlargementOf(frame),
    opening: encloses(reach, rect) ? null : shares(reach),
    patches: blankSheetsOver(walk, frame).map(shares),
  };
}

/** @param {Rect} shares of this frame's size @returns {Rect} */
function inViewport({ left, top, right, bottom }) {
  const [width, height] = [innerWidth, innerHeight];
  return { left: left * width, top: top * height, right: right * width, bottom: bottom * height };
}
