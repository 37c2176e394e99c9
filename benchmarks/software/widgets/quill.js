import Quill from "quill";
import "quill/dist/quill.snow.css";

document.body.innerHTML = `<h1>Message</h1><div id="editor"><p>An old draft.</p></div>`;
window.quill = new Quill("#editor", { theme: "snow", placeholder: "Write a message" });
