// What the observer sends back: the page's lines, as one JSON string.

/**
 * @typedef {object} Question
 * @property {"view" | "all" | "label" | "find" | "count" | "prose"} kind "prose" is all but table rows
 * @property {string} [text] the label, or the text to find
 * @property {number} [patience] milliseconds to let the page settle first
 * @property {Surround | null} [around] for a frame
 */

const START_UP = 8000; // so long, a blank page with scripts is taken for an application that starts
const MAX_ELEMENTS = 500000;
const MAX_FOUND = 20;
const NEGATION = /(\bnot|n['’]t|\bnever|\bcannot|\b(failed|unable) to) (be |been |yet )*$/;

/** @type {WeakMap<Node, number>} plain text with a ref: its first node, and how many it spans */
const pins = new WeakMap();

/** @param {Question} question @returns {Promise<unknown[]>} the answer, then possible hosts of closed roots */
async function survey({ kind, text = "", patience, around }) {
  surround = around ?? NO_SURROUND;
  const rest = patience ? await settle(patience) : { waited: false, loading: false };
  const count = document.getElementsByTagName("*").length;
  if (count > MAX_ELEMENTS) return [JSON.stringify({ tooLarge: count, limit: MAX_ELEMENTS })];
  const answer = {
    ...rest,
    count,
    url: location.href,
    status: navigationTiming()?.responseStatus ?? 0,
    title: tidy(document.title),
    lines: [],
    outline: [],
  };
  if (!document.documentElement) return [JSON.stringify(answer)];

  const passesOver = kind === "prose" ? isDataRow : kind === "label" ? rowsWithout(text) : null;
  const { walk, root } =
    kind === "view" ? walkForView(count) : walkOf(Object.assign(new Walk(), { passesOver }));
  const lines = new Lines(walk, root);
  if (kind === "prose")
    lines.rows = lines.rows.filter((row) => row.kind !== "row" || isFrameRow(row));
  const found =
    kind === "label"
      ? labelRows(lines.rows, text)
      : kind === "count"
        ? lines.rows.filter((row) => says(row, text))
        : text
          ? findRows(lines.rows, text)
          : null;
  const wanted = new Set(found?.slice(0, kind === "label" ? Infinity : MAX_FOUND));
  if (kind === "find") for (const row of wanted) pinMatches(row, text);
  const rows = found ? lines.rows.filter((row) => wanted.has(row) || isFrameRow(row)) : lines.rows;
  const skipped = walk.skipped.filter((box) => !walk.isVeiled(box));
  const long = kind === "view" && (skipped.length > 0 || walk.tokens > WHOLE_PAGE_TOKENS / 3);
  const exported = exportRows(walk, [...rows, ...(long ? outlineRows(walk) : [])], kind);
  const spare = spareOf(mainScroller(walk));
  const details = {
    lines: exported.slice(0, rows.length),
    outline: exported.slice(rows.length),
    found: found?.length,
    skipped: skipped.length > 0,
    starting:
      !lines.rows.length && performance.now() < START_UP && !!document.querySelector("script[src]"),
    modal: !!walk.modal || lines.hidBehindVeil,
    screens: [spare.above / innerHeight, spare.below / innerHeight],
  };
  return [JSON.stringify({ ...answer, ...details }), ...walk.takeHosts()];
}

/** @param {Walk} walk */
function walkOf(walk) {
  return { walk, root: walk.run() };
}

/** Near the viewport first, so that a huge page costs no more than a small one.
 * @param {number} count of the page's elements */
function walkForView(count) {
  const near = walkOf(new Walk({ near: true, limit: WHOLE_PAGE_TOKENS, count }));
  if (!near.walk.skipped.length || near.walk.isFull()) return near;
  try {
    return walkOf(new Walk({ limit: WHOLE_PAGE_TOKENS }));
  } catch (error) {
    if (error instanceof TooLong) return near;
    throw error;
  }
}

/** What a person means by scrolling: the page, or else the largest box that scrolls. @param {Walk} walk */
function mainScroller(walk) {
  const page = document.scrollingElement ?? document.documentElement;
  const locked = !!(walk.modal || walk.veil);
  let [best, most] = [page, !locked && page.scrollHeight > innerHeight + 30 ? Infinity : 0];
  for (const box of walk.boxes.values()) {
    if (!box?.shown || walk.isVeiled(box)) continue;
    if (
      box.sight.region.scroller !== box.element ||
      box.element.scrollHeight <= box.element.clientHeight + 2
    )
      continue;
    const { left, right, top, bottom } = intersect(box.sight.rect, viewport());
    const area = Math.max(0, right - left) * Math.max(0, bottom - top);
    if (area > most) [best, most] = [box.element, area];
  }
  return best;
}

/** @param {Row} row */
function isFrameRow({ cells: [[first]] }) {
  return typeof first === "object" && "frame" in first;
}

/** The main headings nearest to the viewport, each with a ref. @param {Walk} walk @returns {Row[]} */
function outlineRows(walk) {
  // The browser finds one tag several times faster than a list of them.
  const [first, second, third] = ["h1", "h2", "h3"].map((tag) => document.querySelectorAll(tag));
  const few = first.length + second.length + third.length <= 16;
  const headings = [...first, ...second, ...(few ? third : [])].sort((a, b) =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
  );
  const next = headings.findIndex((heading) => heading.getBoundingClientRect().top > 0);
  const from = Math.max(0, (next < 0 ? headings.length : next) - 5);
  return headings.slice(from, from + 30).flatMap((heading) => {
    const box = walk.modal && !walk.modal.contains(heading) ? null : walk.alone(heading);
    const name = tidy(seenText(walk, box));
    if (!box || !name) return [];
    const control = { box: { ...box, role: "heading" }, names: [name], content: name };
    const distance = distanceIn(box.sight.rect, box.region);
    return [{ cells: [[control]], kind: "heading", level: 0, distance, section: "", box }];
  });
}

/** @param {string} text Coarser than the comparison of labels, which Python makes. */
function lettersOf(text) {
  return text
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** @param {(Piece | string)[]} run @returns {Piece[]} */
function piecesOf(run) {
  return run.filter((part) => typeof part !== "string");
}

/** @param {Piece[]} pieces @param {string} text @returns {Control} */
function textControl(pieces, text) {
  return { box: { ...pieces[0].parent, role: "text" }, names: [text], content: text, pieces };
}

/** The rows with a control, or a stretch of text, that may carry a label. @param {Row[]} rows @param {string} label */
function labelRows(rows, label) {
  const wanted = lettersOf(label);
  return rows.filter((row) => {
    let matched = false;
    row.cells = row.cells.map((cell) =>
      runsOf(cell).flatMap((run) => {
        if (!Array.isArray(run)) {
          matched ||= "names" in run && run.names.some((name) => lettersOf(name) === wanted);
          return [run];
        }
        const pieces = piecesOf(run);
        const text = textOfRun(run);
        if (!pieces.length || !lettersOf(text).includes(wanted)) return run;
        /** @type {Part[]} */
        const parts =
          lettersOf(text) === wanted
            ? [textControl(pieces, text)]
            : run.map((part) =>
                typeof part !== "string" && lettersOf(part.text) === wanted
                  ? textControl([part], tidy(part.text))
                  : part,
              );
        matched ||= parts.some((part) => typeof part !== "string" && "names" in part);
        return parts;
      }),
    );
    return matched;
  });
}

/** @param {string} words */
function fold(words) {
  return tidy(words).toLowerCase();
}

/** The rows that hold a text, exact matches first. @param {Row[]} rows @param {string} text */
function findRows(rows, text) {
  const wanted = fold(text);
  const matches = rows.flatMap((row) => {
    const runs = row.cells.flatMap(runsOf);
    const texts = runs.map((run) =>
      Array.isArray(run) ? [textOfRun(run)] : "names" in run ? run.names : [""],
    );
    const fields = runs.flatMap((run) =>
      !Array.isArray(run) && "box" in run ? searchableContent(run) : [],
    );
    const all = [...texts.flat(), ...fields, texts.map((names) => names[0] ?? "").join(" ")].map(
      fold,
    );
    return all.some((words) => words.includes(wanted))
      ? [{ row, exact: all.includes(wanted) }]
      : [];
  });
  return matches.sort((a, b) => +b.exact - +a.exact).map((match) => match.row);
}

/** Whether a row affirms a text: "unsaved" and "could not be saved" do not say "saved".
 * @param {Row} row @param {string} text */
function says(row, text) {
  const runs = row.cells.flatMap(runsOf);
  const words = runs.map((run) =>
    Array.isArray(run) ? textOfRun(run) : "names" in run ? run.names[0] : "",
  );
  const befores = fold(words.join(" ")).split(fold(text)).slice(0, -1);
  const midWord = (/** @type {string} */ before) =>
    /[a-z]$/.test(before) && /^[a-z]/.test(fold(text));
  return befores.some((before) => !midWord(before) && !NEGATION.test(before));
}

/** Give a ref to the plain text that matches. @param {Row} row @param {string} text */
function pinMatches(row, text) {
  const runs = row.cells.flatMap(runsOf).filter((run) => Array.isArray(run));
  const matching = runs.filter((run) => fold(textOfRun(run)).includes(fold(text)));
  const hasControl = row.cells.flat().some((part) => typeof part !== "string" && "names" in part);
  for (const run of matching.length || hasControl ? matching : runs.slice(0, 1)) {
    const pieces = piecesOf(run);
    const single = pieces.find((piece) => fold(piece.text).includes(fold(text)));
    if (pieces.length) pins.set((single ?? pieces[0]).node, single ? 1 : pieces.length);
  }
}

/** @param {Control} control */
function searchableContent({ box: { element }, names }) {
  if (element instanceof HTMLSelectElement) return optionsOf(element).map((option) => option.label);
  return names.length ? [] : [hintOf(element)];
}

/** @param {(Piece | string)[]} run @returns {((Piece | string)[] | Control)[]} with pinned text as controls */
function withPins(run) {
  const start = run.findIndex((part) => typeof part !== "string" && pins.has(part.node));
  if (start < 0) return [run];
  const pieces = piecesOf(run.slice(start)).slice(
    0,
    pins.get(/** @type {Piece} */ (run[start]).node),
  );
  const end = run.indexOf(pieces[pieces.length - 1]) + 1;
  return [
    run.slice(0, start),
    textControl(pieces, textOfRun(run.slice(start, end))),
    ...withPins(run.slice(end)),
  ];
}

/** @param {Walk} walk @param {Row[]} rows @param {string} kind */
function exportRows(walk, rows, kind) {
  const homes = new Homes(walk);
  /** @type {{node: Node, box: Box, record: Record<string, unknown>}[]} */
  const targets = [];
  /** @param {Control} control @param {Row} row */
  function exportControl({ box, names, content, pieces }, row) {
    const node = pieces?.[0].node ?? box.control ?? box.element;
    const states = /^(text|heading)$/.test(box.role) ? {} : statesOf(walk, box);
    const [name = "", ...aliases] = names;
    const lettered = /[\p{L}\p{N}]/u;
    const cryptic = !name || (!lettered.test(name) && box.role !== "link");
    if (cryptic && !/^(text|scrollable)$/.test(box.role))
      states.hint = hintOf(box.element) || undefined;
    if (
      content &&
      lettered.test(content) &&
      content === name &&
      aliases[0] &&
      !name.includes(aliases[0])
    )
      states.label = aliases[0];
    if (kind === "all" && node instanceof HTMLAnchorElement) states.href = node.href;
    const home = homes.of(box);
    const record = {
      node: numberOf(node),
      role: box.role,
      name,
      aliases,
      states,
      row: home ? homes.texts(home.box) : [],
      section: row.section,
      unseen: name !== content,
    };
    targets.push({ node, box, record });
    return record;
  }
  const lines = rows.map((row) => {
    const cells = row.cells.map((cell) =>
      runsOf(cell)
        .flatMap((run) => (Array.isArray(run) && kind !== "all" ? withPins(run) : [run]))
        .map((run) =>
          Array.isArray(run)
            ? textOfRun(run)
            : "frame" in run
              ? { frame: numberOf(run.frame.element), around: surroundOf(walk, run.frame) }
              : exportControl(run, row),
        )
        .filter(Boolean),
    );
    const item = row.box && itemAround(row.box);
    const group = item?.parent && {
      group: numberOf(item.element),
      family: numberOf(item.parent.element),
    };
    return {
      cells,
      kind: row.kind,
      level: row.level,
      distance: Math.round(row.distance),
      afterGap: row.afterGap || undefined,
      ...group,
    };
  });
  homes.identities(targets).forEach((identity, i) => (targets[i].record.identity = identity));
  return lines;
}

/** The row or card that a line belongs to. @param {Box} box */
function itemAround(box) {
  let card = null;
  for (let /** @type {Box | null} */ at = box; at?.parent; at = at.parent) {
    if (at.element.matches(ROW)) return at;
    const parts = at.children.filter((child) => "element" in child).length;
    if (
      !card &&
      parts > 1 &&
      !isInline(at) &&
      !/^t[dh]$/.test(at.element.localName) &&
      hasLikeSibling(at.element)
    )
      card = at;
    if (at.sight.rect.height > innerHeight) break;
  }
  return card;
}

/** Describe the control at a point, or with the focus; or name the frame to ask instead. @param {Point | null} place */
function describeAt(place) {
  const point =
    place && window !== top ? { x: place.x * innerWidth, y: place.y * innerHeight } : place;
  const start = point ? hitAt(point) : focusedElement();
  if (!start || (!point && start === document.body && !isEditable(start))) return null;
  if (isFrame(start)) return { frame: numberOf(start), point: point && intoFrame(start, point) };
  const { walk, root } = walkOf(new Walk({ near: true, limit: 0 }));
  const { rows } = new Lines(walk, root);
  const chain = lineage(start).map((at) => (at instanceof HTMLLabelElement && at.control) || at);
  /** @type {{control: Control, row: Row, depth: number} | null} */
  let best = null;
  for (const row of rows) {
    for (const part of row.cells.flat()) {
      if (typeof part === "string" || "frame" in part) continue;
      const spot = point && { left: point.x, right: point.x, top: point.y, bottom: point.y };
      const under =
        "node" in part &&
        part.rect &&
        spot &&
        encloses(part.rect, spot) &&
        part.parent.element === start;
      const control = "names" in part ? part : under ? textControl([part], tidy(part.text)) : null;
      if (!control || control.box.role === "scrollable") continue;
      const depth = control.pieces
        ? chain.length
        : chain.indexOf(control.box.control ?? control.box.element);
      if (depth >= 0 && (!best || depth < best.depth)) best = { control, row, depth };
    }
  }
  return (
    best && {
      element: exportRows(walk, [{ ...best.row, cells: [[best.control]] }], "label")[0].cells[0][0],
    }
  );
}
