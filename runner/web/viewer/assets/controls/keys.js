import { isTyping } from "../page.js";

/**
 * Keys go by their place, so WASD is the same four keys on any layout.
 * @type {Record<string, Dir | undefined>}
 */
export const directionKeys = {
  ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left",
  KeyW: "up", KeyD: "right", KeyS: "down", KeyA: "left",
};

/**
 * Reports each press of some keys, and keeps those keys from scrolling the page.
 * @param {AbortSignal} signal
 * @param {string[]} codes
 * @param {(code: string) => void} pressed
 */
export function onKeys(signal, codes, pressed) {
  document.addEventListener("keydown", (event) => {
    if (!codes.includes(event.code) || isTyping(event)) return;
    event.preventDefault();
    if (!event.repeat) pressed(event.code);
  }, { signal });
}
