// The page in Chromium, against the real daemon.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { becomes, DESKTOP, PHONE, Rig } from "./rig.js";

const RED = "#ff4d57";
const rig = new Rig();

/** @typedef {import("playwright-core").Page} Page */
/** @type {(page: Page, voice: string, step: number) => import("playwright-core").Locator} */
const cell = (page, voice, step) => page.locator(`[data-voice=${voice}] .cell`).nth(step);
/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const button = (page, name) => page.getByRole("button", { name, exact: true });
/** @param {import("playwright-core").Locator} element */
const ink = (element) =>
  element.evaluate((each) => each.computedStyleMap().get("--ink").toString());
/** @type {(voice: string, step: number) => Promise<number>} */
const velocity = async (voice, step) => Number((await rig.osc("/pattern", voice))[step + 1]);
/** @type {(address: string, value: string) => Promise<void>} */
const daemonHas = (address, value) => becomes(() => rig.osc(address), [value]);

describe("the page", () => {
  /** @type {Page} */
  let desk;
  /** @type {Page} */
  let phone;

  before(async () => {
    await rig.open();
    await rig.osc("/pattern", "ride", "................");
    desk = await rig.page(DESKTOP);
    phone = await rig.page(PHONE);
  });
  after(() => rig.close());

  it("has a widget for every value and button of the control table", async () => {
    const leaves = (node) => (node.CONTENTS ? Object.values(node.CONTENTS).flatMap(leaves) : node);
    const table = leaves(await (await fetch(rig.origin)).json());
    const wanted = table.filter((row) => row.TAGS[0] !== "command").map((row) => row.FULL_PATH);
    const shown = await desk.$$eval("[data-address]", (all) => all.map((el) => el.dataset.address));
    assert.deepEqual(shown.sort(), wanted.sort());
  });

  it("turns knobs, and shows what OSC and other pages turn", async () => {
    const density = (page) => page.getByRole("slider", { name: "density" }).first();
    await phone.tap("[data-address='/density']", { position: { x: 140, y: 20 } });
    const turned = await density(phone).inputValue();
    assert.ok(turned > 0.7 && turned < 0.85, turned);
    await daemonHas("/density", turned);
    await becomes(() => density(desk).inputValue(), turned);

    await button(phone, "groove").tap();
    await daemonHas("/mode", "groove");
    await phone.getByLabel("style").selectOption("reggae");
    await daemonHas("/style", "reggae");
    await rig.osc("/density", "0.5");
    await rig.osc("/mode", "follow");
    await becomes(() => density(phone).inputValue(), "0.5");
    await becomes(() => button(phone, "follow").getAttribute("aria-pressed"), "true");
  });

  it("drags a knob sideways, and scrolls past it without turning it", async () => {
    const touch = await phone.context().newCDPSession(phone);
    const swipe = async (right, down) => {
      const box = await phone.locator("[data-address='/intensity']").boundingBox();
      for (let move = 0; move <= 4; ++move) {
        const point = { x: box.x + 30 + (right * move) / 4, y: box.y + 25 + (down * move) / 4 };
        const type = move ? "touchMove" : "touchStart";
        await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [point] });
      }
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await swipe(160, 0);
    await daemonHas("/intensity", "1");
    await rig.osc("/intensity", "0.5");
    await swipe(4, -80);
    await becomes(() => phone.$eval("main", (main) => main.scrollTop > 0), true);
    assert.deepEqual(await rig.osc("/intensity"), ["0.5"]);
  });

  it("says why a value is refused, and puts the old one back", async () => {
    await desk.fill("[data-address='/tempo'] input", "999");
    await desk.keyboard.press("Enter");
    await becomes(() => desk.textContent("#notice"), "tempo is 999; use 20 to 300");
    await becomes(() => desk.inputValue("[data-address='/tempo'] input"), "120");
  });

  it("edits cells, and locks cells and rows in red", async () => {
    await rig.osc("/pattern", "ride", "................");
    await becomes(() => cell(desk, "ride", 5).getAttribute("data-velocity"), "0");
    await cell(desk, "ride", 5).click();
    await becomes(() => velocity("ride", 5), 100);
    await becomes(() => cell(desk, "ride", 5).getAttribute("data-velocity"), "100");
    await cell(desk, "ride", 5).click();
    await becomes(() => velocity("ride", 5), 0);

    await cell(desk, "ride", 6).click({ modifiers: ["Shift"] });
    await becomes(() => ink(cell(phone, "ride", 6)), RED);
    assert.notEqual(await ink(cell(phone, "ride", 7)), RED);
    await desk.getByRole("rowheader", { name: "kick" }).click();
    await daemonHas("/kick/lock", "1");
    await becomes(() => ink(cell(phone, "kick", 9)), RED);
  });

  it("zooms on a phone before it edits, to cells that a thumb can hit", async () => {
    await cell(phone, "ride", 18).tap();
    const { width, height } = await cell(phone, "ride", 18).boundingBox();
    assert.ok(width >= 34 && height >= 44, `${width} by ${height}`);
    assert.equal(await velocity("ride", 18), 0);
    await button(phone, "ghost").tap();
    await cell(phone, "ride", 18).tap();
    await becomes(() => velocity("ride", 18), 40);
    assert.equal(await phone.$eval("main", (main) => main.scrollWidth - main.clientWidth), 0);
  });

  it("works from the keyboard", async () => {
    await desk.getByRole("slider", { name: "creativity" }).press("Home");
    await daemonHas("/creativity", "0");
    await desk.getByRole("rowheader", { name: "crash" }).focus();
    for (const key of ["ArrowDown", "End", "ArrowLeft", "Enter", "l"]) {
      await desk.keyboard.press(key);
    }
    const label = () => cell(desk, "ride", 30).getAttribute("aria-label");
    await becomes(label, "ride, step 31, velocity 100, locked");
    await desk.keyboard.press("Tab");
    assert.equal(await desk.textContent(":focus"), "ghost");
  });

  it("downloads the loop as MIDI", async () => {
    const [download] = await Promise.all([desk.waitForEvent("download"), desk.click("#download")]);
    assert.equal(download.suggestedFilename(), "ghostnote-loop.mid");
    assert.equal(readFileSync(await download.path(), "latin1").slice(0, 4), "MThd");
  });

  it("keeps scene names as text, and recalls them", async () => {
    const name = `<img src=x> "&amp;" ../ü`;
    await phone.getByLabel("Scene name").fill(name);
    await button(phone, "save scene").tap();
    await becomes(() => phone.textContent("#notice"), `saved ${name}`);
    await rig.osc("/swing", "0.5");
    await rig.osc("/save", "verse");
    await becomes(() => desk.locator("#scene option").allTextContents(), ["choose", name, "verse"]);
    await desk.selectOption("#scene", { index: 1 });
    await daemonHas("/swing", "0");
    await becomes(() => phone.textContent("#lead"), `own clock · ${name}`);
    assert.equal(await phone.locator("img").count(), 0);
    await button(phone, "Next scene").tap();
    await daemonHas("/swing", "0.5");
  });

  it("starts, moves the playhead, captures taps, fills and stops", async () => {
    await button(desk, "ghost").press("s");
    await desk.waitForSelector("[data-voice=kick] .cell:nth-child(n + 5).now");
    await phone.tap("#pad");
    await desk.waitForSelector(".you .cell[data-velocity='100']");
    // A short fill fits between two of Playwright's looks, so the page keeps watch itself.
    await button(desk, "fill").evaluate((fill) => {
      const mark = () => fill.matches(".busy") && fill.setAttribute("data-was-busy", "");
      new globalThis.MutationObserver(mark).observe(fill, { attributeFilter: ["class"] });
    });
    await button(phone, "fill").tap();
    await desk.waitForSelector("footer [data-was-busy]");
    await phone.tap("#transport");
    await becomes(() => rig.status("playing"), "0");
    await becomes(() => desk.locator(".cell.now").count(), 0);
  });

  it("reconnects by itself, and says when the link is out of date", async () => {
    const health = () => phone.textContent("#health");
    await rig.stopDaemon();
    await becomes(health, "Reconnecting");
    await rig.startDaemon("another");
    await becomes(health, "Needs the new link");
    await rig.stopDaemon();
    await rig.startDaemon();
    await rig.osc("/style", "jazz");
    await becomes(() => phone.getByLabel("style").inputValue(), "jazz");
    await phone.waitForSelector("body.live");
  });

  it("notices a line that has gone silent", async () => {
    rig.daemon.kill("SIGSTOP");
    await becomes(() => phone.textContent("#health"), "Reconnecting").finally(() =>
      rig.daemon.kill("SIGCONT"),
    );
    await phone.waitForSelector("body.live");
  });

  it("threw nothing, and fetched nothing from outside", () => assert.deepEqual(rig.faults, []));
});
