// A snake that heads for food, but not into a dead end.
import { play } from "./arena.mjs";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {object} View
 * @property {number} you your index in snakes
 * @property {number} width
 * @property {number} height
 * @property {boolean} wrap
 * @property {{alive: boolean, body: Point[], health: number}[]} snakes a body is listed head first
 * @property {Point[]} food
 */

const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };
const CRAMPED = 1_000;
const RISKY = 500;

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);

/**
 * Takes up to limit free cells that can be reached from a cell, and counts them.
 * @param {View} view @param {Set<number>} taken @param {Point} from @param {number} limit
 */
function fill(view, taken, { x, y }, limit) {
  if (view.wrap) [x, y] = [(x + view.width) % view.width, (y + view.height) % view.height];
  if (limit === 0 || x < 0 || x >= view.width || y < 0 || y >= view.height || taken.has(y * view.width + x)) return 0;
  taken.add(y * view.width + x);
  let count = 1;
  for (const [dx, dy] of Object.values(STEPS)) count += fill(view, taken, { x: x + dx, y: y + dy }, limit - count);
  return count;
}

/** How bad a move is. @param {View} view @param {number[]} step */
function cost(view, [dx, dy]) {
  const me = view.snakes[view.you];
  const to = { x: me.body[0].x + dx, y: me.body[0].y + dy };
  const living = view.snakes.filter((snake) => snake.alive); // a dead snake blocks nothing
  // The last segment moves out of the way.
  const taken = new Set(living.flatMap((snake) => snake.body.slice(0, -1).map((p) => p.y * view.width + p.x)));
  const needed = 2 * me.body.length;
  const rivals = living.filter((snake) => snake !== me && distance(to, snake.body[0]) === 1).length;
  const food = Math.min(view.width + view.height, ...view.food.map((p) => distance(to, p)));
  return CRAMPED * (needed - fill(view, taken, to, needed)) + RISKY * rivals + food;
}

/** @param {View} view */
function choose(view) {
  const moves = Object.entries(STEPS).map(([dir, step]) => ({ dir, cost: cost(view, step) }));
  return { dir: moves.sort((a, b) => a.cost - b.cost)[0].dir };
}

play(choose);
