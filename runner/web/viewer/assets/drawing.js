import { address, setup } from "./page.js";

/**
 * Returns how to draw a game, or nothing if it is to be shown as data.
 * @param {string} game
 * @returns {Promise<Drawing | undefined>}
 */
export async function loadDrawing(game) {
  if (!Object.hasOwn(setup.drawings, game)) return undefined;
  return (await import(address(setup.drawings[game]))).default;
}
