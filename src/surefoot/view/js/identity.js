// Whether an element is still the one that was seen: the same label, in the same row.
// Identities are hashes of raw text, so that hidden words never leave the page.

/**
 * @typedef {object} Identity
 * @property {number} own
 * @property {number} up how many ancestors up its row is; -1 without one
 * @property {number[]} row texts that its row must still hold
 * @property {boolean} repeated only its row tells it from others
 * @property {boolean} twinned another element has the same label
 * @property {boolean} listed it is in a row or card, not just near some text
 * @property {boolean} unique nothing else had this identity
 * @property {number} [marks] the pictures and values beside it, where no text tells it from others
 */

const MAX_ROW_TEXTS = 40;
const ROW = "tr, li, article, [role=row], [role=listitem], [role=article]";
const DIALOG = "dialog, [role=dialog], [role=alertdialog]";
const CLOCK =
  /\d+:\d\d:\d\d|\d+\s*(s|secs?|seconds?|m|mins?|minutes?)\b(?= ago| left|$)|just now/gi;
/** @type {WeakMap<Node, string>} the surroundings that each was last refused for */
const doubted = new WeakMap();

/** @param {string} text */
function hash(text) {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value >>> 0;
}

/** @param {Element} root @param {number} most @param {boolean} [withButtons] */
function rawTexts(root, most, withButtons = true) {
  const texts = [];
  for (const node of descendants(root)) {
    if (!(node instanceof Text) || !/\S/.test(node.data)) continue;
    if (
      node.parentElement?.closest(
        withButtons ? "select, textarea" : "select, textarea, button, [role=button]",
      )
    )
      continue;
    if (texts.push(tidy(node.data).replace(CLOCK, "")) >= most) break;
  }
  return texts;
}

/** @param {Node} node */
function ownHash(node) {
  if (!(node instanceof Element)) return hash(tidy(node.textContent).replace(CLOCK, ""));
  const role = roleOf(node);
  const marks = ["aria-label", "name", "href", "alt"].map((name) => attribute(node, name));
  if (node instanceof HTMLInputElement && !isEditable(node) && node.type !== "file")
    marks.push(node.value);
  if (node.localName === "button") marks.push(attribute(node, "value"));
  for (const label of labelsOf(node)) marks.push(...rawTexts(label, 1));
  const scrolls =
    node.scrollHeight > node.clientHeight + 2 &&
    /auto|scroll/.test(getComputedStyle(node).overflowY);
  if (!holdsAValue(role, node) && !scrolls) marks.push(...rawTexts(node, role ? 6 : 1));
  return hash([node.localName, role, ...marks].join("\n"));
}

/** Finds and remembers the row or card of each box in one walk. */
class Homes {
  /** @type {Map<Box, string[]>} */
  seen = new Map();
  /** @type {Map<Element, string[]>} */
  raw = new Map();
  /** @type {Map<Box, {box: Box, listed: boolean} | null>} */
  found = new Map();

  /** @param {Walk} walk */
  constructor(walk) {
    this.walk = walk;
  }

  /** The visible texts of a box, buttons and fields aside. @param {Box} box @returns {string[]} */
  texts(box) {
    let texts = this.seen.get(box);
    if (texts) return texts;
    texts = [];
    for (const child of box.children) {
      if (texts.length > MAX_ROW_TEXTS) break;
      if ("node" in child) {
        if (child.rect && this.walk.isLegible(child)) texts.push(tidy(child.text));
      } else if (child.role !== "button" && !FIELD.test(child.role)) {
        texts.push(...this.texts(child));
      }
    }
    this.seen.set(box, texts);
    return texts;
  }

  /**
   * The nearest row or card that says more than the control does; or else the nearest box that does.
   * @param {Box} box @returns {{box: Box, listed: boolean} | null}
   */
  of(box) {
    if (!this.found.has(box)) this.found.set(box, this.search(box));
    return this.found.get(box) ?? null;
  }

  /** @param {Box} box */
  search(box) {
    const own = box.role === "button" || FIELD.test(box.role) ? 0 : this.texts(box).length;
    let nearest = null;
    if (box.element.matches(ROW) && own > 1) return { box, listed: true };
    for (let at = box.parent; at?.parent && at.tag !== "body"; at = at.parent) {
      const texts = this.texts(at);
      if (texts.length > MAX_ROW_TEXTS) break;
      if (texts.length <= own || at.element.localName === "label") continue;
      if (at.element.matches(DIALOG)) return { box: at, listed: false };
      if (at.element.matches(ROW)) return { box: at, listed: true };
      const inRow = at.element.closest("td, th, [role=cell], [role=gridcell]");
      if (!inRow && !isInline(at) && hasLikeSibling(at.element) && this.isCard(at, box))
        return { box: at, listed: true };
      nearest ??= at;
    }
    return nearest && { box: nearest, listed: false };
  }

  /** A card's like siblings hold a control of the same kind; the parts of one card do not.
   * @param {Box} card @param {Box} control */
  isCard({ element }, control) {
    const tag = CSS.escape(control.element.localName);
    const siblings = [element.previousElementSibling, element.nextElementSibling];
    const actionsOnly =
      this.texts(/** @type {Box} */ (this.walk.boxes.get(element))).length <=
        element.querySelectorAll("a").length && control.role === "link";
    const echoed = siblings.some(
      (sibling) =>
        sibling?.localName === element.localName &&
        (shadowOf(sibling) ?? sibling).querySelector(tag),
    );
    return echoed && !(actionsOnly && element.parentElement?.matches(ROW));
  }

  /** @param {Element} element */
  rawOf(element) {
    let texts = this.raw.get(element);
    if (!texts) this.raw.set(element, (texts = rawTexts(element, 2 * MAX_ROW_TEXTS, false)));
    return texts;
  }

