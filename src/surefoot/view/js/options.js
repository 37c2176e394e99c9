// The options of native and drawn lists.

const PROMPT = /^(--|—|(select|choose|more)\b)|\bactions?$|(…|\.\.\.)$/i;

/** @param {number} number */
function listOptions(number) {
  const select = /** @type {HTMLSelectElement} */ (elementNumbered(number));
  const all = optionsOf(select);
  const labels = optionLabels(all);
  const options = all.map((option, i) => ({
    node: numberOf(option),
    label: labels[i],
    plain: tidy(option.label),
    value: option.value,
    disabled: option.matches(":disabled"),
  }));
  const lazy = /focus|click|mousedown|pointerdown/.test(listenersOf(select).types);
  return { multiple: select.multiple, options, lazy };
}

/** @param {number} number @param {number[]} nodes @param {number} patience
 * @returns {Promise<"kept" | "undone" | "reset">} "reset" if it acts as a menu, or asks first */
async function chooseOptions(number, nodes, patience) {
  const select = /** @type {HTMLSelectElement} */ (elementNumbered(number));
  const options = /** @type {HTMLOptionElement[]} */ (nodes.map(elementNumbered));
  const wanted = options.map(({ value }) => value);
  const withValue = (/** @type {string} */ value) =>
    [...select.options].filter((option) => option.value === value);
  const dialogs = () => [...document.querySelectorAll(DIALOG)].filter((at) => at.checkVisibility());
  const open = dialogs();
  select.focus(); // which may redraw the options
  for (const option of options)
    (option.isConnected ? option : (withValue(option.value)[0] ?? option)).selected = true;
  announceChange(select);
  await settle(patience);
  const kept = wanted.every((value) => withValue(value).some((option) => option.selected));
  if (kept || !select.isConnected) return "kept";
  const [shown] = select.selectedOptions;
  const prompts = !select.value || shown.disabled || (!shown.index && PROMPT.test(shown.label));
  const asks = dialogs().some((dialog) => !open.includes(dialog));
  return prompts || asks || !wanted.some((value) => withValue(value).length) ? "reset" : "undone";
}

/** @param {number} number */
function isExpanded(number) {
  return attribute(elementNumbered(number), "aria-expanded") === "true";
}

/** Whether a selected option of a multi-select is chosen: some lists select the one under the cursor.
 * @param {number} number @param {number} list */
function isChosen(number, list) {
  const option = elementNumbered(number);
  if (!lineage(option).some((at) => attribute(at, "aria-multiselectable") === "true")) return false;
  if (!/highlight/.test(attribute(option, "class")) || !nodeOf(list)) return true;
  const label = tidy(option.textContent);
  return [...descendants(elementNumbered(list))].some(
    (node) =>
      node instanceof Text &&
      tidy(node.data) === label &&
      !option.contains(node) &&
      measures(rectOf(node), 3),
  );
}

/** Where a list's entries are, if its markup says so. @param {Element} element @returns {Element[]} */
function popUpsOf(element) {
  const owned = [
    ...referenced(element, "aria-controls"),
    ...referenced(element, "aria-owns"),
    ...element.querySelectorAll("[role=listbox]"),
  ];
  if (roleOf(element) === "listbox" && !attribute(element, "aria-expanded"))
    return [element, ...owned];
  // The list for screen readers may be an empty box beside the one that is drawn.
  const floats = (/** @type {Element} */ at) =>
    /absolute|fixed/.test(getComputedStyle(at).position) && measures(rectOf(at), 5);
  const around = lineage(element);
  return owned
    .map((list) => lineage(list).find((at) => floats(at) && !around.includes(at)) ?? list)
    .filter((list) => measures(rectOf(list), 5));
}

/** @param {number} number @param {number[]} entries @returns {boolean[] | null} which are its own, if that is known */
function ownsEntries(number, entries) {
  const lists = nodeOf(number) ? popUpsOf(elementNumbered(number)) : [];
  const owns = (/** @type {Node | undefined} */ node) =>
    !!node && lineage(node).some((at) => lists.includes(at));
  return lists.length ? entries.map(nodeOf).map(owns) : null;
}

/** Page through a list's options, or those of the one list that is open.
 * @param {number} number @param {boolean} restart @returns {Promise<boolean>} whether there was further to go */
async function turnOptions(number, restart) {
  const { walk } = walkOf(new Walk({ near: true, limit: 0 }));
  const options = [...walk.boxes.values()].filter((box) => box?.shown && box.role === "option");
  const own = (nodeOf(number) ? popUpsOf(elementNumbered(number)) : [])
    .flatMap((list) => [list, ...list.querySelectorAll("*")])
    .filter((at) => at.clientHeight > 30 && at.scrollHeight > at.clientHeight * 1.2)
    .filter((at) => /auto|scroll|hidden/.test(getComputedStyle(at).overflowY));
  const [list, other] = new Set(
    own[0] ? [own[0]] : options.flatMap((box) => box?.region.scroller ?? []),
  );
  if (!list || other) return false;
  const { scrollTop, clientHeight } = list;
  noteInput();
  list.scrollTo({ top: restart ? 0 : scrollTop + clientHeight * 0.9, behavior: "instant" });
  await nextFrame();
  return restart || list.scrollTop > scrollTop;
}

/** Whether it is open, and the text of its face: its own, and that of the tags beside it. @param {number} number */
function listState(number) {
  const element = elementNumbered(number);
  const low = lineage(element)
    .slice(0, 4)
    .filter((at) => rectOf(at).height < 80 && !scrollsThePage(at));
  const shows = `${textIn(element)} ${textIn(low.at(-1) ?? element)}`;
  return { open: isExpanded(number), shows: tidy(shows).slice(0, 2000) };
}
