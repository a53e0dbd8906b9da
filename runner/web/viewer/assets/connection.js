// A room's socket. It comes back by itself after a drop, and measures the round trip.

import { call, socketAddress } from "./page.js";

const pingMS = 1000;
/** A socket that has said nothing for this many pings is taken to be dead. */
const mostUnanswered = 6;
const longestWaitMS = 5000;
/** After these close codes, coming back would not help: finished, replaced and refused. */
const finalCodes = [1000, 4001, 4003];

export class Connection {
  /** In milliseconds. It is one of the shortest of the latest, since a busy page makes some seem long. */
  roundTrip = 0;
  #path;
  #listener;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {number[]} */
  #trips = [];
  #failures = 0;
  #unanswered = 0;
  #seq = 0;
  /** It is 0 once the connection is closed for good. */
  #pinging;

  /**
   * @param {string} path of the room under the API
   * @param {object} listener
   * @param {() => object} listener.hello
   * @param {(message: ServerMessage) => void} listener.message
   * @param {() => void} listener.dropped
   * @param {(code: number, reason: string) => void} listener.ended
   */
  constructor(path, listener) {
    this.#path = path;
    this.#listener = listener;
    this.#open();
    this.#pinging = setInterval(() => this.#ping(), pingMS);
  }

  /** @type {Send} */
  send = (request) => {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  };

  nextSeq() {
    return ++this.#seq;
  }

  close() {
    clearInterval(this.#pinging);
    this.#pinging = 0;
    this.#socket?.close();
    this.#socket = undefined;
  }

  #open() {
    const socket = new WebSocket(socketAddress(`${this.#path}/socket`), "botarena.v1.json");
    this.#socket = socket;
    this.#unanswered = 0;
    socket.addEventListener("open", () => {
      this.send({ type: "hello", ...this.#listener.hello() });
      this.#ping();
    });
    socket.addEventListener("message", ({ data }) => socket === this.#socket && this.#receive(JSON.parse(data)));
    socket.addEventListener("close", ({ code, reason }) => socket === this.#socket && this.#closed(code, reason));
  }

  #ping() {
    if (!this.#socket) return;
    if (++this.#unanswered <= mostUnanswered) return this.send({ type: "ping", stamp: Math.round(performance.now()) });
    this.#socket.close();
    this.#closed(1006, "");
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#failures = this.#unanswered = 0;
    if (message.type === "pong") {
      this.#trips = [...this.#trips, Math.max(0, performance.now() - message.stamp)].slice(-7);
      this.roundTrip = this.#trips.toSorted((a, b) => a - b)[this.#trips.length >> 2];
    }
    this.#listener.message(message);
  }

  /**
   * @param {number} code
   * @param {string} reason
   */
  #closed(code, reason) {
    this.#socket = undefined;
    if (finalCodes.includes(code)) return this.#listener.ended(code, reason);
    this.#listener.dropped();
    setTimeout(() => this.#retry(), Math.min(250 * 2 ** this.#failures++, longestWaitMS));
  }

  // A socket that is refused does not say why, so the room is looked up first.
  async #retry() {
    try {
      await call(this.#path);
      if (this.#pinging) this.#open();
    } catch (error) {
      if (error instanceof Error && error.cause === 404) this.#listener.ended(1000, "Everyone had left, or the server was started again.");
      else if (this.#pinging) this.#closed(1006, "");
    }
  }
}
