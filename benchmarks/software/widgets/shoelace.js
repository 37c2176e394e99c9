import "@shoelace-style/shoelace/dist/shoelace.js";
import "@shoelace-style/shoelace/dist/themes/light.css";

document.body.innerHTML = `
  <form style="width: 420px">
    <sl-input name="project" label="Project" help-text="Shown to everyone" required></sl-input>
    <sl-input name="token" label="Token" type="password" value="tk-93f1c2" password-toggle></sl-input>
    <sl-select name="plan" label="Plan" value="free">
      <sl-option value="free">Free</sl-option>
      <sl-option value="team">Team</sl-option>
      <sl-option value="business">Business</sl-option>
    </sl-select>
    <sl-checkbox name="private">Private</sl-checkbox>
    <sl-switch name="alerts">Alerts</sl-switch>
    <sl-radio-group name="region" label="Region" value="eu">
      <sl-radio value="eu">Europe</sl-radio>
      <sl-radio value="asia">Asia</sl-radio>
    </sl-radio-group>
    <sl-details summary="Advanced"><sl-textarea name="notes" label="Notes"></sl-textarea></sl-details>
    <sl-button type="submit">Create</sl-button>
    <sl-dropdown>
      <sl-button slot="trigger" caret>More</sl-button>
      <sl-menu><sl-menu-item>Archive</sl-menu-item></sl-menu>
    </sl-dropdown>
  </form>
  <sl-dialog label="Archive the project?">
    Nobody can change it afterwards.
    <sl-button slot="footer" id="confirm">Yes, archive</sl-button>
  </sl-dialog>`;
const dialog = document.querySelector("sl-dialog");
document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  window.created = Object.fromEntries(new FormData(event.target));
});
document.querySelector("sl-menu").addEventListener("sl-select", () => dialog.show());
document.querySelector("#confirm").addEventListener("click", () => {
  window.archived = true;
  dialog.hide();
});
