// What the drawings of games on a grid share. A cell is one unit, and is drawn about its centre.

import { between, floor } from "./paint.js";

/** @type {Record<Dir, number>} */
export const angles = { right: 0, down: Math.PI / 2, left: Math.PI, up: -Math.PI / 2 };

/**
 * @param {{width: number, height: number}} view
 * @returns {Box}
 */
export function bounds({ width, height }) {
  return { x: -0.5, y: -0.5, width, height };
}

/** @param {Point} at */
export function coordinates({ x, y }) {
  return `${Math.round(x)}, ${Math.round(y)}`;
}

/** @param {Scene} scene */
export function board(scene) {
  floor(scene, bounds(scene.to), scene.pixel > 1 / 7 ? 5 : 1);
}

/**
 * Returns a neighbour of a cell as seen from there: beyond the edge, if the way to it wraps.
 * @param {Point} from
 * @param {Point} to
 * @returns {Point}
 */
function beside(from, to) {
  const step = (/** @type {number} */ gap) => (Math.abs(gap) > 1 ? -Math.sign(gap) : gap);
  return { x: from.x + step(to.x - from.x), y: from.y + step(to.y - from.y) };
}

/**
 * Returns a point on the way from a cell to its neighbour.
 * @param {Point} from
 * @param {Point} to
 * @param {number} t
 */
export function along(from, to, t) {
  return t < 0.5 ? between(from, beside(from, to), t) : between(beside(to, from), to, t);
}

/**
 * Joins points that are at most a cell apart, going out and in again where the board wraps.
 * @param {Point[]} points
 */
export function pathThrough(points) {
  const path = new Path2D();
  let last = points[0];
  path.moveTo(last.x, last.y);
  points.forEach((point, i) => {
    const next = points[i + 1];
    if (Math.abs(point.x - last.x) + Math.abs(point.y - last.y) > 1.5) {
      const [out, back] = [beside(last, point), beside(point, last)];
      path.lineTo(out.x, out.y);
      path.moveTo(back.x, back.y);
    }
    // Each joint is costly to stroke, so a straight run has none.
    const straight = i > 0 && next && next.x - point.x === point.x - last.x && next.y - point.y === point.y - last.y;
    if (!straight) path.lineTo(point.x, point.y);
    last = point;
  });
  return path;
}

/**
 * Returns the tween that shows a seat, and the view that says where it faces. Your own piece
 * faces where it will go next, so that it answers a key at once.
 * @template V
 * @param {Scene<V>} scene
 * @param {number} seat
 * @returns {Tween<V> & {next: V}}
 */
export function tweenOf({ from, to, t, own, you }, seat) {
  return own && seat === you ? own : { from, to, t, next: t > 0 ? to : from };
}
