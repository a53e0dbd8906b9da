// Controls for moving one way while aiming another: keys and mouse, or a thumb on each side.

import { make } from "../page.js";
import { directionKeys, onKeys } from "./keys.js";

/** How far a thumb drags for a full move. */
const stickPixels = 36;
/** A shorter drag has no direction yet. */
const deadZone = 0.25;

/** @param {Point} vector */
const degrees = ({ x, y }) => Math.round((Math.atan2(y, x) * 180) / Math.PI);

/**
 * @template V
 * @param {ControlsContext<V>} context
 * @param {(view: V) => Point & {aim: number}} playerIn
 * @returns {Controls}
 */
export function twinStick(context, playerIn) {
  const input = watchKeysAndMouse(context);
  const thumbs = watchThumbs(context);
  /** @type {number | undefined} */
  let lastAim;

  function move() {
    const held = (/** @type {Dir} */ dir) => Number([...input.held].some((code) => directionKeys[code] === dir));
    return thumbs.left ?? { x: held("right") - held("left"), y: held("down") - held("up") };
  }

  // With neither mouse nor thumb to aim by, you throw the way that you last moved.
  function aim() {
    const player = playerIn(context.view());
    const toMouse = input.mouse && { x: input.mouse.x - player.x, y: input.mouse.y - player.y };
    const way = thumbs.right ?? toMouse ?? move();
    if (Math.hypot(way.x, way.y) >= deadZone) lastAim = degrees(way);
    return lastAim ?? player.aim;
  }

  let sent = "";
  return {
    aim,
    next() {
      const { x, y } = move();
      const pushed = thumbs.right !== undefined && Math.hypot(thumbs.right.x, thumbs.right.y) >= deadZone;
      const fire = input.clicked || input.held.has("Space") || input.held.has("Mouse") || pushed;
      const action = { move_x: x, move_y: y, aim: aim(), fire };
      const before = sent;
      input.clicked = false;
      sent = JSON.stringify(action);
      // The game holds a move and an aim until they change.
      return fire || sent !== before ? action : undefined;
    },
  };
}

/**
 * Follows the keys and the mouse. `clicked` keeps a press that was over before the next tick.
 * @param {ControlsContext} context
 */
function watchKeysAndMouse({ surface, signal, toBoard, changed, running }) {
  /** @type {{held: Set<string>, clicked: boolean, mouse?: Point}} */
  const input = { held: new Set(), clicked: false };
  const press = (/** @type {string} */ code) => {
    input.held.add(code);
    input.clicked ||= running() && !directionKeys[code];
    changed();
  };
  // A release waits for the next picture, so that it does not use up the tick of the press that follows it.
  const release = (/** @type {string} */ code) => input.held.delete(code);
  onKeys(signal, [...Object.keys(directionKeys), "Space"], press);
  addEventListener("keyup", ({ code }) => release(code), { signal });
  addEventListener("pointermove", (event) => (input.mouse = event.pointerType === "mouse" ? toBoard(event) : undefined), { signal });
  surface.addEventListener("pointerdown", ({ pointerType, button }) => pointerType === "mouse" && button === 0 && press("Mouse"), { signal });
  addEventListener("pointerup", () => release("Mouse"), { signal });
  addEventListener("blur", () => input.held.forEach(release), { signal });
  return input;
}

/**
 * Puts a stick wherever a thumb lands, one for each half of the board.
 * @param {ControlsContext} context
 */
function watchThumbs({ surface, signal, changed }) {
  /** @type {{left?: Point, right?: Point}} */
  const thumbs = {};
  surface.addEventListener("pointerdown", (down) => {
    const side = down.offsetX < surface.clientWidth / 2 ? "left" : "right";
    if (down.pointerType === "mouse" || thumbs[side]) return;
    const knob = make("i", "");
    const stick = make("div", "stick", knob);
    stick.style.translate = `${down.offsetX}px ${down.offsetY}px`;
    surface.after(stick);
    thumbs[side] = { x: 0, y: 0 };

    const lifted = new AbortController();
    const held = AbortSignal.any([signal, lifted.signal]);
    held.addEventListener("abort", () => {
      stick.remove();
      thumbs[side] = undefined;
    });
    surface.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      if (pointerId !== down.pointerId) return;
      const [x, y] = [clientX - down.clientX, clientY - down.clientY];
      const full = Math.max(stickPixels, Math.hypot(x, y));
      thumbs[side] = { x: x / full, y: y / full };
      knob.style.translate = `${(x / full) * stickPixels}px ${(y / full) * stickPixels}px`;
      changed();
    }, { signal: held });
    surface.addEventListener("lostpointercapture", ({ pointerId }) => pointerId === down.pointerId && lifted.abort(), { signal: held });
  }, { signal });
  return thumbs;
}
