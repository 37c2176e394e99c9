// Disarms a page's speculation rules, whose requests the browser lets nobody pause.
{
  /** @param {Element} script */
  const disarm = (script) => {
    if (script.getAttribute("type")?.trim().toLowerCase() !== "speculationrules") return;
    script.setAttribute("type", "text/plain");
    script.replaceWith(script); // rules that have been read are dropped only when they leave
  };
  /** @param {Node} node */
  const search = (node) => {
    if (node instanceof HTMLScriptElement) disarm(node);
    else if (node instanceof Element) node.querySelectorAll("script[type]").forEach(disarm);
  };
  // This runs before the browser acts on rules that were added in the same task.
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      if (target instanceof HTMLScriptElement) disarm(target);
      addedNodes.forEach(search);
    }
  }).observe(document, { childList: true, subtree: true });
  document.childNodes.forEach(search);
}
