import { DeltaDecoder } from "./delta.js";
import { simulate } from "./rules.js";

/** Playing asks for the same two frames many times over, so the latest few are kept. */
const keptFrames = 16;

/**
 * Returns the JSON of a match's first frames, and of its final one.
 * @param {string[]} deltas in base64
 */
function unpack(deltas) {
  const [decoder, utf8] = [new DeltaDecoder(), new TextDecoder()];
  const first = deltas.map((delta) => utf8.decode(decoder.decode(Uint8Array.from(atob(delta), (byte) => byte.charCodeAt(0)))));
  return { final: first.pop(), first };
}

/**
 * Returns a frame with the shapes that it keeps from those before it.
 * @param {NonNullable<ReplayData["frames"]>} frames
 * @param {number} tick
 * @returns {Frame}
 */
function wholeFrame(frames, tick) {
  let first = tick;
  while (frames[first].kept_shapes) first--;
  const { picture } = frames[tick];
  const shapes = frames.slice(first, tick + 1).flatMap((frame) => frame.picture?.shapes ?? []);
  return { ...frames[tick], picture: picture && { ...picture, shapes } };
}

/**
 * Opens a finished match. If it has its first frames, it plays those while the rules are fetched, and may need none.
 * @param {ReplayData} replay
 * @returns {Promise<Timeline & {complete: Promise<unknown>}>} `complete` settles when every frame can be had
 */
export async function recordedTimeline(replay) {
  const { frames, standings } = replay;
  const winner = standings.findIndex(({ rank }) => rank === 1);
  const scores = standings.map(({ score }) => score);
  const { first, final } = unpack(replay.first_frames ?? []);
  const sent = (/** @type {number} */ tick) => (tick === replay.ticks ? final : first[tick]);
  /** @type {((tick: number) => Frame) | undefined} */
  let compute = frames && ((tick) => wholeFrame(frames, tick));
  const complete = compute || (final && first.length === replay.ticks) ? Promise.resolve() : simulate(replay).then((frame) => (compute = frame));
  if (!final) await complete;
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
    complete,
    // The final frame is only for the verdict: showing it needs those before it.
    awaits: (tick) => !compute && first.length < replay.ticks && tick >= first.length,
    frame(tick) {
      // One that is awaited is not shown, but the mouse may ask for the board's bounds.
      if (!compute && !sent(tick)) tick = 0;
      const frame = kept.get(tick) ?? compute?.(tick) ?? JSON.parse(String(sent(tick)));
      if (kept.size >= keptFrames) kept.clear();
      kept.set(tick, frame);
      return frame;
    },
  };
}
