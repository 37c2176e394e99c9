// The letters of one text: whether they are large enough to read, and which of them show.

const LEAST_HEIGHT = 4;
const LEAST_AREA = 6; // of a letter, in square pixels
const MAX_PROBES = 2000;

/** Too small or too crowded, however that came about. @param {Text} node @param {Extent} rect @param {Box} box */
function isMinute(node, rect, box) {
  const { scale } = surround;
  const size = parseFloat(box.sight.style.fontSize);
  const oneLine = rect.height >= size && rect.height < 2 * size;
  if (oneLine && size * scale >= LEAST_HEIGHT && rect.width * 8 > node.length * size) return false;
  if (size * scale < LEAST_HEIGHT && !(size * scale * enlargementOf(box) >= LEAST_HEIGHT))
    return true;
  let area = 0;
  let tallest = 0;
  for (const { width, height } of rangeOf(node).getClientRects()) {
    area += width * height;
    tallest = Math.max(tallest, height);
  }
  const letters = tidy(node.data).length;
  return (
    tallest * scale < LEAST_HEIGHT ||
    area * scale * scale < letters * LEAST_AREA ||
    area > 3 * rect.width * rect.height ||
    parseFloat(box.sight.style.letterSpacing) < -0.4 * size
  );
}

/** @type {Map<string, boolean>} by font, whether its plain letters are blank */
const blankFonts = new Map();

/** In a font of the page's own that draws nothing for it. @param {Text} node @param {CSSStyleDeclaration} style */
function isInBlankFont(node, { fontFamily }) {
  /** @param {string} text */
  function isBlankText(text) {
    const palette = Object.assign(blankPalette(), { font: `100px ${fontFamily}` });
    const { actualBoundingBoxAscent: up, actualBoundingBoxDescent: down } =
      palette.measureText(text);
    return up + down < 2;
  }
  if (!blankFonts.has(fontFamily) && document.fonts.status === "loaded")
    blankFonts.set(fontFamily, isBlankText("aeno"));
  // An icon font's letters are blank too, but its words are not.
  return !!blankFonts.get(fontFamily) && isBlankText(node.data.slice(0, 200));
}

/** By transforms, zoom or an SVG's view box. @param {Box} box */
function enlargementOf({ element, sight }) {
  if (element instanceof HTMLElement) {
    const { width, height } = sight.rect;
    return Math.hypot(width, height) / Math.hypot(element.offsetWidth, element.offsetHeight);
  }
  const matrix = element instanceof SVGGraphicsElement && element.getScreenCTM();
  return matrix ? Math.hypot(matrix.c, matrix.d) : 1;
}

/** A text, with an ellipsis for each stretch that is out of reach or under a patch.
 * @param {Text} node @param {Rect} reach @param {Rect[]} patches */
function partThatShows(node, reach, patches) {
  const { data } = node;
  /** @type {{from: number, to: number}[]} */
  const gaps = [];
  let probes = MAX_PROBES;
  /** @param {number} from @param {number} to */
  function sort(from, to) {
    ruler.setStart(node, from);
    ruler.setEnd(node, to);
    const shows = shareThatShows(ruler.getBoundingClientRect(), reach, patches, to - from < 2);
    if (shows === "all") return;
    if (shows === "some" && probes-- > 0) {
      sort(from, (from + to) >> 1);
      sort((from + to) >> 1, to);
      return;
    }
    const last = gaps.at(-1);
    if (last && !data.slice(last.to, from).trim()) last.to = to;
    else gaps.push({ from, to });
  }
  sort(0, data.length);
  let [text, at] = ["", 0];
  // A letter or two over an edge can be guessed, and are no message.
  for (const { from, to } of gaps.filter((gap) => data.slice(gap.from, gap.to).trim().length > 2)) {
    text += `${data.slice(at, from).trimEnd()}…`;
    at = to;
  }
  text += data.slice(at);
  return at && text.trim() === "…" ? "" : text;
}

/** @param {Extent} rect @param {Rect} reach @param {Rect[]} patches @param {boolean} letter it cannot be split */
function shareThatShows(rect, reach, patches, letter) {
  const inReach = intersect(rect, reach);
  if (inReach.right - inReach.left < 1 || inReach.bottom - inReach.top < LEAST_HEIGHT)
    return rect.width < 1 && encloses(reach, rect) ? "all" : "none";
  const core = letter ? grown(rect, -rect.width / 2, -rect.height / 3) : inReach;
  if (patches.some((patch) => encloses(patch, core, letter ? 0 : 3))) return "none";
  const patched = patches.some((patch) => measures(intersect(patch, rect), 3));
  return letter || (encloses(reach, rect, 3) && !patched) ? "all" : "some";
}
