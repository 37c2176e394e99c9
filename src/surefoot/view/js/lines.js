// The tree of boxes as lines in reading order.

/**
 * @typedef {object} Control
 * @property {Box} box
 * @property {string[]} names
 * @property {string} content the text that it shows
 * @property {Piece[]} [pieces] for plain text that has been given a ref
 *
 * @typedef {Piece | Control | {frame: Box} | string} Part
 * @typedef {{cells: Part[][], kind: string, level: number, distance: number, section: string, box: Box | null, afterGap?: boolean}} Row
 */

const MAX_NAME = 120; // a longer text is a card's content, not a control's name
const MAX_LINE = 600;
const PHRASE = /^(span|code|b|i|em|strong|small|time|mark|sub|sup)$/;

class Lines {
  /** @type {Row[]} */
  rows = [];
  /** @type {Row | null} */
  open = null;
  /** @type {Map<Piece, Control>} a card's ref stands in the place of its first text */
  leads = new Map();

  length = 0;
  kind = "text";
  level = 0;
  heading = "";
  scope = "";
  /** Above zero inside a row, whose blocks stay on one line. */
  joined = 0;
  hidBehindVeil = false;
  afterGap = false;
  /** @type {Rect | null} */
  lastWords = null;

  /** @param {Walk} walk @param {Box | null} root */
  constructor(walk, root) {
    this.walk = walk;
    if (!root) return;
    inferRoles(walk, root);
    this.box(root);
    this.rows = this.rows.filter((row) => row.box);
    addCaptions(walk, this.rows);
  }

  /** @param {Part} part @param {Box} [box] @param {Rect} [rect] @param {Region} [region] */
  add(part, box, rect, region) {
    if (!this.open && !box) return;
    const row = this.open ?? this.start();
    if (box && rect && region && !row.box) {
      Object.assign(row, { box, distance: distanceIn(rect, region), afterGap: this.afterGap });
      this.afterGap = false;
    }
    row.cells[row.cells.length - 1].push(part);
  }

  start() {
    const { kind, level } = this;
    this.open = {
      cells: [[]],
      kind,
      level,
      distance: 0,
      section: this.scope || this.heading,
      box: null,
    };
    this.rows.push(this.open);
    this.length = 0;
    return this.open;
  }

  break() {
    if (this.joined) this.add(" ");
    else this.open = null;
  }

  /** A break of our own is marked, so that each half of a secret is known for a cut one. */
  wrap() {
    if (!this.open) return;
    this.add("…");
    this.start().cells[0].push("…");
  }

  /** @param {Piece} piece */
  piece(piece) {
    const { rect, parent } = piece;
    if (!this.walk.isLegible(piece)) {
      this.hidBehindVeil ||= !!rect && this.walk.isVeiled(parent);
      return;
    }
    const lead = this.leads.get(piece);
    if (lead) return this.add(lead, parent, rect ?? parent.sight.rect, parent.sight.region);
    const keepsBreaks =
      !this.joined &&
      piece.text.includes("\n") &&
      parent.sight.style.whiteSpaceCollapse !== "collapse";
    if (!rect) return keepsBreaks ? this.break() : this.add(" ");
    if (!keepsBreaks && piece.text.length <= MAX_LINE) return this.words(piece, rect);
    // A long text becomes several lines, so that the part on screen can be shown alone.
    const source = keepsBreaks ? piece.text : squeeze(piece.text);
    for (const { 0: text, index } of source.matchAll(/\n|[^\n]{1,600}(?=\s|$)|[^\n]{1,600}/gu)) {
      const top = rect.top + (rect.height * index) / source.length;
      if (text === "\n") this.break();
      else if (index && source[index - 1] !== "\n") this.wrap();
      if (text.trim())
        this.words(
          { ...piece, text },
          { left: rect.left, right: rect.right, top, bottom: top + 20 },
        );
    }
  }

  /** @param {Piece} piece @param {Rect} rect */
  words(piece, rect) {
    if (this.length > MAX_LINE && !this.joined && /^\s/.test(piece.text)) this.wrap();
    if (standApart(this.lastWords, rect)) this.add(" ");
    this.lastWords = rect;
    this.add(piece, piece.parent, rect, piece.parent.sight.region);
    this.length += piece.text.length;
  }

