// A seat in a room, played through the bot protocol by the code in a sandbox.

/** @import { Sandbox } from "./sandbox.js" */
import { socketAddress } from "./page.js";

export class BotSeat {
  /** The seat's number in the round, or -1 before the first. */
  number = -1;
  /** @type {Map<number, Mark[]>} this round's, by tick */
  marks = new Map();
  #socket;
  #listener;
  #sandbox;
  /** @type {{move_ms: number} | undefined} */
  #match;
  /** @type {{tick: number, view: unknown} | undefined} A slow bot skips to the newest turn. */
  #waiting;
  #thinking = false;
  #connected = false;

  /**
   * @param {string} room
   * @param {string} name
   * @param {Sandbox} sandbox
   * @param {object} listener
   * @param {(text: string, tone: string) => void} listener.note
   * @param {(report: Required<BotReport>, tick: number) => void} listener.report
   * @param {(reason: string) => void} listener.ended
   */
  constructor(room, name, sandbox, listener) {
    this.#sandbox = sandbox;
    this.#listener = listener;
    this.#socket = new WebSocket(socketAddress(`api/rooms/${encodeURIComponent(room)}/bot?name=${encodeURIComponent(name)}`));
    this.#socket.addEventListener("open", () => (this.#connected = true));
    this.#socket.addEventListener("message", ({ data }) => this.#receive(JSON.parse(data)));
    this.#socket.addEventListener("close", ({ reason }) => {
      if (!this.#sandbox.closed) listener.ended(reason || (this.#connected ? "The connection to the server was lost." : "The room has no free seat, or cannot be reached."));
    });
  }

  /**
   * Has other code play on, from the next turn.
   * @param {Sandbox} sandbox
   */
  replace(sandbox) {
    this.#sandbox.close();
    this.#sandbox = sandbox;
    this.#thinking = false;
  }

  leave() {
    this.#sandbox.close();
    this.#socket.close();
  }

  /** @param {any} message see package protocol */
  #receive(message) {
    switch (message.type) {
      case "start":
        [this.#match, this.number, this.#waiting] = [message, message.seat, undefined];
        this.marks.clear();
        return this.#send({ type: "ready" });
      case "turn":
        this.#waiting = message;
        return void this.#think();
      case "miss":
        return this.#listener.note(`Tick ${message.tick} was played without its answer: ${this.#explain(message)}`, "bad");
      case "end":
        this.#waiting = undefined;
        if (message.ranks?.length) this.#listener.note(`The round is over: place ${message.ranks[this.number]} of ${message.ranks.length}.`, "muted");
    }
  }

  /**
   * The server's words for a late answer are meant for programs on stdio.
   * @param {{fault: string, reason: string}} miss
   */
  #explain({ fault, reason }) {
    return fault === "timeout" ? `it was too slow. A tick lasts ${this.#match?.move_ms} ms, which includes the way to the server and back.` : reason;
  }

  async #think() {
    if (this.#thinking || !this.#waiting) return;
    const [{ tick, view }, match] = [this.#waiting, this.#match];
    [this.#thinking, this.#waiting] = [true, undefined];
    const report = await this.#sandbox.ask({ view, match });
    if (!report.error && match === this.#match) report.error = this.#answer(tick, report.answer);
    this.#listener.report(report, tick);
    this.#thinking = false;
    void this.#think();
  }

  /**
   * @param {number} tick
   * @param {string} answer
   * @returns {string} what is wrong with it
   */
  #answer(tick, answer) {
    try {
      const { action, marks } = JSON.parse(answer);
      if (typeof action !== "object" || !action) return "choose has to return an action, which is an object.";
      this.marks.set(tick, marks.filter(Boolean));
      this.#send({ tick, action });
      return "";
    } catch {
      return "The answer and its marks are too long.";
    }
  }

  /** @param {object} message */
  #send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
