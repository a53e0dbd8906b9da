// A person's seat in a round of turns. The server waits for them, so nothing is timed or predicted.

import { startControls } from "./controls/start.js";
import { find } from "./page.js";

export class TurnPlayer {
  #timeline;
  #controls;
  #stopped = new AbortController();

  /** @param {Seating} seating */
  constructor(seating) {
    const { start, link } = seating;
    const timeline = (this.#timeline = seating.timeline);
    const mayAct = () => timeline.deadlines[start.seat] > 0;
    this.#controls = startControls(seating, {
      signal: this.#stopped.signal,
      view: () => timeline.frame(timeline.last).view,
      predicting: () => false,
      running: () => true,
      mayAct,
      changed: () => {
        const action = this.#controls.next();
        if (action === undefined || !mayAct()) return;
        find("#illegal").hidden = true;
        link.send({ tick: timeline.last, seq: link.nextSeq(), action });
      },
    });
  }

  stop() {
    this.#stopped.abort();
  }

  /** @param {FrameMessage} frame */
  receive(frame) {
    this.#timeline.add(frame);
  }

  /** @returns {Partial<Moment>} */
  steer() {
    return this.#controls.offer?.() ?? {};
  }
}
