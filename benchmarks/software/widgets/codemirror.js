import { basicSetup, EditorView } from "codemirror";

document.body.innerHTML = "<h1>Script</h1>";
window.editor = new EditorView({
  doc: "print('old')\nprint('older')",
  extensions: [basicSetup, EditorView.contentAttributes.of({ "aria-label": "Source" })],
  parent: document.body,
});
