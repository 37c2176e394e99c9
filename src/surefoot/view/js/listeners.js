// What an element listens for, and whose clicks it handles on their behalf.

/** @typedef {{types: string, delegated: string[]}} Listeners */

/** @type {Listeners} */
const NO_LISTENERS = { types: "", delegated: [] };
const MAX_SOURCE = 20000;
// A test of an event's target, in a handler's source: what stands before it, the test, and what follows.
const TARGET_TEST =
  /(!\s*)?((?:[\w$]+\.|\$\()*[\w$]+)\)?\??\.(?:(closest|matches|is|hasClass|classList\??\.contains|[gh][ea][ts]Attribute)(?:\?\.)?\(\s*(["'`])(.+?)\4\s*\)|(id|className|tagName|nodeName)\s*([!=])==?\s*["'`]([\w-]+)["'`]|dataset\??\.(\w+))(?=([^]{0,60}))/g;

// Of bare tags, only items and icons are targets; a handler that names others keeps statistics.
const PARTICULAR = /[.#=]|\[data-|\b(li|tr|td|th|img|svg|i)$/i;

/** @type {Map<string, Listeners>} by the page's answer */
const knownListeners = new Map();

/** @param {EventTarget} target @returns {Listeners} */
function listenersOf(target) {
  const heard = readListeners(askPage(target, "listeners"));
  if (target !== document) return heard;
  return { ...heard, delegated: [...heard.delegated, ...listenersOf(window).delegated] };
}

/** @param {string} answer */
function readListeners(answer) {
  let heard = answer ? knownListeners.get(answer) : NO_LISTENERS;
  if (heard) return heard;
  const [head, ...sources] = answer.split("\0");
  const [types, ...named] = head.split("\n");
  const selectors = [...new Set([...named, ...sources.flatMap(selectorsIn)])].filter(Boolean);
  heard = {
    // A framework's root listens to everything, which says nothing about it.
    types:
      types.split(" ").length > 25
        ? ""
        : types
            .replace(/onPointerEnter|\$\$|__|\bon(?=[A-Z])/g, "")
            .toLowerCase()
            .replace("doubleclick", "dblclick"),
    // As one selector, it costs each element one match.
    delegated: [selectors.filter((one) => CSS.supports(`selector(:is(${one}))`)).join()].filter(
      Boolean,
    ),
  };
  if (knownListeners.size > 500) knownListeners.clear();
  knownListeners.set(answer, heard);
  return heard;
}

/** The elements that a handler looks for under the pointer. @param {string} source */
function selectorsIn(source) {
  if (!source.includes("target")) return [];
  source = source.slice(0, MAX_SOURCE).replace(/[\w$.]{100,}/g, "");
  const aliases = [
    ...source.matchAll(/([\w$]+)\s*=\s*[\w$]+\.target\s*[,;\n]|target:\s*([\w$]+)/g),
  ];
  const names = ["target", ...aliases.map((alias) => alias[1] ?? alias[2])];
  return [...source.matchAll(TARGET_TEST)].flatMap((match) => {
    const [, not, subject, method, , argument, property, sign, value, data, after] = match;
    if (!names.includes(subject.replace(/.*[.(]/, ""))) return [];
    // One that acts on all but these, as to close a menu, is no handler of theirs.
    const leaves = /^\s*\)\s*\{?\s*return\s*[;}\n]/.test(after);
    const otherwise = /^\s*\|\|(?!\s*[\w$.?]+\.(closest|matches|classList|dataset|id)\b)/.test(
      after,
    );
    if ((!!not || sign === "!") !== (leaves || otherwise)) return [];
    if (data) return `[data-${data.replace(/[A-Z]/g, "-$&").toLowerCase()}]`;
    if (/Attribute/.test(method)) return argument.startsWith("data-") ? `[${argument}]` : [];
    const mark = property === "id" ? "#" : /class/i.test(property ?? method) ? "." : "";
    const selector = mark + (value ?? argument);
    return selector.split(/,(?![^([]*[)\]])/).filter((part) => PARTICULAR.test(part.trim()));
  });
}
