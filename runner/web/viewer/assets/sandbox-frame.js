// The script of the frame in which a visitor's bot runs. The frame has no origin, and its policy,
// which its worker inherits, allows no request. See editor.go, and sandbox.js for the other side.

/** This runs in the worker, from its text, so it can use nothing else of this file. */
function serveBot() {
  const [mostLines, longestLine, mostMarks] = [50, 500, 256];
  const post = /** @type {(report: BotReport) => void} */ (self.postMessage.bind(self));
  /** @type {((view: unknown, match: unknown) => unknown) | undefined} */
  let choose;
  /** @type {string[]} */
  let log = [];
  /** @type {Mark[]} */
  let marks = [];

  const show = (/** @type {unknown} */ value) => {
    try {
      return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  };
  console.log = console.info = console.debug = console.warn = console.error = (...values) => {
    if (log.length < mostLines) log.push(values.map(show).join(" ").slice(0, longestLine));
  };

  /** @param {() => unknown} work it returns the action, if there is one */
  async function report(work) {
    let outcome;
    try {
      outcome = { answer: JSON.stringify({ action: await work(), marks }) };
    } catch (error) {
      const line = /blob:\S+:(\d+):\d+/.exec(error instanceof Error ? error.stack ?? "" : "")?.[1];
      outcome = { error: show(error), line: Number(line) };
    }
    post({ ...outcome, log: log.join("\n") });
    [log, marks] = [[], []];
  }

  const arena = {
    play: (/** @type {typeof choose} */ chosen) => void (choose = chosen),
    mark: (/** @type {Mark} */ mark) => void (marks.length < mostMarks && marks.push(mark)),
    // A room stores no results to split.
    metric: () => {},
  };
  addEventListener("message", ({ data }) => report(() => choose?.(data.view, data.match)));
  return (/** @type {(exported: typeof arena) => Promise<void>} */ program) => report(async () => {
    await program(arena);
    if (typeof choose !== "function") throw "The bot has to call play(choose).";
  });
}

/** @type {Worker | undefined} */
let worker;
/** Each request gets one report, so a bot cannot flood the page. */
let asked = false;

/** @param {BotReport} report */
function pass(report) {
  if (asked) parent.postMessage(report, "*");
  else worker?.terminate();
  asked = false;
}

/** @param {string} body see code-box/compile.js */
function start(body) {
  // The code begins on the first line, so that errors name the editor's lines.
  const source = `"use strict"; serveBot()(async ($arena) => { ${body}\n});\n${serveBot}`;
  worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  worker.addEventListener("message", ({ data }) => pass(data));
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    pass({ error: event.message?.replace(/^Uncaught /, "") ?? "The bot could not be started.", line: event.lineno });
  });
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  asked = true;
  if (worker) worker.postMessage(data, []);
  else start(data);
});
parent.postMessage("ready", "*");
