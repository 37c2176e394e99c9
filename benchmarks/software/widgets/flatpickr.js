import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";

document.body.innerHTML = `
  <p><label>Arrival <input id="arrival"></label></p>
  <p><label>Birthday <input id="birthday"></label></p>
  <p><label>Holiday <input id="holiday" size="30"></label></p>`;
const pickers = {
  arrival: flatpickr("#arrival", { defaultDate: "2030-03-10" }),
  birthday: flatpickr("#birthday", { allowInput: true }),
  holiday: flatpickr("#holiday", { mode: "range", minDate: "2030-07-01", maxDate: "2030-07-31" }),
};
window.picked = (id) => pickers[id].selectedDates.map((day) => flatpickr.formatDate(day, "Y-m-d"));
