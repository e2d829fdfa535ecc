// The setlist. Scenes are recalled by number, since a name need not survive the trip as JSON.

import { find, notify } from "./dom.js";
import { on, send } from "./link.js";

export function buildScenes() {
  const list = /** @type {HTMLSelectElement} */ (find("#scene"));
  let current = 0;
  const show = () => {
    list.selectedIndex = current;
    find("#previous").toggleAttribute("disabled", current <= 1);
    find("#next").toggleAttribute("disabled", current >= list.length - 1);
  };
  on("/scenes", (...names) => {
    const none = new Option(names.length ? "choose" : "none saved");
    none.disabled = true;
    list.replaceChildren(none, ...names.map((name) => new Option(String(name))));
    show();
  });
  on("/scene", (number) => {
    current = Number(number);
    show();
  });
  on("/error", show);
  list.onchange = () => send("/scene", list.selectedIndex);
  for (const way of ["previous", "next"]) find(`#${way}`).onclick = () => send("/scene", way);

  const name = /** @type {HTMLInputElement} */ (find("#save input"));
  find("#save").onsubmit = (event) => {
    event.preventDefault();
    send("/save", ...(name.value ? [name.value] : []));
  };
  on("/saved", (saved) => {
    name.value = "";
    notify(`saved ${saved}`);
  });
}
