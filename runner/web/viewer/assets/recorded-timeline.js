import { simulate } from "./rules.js";

/** Playing asks for the same two frames many times over, so the latest few are kept. */
const keptFrames = 16;

/**
 * Opens a finished match.
 * @param {Tape} tape
 * @returns {Promise<Timeline>}
 */
export async function recordedTimeline(tape) {
  const { frames } = tape;
  const compute = frames ? (/** @type {number} */ tick) => frames[tick] : await simulate(tape);
  /** @type {Map<number, Frame>} */
  const kept = new Map();
  return {
    config: tape.config,
    names: tape.bots,
    tickMS: tape.tick_ms || 500,
    first: 0,
    last: tape.ticks,
    events: tape.events,
    faults: (tape.records ?? []).flatMap(({ faults = [] }, seat) => faults.map((fault) => ({ seat, ...fault }))),
    frame(tick) {
      const frame = kept.get(tick) ?? compute(tick);
      if (kept.size >= keptFrames) kept.clear();
      kept.set(tick, frame);
      return frame;
    },
  };
}
