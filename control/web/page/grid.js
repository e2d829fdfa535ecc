// The loop: a row for each voice, and one for the captured groove.

import { find, findAll, make, setPressed, spoken } from "./dom.js";
import { on, send } from "./link.js";

const STEPS = 32;
const PART_STEPS = 8; // As many as a thumb can tell apart across a phone.
const PARTS = STEPS / PART_STEPS;
const WHOLE = -1;

const narrow = matchMedia("(max-width: 959.9px)");
/** @type {HTMLElement[][]} Every row's elements, by step. */
const rows = [];
/** @type {HTMLElement[][]} What the arrow keys reach: each voice's name, then its cells. */
const stops = [];
/** @type {HTMLElement[]} */
const partButtons = [];
let shownPart = WHOLE;
let playhead = -1;

const steps = Array.from({ length: STEPS }, (_, step) => step);
/** @param {number} step */
const partOf = (step) => Math.floor(step / PART_STEPS);
/** @param {number} step Gives its bar and beat. */
const beatOf = (step) => `${Math.floor(step / 16) + 1}.${(Math.floor(step / 4) % 4) + 1}`;
/** @param {number} step */
const cellClass = (step) => (step % 8 < 4 ? "cell shaded" : "cell");

/** @param {number} part */
function zoomTo(part) {
  shownPart = part;
  find("#loop").classList.toggle("zoomed", part !== WHOLE);
  partButtons.forEach((button, index) => setPressed(button, index - 1 === part));
  for (const row of rows) {
    row.forEach((cell, step) => cell.classList.toggle("away", partOf(step) !== part));
  }
  // The tab key's one way into the grid must stay in sight.
  if (part !== WHOLE && !find("#grid [tabindex='0']:not(.away)")) setStop(stops[0][0]);
}

/** @param {HTMLElement} element */
function setStop(element) {
  for (const stop of stops.flat()) stop.tabIndex = stop === element ? 0 : -1;
}

/**
 * @param {HTMLElement} cell
 * @param {number} velocity
 */
function paint(cell, velocity) {
  cell.dataset.velocity = String(velocity);
  cell.style.setProperty("--height", velocity ? `${Math.round(15 + velocity / 1.49)}%` : "0");
}

/**
 * @param {string} kind
 * @param {HTMLElement} name
 * @param {HTMLElement[]} cells
 */
function addRow(kind, name, cells) {
  const row = make("div", { class: kind, role: "row" }, name, ...cells);
  find("#grid").append(row);
  rows.push(cells);
  return row;
}

/**
 * Cells too small to aim at are not edited: a touch there zooms in.
 * @param {MouseEvent} event
 * @param {number} step
 */
function zoomsInstead(event, step) {
  const zooms = narrow.matches && shownPart === WHOLE && event.detail > 0;
  if (zooms) zoomTo(partOf(step));
  return zooms;
}

/**
 * @param {string} voice
 * @param {number} step
 */
function makeCell(voice, step) {
  const cell = make("button", { class: cellClass(step), role: "gridcell" });
  const lock = () => send("/cell", voice, step, cell.matches(".locked") ? "unlock" : "lock");
  cell.onclick = (event) => {
    if (zoomsInstead(event, step)) return;
    const tool = find("#tools [aria-pressed=true]").dataset.tool;
    if (tool === "lock" || event.shiftKey) lock();
    else send("/cell", voice, step, Number(cell.dataset.velocity) ? 0 : Number(tool));
  };
  cell.onkeydown = (event) => {
    if (event.key.toLowerCase() === "l" && !event.ctrlKey && !event.metaKey) lock();
  };
  return cell;
}

/** @param {string} voice */
function addVoice(voice) {
  const attributes = { class: "name", role: "rowheader", title: "Locks the row" };
  const name = make("button", attributes, spoken(voice));
  const cells = steps.map((step) => makeCell(voice, step));
  const row = addRow("", name, cells);
  row.dataset.voice = voice;
  stops.push([name, ...cells]);

  name.onclick = (event) => {
    if (!zoomsInstead(event, 0)) send(`/${voice}/lock`, row.matches(".locked") ? 0 : 1);
  };
  on(`/${voice}/lock`, (locked) => {
    row.classList.toggle("locked", locked === 1);
    name.setAttribute("aria-label", spoken(voice) + (locked ? ", locked" : ""));
  });
  on(`/${voice}/mute`, (muted) => row.classList.toggle("muted", muted === 1));

  /**
   * @param {string} address
   * @param {(cell: HTMLElement, value: number) => void} show
   */
  const follow = (address, show) =>
    on(address, (whose, ...values) => {
      if (whose !== voice) return;
      cells.forEach((cell, step) => {
        show(cell, Number(values[step]));
        const state = `velocity ${cell.dataset.velocity}${cell.matches(".locked") ? ", locked" : ""}`;
        cell.setAttribute("aria-label", `${spoken(voice)}, step ${step + 1}, ${state}`);
      });
    });
  follow("/pattern", paint);
  follow("/locks", (cell, locked) => cell.classList.toggle("locked", locked === 1));
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const here = /** @type {HTMLElement} */ (event.target);
  const row = stops.findIndex((each) => each.includes(here));
  const column = stops[row].indexOf(here);
  /** @type {Record<string, [number, number] | undefined>} */
  const moves = {
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    Home: [row, 0],
    End: [row, STEPS],
  };
  const move = moves[event.key];
  if (!move) return;
  event.preventDefault();
  const there = stops[move[0]]?.[move[1]];
  if (there && shownPart !== WHOLE && move[1] > 0) zoomTo(partOf(move[1] - 1));
  there?.focus();
}

/** @param {string[]} voices */
export function buildGrid(voices) {
  const counts = steps.map((step) => make("span", {}, step % 4 ? "" : beatOf(step)));
  addRow("ruler", make("span"), counts).setAttribute("aria-hidden", "true");
  voices.forEach(addVoice);
  const groove = steps.map((step) => make("span", { class: cellClass(step) }));
  addRow("you", make("span", { class: "name", role: "rowheader" }, "you"), groove);
  on("/groove", (...values) => groove.forEach((cell, step) => paint(cell, Number(values[step]))));

  for (let part = WHOLE; part < PARTS; ++part) {
    const button = make("button", {}, part === WHOLE ? "all" : beatOf(part * PART_STEPS));
    button.onclick = () => zoomTo(part);
    partButtons.push(button);
  }
  find("#zoom").append(...partButtons);
  const tools = findAll("#tools button");
  for (const tool of tools) {
    tool.onclick = () => tools.forEach((each) => setPressed(each, each === tool));
  }
  const grid = find("#grid");
  grid.onkeydown = moveFocus;
  grid.addEventListener("focusin", (event) => setStop(/** @type {HTMLElement} */ (event.target)));
  setStop(stops[0][1]);
  zoomTo(WHOLE);
}

/** @param {number} step -1 for none. */
export function showPlayhead(step) {
  for (const row of rows) {
    row[playhead]?.classList.remove("now");
    row[step]?.classList.add("now");
  }
  partButtons.slice(1).forEach((each, part) => each.classList.toggle("now", part === partOf(step)));
  playhead = step;
}
