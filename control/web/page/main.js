// Puts the page together, and connects it.

import { buildControls } from "./controls.js";
import { find, findAll, notify, onStrike } from "./dom.js";
import { buildGrid } from "./grid.js";
import { on, send, stayConnected, url } from "./link.js";
import { buildScenes } from "./scenes.js";
import { showHealth, showStatus } from "./status.js";

let built = false;

/** @param {AbortSignal} signal */
async function buildFromTable(signal) {
  if (built) return;
  const table = await (await fetch(url("/"), { signal })).json();
  built = true;
  buildGrid(buildControls(table.CONTENTS));
  find("footer [data-address='/fill']").setAttribute("aria-keyshortcuts", "f");
}

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
  const typing = /** @type {Element} */ (event.target).matches("select, input:not([type=range])");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  for (const button of findAll("[aria-keyshortcuts]")) {
    const keys = button.getAttribute("aria-keyshortcuts")?.split(" ");
    if (keys?.includes(event.key.toLowerCase())) button.click();
  }
}

buildScenes();
find("#transport").onclick = () => send(document.body.matches(".playing") ? "/stop" : "/start");
find("#keep").onclick = () => send("/keep");
find("#download").setAttribute("href", url("/loop.mid"));
onStrike(find("#pad"), () => send("/note"));
document.addEventListener("keydown", takeShortcut);

on("/status", showStatus);
on("/kept", (file) => notify(`kept as ${file}`));
on("/learned", (control) => notify(`learned ${control}`));
on("/error", (_address, reason) => notify(String(reason), true));
stayConnected(buildFromTable, showHealth);
