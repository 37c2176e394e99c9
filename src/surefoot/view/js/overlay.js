// What we draw on the page: the cursor, and for a screenshot the refs and the masks over secrets.

/** @type {HTMLElement | null} */
let overlay = null;
/** @type {ShadowRoot | null} */
let canvasRoot = null;
/** @type {Point | null} */
let cursorAt = null;

/** Replace all that is drawn. Styles are set as properties, which no content policy forbids.
 * @param {{style: Partial<CSSStyleDeclaration>, text?: string}[]} shapes */
function draw(shapes) {
  overlay?.remove();
  if (!shapes.length || !(document.documentElement instanceof HTMLElement)) return;
  if (!overlay || !canvasRoot) {
    overlay = document.createElement("surefoot-overlay");
    overlay.popover = "manual"; // the top layer, above any modal
    overlay.ariaHidden = "true";
    overlay.style.cssText =
      "all:initial!important;position:fixed!important;inset:0!important;pointer-events:none!important";
    canvasRoot = overlay.attachShadow({ mode: "closed" });
  }
  overlay.style.setProperty(
    "zoom",
    String(1 / document.documentElement.currentCSSZoom),
    "important",
  );
  canvasRoot.replaceChildren(
    ...shapes.map(({ style, text = "" }) => {
      const shape = Object.assign(document.createElement("div"), { textContent: text });
      Object.assign(shape.style, { position: "absolute", boxSizing: "border-box" }, style);
      return shape;
    }),
  );
  document.documentElement.append(overlay);
  overlay.showPopover();
}

/** @param {Rect} rect */
function placed({ left, top, right, bottom }) {
  return {
    left: `${left}px`,
    top: `${top}px`,
    width: `${right - left}px`,
    height: `${bottom - top}px`,
  };
}

/** @param {Point | null} point */
function drawCursor(point) {
  cursorAt = point;
  const look = {
    background: "#f00",
    border: "2px solid #fff",
    borderRadius: "50%",
    boxShadow: "0 0 3px #000",
  };
  const rect = point && {
    left: point.x - 9,
    top: point.y - 9,
    right: point.x + 9,
    bottom: point.y + 9,
  };
  draw(rect ? [{ style: { ...placed(rect), ...look } }] : []);
}

/** @type {{node: Node, start: number, end: number}[]} */
let writtenOnScreen = [];

/** The text that a node itself draws. @param {Node} node */
function wordsOf(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  const field = node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
  const generated = ["::before", "::after"].map((pseudo) => getComputedStyle(node, pseudo).content);
  const words = [
    ...(field ? [node.value, node.placeholder] : [attribute(node, "alt")]),
    ...generated.filter((content) => content !== "none"),
  ].filter(Boolean);
  return words.length ? `\n${words.join("\n")}\n` : "";
}

/** All text that a screenshot could show, for Python to search for secrets. */
function textOnScreen() {
  let text = "";
  writtenOnScreen = [];
  for (const node of document.documentElement ? descendants(document.documentElement) : []) {
    const shown = (node instanceof Text && node.parentElement?.closest("select")) || node;
    const blank = node instanceof Text && !/\S/.test(node.data);
    if (!blank && !measures(intersect(rectOf(shown), viewport()), 1)) continue;
    const words = wordsOf(node);
    if (!words) continue;
    // Python counts code points.
    const start = writtenOnScreen.at(-1)?.end ?? 0;
    writtenOnScreen.push({ node: shown, start, end: start + [...words].length });
    text += words.toWellFormed();
  }
  return text;
}

/** @param {[number, number][]} marks node numbers with their refs @param {[number, number][]} secrets spans of `textOnScreen`
 * @param {number[]} unread frames that could not be searched for secrets */
function beginScreenshot(marks, secrets, unread) {
  const masked = writtenOnScreen
    .filter(({ start, end }) => secrets.some(([from, to]) => from < end && to > start))
    .map(({ node }) => node);
  writtenOnScreen = [];
  masked.push(...unread.flatMap((number) => nodeOf(number) ?? []));
  const fields = [document, ...shadowRoots].flatMap((root) => [...root.querySelectorAll("input")]);
  masked.push(
    ...fields.filter((field) => field.type !== "password" && field.value && isPasswordLike(field)),
  );
  const masks = masked.flatMap((node) => [
    ...(node instanceof Element ? node : rangeOf(node)).getClientRects(),
  ]);
  const labels = marks.flatMap(([number, ref]) => {
    const node = nodeOf(number);
    const rect = node && surfacesOf(node)[0];
    if (
      !rect ||
      !measures(intersect(rect, viewport()), 2) ||
      !reaches(node, hitAt(centreOf(intersect(rect, viewport()))))
    )
      return [];
    const tag = {
      left: `${Math.max(0, rect.left)}px`,
      top: `${Math.max(0, rect.top - 11)}px`,
      font: "bold 10px/11px sans-serif",
      color: "#fff",
      background: "#05a",
      padding: "0 2px",
    };
    return [
      { style: { ...placed(rect), border: "1px solid #05a" } },
      { style: tag, text: String(ref) },
    ];
  });
  draw([...masks.map((rect) => ({ style: { ...placed(rect), background: "#333" } })), ...labels]);
  const drawn = !!(masks.length || labels.length || cursorAt);
  return { drawn, size: viewportSize(), density: devicePixelRatio };
}

function endScreenshot() {
  drawCursor(cursorAt);
}
