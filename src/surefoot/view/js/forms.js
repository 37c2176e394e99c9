// A form's fields hide its own properties: with <input name="firstChild">, form.firstChild is that
// input, in every world. So the flat tree holds a stand-in for each form, which reads past them.

/** @type {WeakMap<object, HTMLFormElement>} */
const standIns = new WeakMap();
/** @type {WeakMap<object, HTMLFormElement>} */
const realForms = new WeakMap();

/** @template {Node | null} T @param {T} node @returns {T} */
function unshadowed(node) {
  if (!(node instanceof HTMLFormElement) || realForms.has(node)) return node;
  if (!standIns.has(node)) {
    const standIn = new Proxy(node, {
      get(form, key) {
        const value = Reflect.get(HTMLFormElement.prototype, key, form);
        return typeof value === "function" ? value.bind(form) : value;
      },
    });
    standIns.set(node, standIn);
    realForms.set(standIn, node);
  }
  return /** @type {any} */ (standIns.get(node));
}

// The two functions of the browser that the observer passes a form to. This world has its own copies.
{
  const { getComputedStyle: styleOf } = window;
  const { contains } = Node.prototype;
  window.getComputedStyle = (element, pseudo) => styleOf(realForms.get(element) ?? element, pseudo);
  Node.prototype.contains = function (node) {
    return contains.call(this, node && (realForms.get(node) ?? node));
  };
}
