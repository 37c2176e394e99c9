import Sortable from "sortablejs";

const list = (id, items) =>
  `<ul id="${id}">${items.map((item) => `<li data-id="${item}">${item}</li>`).join("")}</ul>`;
document.body.innerHTML = `
  <style>ul { width: 240px; padding: 8px } li { padding: 10px; border: 1px solid; list-style: none }</style>
  <h2>To do</h2>${list("todo", ["Plan", "Build", "Test", "Ship"])}
  <h2>Done</h2>${list("done", ["Hire"])}`;
// Native drag and drop, or with ?pointer the library's own, made of pointer events.
const options = { group: "board", animation: 150, forceFallback: location.search === "?pointer" };
const lists = ["todo", "done"].map((id) => new Sortable(document.getElementById(id), options));
window.order = () => lists.map((sortable) => sortable.toArray());
