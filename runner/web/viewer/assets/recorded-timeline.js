import { simulate } from "./rules.js";

/** Playing asks for the same two frames many times over, so the latest few are kept. */
const keptFrames = 16;

/**
 * Opens a finished match.
 * @param {ReplayData} replay
 * @returns {Promise<Timeline>}
 */
export async function recordedTimeline(replay) {
  const { frames, standings } = replay;
  const winner = standings.findIndex(({ rank }) => rank === 1);
  const scores = standings.map(({ score }) => score);
  const compute = frames ? (/** @type {number} */ tick) => frames[tick] : await simulate(replay);
  /** @type {Map<number, Frame>} */
  const kept = new Map();
  return {
    config: replay.config,
    names: replay.bots,
    tickMS: replay.tick_ms,
    first: 0,
    last: replay.ticks,
    events: replay.events,
    faults: (replay.records ?? []).flatMap(({ faults = [] }, seat) => faults.map((fault) => ({ seat, ...fault }))),
    outranked: standings.flatMap(({ rank }, seat) => (replay.at_tick_limit && rank > 1 ? [{ seat, winner, scores }] : [])),
    frame(tick) {
      const frame = kept.get(tick) ?? compute(tick);
      if (kept.size >= keptFrames) kept.clear();
      kept.set(tick, frame);
      return frame;
    },
  };
}
