// Strokes that the games' drawings share. Colours are #rrggbb.

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * @param {Point} a
 * @param {Point} b
 * @param {number} t
 * @returns {Point}
 */
export function between(a, b, t) {
  return { x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t };
}

/**
 * @param {string} colour
 * @param {number} opacity
 */
export function fade(colour, opacity) {
  return colour + Math.round(clamp(opacity, 0, 1) * 255).toString(16).padStart(2, "0");
}

/**
 * Says whether something of a size is drawn so small that its details would be lost.
 * @param {Scene} scene
 * @param {number} size
 */
export function tiny({ pixel }, size) {
  return size < 4 * pixel;
}

/**
 * @param {Brush} brush
 * @param {Point} at
 * @param {number} radius
 * @param {string | CanvasGradient} paint
 */
export function disc(brush, at, radius, paint) {
  brush.beginPath();
  brush.arc(at.x, at.y, radius, 0, 2 * Math.PI);
  brush.fillStyle = paint;
  brush.fill();
}

/**
 * A soft light. Gradients cost far less than the canvas's own blur.
 * @param {Scene} scene
 * @param {Point} at
 * @param {number} radius
 * @param {string} colour
 */
export function halo({ brush, theme }, at, radius, colour, strength = 1) {
  const light = brush.createRadialGradient(at.x, at.y, 0, at.x, at.y, radius);
  const peak = strength * (theme.dark ? 0.6 : 0.4);
  for (const stop of [0, 0.25, 0.5, 0.75, 1]) light.addColorStop(stop, fade(colour, peak * (1 - stop) ** 2));
  disc(brush, at, radius, light);
}

/**
 * @param {Brush} brush
 * @param {Path2D} path
 * @param {number} width
 * @param {string} colour
 */
export function stroke(brush, path, width, colour) {
  brush.lineWidth = width;
  brush.strokeStyle = colour;
  brush.stroke(path);
}

/**
 * Fills the board, and rules it at the given spacing.
 * @param {Scene} scene
 * @param {Box} box
 * @param {number} spacing
 */
export function floor({ brush, theme, pixel }, { x, y, width, height }, spacing) {
  brush.fillStyle = theme.board;
  brush.fillRect(x, y, width, height);
  const lines = new Path2D();
  for (let across = spacing; across < width - pixel; across += spacing) lines.rect(x + across - pixel / 2, y, pixel, height);
  for (let down = spacing; down < height - pixel; down += spacing) lines.rect(x, y + down - pixel / 2, width, pixel);
  brush.fillStyle = theme.line;
  brush.fill(lines);
}

/**
 * Draws with the origin at a point and +x along an angle.
 * @param {Brush} brush
 * @param {Point} at
 * @param {number} angle in radians
 * @param {() => void} draw
 */
export function facing(brush, at, angle, draw) {
  brush.save();
  brush.translate(at.x, at.y);
  brush.rotate(angle);
  draw();
  brush.restore();
}