  /** @param {Box} box */
  box(box) {
    const { element, sight, tag } = box;
    const role = attribute(element, "role");
    this.afterGap ||= box.afterGap;
    if (!role && isPhrase(box)) return this.content(box);
    const offered = !this.walk.isVeiled(box);
    if (isFrame(element)) {
      if (!offered || !box.shown || isBuried(this.walk, box)) return;
      this.open = null;
      this.add({ frame: box }, box, sight.rect, box.region);
      this.open = null;
      return;
    }
    const { kind, level, scope, joined } = this;
    const isRow =
      (tag === "tr" || role === "row") &&
      !joined &&
      sight.rect.height < 300 &&
      !element.querySelector("table, iframe");
    const isCell = /^t[dh]$/.test(tag) || /cell$|header$/.test(role);
    const fillsLine = tag === "li" && sight.rect.width > (box.parent?.sight.rect.width ?? 0) * 0.8;
    const inline = isInline(box) || (/^(inline|ruby|math)/.test(sight.display) && !fillsLine);
    const beside =
      joined > 0 && !inline && (isCell || (this.kind !== "row" && this.kind !== "header"));
    if (beside) this.cell(isCell);
    else if (tag === "br" || !inline) this.break();
    else if (!isInline(box)) this.add(" ");

    const headingLevel = /^h[1-6]$/.test(tag)
      ? +tag[1]
      : role === "heading"
        ? +attribute(element, "aria-level") || 2
        : 0;
    if (headingLevel && offered) this.heading = tidy(seenText(this.walk, box)) || this.heading;
    if (headingLevel && !joined) [this.kind, this.level] = ["heading", headingLevel];
    else if (isRow)
      this.kind =
        element.querySelector("td, [role=cell], [role=gridcell]") && !element.closest("thead")
          ? "row"
          : "header";
    else if (tag === "li" && !joined) this.kind = "item";
    if (
      /^(dialog|fieldset|form|nav|section|aside)$/.test(tag) ||
      /dialog|group|region/.test(role)
    ) {
      const legend = tag === "fieldset" ? element.querySelector(":scope > legend") : null;
      this.scope =
        (legend ? labelText(this.walk, [legend]) : ariaName(this.walk, element)) || scope;
    }
    if (isRow || isStrip(box)) this.joined++;
    this.cells = isRow ? 0 : this.cells;

    const named = box.role && offered && (box.shown || hasShownContent(box)) && this.control(box);
    if (!named && offered && box.shown) this.legend(box, pictureText(this.walk, box));
    for (const area of tag === "img" && offered && box.shown ? areasOf(element) : [])
      this.control({ ...box, element: area, role: "link" });
    if (!named && !this.isSpokenFor(box)) this.content(box);

    this.kind = kind;
    this.level = level;
    this.scope = scope;
    this.joined = joined;
    if (!inline && !beside) this.break();
    else if (!isInline(box)) this.add(" ");
  }

  /** @param {Box} box */
  content(box) {
    const added = generatedText(this.walk, box);
    if (added) this.legend(box, added.before);
    for (const child of inReadingOrder(box)) {
      if ("node" in child) this.piece(child);
      else this.box(child);
    }
    if (added) this.legend(box, added.after);
  }

  cells = 0;

  /** @param {boolean} keepEmpty a table's columns must line up */
  cell(keepEmpty) {
    const row = this.open ?? this.start();
    const filled = row.cells[row.cells.length - 1].some((part) => part !== " ");
    if (keepEmpty ? this.cells++ > 0 : filled) row.cells.push([]);
  }

  /** A label is left out when its control is shown under that name. @param {Box} box */
  isSpokenFor(box) {
    const control = box.element instanceof HTMLLabelElement && box.element.control;
    const shown = control && this.walk.boxes.get(control);
    if (!shown || !shown.shown || tidy(seenText(this.walk, box)).length > MAX_NAME) return false;
    if (!holdsAValue(shown.role, control) && !(control instanceof HTMLInputElement)) return false;
    /** @param {Box} inner */
    const addControls = (inner) => {
      for (const child of inner.children) {
        if ("element" in child) child.role ? this.box(child) : addControls(child);
      }
    };
    addControls(box);
    return true;
  }

