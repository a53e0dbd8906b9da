import { steering } from "../controls/steering.js";
import { facing, fade, halo, stroke, tiny } from "../paint.js";
import { along, angles, board, bounds, coordinates, pathThrough, tweenOf } from "../grid.js";

/** @type {Record<string, [number, number]>} */
const letters = { u: [0, -1], r: [1, 0], d: [0, 1], l: [-1, 0] };
/** The glow of a trail is a few ever narrower strokes. */
const glowWidths = [1.5, 1.2, 0.95, 0.72];
const arrow = new Path2D("M.55 0 L-.36 .42 L-.16 0 L-.36 -.42 Z");

/**
 * @param {Bike} bike
 * @param {TronView} view
 */
function cellsOf(bike, { width, height }) {
  let { x, y } = bike.start;
  const cells = [{ x, y }];
  for (const letter of bike.trail) {
    x = (x + letters[letter][0] + width) % width;
    y = (y + letters[letter][1] + height) % height;
    cells.push({ x, y });
  }
  return cells;
}

/** @param {Scene<TronView>} scene */
function drawWalls({ brush, theme, to }) {
  brush.beginPath();
  to.rows.forEach((row, y) => {
    for (const run of row.matchAll(/#+/g)) brush.rect(run.index - 0.5, y - 0.5, run[0].length, 1);
  });
  brush.fillStyle = theme.wall;
  brush.fill();
}

/**
 * Draws a seat's trail, and returns the function that draws its bike over all trails.
 * @param {Scene<TronView>} scene
 * @param {number} seat
 */
function drawTrail(scene, seat) {
  const { brush, theme } = scene;
  const { from, to, t, next } = tweenOf(scene, seat);
  const { alive } = scene.from.bikes[seat];
  const [before, after] = [from.bikes[seat], to.bikes[seat]];
  if (from.rows[before.head.y][before.head.x] !== String(seat)) return undefined; // the trail has vanished
  const head = along(before.head, after.head, t);
  const path = pathThrough([...cellsOf(before, from), head]);
  const colour = theme.seat(seat);
  const glows = alive && !tiny(scene, 1);
  if (glows) for (const width of glowWidths) stroke(brush, path, width, fade(colour, theme.dark ? 0.075 : 0.05));
  stroke(brush, path, tiny(scene, 1) ? 0.7 : 0.5, fade(colour, alive ? 1 : 0.45));
  if (glows) stroke(brush, path, 0.14, fade("#ffffff", theme.dark ? 0.75 : 0.45));

  return () => {
    if (alive) halo(scene, head, 2.4, colour);
    facing(brush, head, angles[next.bikes[seat].heading], () => {
      const size = Math.max(1, 11 * scene.pixel);
      brush.scale(size, size);
      stroke(brush, arrow, 0.24, alive ? colour : theme.wall);
      brush.fillStyle = alive ? "#ffffff" : theme.board;
      brush.fill(arrow);
    });
    if (alive) scene.label(seat, head, 0.8);
  };
}

/** @type {Drawing<TronView>} */
export default {
  blurb: "Light cycles. Box the others in, and be the last one riding.",
  bounds,
  coordinates,
  draw(scene) {
    board(scene);
    drawWalls(scene);
    for (const drawBike of scene.to.bikes.map((_, seat) => drawTrail(scene, seat))) drawBike?.();
  },
  standing: ({ bikes }, seat) => ({ alive: bikes[seat].alive, text: `trail ${bikes[seat].moves}` }),
  bursts: (view, events) => events.map(({ seat }) => ({ ...view.bikes[seat].head, seat, size: Math.max(3, view.width / 14) })),
  phrases: {
    wall: "crashed into a wall",
    trail: "crashed into {by}’s trail",
    "trail/self": "crashed into their own trail",
    "head-on": "met {by} head-on",
  },
  controls: (context) => steering(context, (view) => view.bikes[context.seat].heading, true),
  help: [["← ↑ ↓ →", "steer, or WASD"], ["Z X", "turn left, right"]],
  touchHelp: [["Swipe", "on the board to steer"], ["Tap", "a side to turn that way"]],
  score: "Moves made",
  prediction: { continuous: false, locate: (view, seat) => view.bikes[seat].head },
};
