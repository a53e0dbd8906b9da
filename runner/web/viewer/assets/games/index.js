import { address, setup } from "../page.js";
import brawl from "./brawl.js";
import snake from "./snake.js";
import tron from "./tron.js";

/** @type {Map<string, Drawing>} */
export const builtIn = new Map(Object.entries({ tron, snake, brawl }));

/**
 * Returns how to draw a game, or nothing if it is to be shown as data.
 * @param {string} game
 * @returns {Promise<Drawing | undefined>}
 */
export async function loadDrawing(game) {
  if (!Object.hasOwn(setup.drawings, game)) return builtIn.get(game);
  return (await import(address(setup.drawings[game]))).default;
}
