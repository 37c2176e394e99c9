// Rows of long tables that a walk can pass over, because they cannot answer its question.

const CELLS_FOR_CONTEXT = 60; // with these walked, a table is too long to be anything's card
const PLAIN_PART =
  ":is(td, th, a, span, b, i, em, strong, small, code, time, button):not(:empty), td, br, img, " +
  "input[aria-label]:is([type=checkbox], [type=radio])";

/** A row of a table of data, which holds no page or frame. @param {HTMLTableRowElement} row */
function isDataRow(row) {
  return row.offsetHeight < 300 && !row.querySelector("table, iframe");
}

/**
 * @param {string} label
 * @returns {(row: HTMLTableRowElement, before: number) => boolean} true only where no name that we
 *   would give to anything in the row can be the label
 */
function rowsWithout(label) {
  const wanted = lettersOf(label);
  // Hidden words may stand between the letters that show.
  const spelledIn = (/** @type {string} */ text) => {
    let at = 0;
    const letters = lettersOf(text);
    return [...wanted].every((letter) => (at = letters.indexOf(letter, at) + 1) > 0);
  };
  return (row, before) => {
    if (before * row.cells.length < CELLS_FOR_CONTEXT) return false;
    let names = "";
    for (const part of [row, ...row.querySelectorAll("*")]) {
      if (part !== row && (!part.matches(PLAIN_PART) || shadowOf(part))) return false;
      if (part.hasAttribute("aria-labelledby") || (part.id && labelsOf(part).length)) return false;
      // An icon may be named by its style sheet.
      if (/^(a|button)$/.test(part.localName) && !lettersOf(part.textContent ?? "")) return false;
      for (const { value } of part.attributes) names += value;
    }
    return !spelledIn(row.textContent ?? "") && !lettersOf(names).includes(wanted);
  };
}
