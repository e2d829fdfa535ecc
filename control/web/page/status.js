// Clock and health, at a glance.

import { find, setText } from "./dom.js";
import { showPlayhead } from "./grid.js";

/** @typedef {Record<string, import("./link.js").Argument>} Status */

const RECENT_MS = 10000;
const COUNTERS = { xruns: "Xrun", late_bars: "Model late", dropped: "Events lost" };

/** @type {Status} */
let last = {};
let recent = { text: "", until: 0 };

/**
 * The worst that is wrong. A counter only matters just after it has gone up.
 * @param {Status} status
 * @returns {[string, string]} A level and its text.
 */
function health(status) {
  if (!status.jack) return ["bad", "No JACK"];
  if (status.clock === "coasting") return ["bad", "Clock lost"];
  if (performance.now() < recent.until) return ["warn", recent.text];
  if (!status.disk_ok) return ["warn", "Can't save"];
  if (status.echo) return ["warn", "MIDI loop"];
  if (Number(status.load) > 0.7) return ["warn", "High load"];
  return ["ok", "OK"];
}

/** @param {string} trouble What is wrong with the connection, or "". */
export function showHealth(trouble) {
  const [level, text] = trouble ? ["bad", trouble] : health(last);
  document.body.classList.toggle("live", !trouble);
  find("#health").dataset.level = level;
  setText(find("#health"), text);
}

/** @param {import("./link.js").Argument[]} pairs The arguments of `/status`. */
export function showStatus(...pairs) {
  /** @type {Status} */
  const status = {};
  for (let at = 0; at < pairs.length; at += 2) status[pairs[at]] = pairs[at + 1];
  for (const [counter, text] of Object.entries(COUNTERS)) {
    if (status[counter] > last[counter]) recent = { text, until: performance.now() + RECENT_MS };
  }
  last = status;

  const playing = status.playing === 1;
  document.body.classList.toggle("playing", playing);
  document.body.classList.toggle("pending", status.scene_pending === 1);
  find("footer [data-address='/fill']").classList.toggle("busy", status.fill === 1);
  showPlayhead(playing ? Number(status.step) : -1);
  setText(find("#transport"), playing ? "stop" : "start");
  setText(find("#position"), `${status.bar}.${status.beat}`);
  setText(find("#tempo"), `${Number(Number(status.tempo).toFixed(1))} bpm · ${status.meter}`);
  const lead = status.clock === "coasting" ? "coasting" : `${status.clock} clock`;
  setText(find("#lead"), status.scene ? `${lead} · ${status.scene}` : lead);
  const figures = [
    `${status.period} frames at ${status.rate} Hz`,
    status.realtime ? "real-time" : "not real-time",
    `load ${Math.round(Number(status.load) * 100)}%`,
    `${status.xruns} xruns`,
    `${status.late_bars} late bars`,
    `${status.model} model`,
  ];
  setText(find("#figures"), figures.join(" · "));
}
