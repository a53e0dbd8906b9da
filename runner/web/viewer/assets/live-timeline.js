// A match under way: the frames that have come, and an estimate of the server's clock.

/** How many ticks a viewer can go back. */
const keptTicks = 2500;
/** How many of the latest frames the clock is judged by. */
const clockSamples = 9;
/** The picture runs this far behind the clock, so that a late frame does not make it stutter. */
const slackMS = 20;

/** In a game of turns, the board takes this long to go from one position to the next. */
const moveMS = 140;

/** @implements {Timeline} */
export class LiveTimeline {
  /** @type {string[]} */
  names = [];
  /** @type {TimedEvent[]} */
  events = [];
  /** @type {Timeline["faults"]} */
  faults = [];
  /** @type {Frame[]} from the tick `first` on */
  #frames = [];
  /** @type {number[]} when tick 0 would have come, judging by each of the latest frames */
  #origins = [];
  #origin = NaN;
  /** In a tournament a tick lasts until the bots have answered. */
  waitsForBots = false;
  #delayed = false;
  /** A game of turns has no fixed pace: each frame is shown as it comes. */
  turns = false;
  #cameAt = 0;
  /** @type {number[]} the seats whose turn it is */
  acting = [];
  /** @type {number[]} by seat, the time of performance.now at which a person's clock runs out, or 0 */
  deadlines = [];

  /**
   * @param {unknown} config
   * @param {number} tickMS
   * @param {FrameMessage} frame
   */
  constructor(config, tickMS, frame) {
    this.config = config;
    this.tickMS = tickMS;
    this.first = frame.tick;
    this.last = frame.tick - 1;
  }

  /** @param {FrameMessage} frame */
  add({ tick, view, picture, acting = [], events }) {
    if (tick <= this.last) return;
    // A frame that was skipped is shown as the one before it.
    for (; this.last < tick - 1; this.last++) this.#frames.push(this.frame(this.last));
    this.#frames.push({ view, picture });
    this.acting = acting;
    this.deadlines = [];
    this.#cameAt = performance.now();
    this.last = tick;
    this.first += this.#frames.splice(0, this.#frames.length - keptTicks).length;
    this.events.push(...(events ?? []).map((event) => ({ tick, ...event })));
    // The first frame may be sent before a countdown, so it says nothing of the pace.
    if (this.#frames.length > 1) this.#syncClock(tick);
  }

  /** @param {ClockMessage} clock */
  setClocks({ tick, left_ms: left }) {
    if (tick === this.last) this.deadlines = left.map((ms) => ms && performance.now() + ms);
  }

  /**
   * Adjusts the estimate of the server's clock to a frame that has just come.
   * @param {number} tick
   */
  #syncClock(tick) {
    const origin = performance.now() - tick * this.tickMS;
    this.#delayed = this.waitsForBots && origin - this.#origin > this.tickMS;
    this.#origins = this.#delayed ? [origin] : [...this.#origins, origin].slice(-clockSamples);
    // Frames come late but never early, so one of the earliest is nearest the truth.
    const estimate = this.#origins.toSorted((a, b) => a - b)[this.#origins.length >> 2];
    const error = estimate - this.#origin;
    this.#origin = Math.abs(error) < this.tickMS ? this.#origin + error / 4 : estimate;
  }

  /**
   * Returns the tick whose frame is arriving at a time, with its fraction.
   * @param {number} now
   */
  arriving(now) {
    return Number.isNaN(this.#origin) ? this.last : (now - this.#origin) / this.tickMS;
  }

  /**
   * Says whether the bots are holding the match up, so that nothing should be predicted past the next frame.
   * @param {number} now
   */
  waitingForBots(now) {
    return this.#delayed || (this.waitsForBots && this.present(now) > this.last);
  }

  /** @param {number} now */
  present(now) {
    return (this.turns ? this.last + (now - this.#cameAt) / moveMS : this.arriving(now - slackMS)) - 1;
  }

  /** @param {number} tick */
  frame(tick) {
    return this.#frames[Math.max(0, Math.min(tick, this.last) - this.first)];
  }
}
