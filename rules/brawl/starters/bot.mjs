// A brawler that circles the nearest enemy and throws at it.
import { play } from "./arena.mjs";

/**
 * @typedef {{x: number, y: number, vx: number, vy: number}} Disc
 * @typedef {object} View
 * @property {number} you your index in players
 * @property {number} half_size from the centre, (0, 0), to each wall
 * @property {(Disc & {alive: boolean, life: number, cooldown: number})[]} players
 * @property {Disc[]} fireballs
 */

const DRIFT = 0.6; // a fireball starts with its thrower's velocity, so aim against that

/** @param {View} view */
function choose(view) {
  const me = view.players[view.you];
  const gaps = view.players.filter((p) => p.alive && p !== me).map((p) => [p.x - me.x, p.y - me.y]);
  const [dx, dy] = gaps.sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0] ?? [0, 0];
  // In degrees: 0 is +x and 90 is +y.
  const aim = (Math.atan2(dy - DRIFT * me.vy, dx - DRIFT * me.vx) * 180) / Math.PI;
  return { move_x: dx / 2 - dy, move_y: dy / 2 + dx, aim, fire: gaps.length > 0 };
}

play(choose);
