// For an exported script: the row or card of each element, its column headings and its section.
(/** @type {Element[]} */ elements) => {
  const ROW = "tr, li, article, dialog, [role=row], [role=listitem], [role$=dialog]";
  const CONTROL = "button, select, textarea, [role=button]";
  /** @param {Element | null | undefined} box */
  const said = (box) => (box?.textContent ?? "").replace(/\s+/g, " ").trim();
  /** @param {Element} box @returns {Element | undefined} */
  const parent = (box) => box.parentElement ?? Object(box.parentNode).host;
  /** @param {Node} node @returns {string[]} */
  const texts = (node) => {
    if (!(node instanceof Element)) return node instanceof Text ? [node.data.trim()] : [];
    if (node.matches(`${CONTROL}, script, style`)) return [];
    if (!node.checkVisibility() && getComputedStyle(node).display !== "contents") return [];
    const children = [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes];
    return children.flatMap(texts).filter(Boolean);
  };
  /** @param {Element} element */
  const home = (element) => {
    let nearest;
    const own = texts(element).length;
    for (let box = parent(element); box && box !== document.body; box = parent(box)) {
      if (texts(box).length <= own || box.localName === "label") continue;
      if (box.matches(ROW)) return box;
      const { localName, classList } = box;
      const isCard = [box.previousElementSibling, box.nextElementSibling].some(
        (other) =>
          other?.localName === localName &&
          other.classList[0] === classList[0] &&
          (other.shadowRoot ?? other).querySelector(element.localName),
      );
      if (isCard && !box.closest("td, th, [role$=cell]")) return box;
      nearest ??= box;
    }
    return nearest;
  };
  /** @param {Element} element */
  const section = (element) => {
    const named = "dialog, fieldset, form, nav, section, aside, [role$=dialog], [role$=group]";
    for (let box = parent(element); box; box = parent(box)) {
      const label = document.getElementById(box.getAttribute("aria-labelledby") ?? "");
      const name = said(box.querySelector(":scope > legend") ?? label) || box.ariaLabel;
      if (name && box.matches(`${named}, [role=region]`)) return name;
    }
    const root = /** @type {Document} */ (element.getRootNode());
    const headings = [...root.querySelectorAll("h1, h2, h3, h4, h5, h6, [role=heading]")];
    const isAbove = (/** @type {Element} */ heading) =>
      heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
    return said(headings.filter((each) => each.checkVisibility()).findLast(isAbove));
  };
  return elements.map((element) => {
    const box = home(element);
    const cells = [...(element.closest("tr")?.cells ?? [])];
    const top = element.closest("table")?.querySelector("tr:has(th + th)");
    const header = [...(top?.children ?? [])];
    const columns = header.length === cells.length ? header.map(said) : [];
    return {
      row: box ? texts(box) : [],
      section: section(element),
      cells: columns.flatMap((name, at) => texts(cells[at]).map((text) => [name, text])),
    };
  });
};
