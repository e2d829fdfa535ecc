// The real daemon and Debian's Chromium. page_test.cpp names the program and a private JACK server.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 860 } };

const [PROGRAM, JACK_SERVER] = process.argv.slice(2);
const PATIENCE_MS = 20000; // Only there to end a failed test.

/**
 * Reads until it gets what is expected.
 * @param {() => Promise<unknown>} read
 * @param {unknown} expected
 */
export async function becomes(read, expected) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** @returns {Promise<number>} */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class Rig {
  folder = mkdtempSync(join(tmpdir(), "ghostnote-"));
  token = "back stage&1";
  /** @type {string[]} Scripts that threw, and requests that went to any other host. */
  faults = [];

  async open() {
    const port = await freePort();
    this.origin = `http://127.0.0.1:${port}`;
    this.link = `${this.origin}/?token=${encodeURIComponent(this.token)}`;
    this.sets = [
      `osc.port=${port}`,
      `web.port=${port}`,
      `jack.server=${JACK_SERVER}`,
      `state.dir=${this.folder}`,
      "alsa.inputs=",
    ].flatMap((set) => ["--set", set]);
    this.browser = await chromium.launch({
      executablePath: "/usr/bin/chromium",
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
    });
    await this.startDaemon();
  }

  async close() {
    await this.browser?.close();
    await this.stopDaemon();
    rmSync(this.folder, { recursive: true });
  }

  async startDaemon(token = this.token) {
    const command = [PROGRAM, "run", ...this.sets, "--set", `web.token=${token}`];
    this.daemon = spawn("setpriv", ["--pdeathsig", "TERM", ...command], { stdio: "inherit" });
    await becomes(() => this.status("jack"), "1");
  }

  async stopDaemon() {
    if (!this.daemon?.kill("SIGTERM")) return;
    assert.deepEqual(await once(this.daemon, "exit"), [0, null]);
  }

  /**
   * Sends OSC, and gives the words of the reply after its address.
   * @param {string[]} message
   */
  async osc(...message) {
    const { stdout } = await promisify(execFile)(PROGRAM, ["send", ...this.sets, ...message]);
    return stdout.trim().split(" ").slice(1);
  }

  /** @param {string} key */
  async status(key) {
    const words = await this.osc("/status");
    return words[words.indexOf(key) + 1];
  }

  /** @param {import("playwright-core").BrowserContextOptions} device */
  async page(device) {
    const page = await this.browser.newPage(device);
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("request", (request) => {
      if (!request.url().startsWith(this.origin)) this.faults.push(request.url());
    });
    await page.goto(this.link);
    await page.waitForSelector("body.live");
    return page;
  }
}
