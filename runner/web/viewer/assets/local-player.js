// A person's seat in a real-time round: it sends their actions, and predicts what will come of them.
//
// The server plays one waiting action a tick. An action sent now is played a round trip after the
// frame that is arriving now, so the person's own clock runs that far ahead. Each frame from the
// server is played on to that clock by the real rules, with the actions that it has yet to acknowledge.

import { startControls } from "./controls/start.js";
import { clamp } from "./paint.js";
import { loadPredictor } from "./rules.js";

/** An action is timed to arrive at least this far from either end of its tick, so that jitter does not move it to another. */
const marginMS = 15;
/** On a longer silence the prediction stands still. */
const mostAheadMS = 600;
/** The time in which a correction shrinks to about a third. */
const easeMS = 80;

export class LocalPlayer {
  #timeline;
  #link;
  #seat;
  #prediction;
  #controls;
  #stopped = new AbortController();
  /** @type {Awaited<ReturnType<typeof loadPredictor>> | undefined} */
  #predict;
  /** @type {{seq: number, tick: number, action: unknown}[]} each with the tick on which it should be played */
  #pending = [];
  /** The tick of the latest action. */
  #acted = -1;
  /** @type {unknown[]} the views after the timeline's last */
  #ahead = [];
  /** @type {(Point & {since: number})[]} */
  #errors = [];

  /** @param {Seating} seating */
  constructor(seating) {
    const { start, timeline, drawing, link } = seating;
    this.#timeline = timeline;
    this.#link = link;
    this.#seat = start.seat;
    this.#prediction = drawing?.prediction;
    this.#controls = startControls(seating, {
      signal: this.#stopped.signal,
      view: () => this.#view(this.#running ? Math.floor(this.#clock(performance.now())) : 1),
      predicting: () => Boolean(this.#predict),
      running: () => this.#running,
      mayAct: () => true,
      changed: () => (this.#running ? this.#act(performance.now()) : this.#preselect()),
    });
    // Until the rules have come, or if they cannot, the round is shown as the server sends it.
    if (this.#prediction) loadPredictor(start).then((predict) => (this.#predict = predict), console.warn);
  }

  stop() {
    this.#stopped.abort();
  }

  /**
   * Adds a frame to the timeline, and corrects the prediction by it.
   * @param {FrameMessage} frame
   */
  receive(frame) {
    const now = performance.now();
    const shown = Math.floor(this.#clock(now)) + 1;
    const before = this.#places(shown);
    this.#timeline.add(frame);
    this.#pending = this.#pending.filter(({ seq }) => seq > (frame.acks?.[this.#seat] ?? 0));
    let free = frame.tick;
    for (const input of this.#pending) {
      input.tick = Math.max(input.tick, free);
      free = input.tick + 1;
      this.#acted = input.tick;
    }
    this.#ahead = [];
    this.#errors = this.#places(shown).map((after, seat) => {
      const { x, y } = before[seat] ?? after;
      const left = this.#nudge(seat, now);
      return { x: x - after.x + left.x, y: y - after.y + left.y, since: now };
    });
    this.#act(now);
  }

  /**
   * Sends what is due, and returns the person's part of the picture.
   * @param {number} now
   * @returns {Partial<Moment>}
   */
  steer(now) {
    this.#act(now);
    const own = this.#tween(now);
    return { ...this.#controls.offer?.(), own: own && { ...own, aim: this.#controls.aim?.() }, nudges: this.#errors.map((_, seat) => this.#nudge(seat, now)) };
  }

  /** It is false during the countdown. */
  get #running() {
    return this.#timeline.last > 0;
  }

  get #margin() {
    return Math.min(marginMS, this.#timeline.tickMS / 4);
  }

  /**
   * Returns the tick on which an action of this moment will be played, with its fraction.
   * @param {number} now
   */
  #clock(now) {
    const { last, tickMS } = this.#timeline;
    if (!this.#running) return last;
    const mostAhead = this.#timeline.waitingForBots(now) ? 0.99 : 1 + mostAheadMS / tickMS;
    return clamp(this.#timeline.arriving(now + this.#link.roundTrip + this.#margin), last, last + mostAhead);
  }

  /** Of the actions sent during the countdown, the last is played. A stick would send a flood, so it waits. */
  #preselect() {
    const action = !this.#prediction?.continuous && this.#controls.next();
    if (!action) return;
    this.#pending = [];
    this.#link.send(this.#schedule(action, 0));
  }

  /**
   * Counts on an action being played on a tick, and returns its message.
   * @param {unknown} action
   * @param {number} tick
   */
  #schedule(action, tick) {
    const seq = this.#link.nextSeq();
    this.#pending.push({ seq, tick, action });
    this.#acted = tick;
    this.#ahead = [];
    return { tick: this.#timeline.last, seq, action };
  }

  /** @param {number} now */
  #act(now) {
    const clock = this.#clock(now);
    const tick = Math.floor(clock);
    const action = this.#running && tick > this.#acted && this.#controls.next();
    if (!action) return;
    const message = this.#schedule(action, tick);
    const early = 2 * this.#margin - (clock - tick) * this.#timeline.tickMS;
    if (early > 0) setTimeout(this.#link.send, early, message);
    else this.#link.send(message);
  }

  /**
   * Returns the view of a tick: the server's if it has come, and otherwise the prediction.
   * @param {number} tick
   */
  #view(tick) {
    const { last } = this.#timeline;
    if (tick <= last || !this.#predict) return this.#timeline.frame(tick).view;
    if (tick > last + this.#ahead.length) {
      const actions = Array.from({ length: tick - last }, (_, i) => this.#pending.find((input) => input.tick === last + i)?.action ?? null);
      this.#ahead = this.#predict(this.#timeline.frame(last).view, actions);
    }
    return this.#ahead[tick - last - 1];
  }

  /**
   * On a grid the picture shows the last step that can no longer change, so a turn never makes it jump.
   * @param {number} now
   */
  #tween(now) {
    if (!this.#predict) return undefined;
    const clock = this.#clock(now);
    const tick = Math.floor(clock);
    const next = this.#view(tick + 1);
    const from = this.#prediction?.continuous ? tick : tick - 1;
    return { from: this.#view(from), to: this.#view(from + 1), t: clock - tick, next };
  }

  /**
   * Returns where each seat is predicted to be, in a game whose corrections are eased out.
   * @param {number} tick
   */
  #places(tick) {
    const prediction = this.#prediction;
    if (!prediction?.continuous || !this.#running || !this.#predict) return [];
    const view = this.#view(tick);
    return this.#timeline.names.map((_, seat) => prediction.locate(view, seat));
  }

  /**
   * @param {number} seat
   * @param {number} now
   */
  #nudge(seat, now) {
    const { x, y, since } = this.#errors[seat] ?? { x: 0, y: 0, since: now };
    const left = Math.exp(Math.min(0, since - now) / easeMS);
    return { x: x * left, y: y * left };
  }
}
