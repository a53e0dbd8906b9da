import { twinStick } from "../controls/twin-stick.js";
import { between, disc, facing, fade, floor, halo, stroke, tiny } from "../paint.js";

const origin = { x: 0, y: 0 };
// These shapes are for a radius of 1.
const pointer = new Path2D("M1.55 0 L1.17 .3 L1.17 -.3 Z");
const comet = new Path2D("M0 -.85 Q-1.2 -.75 -3.2 0 Q-1.2 .75 0 .85 Z");

/** @param {BrawlView} view */
function bounds({ half_size: half }) {
  return { x: -half, y: -half, width: 2 * half, height: 2 * half };
}

/**
 * A fireball is a ring of its thrower's colour around a white-hot core, with a tail.
 * @param {Scene<BrawlView>} scene
 * @param {Fireball} ball
 * @param {Point} at
 */
function drawFireball(scene, ball, at) {
  const { brush, theme, to } = scene;
  const colour = theme.seat(ball.owner);
  if (tiny(scene, to.fireball_radius)) {
    disc(brush, at, to.fireball_radius, colour);
    disc(brush, at, to.fireball_radius / 2, "#fff0b8");
    return;
  }
  facing(brush, at, Math.atan2(ball.vy, ball.vx), () => {
    brush.scale(to.fireball_radius, to.fireball_radius);
    halo(scene, origin, 2.3, colour);
    const core = brush.createRadialGradient(0.15, 0, 0, 0, 0, 1);
    core.addColorStop(0.15, "#ffffff");
    core.addColorStop(0.45, theme.dark ? "#fff0b8" : "#ffc94d");
    core.addColorStop(0.75, colour);
    core.addColorStop(1, fade(colour, theme.dark ? 0.25 : 0.7));
    brush.save();
    brush.scale(Math.min(1, ball.age / 8), 1);
    const tail = brush.createLinearGradient(0, 0, -3.2, 0);
    tail.addColorStop(0, fade(colour, 0.7));
    tail.addColorStop(1, fade(colour, 0));
    brush.fillStyle = tail;
    brush.fill(comet);
    brush.restore();
    disc(brush, origin, 1, core);
  });
}

/**
 * @param {Scene<BrawlView>} scene
 * @param {number} seat
 * @param {Brawler} player
 * @param {Point} at
 */
function drawPlayer(scene, seat, player, at) {
  const { brush, theme, to, config } = scene;
  const colour = theme.seat(seat);
  const aim = (seat === scene.you ? scene.own?.aim : undefined) ?? player.aim;
  facing(brush, at, (aim * Math.PI) / 180, () => {
    brush.scale(to.radius, to.radius);
    disc(brush, origin, 1, theme.text);
    disc(brush, origin, 0.88, colour);
    for (const y of tiny(scene, to.radius) ? [] : [-0.32, 0.32]) {
      disc(brush, { x: 0.3, y }, 0.25, "#ffffff");
      disc(brush, { x: 0.39, y }, 0.13, "#10131f");
    }
    brush.fillStyle = fade(theme.text, player.cooldown > 0 ? 0.25 : 1);
    brush.fill(pointer);
  });
  const life = scene.to.players[seat].life / config.life;
  const bar = (/** @type {number} */ share) => new Path2D(`M${at.x - to.radius} ${at.y - 1.8 * to.radius} h${2 * to.radius * share}`);
  stroke(brush, bar(1), 0.26 * to.radius, theme.wall);
  if (life > 0) stroke(brush, bar(life), 0.26 * to.radius, colour);
  scene.label(seat, at, 2 * to.radius);
}

/** @param {Scene<BrawlView>} scene */
function draw(scene) {
  const { brush, theme } = scene;
  // Dodging needs every piece where it will be when your move lands, so all are predicted.
  const { from, to, t } = scene.own ?? scene;
  floor(scene, bounds(to), to.half_size / 6);
  brush.fillStyle = theme.wall;
  for (const wall of to.walls) brush.fillRect(wall.min_x, wall.min_y, wall.max_x - wall.min_x, wall.max_y - wall.min_y);

  const later = new Map(to.fireballs.map((ball) => [ball.id, ball]));
  for (const ball of from.fireballs) drawFireball(scene, ball, between(ball, later.get(ball.id) ?? ball, t));
  scene.from.players.forEach(({ alive, out }, seat) => {
    const player = from.players[seat];
    const { x, y } = between(player, to.players[seat], alive ? t : 0);
    const nudge = scene.nudges?.[seat] ?? origin;
    if (alive) drawPlayer(scene, seat, player, { x: x + nudge.x, y: y + nudge.y });
    else if (out > 0) stroke(brush, new Path2D(`M${x - 0.5} ${y - 0.5} l1 1 m0 -1 l-1 1`), 0.28, fade(theme.seat(seat), 0.5));
  });
}

/** @type {Drawing<BrawlView>} */
export default {
  blurb: "Dodge, shove and throw bouncing fireballs. The last one standing wins.",
  bounds,
  draw,
  coordinates: ({ x, y }) => `${x.toFixed(1)}, ${y.toFixed(1)}`,
  standing({ players }, seat, config) {
    const { alive, life, damage } = players[seat];
    return { alive, text: `life ${life}, dealt ${damage}`, life: life / config.life };
  },
  bursts: (view, events) => [
    ...view.explosions.map(({ x, y, owner }) => ({ x, y, seat: owner, size: 2.4 * view.fireball_radius })),
    ...events.filter(({ kind }) => kind !== "hit").map(({ seat }) => ({ x: view.players[seat].x, y: view.players[seat].y, seat, size: 6 * view.radius })),
  ],
  phrases: { fireball: "was knocked out by {by}", "fireball/self": "was knocked out by their own fireball" },
  minor: ["hit"],
  controls: (context) => twinStick(context, (view) => view.players[context.seat]),
  help: [["W A S D", "move, or the arrows"], ["Click Space", "throw where the mouse points"]],
  touchHelp: [["Drag", "on the left half to move"], ["Drag", "on the right half to throw"]],
  score: "Damage dealt",
  prediction: { continuous: true, locate: (view, seat) => view.players[seat] },
};
