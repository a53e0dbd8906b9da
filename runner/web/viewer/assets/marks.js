// What a bot asks to have drawn on the position that it answers.

import { clamp, disc, fade, stroke } from "./paint.js";

/**
 * Returns the marks in a seat's log for a tick.
 * @param {SeatRecord} record
 * @param {number} tick
 * @returns {Mark[]}
 */
export function loggedMarks({ log = [] }, tick) {
  const text = log.find((entry) => entry.tick === tick && entry.source === "marks")?.text ?? "";
  try {
    return text.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  } catch {
    return []; // a replay file that was edited by hand
  }
}

/**
 * @param {Scene} scene
 * @param {Mark[][]} bySeat
 */
export function drawMarks(scene, bySeat) {
  const { brush, theme, pixel } = scene;
  bySeat.forEach((marks, seat) => {
    for (const { kind, x = 0, y = 0, to_x: toX = 0, to_y: toY = 0, text = "", colour = theme.seat(seat) } of marks) {
      if (kind === "cell") {
        brush.fillStyle = fade(colour, 0.35);
        brush.fillRect(x - 0.5, y - 0.5, 1, 1);
      } else if (kind === "line") {
        const path = new Path2D();
        path.moveTo(x, y);
        path.lineTo(toX, toY);
        stroke(brush, path, 2 * pixel, colour);
        disc(brush, { x: toX, y: toY }, 3 * pixel, colour);
      } else if (kind === "label") {
        write(scene, { x, y }, text, colour);
      }
    }
  });
}

/**
 * @param {Scene} scene
 * @param {Point} at
 * @param {string} text
 * @param {string} colour
 */
function write({ brush, theme, pixel }, at, text, colour) {
  brush.save();
  brush.translate(at.x, at.y);
  brush.scale(pixel, pixel);
  brush.font = `650 ${clamp(0.45 / pixel, 11, 20)}px ${theme.font}`;
  Object.assign(brush, { textAlign: "center", textBaseline: "middle", lineWidth: 3, strokeStyle: theme.board, fillStyle: colour });
  brush.strokeText(text, 0, 0);
  brush.fillText(text, 0, 0);
  brush.restore();
}
