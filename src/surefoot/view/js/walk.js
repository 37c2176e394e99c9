// One pass over the page, which gives a tree of what can be seen.

/**
 * @typedef {object} Piece a text node
 * @property {Text} node
 * @property {string} text
 * @property {Extent | null} rect null for white space
 * @property {Box} parent
 * @property {number} [order] how many boxes come before it
 * @property {boolean} [legible]
 *
 * @typedef {object} Box an element
 * @property {Element} element
 * @property {string} tag
 * @property {number} order
 * @property {Sight} sight
 * @property {Region} region the one that the element itself lies in
 * @property {Box | null} parent
 * @property {(Box | Piece)[]} children
 * @property {boolean} shown the element itself can be seen, not only something in it
 * @property {string} role empty unless it can be acted on
 * @property {string} hears the types of its listeners
 * @property {string[]} delegated selectors of elements whose clicks an ancestor handles
 * @property {boolean} enclosed it is inside a control
 * @property {boolean} afterGap something before it was too far away to look at
 * @property {Element} [control] the hidden input that this label stands for
 * @property {"hover" | "draggable"} [trait]
 */

const WINDOW_TOKENS = 1200; // the notation, and what else is on screen, fill the rest of a window
const WHOLE_PAGE_TOKENS = 3000; // these two as in budget.py
const TOKEN = /[A-Za-z]{1,9}|\d{1,3}|[!-/:-@[-`{-~]{1,2}|\S/g;
const MAX_DEPTH = 800;
const UNRENDERED = /^(head|script|style|template|noscript|defs|title|desc|symbol|datalist)$/;
const LEAF =
  /^(input|textarea|select|iframe|frame|canvas|video|audio|object|embed|img|progress|meter)$/;
const MAY_HOST =
  /^(div|span|p|section|article|aside|header|footer|main|nav|body|blockquote|h[1-6])$/;

/** @type {WeakMap<Element, string>} how each looked when it was last checked for a closed root */
const probed = new WeakMap();

class TooLong extends Error {}

class Walk {
  /** @type {Map<Element, Box | null>} */
  boxes = new Map();
  /** @type {Map<Element, Box | null>} those that were only passed on the way to another */
  passed = new Map();
  paints = new Paints();
  /** @type {Box[]} boxes that lie over the whole viewport */
  veils = [];
  /** @type {Box[]} boxes with children that were too far away to look at */
  skipped = [];
  inGap = false;
  /** @type {Element[]} */
  mayHostClosedRoot = [];
  /** @type {Box | null} nothing beneath it is offered */
  veil = null;
  /** @type {Set<Element>} */
  onScreen = new Set();
  /** @type {Map<Node, Set<string>>} by root, the ids of what labels its fields */
  captions = new Map();
  /** No more than the view would spend on what has been walked. */
  tokens = 0;
  /** Those of them in sentences below the screen, which seldom bear on the next step. */
  prose = 0;
  /** @type {((row: HTMLTableRowElement, before: number) => boolean) | null} */
  passesOver = null;
  height = innerHeight;
  hasFonts = document.fonts.size > 0;

  /** @param {{near?: boolean, limit?: number, count?: number}} extent with `near`, only what is near
   * the viewport and what follows it until `limit` tokens are reached; without, give up there.
   * With the `count` of the page's elements, a page that will be cut anyway gets a lower limit. */
  constructor({ near = false, limit = Infinity, count = 0 } = {}) {
    this.near = near;
    this.count = count;
    this.limit = limit;
    const sight = pageSight();
    // What can be scrolled does not stay under a patch on its frame.
    const still = encloses(sight.rect, sight.region.reach);
    this.patches = still ? surround.patches.map(inViewport) : [];
    /** @type {Box} */
    this.page = {
      element: document.documentElement,
      tag: "html",
      order: 0,
      sight,
      region: sight.region,
      parent: null,
      children: [],
      shown: false,
      role: "",
      hears: "",
      delegated: listenersOf(document).delegated,
      enclosed: false,
      afterGap: false,
    };
  }

  /** @returns {Box | null} */
  run() {
    for (const root of shadowRoots) if (!root.isConnected) shadowRoots.delete(root);
    if (this.near) {
      // A fixed box can belong to a subtree that lies far away.
      for (const x of [0.03, 0.5, 0.97]) {
        for (const y of [0.03, 0.5, 0.97]) {
          const hit = hitAt({ x: x * innerWidth, y: y * innerHeight });
          for (const element of hit ? lineage(hit) : []) this.onScreen.add(element);
        }
      }
    }
    const hit = hitAt({ x: 1, y: 1 });
    this.modal = hit && lineage(hit).find((element) => element.matches("dialog:modal"));
    const root = this.modal
      ? this.alone(this.modal)
      : this.visit(document.documentElement, this.page, 0);
    const veils = this.veils.sort((a, b) => (isAbove(a.sight.layer, b.sight.layer) ? -1 : 1));
    // A sheet with nothing on it is no pop-up: the page stays in view, and a click names the sheet.
    for (const veil of root ? veils : []) {
      this.veil = veil;
      if (root && this.hasContent(root)) return root;
    }
    this.veil = null;
    return root;
  }

  /** @param {Box | Piece} item @returns {boolean} */
  hasContent(item) {
    if ("node" in item) return !!item.rect && this.isLegible(item);
    const offered = (item.role && item.role !== "clickable") || isFrame(item.element);
    if (offered && item.shown && !this.isVeiled(item)) return true;
    return item.children.some((child) => this.hasContent(child));
  }

  /** The box of an element that the walk may not have come by. @param {Element} element */
  alone(element) {
    if (this.boxes.has(element)) return this.boxes.get(element) ?? null;
    /** @type {Box | null} */
    let parent = this.page;
    for (const ancestor of lineage(element).slice(1).reverse()) {
      parent = parent && (this.boxes.get(ancestor) ?? this.around(ancestor, parent));
    }
    const { near, limit, tokens } = this;
    if (element === this.modal) return parent && this.visit(element, parent, 0);
    Object.assign(this, { near: false, limit: Infinity });
    const box = parent && this.visit(element, parent, 0);
    Object.assign(this, { near, limit, tokens });
    return box;
  }

  /** @param {Element} element @param {Box} parent */
  around(element, parent) {
    if (!this.passed.has(element)) {
      const box = this.open(element, parent);
      this.passed.set(element, box);
      if (box) this.paints.note(box);
    }
    return this.passed.get(element) ?? null;
  }

  /** @param {Element} element @param {Box} parent @returns {Box | null} without its children */
  open(element, parent) {
    const tag = element.localName;
    if (UNRENDERED.test(tag) || element === overlay) return null;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none" || (display !== "contents" && !element.checkVisibility())) return null;
    const rect = rectOf(element);
    let role = roleOf(element, style);
    if (role === "textbox" && parent.enclosed && isEditable(parent.element)) role = "";
    // The text of a drawn dropdown's choice is its value, and no field of its own.
    if (role === "textbox" && parent.role === "combobox" && !isEditable(element)) role = "";
    const heard = role || parent.enclosed ? NO_LISTENERS : listenersOf(element);
    const wheeled = heard.types.includes("wheel") && !heard.types.includes("paste");
    const order = this.boxes.size;
    const sight = sightOf(element, style, display, rect, parent.sight, order, wheeled);
    if (!sight) return null;
    const { position } = sight;
    const outer = parent.sight;
    const region =
      position === "fixed" ? sight.fixed : position === "absolute" ? outer.absolute : outer.region;
    const opacity = liesOverItsLook(element, role) ? outer.opacity : sight.opacity;
    const area = intersect(
      rect,
      sight.region.scroller === element ? region.reach : sight.region.reach,
    );
    const sized = display === "contents" || measures(area, role === "combobox" ? 1.5 : 3);
    return {
      element,
      tag,
      order,
      sight,
      region,
      parent,
      children: [],
      shown: sized && opacity > FAINT && sight.visible,
      role,
      hears: heard.types,
      delegated: heard.delegated.length
        ? [...parent.delegated, ...heard.delegated]
        : parent.delegated,
      enclosed: parent.enclosed || /^(link|button|textbox|option)$/.test(role),
      afterGap: this.inGap,
    };
  }

  /** @param {Element} element @param {Box} parent @param {number} depth @returns {Box | null} */
  visit(element, parent, depth) {
    const box = depth < MAX_DEPTH ? this.open(element, parent) : null;
    this.boxes.set(element, box);
    if (!box) return null;
    this.inGap = false;
    if (box.shown && box.role) {
      const label = attribute(element, "aria-label");
      this.tokens += 5 + (label && !element.textContent ? tokensIn(label.slice(0, 80)) : 0);
    } else if (box.sight.display === "table-cell" || box.sight.display === "list-item") {
      this.tokens++;
    }
    if (this.tokens > this.limit && !this.near) throw new TooLong();
    if (box.shown) this.noteVeil(box);
    this.paints.note(box);
    const { style, rect, display } = box.sight;
    const block = display !== "inline";
    if (LEAF.test(box.tag) || (block && style.contentVisibility === "hidden")) return box;

    const folded = box.tag === "details" && !element.hasAttribute("open");
    // A row or a card is taken whole or not at all.
    const tall =
      this.near &&
      (rect.height > this.height / 2 ||
        !rect.height ||
        (block && element.childElementCount > 0 && element.scrollHeight > this.height));
    const { passesOver } = this;
    let rows = 0;
    for (const child of childrenOf(element)) {
      if (child instanceof Text) {
        const piece = folded ? null : this.piece(child, box);
        if (piece) box.children.push(piece);
      } else if (child instanceof Element) {
        if (passesOver && child instanceof HTMLTableRowElement && passesOver(child, rows++))
          continue;
        if (tall && this.isFar(child, box)) {
          if (this.skipped.at(-1) !== box) this.skipped.push(box);
          this.inGap = true;
          continue;
        }
        const inner = this.visit(child, box, depth + 1);
        if (inner) box.children.push(inner);
      }
    }
    if (box.sight.position !== "static" && box.shown && isHost(this, element, "cover"))
      for (const paint of pseudosOf(box, this.boxes.size)) this.paints.add(paint);
    this.noteHost(box);
    return box;
  }

  /** @param {Element} element @param {Box} parent */
  isFar(element, parent) {
    const { region, floats } = parent.sight;
    const rect = element.getBoundingClientRect();
    const distance = distanceIn(rect, region);
    if (this.count && this.tokens + this.prose >= WINDOW_TOKENS && rect.height)
      this.foresee(rect, region);
    // A pop-up comes late in the document, when the page behind it has used the tokens up.
    const popUp = floats && (this.veils.length > 0 || !!this.modal);
    const ahead = this.isFull() ? this.height * (popUp ? 2 : 0.1) : Infinity;
    const behind = -this.height / 2;
    if (!rect.height || (distance > behind && distance < ahead)) return false;
    if (this.onScreen.has(element)) return false;
    const overflow = distance < 0 && distance > -1e5 ? element.scrollHeight - rect.height : 0;
    return distance > 0 || distance + overflow <= behind;
  }

  /** In a window, prose below the screen counts twice. */
  isFull() {
    return this.tokens + (this.limit === WINDOW_TOKENS ? this.prose : 0) >= this.limit;
  }

  /** Stop at a window's worth if both the elements and the height still to come say that the whole
   * cannot fit. @param {Rect} next @param {Region} region */
  foresee(next, { reach, screen }) {
    const walked = next.top - Math.max(reach.top, screen.top - this.height / 2);
    const heights = (reach.bottom - reach.top) / Math.max(walked, this.height);
    const whole = this.tokens * Math.min(heights, this.count / this.boxes.size);
    if (whole > WHOLE_PAGE_TOKENS * 1.1) this.limit = WINDOW_TOKENS;
  }

  /** @param {Text} node @param {Box} parent @returns {Piece | null} */
  piece(node, parent) {
    const { style, opacity, region, visible } = parent.sight;
    const { data } = node;
    if (!/\S/.test(data)) return { node, text: data, rect: null, parent };
    if (opacity <= FAINT || !visible) return null;
    const rect = rectOf(node);
    const showing = intersect(rect, region.reach);
    if (!measures(showing, 1.5) || showing.bottom - showing.top < LEAST_HEIGHT) return null;
    if (isMinute(node, rect, parent) || (this.hasFonts && isInBlankFont(node, style))) return null;
    if (style.getPropertyValue("-webkit-text-security") !== "none") return null;
    // An ellipsis tells a person that a short text goes on, and hovering or opening it shows the rest.
    const whole =
      encloses(region.reach, rect, 8) || (data.length <= MAX_NAME && hasEllipsis(parent));
    const text = whole ? data : partThatShows(node, region.reach, []);
    const tokens = tokensIn(text);
    this.tokens += tokens;
    if (tokens > 8 && !parent.enclosed && rect.top > this.height) this.prose += tokens;
    return text ? { node, text, rect, parent, order: this.boxes.size } : null;
  }

  /** @param {Box} box */
  noteVeil(box) {
    const { sight } = box;
    const { rect, style } = sight;
    const whole = this.page.sight.rect;
    if (
      (sight.position === "fixed" || sight.position === "absolute") &&
      encloses(intersect(rect, box.region.reach), whole, 20)
    ) {
      const lasting = sight.floats || encloses(rect, this.page.sight.region.reach, 20);
      const solid = style.pointerEvents !== "none" && isAbove(sight.layer, this.page.sight.layer);
      if (lasting && solid) this.veils.push(box);
    }
  }

  /** No script can see a closed root, so the protocol is asked about the likely hosts. @param {Box} box */
  noteHost({ element, tag, sight, children }) {
    const custom = tag.includes("-");
    const suspect = custom || (!children.length && sight.rect.height > 0);
    const likely = tag === "div" || this.boxes.size < 100;
    if (!suspect && (this.mayHostClosedRoot.length >= 150 || !likely)) return;
    if ((!custom && !MAY_HOST.test(tag)) || shadowOf(element)) return;
    const look = `${Math.round(sight.rect.height)} ${!custom || element.matches(":defined")}`;
    if (probed.get(element) === look || this.mayHostClosedRoot.length >= 2000) return;
    this.mayHostClosedRoot.push(element);
    this.looks.push(look);
  }

  /** @type {string[]} */
  looks = [];

  /** The hosts to ask about, which will not be asked about again until they change. */
  takeHosts() {
    this.mayHostClosedRoot.forEach((element, i) => probed.set(element, this.looks[i]));
    return this.mayHostClosedRoot;
  }

  /** @param {Box} box */
  isVeiled(box) {
    const layer = this.veil?.sight.layer.slice(0, -1);
    return !!layer && !isAbove(box.sight.layer, layer);
  }

  /** Whether a text is neither painted over nor the colour of what is behind it. @param {Piece} piece */
  isLegible(piece) {
    if (this.isVeiled(piece.parent)) return false;
    return !piece.rect || (piece.legible ??= readPiece(this, piece, piece.rect));
  }
}

/** @param {string} text */
function tokensIn(text) {
  return text.slice(0, 20000).match(TOKEN)?.length ?? 0;
}

/** @param {Box | null} box @returns {boolean} */
function hasEllipsis(box) {
  if (!box) return false;
  const { style } = box.sight;
  if (style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none") return true;
  return isInline(box) && hasEllipsis(box.parent);
}
