import { steering } from "../controls/steering.js";
import { clamp, disc, facing, fade, halo, stroke } from "../paint.js";
import { along, angles, board, bounds, coordinates, pathThrough, tweenOf } from "../grid.js";

const foodColour = "#f0445a";
const fullHealth = 100;
/** A dead snake blocks nothing, so it fades within this many ticks. */
const fadeTicks = 5;

/** @param {Scene<SnakeView>} scene */
function drawGround(scene) {
  const { brush, theme, from } = scene;
  brush.fillStyle = fade(theme.danger, 0.2);
  for (const { x, y } of from.hazards) brush.fillRect(x - 0.47, y - 0.47, 0.94, 0.94);
  for (const { x, y } of from.food) {
    halo(scene, { x, y }, 1.1, foodColour);
    disc(brush, { x, y: y + 0.03 }, 0.29, foodColour);
    disc(brush, { x: x - 0.1, y: y - 0.06 }, 0.07, "#ffffffb0");
    stroke(brush, new Path2D(`M${x + 0.02} ${y - 0.26} q.04 -.13 .17 -.13`), 0.09, "#3fb56b");
  }
}

/**
 * Returns the line of a body that is moving on by a cell, head first.
 * @param {Snake} before
 * @param {Snake} after
 * @param {number} t
 */
function spine({ alive, body }, after, t) {
  if (!alive || t === 0 || after.body.length < 2) return body;
  const tail = along(body[body.length - 1], body[body.length - 2], t);
  return [along(body[0], after.body[0], t), ...body.slice(0, -1), tail];
}

/**
 * @param {Brush} brush
 * @param {string} colour
 * @param {boolean} alive
 */
function drawHead(brush, colour, alive) {
  if (alive) stroke(brush, new Path2D("M.4 0 H.6 l.1 -.07 M.6 0 l.1 .07"), 0.05, foodColour);
  disc(brush, { x: 0, y: 0 }, 0.46, colour);
  for (const y of [-0.2, 0.2]) {
    disc(brush, { x: 0.1, y }, 0.16, "#ffffff");
    if (alive) disc(brush, { x: 0.15, y }, 0.085, "#10131f");
    else stroke(brush, new Path2D(`M.03 ${y - 0.07} l.14 .14 m0 -.14 l-.14 .14`), 0.05, "#10131f");
  }
}

/**
 * @param {Scene<SnakeView>} scene
 * @param {number} seat
 */
function drawSnake(scene, seat) {
  const { brush, theme } = scene;
  const { from, to, t, next } = tweenOf(scene, seat);
  const { alive, died_on: diedOn } = scene.from.snakes[seat];
  const points = spine(from.snakes[seat], to.snakes[seat], t);
  const opacity = alive ? 1 : 0.55 * (1 - (from.tick + t - diedOn) / fadeTicks);
  if (points.length === 0 || opacity <= 0) return;
  const colour = theme.seat(seat);
  const path = pathThrough(points);
  brush.save();
  brush.globalAlpha = opacity;
  stroke(brush, path, 0.98, fade(colour, 0.16));
  stroke(brush, path, 0.74, colour);
  brush.setLineDash([0, 0.5]);
  stroke(brush, path, 0.24, "#ffffff55");
  brush.setLineDash([]);
  facing(brush, points[0], angles[next.snakes[seat].heading], () => drawHead(brush, colour, alive));
  brush.restore();
  if (alive) scene.label(seat, points[0], 0.6);
}

/** @type {Drawing<SnakeView>} */
export default {
  blurb: "Eat, grow and cut the others off, with Battlesnake’s rules if you like.",
  bounds,
  coordinates,
  draw(scene) {
    board(scene);
    drawGround(scene);
    scene.to.snakes.forEach((_, seat) => drawSnake(scene, seat));
  },
  standing({ snakes }, seat, config) {
    const { alive, body, score, health } = snakes[seat];
    return { alive, text: `length ${body.length}, ate ${score}`, life: config.ruleset === "classic" ? undefined : health / fullHealth };
  },
  bursts: ({ snakes, width, height }, events) =>
    events.flatMap(({ seat }) =>
      snakes[seat].body.slice(0, 1).map(({ x, y }) => ({ x: clamp(x, -0.5, width - 0.5), y: clamp(y, -0.5, height - 0.5), seat, size: 2.5 })),
    ),
  phrases: {
    wall: "ran into the wall",
    self: "ran into their own body",
    body: "ran into {by}",
    "head-on": "met {by} head-on",
    starved: "starved",
    hazard: "ran out of health in a hazard",
  },
  controls: (context) => steering(context, (view) => view.snakes[context.seat].heading, false),
  help: [["← ↑ ↓ →", "steer, or WASD"]],
  touchHelp: [["Swipe", "on the board to steer"]],
  score: "Food eaten",
  prediction: { continuous: false, locate: (view, seat) => view.snakes[seat].body[0] },
};
