// The line to the daemon: messages out, and a stream of messages in that mends itself.

/** @typedef {number | string} Argument */
/** @typedef {[string, ...Argument[]]} Message */

const SILENCE_MS = 4000; // The daemon speaks at least every 1.5 s.
const RETRY_MS = 500;
const REPLY_MS = 10000;

const token = new URLSearchParams(location.search).get("token");
const messages = new EventTarget();

/** @param {string} path */
export const url = (path) => (token ? `${path}?token=${encodeURIComponent(token)}` : path);

/**
 * @param {string} address
 * @param {(...values: Argument[]) => void} listener
 */
export function on(address, listener) {
  messages.addEventListener(address, (event) =>
    listener(.../** @type {CustomEvent<Argument[]>} */ (event).detail),
  );
}

/** @param {Message[]} list */
function deliver(list) {
  for (const [address, ...detail] of list) {
    messages.dispatchEvent(new CustomEvent(address, { detail }));
  }
}

/**
 * Never tries again: a fill that comes late is worse than none.
 * @param {Message} message
 */
export async function send(...message) {
  try {
    const response = await fetch(url("/send"), {
      method: "POST",
      body: JSON.stringify(message),
      signal: AbortSignal.timeout(REPLY_MS),
    });
    deliver(response.ok ? await response.json() : [["/error", message[0], await response.text()]]);
  } catch {
    deliver([["/error", message[0], `no answer from Ghostnote to ${message[0].slice(1)}`]]);
  }
}

/** @type {Map<string, Argument>} The newest value of each knob that has one on its way. */
const turning = new Map();

/**
 * Sends a knob's values in order, skipping those that a slow network has let go stale.
 * @param {string} address
 * @param {Argument} value
 */
export async function turn(address, value) {
  const busy = turning.has(address);
  turning.set(address, value);
  if (busy) return;
  for (let sent; sent !== turning.get(address); ) {
    sent = turning.get(address) ?? value;
    await send(address, sent);
  }
  turning.delete(address);
}

/**
 * @param {ReadableStream<Uint8Array>} body Server-sent events, each a list of messages.
 * @param {() => void} heard
 */
async function readEvents(body, heard) {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const events = (rest + decoder.decode(part.value, { stream: true })).split("\n\n");
    rest = events.pop() ?? "";
    heard();
    for (const event of events) deliver(JSON.parse(event.slice("data: ".length)));
  }
}

/**
 * Keeps the stream open while the page can be seen. A browser has only six connections to a host,
 * so a hidden tab gives its own up.
 * @param {(signal: AbortSignal) => Promise<void>} prepare Runs before each stream is read.
 * @param {(trouble: string) => void} report Gets "" while all is well.
 */
export async function stayConnected(prepare, report) {
  let attempt = new AbortController();
  document.addEventListener("visibilitychange", () => document.hidden && attempt.abort());
  for (;;) {
    while (document.hidden) {
      await new Promise((seen) => addEventListener("visibilitychange", seen, { once: true }));
    }
    attempt = new AbortController();
    const giveUp = () => attempt.abort();
    let watch = setTimeout(giveUp, SILENCE_MS);
    let trouble = "Reconnecting";
    try {
      const response = await fetch(url("/events"), { signal: attempt.signal });
      if (response.status === 401) trouble = "Needs the new link";
      if (response.status === 503) trouble = "Too many pages";
      if (response.ok && response.body) {
        await prepare(attempt.signal);
        await readEvents(response.body, () => {
          clearTimeout(watch);
          watch = setTimeout(giveUp, SILENCE_MS);
          report("");
        });
      }
    } catch (error) {
      console.debug("the stream ended:", error);
    }
    clearTimeout(watch);
    giveUp();
    report(trouble);
    await new Promise((later) => setTimeout(later, RETRY_MS));
  }
}
