// A widget for each row of the control table, which comes as the daemon's OSCQuery tree.

import { find, findAll, make, onStrike, setPressed, spoken } from "./dom.js";
import { on, send, turn } from "./link.js";

/** @typedef {import("./link.js").Argument} Argument */
/**
 * @typedef {object} Control
 * @property {string} FULL_PATH
 * @property {string} DESCRIPTION
 * @property {[string]} [TAGS] Its kind. A voice has none.
 * @property {[{MIN: number, MAX: number, VALS: string[]}]} RANGE
 * @property {Record<string, Control>} [CONTENTS]
 */

const SETTLE_MS = 400;
const DRAG_PX = 8;

/**
 * Ties an input to its control. While it is being moved, the daemon's echoes would drag it back,
 * so they wait; afterwards it shows what the daemon has, whether or not that took the change.
 * @param {HTMLInputElement | HTMLSelectElement} input
 * @param {string} address
 * @param {() => void} paint
 */
function tie(input, address, paint = () => {}) {
  let known = "";
  let settling = 0;
  const show = () => {
    settling = 0;
    input.value = known;
    paint();
  };
  on(address, (value) => {
    known = String(typeof value === "number" ? Number(value.toFixed(2)) : value);
    if (!settling) show();
  });
  input.addEventListener(input.type === "range" ? "input" : "change", () => {
    paint();
    turn(address, input.value);
    clearTimeout(settling);
    settling = setTimeout(show, SETTLE_MS);
  });
}

/**
 * Moves `input` by a tap or a sideways drag on `tile`. A range input by itself would jump under a
 * finger that only lands on it to scroll.
 * @param {HTMLElement} tile
 * @param {HTMLInputElement} input
 */
function slideBy(tile, input) {
  let landedAt = 0;
  let dragging = false;
  /** @param {PointerEvent} event */
  const slide = (event) => {
    const { left, width } = tile.getBoundingClientRect();
    input.valueAsNumber = ((event.clientX - left) / width) * Number(input.max);
    input.dispatchEvent(new Event("input"));
  };
  tile.onpointerdown = (event) => {
    if (event.button !== 0) return;
    tile.setPointerCapture(event.pointerId);
    landedAt = event.clientX;
    dragging = false;
  };
  tile.onpointermove = (event) => {
    if (!tile.hasPointerCapture(event.pointerId)) return;
    dragging ||= Math.abs(event.clientX - landedAt) > DRAG_PX;
    if (dragging) slide(event);
  };
  tile.onpointerup = (event) => tile.hasPointerCapture(event.pointerId) && slide(event);
}

/** @typedef {(name: string, control: Control) => HTMLElement} Widget */

/** @type {Widget} */
function fader(name, { FULL_PATH, RANGE: [{ MAX }] }) {
  const input = make("input", { type: "range", max: `${MAX}`, step: "0.01", "aria-label": name });
  const output = make("output", { "aria-hidden": "true" });
  const tile = make("div", { class: "fader" }, make("span", {}, name), output, input);
  tie(input, FULL_PATH, () => {
    output.value = String(Math.round(input.valueAsNumber * 100));
    tile.style.setProperty("--share", `${(100 * input.valueAsNumber) / MAX}%`);
  });
  slideBy(tile, input);
  return tile;
}

/** @type {Widget} */
function field(name, { FULL_PATH, RANGE: [{ MIN, MAX, VALS }] }) {
  const input = VALS
    ? make("select", {}, ...VALS.map((value) => new Option(spoken(value), value)))
    : make("input", { type: "number", min: String(MIN), max: String(MAX), step: "any" });
  tie(input, FULL_PATH);
  return make("label", { class: "field" }, make("span", {}, name), input);
}

/** @type {Widget} */
function segments(name, { FULL_PATH, RANGE: [{ VALS }] }) {
  const buttons = VALS.map((choice) => {
    const segment = make("button", {}, spoken(choice));
    segment.onclick = () => send(FULL_PATH, choice);
    on(FULL_PATH, (value) => setPressed(segment, value === choice));
    return segment;
  });
  return make("div", { class: "segments", role: "group", "aria-label": name }, ...buttons);
}

/** @type {Widget} */
function toggle(name, { FULL_PATH }) {
  const element = make("button", {}, name);
  element.onclick = () => send(FULL_PATH, element.matches("[aria-pressed=true]") ? 0 : 1);
  on(FULL_PATH, (value) => setPressed(element, value === 1));
  return element;
}

/** @type {Widget} */
function button(name, { FULL_PATH }) {
  const element = make("button", {}, name);
  element.onclick = () => send(FULL_PATH);
  return element;
}

/** @type {Widget} */
function tapTempo(_name, { FULL_PATH }) {
  const element = make("button", { "aria-keyshortcuts": "t" }, "tap tempo");
  onStrike(element, () => send(FULL_PATH));
  return element;
}

/**
 * @param {string} name
 * @param {Control} control
 */
function widget(name, control) {
  const kind = control.TAGS?.[0];
  let build = field;
  if (kind === "button") build = name === "tap" ? tapTempo : button;
  if (kind === "switch") build = toggle;
  if (kind === "number" && control.RANGE[0].MIN === 0) build = fader;
  if (name === "mode") build = segments;
  const element = build(spoken(name), control);
  element.title = control.DESCRIPTION;
  element.dataset.address = control.FULL_PATH;
  return element;
}

/**
 * Fills the page with widgets, and gives the names of the voices.
 * @param {Record<string, Control>} table
 */
export function buildControls(table) {
  const rest = new Map(Object.entries(table));
  for (const place of findAll("[data-controls]")) {
    for (const name of (place.dataset.controls ?? "").split(" ")) {
      place.append(widget(name, table[name]));
      rest.delete(name);
    }
  }
  const voices = [];
  for (const [name, control] of rest) {
    if (control.CONTENTS) {
      voices.push(name);
      const heading = make("h2", {}, spoken(name));
      const widgets = Object.entries(control.CONTENTS).map((entry) => widget(...entry));
      const attributes = { class: "voice", role: "group", "aria-label": spoken(name) };
      find("#voices").append(make("div", attributes, heading, ...widgets));
    } else if (control.TAGS?.[0] !== "command") {
      find("#more").append(widget(name, control));
    }
  }
  return voices;
}
