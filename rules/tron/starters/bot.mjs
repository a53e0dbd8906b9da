// A tron bot that moves to where it has the most room.
import { play } from "./arena.mjs";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {object} View
 * @property {number} you your index in bikes
 * @property {number} width
 * @property {number} height
 * @property {boolean} wrap
 * @property {string[]} rows rows[y][x] is "." where the cell is free
 * @property {{head: Point, heading: string, alive: boolean}[]} bikes
 */

const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };
const ENOUGH_ROOM = 200;

/** The free cells next to a cell. @param {View} view @param {Point} from */
function exits(view, from) {
  return Object.entries(STEPS)
    .map(([dir, [dx, dy]]) => {
      const [x, y] = [from.x + dx, from.y + dy];
      return view.wrap ? { dir, x: (x + view.width) % view.width, y: (y + view.height) % view.height } : { dir, x, y };
    })
    .filter(({ x, y }) => view.rows[y]?.[x] === ".");
}

/** How many cells can be reached from a free cell. @param {View} view @param {Point} start */
function room(view, start) {
  // A Map's loop also visits what is added during it.
  const seen = new Map([[start.y * view.width + start.x, start]]);
  for (const cell of seen.values()) {
    if (seen.size >= ENOUGH_ROOM) return ENOUGH_ROOM;
    for (const next of exits(view, cell)) seen.set(next.y * view.width + next.x, next);
  }
  return seen.size;
}

/** @param {View} view */
function choose(view) {
  const moves = exits(view, view.bikes[view.you].head).map((to) => ({ dir: to.dir, room: room(view, to) }));
  return { dir: moves.sort((a, b) => b.room - a.room)[0]?.dir ?? "up" };
}

play(choose);
