import $ from "jquery";
import install from "select2";
import "select2/dist/css/select2.css";

install(window, $);
const regions = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const codes = letters.flatMap((first) => letters.map((second) => first + second));
const countries = codes.filter((code) => regions.of(code)).map((id) => ({ id, text: regions.of(id) }));
const owners = ["Maria Costa", "Mario Rossi", "Noor Khan"];

document.body.innerHTML = `
  <p><label for="country">Country</label> <select id="country"><option></option></select></p>
  <p><label for="toppings">Toppings</label> <select id="toppings" multiple></select></p>
  <p><label for="owner">Owner</label> <select id="owner"></select></p>`;
$("#country").select2({ data: countries, placeholder: "Choose one", width: "300px" });
$("#toppings").select2({ data: ["Basil", "Capers", "Olives", "Onion"], width: "300px" });
$("#owner").select2({
  width: "300px",
  minimumInputLength: 2,
  ajax: {
    delay: 250,
    transport({ data }, answer) {
      const found = owners.filter((name) => name.toLowerCase().includes(data.term.toLowerCase()));
      setTimeout(() => answer({ results: found.map((id) => ({ id, text: id })) }), 150);
    },
  },
});
window.chosen = (id) => $(`#${id}`).val();
