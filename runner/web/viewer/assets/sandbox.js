// Runs a visitor's code where it can do nothing but answer. See sandbox-frame.js.

import { address, call, make } from "./page.js";

const timeoutSeconds = 5;
const loadingMS = 30_000;
/** The most characters that are taken of any text from the bot. */
const longestText = 30_000;

export class Sandbox {
  #frame = Object.assign(make("iframe", ""), { hidden: true, src: address("editor/sandbox") });
  #closing = new AbortController();

  /** Returns a sandbox that is ready for code, so that no delay of the server's is blamed on the bot. */
  static async open() {
    // A frame that fails to load does not say so.
    await call("editor/starters");
    const sandbox = new Sandbox();
    const [frame, signal] = [sandbox.#frame, AbortSignal.timeout(loadingMS)];
    frame.sandbox.add("allow-scripts");
    document.body.append(frame);
    const ready = await new Promise((resolve) => {
      addEventListener("message", ({ source }) => source === frame.contentWindow && resolve(true), { signal });
      signal.addEventListener("abort", () => resolve(false));
    });
    if (ready) return sandbox;
    sandbox.close();
    throw new Error("The server did not send the page in which a bot runs. Try again.");
  }

  get closed() {
    return this.#closing.signal.aborted;
  }

  /**
   * Sends the code, the first time, and after that a turn. One request may be open at a time.
   * A bot that takes too long is closed. Once it is, nothing is settled any more.
   * @param {string | {view: unknown, match: unknown}} request
   * @returns {Promise<Required<BotReport>>}
   */
  ask(request) {
    const answered = new AbortController();
    const signal = AbortSignal.any([answered.signal, this.#closing.signal]);
    return new Promise((resolve) => {
      // Counted in laps, so that time for which the whole browser stood still is not held against the bot.
      let laps = timeoutSeconds * 20;
      const timer = setInterval(() => {
        if (--laps > 0) return;
        this.close();
        resolve(sanitise({ error: `The bot was stopped after ${timeoutSeconds} s without an answer. Look for an endless loop.` }));
      }, 1000 / 20);
      signal.addEventListener("abort", () => clearInterval(timer));
      addEventListener("message", ({ source, data }) => {
        if (source !== this.#frame.contentWindow) return;
        answered.abort();
        resolve(sanitise(data ?? {}));
      }, { signal });
      this.#frame.contentWindow?.postMessage(request, "*");
    });
  }

  /** Removing the frame ends its worker, whatever that is doing. */
  close() {
    this.#closing.abort();
    this.#frame.remove();
  }
}

/**
 * The bot can forge a report, so nothing in one is taken on trust.
 * @param {BotReport} report
 */
function sanitise({ answer, log, error, line }) {
  const text = (/** @type {unknown} */ value) => (typeof value === "string" ? value.slice(0, longestText) : "");
  return { answer: text(answer), log: text(log), error: text(error), line: typeof line === "number" ? line : 0 };
}