  /** A spinner or a toast over a control says nothing of what it does. @param {Box} home @param {Box} box */
  coverTexts(home, box) {
    return home.children.flatMap((child) => {
      if ("node" in child || child.sight.position === "static") return [];
      const covers =
        encloses(child.sight.rect, box.sight.rect) && isAbove(child.sight.layer, box.sight.layer);
      return covers ? this.rawOf(child.element) : [];
    });
  }

  /** The raw texts of a box's home. Only twins need more than the first words.
   * @param {{box: Box, listed: boolean}} home @param {Box} box @param {boolean} twinned */
  around(home, box, twinned) {
    const passing = home.listed ? [] : this.coverTexts(home.box, box);
    if (!twinned && !passing.length && !this.raw.has(home.box.element)) {
      const first = rawTexts(home.box.element, 2, false);
      if (first.length < 2 || first.every(isWorded)) return first;
    }
    const all = this.rawOf(home.box.element);
    return passing.length ? all.filter((text) => !passing.includes(text)) : all;
  }

  /** @param {{node: Node, box: Box}[]} targets all that one walk reports @returns {Identity[]} */
  identities(targets) {
    const owns = targets.map(({ node }) => ownHash(node));
    const twins = Map.groupBy(owns, (own) => own);
    const drafts = targets.map(({ node, box }, i) => {
      const [home, own] = [this.of(box), owns[i]];
      const twinned = twins.get(own)?.length !== 1;
      const texts = home ? this.around(home, box, twinned) : [];
      const lead = texts.slice(0, texts.findIndex(isWorded) + 1 || texts.length);
      return { node, home, texts, lead, own, twinned };
    });
    const leads = Map.groupBy(drafts, (draft) => `${draft.own} ${draft.lead}`);
    const wholes = Map.groupBy(drafts, (draft) => `${draft.own} ${draft.texts}`);
    return drafts.map(({ node, home, texts, lead, own, twinned }) => {
      const element = home?.box.element;
      const repeated = twinned || !!element?.matches(ROW);
      const alike = (leads.get(`${own} ${lead}`)?.length ?? 0) > 1;
      let row = alike ? texts : lead;
      if (element?.matches(DIALOG))
        row = isEditable(elementOf(node)) ? [] : texts.filter(isWorded).slice(0, 2);
      else if (!repeated && isEditable(elementOf(node))) row = [];
      const up = element ? lineage(node).indexOf(element) : -1;
      const unique = wholes.get(`${own} ${texts}`)?.length === 1;
      return {
        own,
        up,
        row: row.map(hash),
        repeated,
        twinned,
        listed: !!home?.listed,
        unique,
        marks: unique || isEditable(elementOf(node)) ? undefined : marksBeside(node),
      };
    });
  }
}

/** @param {string} text */
function isWorded(text) {
  return /\p{L}/u.test(text);
}

/** @param {Node} node */
function marksBeside(node) {
  const element = elementOf(node);
  const item = element.closest(ROW) ?? element.parentElement;
  if (!item || item.childElementCount > 20) return undefined;
  const marks = [...item.querySelectorAll("img[alt], input")].slice(0, 4).map((part) => {
    const { alt, value } = /** @type {HTMLInputElement} */ (part);
    return part.localName === "img" ? alt : isEditable(part) && !isPasswordLike(part) ? value : "";
  });
  return hash(marks.join("\n"));
}

/** @param {Node} node @param {Identity} identity */
function isInItsRow(node, { up, row }) {
  if (!row.length) return true;
  const home = lineage(node)[up];
  const texts = new Set(home ? rawTexts(home, 4 * MAX_ROW_TEXTS, false).map(hash) : []);
  return row.every((text) => texts.has(text));
}

/**
 * The element that was seen, or the one twin that has taken its place.
 * @param {number} number @param {Identity} identity
 * @param {boolean} disturbed our own actions since then may have changed what is around it
 * @returns {{node: number} | {problem: "gone" | "changed" | "recycled"}}
 */
function confirmTarget(number, identity, disturbed) {
  const node = nodeOf(number);
  const same = node && ownHash(node) === identity.own;
  // Surroundings that have changed again after a fresh look are simply live, as a ticker is.
  const live = node && doubted.has(node) && doubted.get(node) !== String(identity.row);
  const inDialog = node && lineage(node)[identity.up]?.matches(DIALOG);
  const excused = !identity.repeated && (live || (disturbed && !inDialog));
  if (same && identity.marks && !disturbed && marksBeside(node) !== identity.marks)
    return { problem: "recycled" };
  if (same && (excused || isInItsRow(node, identity))) return { node: number };
  if (same) doubted.set(node, String(identity.row));
  const twins = [];
  for (const other of identity.unique ? descendants(document.documentElement) : []) {
    if (!(other instanceof Element || other instanceof Text) || !elementOf(other).checkVisibility())
      continue;
    if (node && other.nodeName !== node.nodeName) continue;
    // An element that stood beside the lost one, outside any list, is another element.
    if (numbers.has(other) && !identity.repeated) continue;
    if (ownHash(other) === identity.own && isInItsRow(other, identity)) twins.push(other);
  }
  if (twins.length === 1) return { node: numberOf(twins[0]) };
  return { problem: !node ? "gone" : same ? "recycled" : "changed" };
}

/**
 * @param {number} number @param {Identity} identity @param {boolean} disturbed
 * @param {string} question a function of an element's number, or nothing
 */
function confirmAndAsk(number, identity, disturbed, question) {
  const found = confirmTarget(number, identity, disturbed);
  if (!question || !("node" in found)) return found;
  return { ...found, answer: Reflect.get(globalThis, question)(found.node) };
}
