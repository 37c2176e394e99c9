// A control without a label is called by the text next to it, as a person would.

const MAX_CAPTION = 60;
const CAPTION_ROWS = 8; // so many lines away in the markup, a text may still be next to it on screen

/** @param {Walk} walk @param {Row[]} rows */
function addCaptions(walk, rows) {
  rows.forEach((row, index) => {
    const parts = row.cells.flatMap(runsOf);
    parts.forEach((part, at) => {
      if (Array.isArray(part) || !("names" in part) || part.box.role === "link") return;
      const { box, names } = part;
      const [before, after] = [parts[at - 1], parts[at + 1]].map((run) =>
        Array.isArray(run) ? textOfRun(run) : "",
      );
      // A grip stands for its row.
      if (box.trait === "draggable" && !/[\p{L}\p{N}]/u.test(names[0] ?? "")) {
        const text = after || before || textAround(box.sight.rect, [row], true);
        if (text && text.length <= MAX_CAPTION) names.unshift(text);
      }
      const toggle = TOGGLE.test(box.role);
      const face = isDropdownFace(box, part.content);
      if (toggle ? part.content : !face && !FIELD.test(box.role) && box.role !== "scrollable")
        return;
      const element = box.control ?? box.element;
      if (labelsOf(element).some((label) => label.textContent?.trim()) || ariaName(walk, element))
        return;
      const inTable = /row|header/.test(row.kind);
      const above = at === 0 && !inTable ? rows[index - 1]?.cells.flat() : undefined;
      const line = above?.every((other) => typeof other === "string" || "node" in other)
        ? textOfRun(above)
        : "";
      const around = rows.slice(
        Math.max(0, index - CAPTION_ROWS),
        index + (box.role === "scrollable" || face ? 0 : CAPTION_ROWS),
      );
      const text = toggle
        ? after || before
        : before || (!inTable && textAround(box.sight.rect, around, false)) || line;
      const isTitle = at === 0 && !toggle && rows[index - 1]?.kind === "heading";
      if (!text || text.length > MAX_CAPTION || (isTitle && names.length)) return;
      names.push(text);
      if (face && part.content) names.unshift(`${text}: ${part.content}`);
    });
  });
}

/** The text that floats in a field, or else stands just to its left, or just above it.
 * @param {Rect} field @param {Row[]} rows @param {boolean} eitherSide */
function textAround(field, rows, eitherSide) {
  let [best, least] = ["", Infinity];
  for (const run of rows.flatMap((row) => row.cells.flatMap(runsOf))) {
    const rects = Array.isArray(run) ? piecesOf(run).flatMap((piece) => piece.rect ?? []) : [];
    if (!Array.isArray(run) || !rects.length || !/\p{L}/u.test(textOfRun(run))) continue;
    const [first, last] = [rects[0], rects[rects.length - 1]];
    const level = last.top < field.bottom - 4 && last.bottom > field.top + 4;
    const aligned = first.left < field.right && last.right > field.left;
    const [left, up] = [field.left - last.right, field.top - last.bottom];
    let gap = Infinity;
    if (level && aligned) gap = 0;
    else if (level && left > -2 && left < 40) gap = 1 + left;
    else if (level && eitherSide) gap = 50 + Math.abs(left);
    else if (Math.abs(first.left - field.left) < 16 && up > -5 && up < 16) gap = 50 + up;
    if (gap < least) [best, least] = [textOfRun(run), gap];
  }
  return best;
}
