// What only the style sheets tell cheaply: which elements reveal something when hovered, and which
// have a pseudo-element that is worth a look.

/** @typedef {{hover: string, words: string, cover: string, firstLine: string}} Hosts selectors */

const PSEUDO = /::(before|after|marker|first-line)$/;
const SELECTOR = /(?:[^,([]|\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])+/g;
/** @type {[keyof Hosts, string][]} for a sheet from another site, which cannot be read */
const LIKELY_HOSTS = [
  ["hover", "li:has(> ul, > div), [class*=dropdown], [class*=submenu]"],
  ["words", ":not(:has(*))"],
  ["cover", "*"],
  ["firstLine", "p"],
];
/** @type {WeakMap<CSSStyleSheet, {count: number, hosts: [keyof Hosts, string][]}>} */
const readSheets = new WeakMap();
/** @type {WeakMap<Walk, Map<Node, Hosts>>} */
const hostsByRoot = new WeakMap();

/** @param {Walk} walk @param {Element} element @param {keyof Hosts} kind */
function isHost(walk, element, kind) {
  let roots = hostsByRoot.get(walk);
  if (!roots) hostsByRoot.set(walk, (roots = new Map()));
  const root = shadowRoots.size ? element.getRootNode() : document;
  let hosts = roots.get(root);
  if (!hosts) roots.set(root, (hosts = hostsIn(/** @type {Document | ShadowRoot} */ (root))));
  return !!hosts[kind] && matchesSafely(element, hosts[kind]);
}

/** @param {Document | ShadowRoot} root @returns {Hosts} */
function hostsIn(root) {
  const all = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(hostsOfSheet);
  const selector = (/** @type {keyof Hosts} */ kind) => {
    const hosts = new Set(all.filter((host) => host[0] === kind).map((host) => host[1]));
    return hosts.size ? `:is(${[...hosts].join(",")})` : "";
  };
  return {
    hover: selector("hover"),
    words: selector("words"),
    cover: selector("cover"),
    firstLine: selector("firstLine"),
  };
}

/** @param {CSSStyleSheet} sheet @returns {[keyof Hosts, string][]} */
function hostsOfSheet(sheet) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return LIKELY_HOSTS;
  }
  let known = readSheets.get(sheet);
  if (known?.count !== rules.length)
    readSheets.set(sheet, (known = { count: rules.length, hosts: [...hostsOfRules(rules, "")] }));
  return known.hosts;
}

/** @param {CSSRuleList} rules @param {string} outer the selector that they are nested in
 * @returns {Generator<[keyof Hosts, string]>} */
function* hostsOfRules(rules, outer) {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      const list = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
      if (list.includes("::") || list.includes(":hover")) yield* hostsOfRule(list, rule.style);
      if (rule.cssRules.length) yield* hostsOfRules(rule.cssRules, list);
    } else if (rule instanceof CSSGroupingRule) {
      yield* hostsOfRules(rule.cssRules, outer);
    } else if (rule instanceof CSSImportRule && rule.styleSheet) {
      yield* hostsOfSheet(rule.styleSheet);
    }
  }
}

/** @param {string} list @param {CSSStyleDeclaration} style @returns {Generator<[keyof Hosts, string]>} */
function* hostsOfRule(list, style) {
  for (const selector of list.match(SELECTOR) ?? []) {
    const hovered = /^(.*?):hover(\)?) ./.exec(selector);
    if (hovered && /display|visibility|opacity|height/.test(style.cssText))
      yield ["hover", hovered[1] + hovered[2]];
    const pseudo = PSEUDO.exec(selector);
    if (!pseudo) continue;
    const host = selector.slice(0, pseudo.index).replace(/(^|\s)$/, "$1*");
    if (pseudo[1] === "first-line") yield ["firstLine", host];
    else if (/attr\(|"[^"]*[\p{L}\p{N}\p{Sc}]/u.test(style.content.replace(/url\(.*\)/, "")))
      yield ["words", host];
    if (style.position === "absolute") yield ["cover", host];
  }
}
