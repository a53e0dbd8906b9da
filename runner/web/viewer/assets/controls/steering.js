// Controls for a piece that always moves on: keys, swipes and, with two-key turning, taps.

import { directionKeys, onKeys } from "./keys.js";

/** @type {Record<string, string>} */
const turnKeys = { KeyZ: "left", KeyX: "right" };
/** Turns wait for a tick each, so that quick ones all count. Any more are dropped. */
const mostWaiting = 3;
const swipePixels = 18;

/**
 * @template V
 * @param {ControlsContext<V>} context
 * @param {(view: V) => Dir} headingIn
 * @param {boolean} twoKey whether the game takes {turn} as well as {dir}
 * @returns {Controls}
 */
export function steering(context, headingIn, twoKey) {
  /** @type {{dir?: Dir, turn?: string}[]} */
  const waiting = [];
  /** @param {{dir?: Dir, turn?: string}} action */
  const push = (action) => {
    if (waiting.length < mostWaiting) waiting.push(action);
    context.changed();
  };
  onKeys(context.signal, Object.keys(directionKeys), (code) => push({ dir: directionKeys[code] }));
  if (twoKey) onKeys(context.signal, Object.keys(turnKeys), (code) => push({ turn: turnKeys[code] }));
  onGestures(context, (dir) => push({ dir }), (turn) => twoKey && push({ turn }));
  return {
    next() {
      // Going straight on needs no action, and should not hold up the turn behind it.
      while (waiting.length > 0 && context.predicting() && waiting[0].dir === headingIn(context.view())) waiting.shift();
      return waiting.shift();
    },
  };
}

/**
 * A finger may swipe several times without lifting. One that lifts without a swipe has tapped.
 * @param {ControlsContext} context
 * @param {(dir: Dir) => void} swiped
 * @param {(side: string) => void} tapped
 */
function onGestures({ surface, signal }, swiped, tapped) {
  /** @type {Map<number, Point & {dir?: Dir}>} */
  const fingers = new Map();
  surface.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "mouse") fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  }, { signal });
  surface.addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
    const finger = fingers.get(pointerId);
    if (!finger || Math.hypot(x - finger.x, y - finger.y) < swipePixels) return;
    const across = x > finger.x ? "right" : "left";
    const down = y > finger.y ? "down" : "up";
    const dir = Math.abs(x - finger.x) > Math.abs(y - finger.y) ? across : down;
    if (dir !== finger.dir) swiped(dir);
    fingers.set(pointerId, { x, y, dir });
  }, { signal });
  surface.addEventListener("pointerup", ({ pointerId, offsetX }) => {
    const finger = fingers.get(pointerId);
    if (finger && !finger.dir) tapped(offsetX < surface.clientWidth / 2 ? "left" : "right");
    fingers.delete(pointerId);
  }, { signal });
}
