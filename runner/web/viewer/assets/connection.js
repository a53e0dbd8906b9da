// A room's socket. It comes back by itself after a drop, and measures the round trip.

import { DeltaDecoder } from "./delta.js";
import { call, socketAddress } from "./page.js";

/** Time is counted in pings, so that a page that stood still does not blame the server. */
const pingMS = 500;
/** Silence for this many pings is a stall. */
const stallPings = 3;
/**
 * A socket that stays silent, connected or not, is given up after `pings`, and the next is opened after `waitMS`.
 * The server keeps a seat for 15 s, so attempts are quick until well after that.
 */
const [quick, slow] = [{ pings: 7, waitMS: 400 }, { pings: 20, waitMS: 5000 }];
const quickMS = 20_000;
/** After these close codes, coming back would not help: finished, replaced and refused. */
const finalCodes = [1000, 4001, 4003];
const utf8 = new TextDecoder();

export class Connection {
  /** In milliseconds. It is one of the shortest of the latest, since a busy page makes some seem long. */
  roundTrip = 0;
  #path;
  #listener;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {number[]} */
  #trips = [];
  /** When the connection was lost, or Infinity while it works. */
  #lostAt = Infinity;
  #unanswered = 0;
  #seq = 0;
  #lookingUp = false;
  /** It is 0 once the connection is closed for good. */
  #pinging;

  /**
   * @param {string} path of the room under the API
   * @param {object} listener
   * @param {() => object} listener.hello
   * @param {(message: ServerMessage) => void} listener.message
   * @param {() => void} listener.stalled the next message ends the stall
   * @param {() => void} listener.dropped
   * @param {(code: number, reason: string) => void} listener.ended
   */
  constructor(path, listener) {
    this.#path = path;
    this.#listener = listener;
    this.#pinging = setInterval(() => this.#ping(), pingMS);
    // A page that is kept for the Back button would keep its socket, and so its seat.
    addEventListener("pagehide", () => this.#drop());
    this.#open();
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

  get #pace() {
    return performance.now() - this.#lostAt < quickMS ? quick : slow;
  }

  #open() {
    if (!this.#pinging) return;
    const socket = new WebSocket(socketAddress(`${this.#path}/socket`), "botarena.v1.delta");
    socket.binaryType = "arraybuffer";
    const frames = new DeltaDecoder();
    this.#socket = socket;
    this.#unanswered = 0;
    socket.addEventListener("open", () => {
      this.#unanswered = 0;
      this.send({ type: "hello", ...this.#listener.hello() });
      this.#ping();
    });
    socket.addEventListener("message", ({ data }) => {
      if (socket === this.#socket) this.#receive(JSON.parse(typeof data === "string" ? data : utf8.decode(frames.decode(new Uint8Array(data)))));
    });
    socket.addEventListener("close", ({ code, reason }) => socket === this.#socket && this.#closed(code, reason));
  }

  #drop() {
    if (!this.#socket) return;
    this.#socket.close();
    this.#closed(1006, "");
  }

  #ping() {
    if (!this.#socket) return;
    this.#unanswered++;
    if (this.#unanswered > this.#pace.pings) return this.#drop();
    if (this.#unanswered > stallPings && this.#lostAt === Infinity) this.#listener.stalled();
    this.send({ type: "ping", stamp: Math.round(performance.now()) });
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    [this.#lostAt, this.#unanswered] = [Infinity, 0];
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
    if (finalCodes.includes(code)) return this.#end(code, reason);
    if (this.#lostAt === Infinity) {
      this.#lostAt = performance.now();
      this.#listener.dropped();
    } else if (!this.#lookingUp) {
      void this.#lookUp();
    }
    setTimeout(() => this.#open(), this.#pace.waitMS);
  }

  /** A socket that is refused does not say why, so this asks whether the room is still there. No attempt waits for it. */
  async #lookUp() {
    this.#lookingUp = true;
    try {
      /** @type {RoomInfo} */
      const room = await call(this.#path);
      if (room.closed && this.#pinging) {
        this.#listener.message({ type: "room", room, you: -1, host: false, queued: false });
        this.#end(1000, room.closed);
      }
    } catch (error) {
      if (error instanceof Error && error.cause === 404) this.#end(1000, "Everyone had left, or the server was started again.");
    }
    this.#lookingUp = false;
  }

  /**
   * @param {number} code
   * @param {string} reason
   */
  #end(code, reason) {
    if (!this.#pinging) return;
    this.close();
    this.#listener.ended(code, reason);
  }
}
