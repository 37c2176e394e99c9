// The address names the current step, so that a step can be linked to.
const steps = [...document.querySelectorAll("section")];
const links = [...document.querySelectorAll("nav a")];
/** @type {Record<string, number>} */
const moves = { ArrowRight: 1, j: 1, ArrowLeft: -1, k: -1 };

const current = () => steps.findIndex((step) => `#${step.id}` === location.hash);

function markCurrent() {
  const at = current();
  links.forEach((link, index) => (link.ariaCurrent = index === at ? "step" : null));
}

addEventListener("hashchange", markCurrent);
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "v") {
    steps[Math.max(current(), 0)]?.querySelector("details")?.toggleAttribute("open");
  } else if (event.key in moves) {
    const next = steps[current() + moves[event.key]];
    if (next) location.replace(`#${next.id}`);
  }
});
markCurrent();