  /** @param {Box} box @returns {boolean} whether the control says all that is in it */
  control(box) {
    const { walk } = this;
    const element = box.control ?? box.element;
    const nested = hasControls(box);
    const valued = holdsAValue(box.role, element);
    // A list's options and a scrolling box's content follow it as lines of their own.
    const opens = box.role === "scrollable" || (valued && nested && !isEditable(element));
    const seen = valued ? "" : seenText(walk, box);
    let content = tidy(seen);
    const pressed = !valued && !nested && !box.control && !TOGGLE.test(box.role);
    if (pressed && ((!content && isBlank(walk, box)) || isBuried(walk, box))) return true;
    // A row keeps its columns, and a card its lines.
    const large =
      !valued && (nested || content.length > MAX_NAME || element.matches("tr, [role=row]"));
    const lead = large ? plainPieces(walk, box)[0] : undefined;
    const leads = lead && lead.text.length <= MAX_LINE && !box.control;
    if (large && !(box.control && content.length <= MAX_NAME))
      content = leads ? tidy(lead.text) : "";

    const control = { box, names: namesOf(walk, box, content), content };
    const firstLine = tidy(seen.split("\n").find((line) => line.trim()));
    if (firstLine && content.startsWith(firstLine) && firstLine !== content)
      control.names.push(firstLine);

    if (leads) {
      this.leads.set(lead, control);
      return false;
    }
    if (this.length > MAX_LINE) this.break();
    this.add(control, box, box.sight.rect, box.region);
    this.length += 15 + content.length;
    if (box.control && nested) {
      for (const child of box.children)
        if ("element" in child && (child.role || hasControls(child))) this.box(child);
      return true;
    }
    return valued ? !opens : !large;
  }

  /** Words that stand for an element without being a text in it. @param {Box} box @param {string} text */
  legend(box, text) {
    const { rect } = box.sight;
    const node = /** @type {Text} */ (/** @type {Node} */ (box.element)); // so `find` can give it a ref
    if (text) this.add({ node, text, rect, parent: box }, box, rect, box.region);
  }
}

/** Most elements only style a few words. @param {Box} box */
function isPhrase({ role, tag, sight, children }) {
  if (role || sight.display !== "inline" || !PHRASE.test(tag)) return false;
  return children.some((child) => !("node" in child) || child.rect);
}

/** A list that recycles its rows places them by script, in any order of the markup. @param {Box} box */
function inReadingOrder({ children, sight }) {
  if (!sight.region.scroller || children.length < 3) return children;
  const rows = children.filter((child) => "element" in child);
  const placed = children.every((child) =>
    "node" in child ? !child.rect : child.sight.position === "absolute",
  );
  return placed ? rows.sort((a, b) => Math.round(a.sight.rect.top - b.sight.rect.top)) : children;
}

/** A low flex or grid box reads as one line. @param {Box} box */
function isStrip({ sight: { display, rect }, children }) {
  if (!/flex|grid/.test(display) || rect.height > 70 || children.length > 40) return false;
  const rects = children.flatMap((child) => {
    if ("node" in child) return child.rect ?? [];
    return child.shown ? child.sight.rect : [];
  });
  return (
    rects.length > 1 &&
    rects.every(({ top, bottom }) => top < rects[0].bottom && bottom > rects[0].top)
  );
}

/** A control with no box of its own is seen through its content. @param {Box} box @returns {boolean} */
function hasShownContent(box) {
  if (box.role === "scrollable") return false;
  return box.children.some((child) =>
    "node" in child ? !!child.rect : child.shown || hasShownContent(child),
  );
}

/** A cell's controls, and its stretches of text between them.
 * @param {Part[]} cell */
function runsOf(cell) {
  /** @type {((Piece | string)[] | Control | {frame: Box})[]} */
  const runs = [];
  /** @type {(Piece | string)[]} */
  let run = [];
  for (const part of cell) {
    if (typeof part === "string" || "node" in part) {
      run.push(part);
      continue;
    }
    if (hasWords(run)) runs.push(run);
    run = [];
    runs.push(part);
  }
  if (hasWords(run)) runs.push(run);
  return runs;
}

/** @param {(Piece | string)[]} run */
function hasWords(run) {
  return run.some((part) => /\S/.test(typeof part === "string" ? part : part.text));
}

/** @param {(Piece | string)[]} run */
function textOfRun(run) {
  return tidy(run.map((part) => (typeof part === "string" ? part : part.text)).join(""));
}
