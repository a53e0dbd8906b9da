// Draws a game that describes itself in shapes. See rules.Picture.

import { clamp, fade, stroke } from "./paint.js";

/** The last part of a tick, in which the next picture fades in. */
const fadeShare = 0.3;

/** @type {Record<string, [light: string, dark: string] | undefined>} */
const palette = {
  red: ["#d92b34", "#e0353e"], orange: ["#f08019", "#f58c2b"], yellow: ["#f7c52b", "#f7cd3c"],
  green: ["#1f8a52", "#17673f"], blue: ["#1c2c75", "#22378a"], purple: ["#8248c9", "#9460d6"], brown: ["#b98246", "#c08f57"],
  white: ["#ffffff", "#f4f5f9"], grey: ["#9299ad", "#69718a"], black: ["#171b2c", "#0c0e18"],
};

/**
 * A drawing whose views are pictures.
 * @type {Drawing<Picture>}
 */
export const pictureDrawing = {
  bounds({ width, height }) {
    const margin = Math.max(width, height) / 36;
    return { x: -margin, y: -margin, width: width + 2 * margin, height: height + 2 * margin };
  },
  draw(scene) {
    const { brush, from, to, t } = scene;
    drawPicture(scene, from);
    if (t <= 1 - fadeShare) return;
    // Drawn whole and then faded, or its shapes would show through each other.
    const layer = new OffscreenCanvas(brush.canvas.width, brush.canvas.height);
    const layerBrush = /** @type {Brush} */ (/** @type {unknown} */ (layer.getContext("2d")));
    layerBrush.setTransform(brush.getTransform());
    drawPicture({ ...scene, brush: layerBrush }, to);
    brush.save();
    brush.resetTransform();
    brush.globalAlpha = (t - 1 + fadeShare) / fadeShare;
    brush.drawImage(layer, 0, 0);
    brush.restore();
  },
  coordinates: ({ x, y }) => (x >= 0 && y >= 0 ? `${Math.floor(x)}, ${Math.floor(y)}` : ""),
};

/**
 * Returns the topmost shape at a point that plays an action. A card hides what lies under it.
 * @param {Picture} picture
 * @param {Point} at
 */
export function choiceAt({ shapes = [] }, at) {
  const top = shapes.findLast((shape) => (shape.action !== undefined || shape.kind === "card") && covers(shape, at));
  return top?.action === undefined ? undefined : top;
}

/**
 * @param {Shape} shape
 * @param {Point} at
 */
function covers(shape, at) {
  if (shape.kind === "button") return false;
  if (shape.kind !== "line") {
    const { x, y, width, height } = boxOf(shape);
    return at.x >= x && at.x < x + width && at.y >= y && at.y < y + height;
  }
  const [start, end] = endsOf(shape);
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const along = clamp(((at.x - start.x) * dx + (at.y - start.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(start.x + along * dx - at.x, start.y + along * dy - at.y) <= Math.max(0.3, thickness(shape) / 2);
}

/**
 * @param {Shape} shape
 * @returns {Box}
 */
function boxOf({ x = 0, y = 0, w = 1, h = 1 }) {
  return { x, y, width: w, height: h };
}

/** @param {Shape} line */
function endsOf({ x = 0, y = 0, x2 = 0, y2 = 0 }) {
  return [{ x: x + 0.5, y: y + 0.5 }, { x: x2 + 0.5, y: y2 + 0.5 }];
}

/** @param {Shape} line */
function thickness({ w = 0.2 }) {
  return w;
}

/**
 * @param {Theme} theme
 * @param {string | undefined} name
 * @param {string} fallback
 */
function colourOf(theme, name, fallback) {
  if (name?.startsWith("seat")) return theme.seat(Number(name.slice(4)));
  if (name?.startsWith("#")) return name;
  return name === "board" ? theme.board : (palette[name ?? ""]?.[Number(theme.dark)] ?? fallback);
}

/**
 * Returns a colour that stands out on another.
 * @param {string} colour
 */
function contrast(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "#171b2c" : "#ffffff";
}

/**
 * @param {Scene<Picture>} scene
 * @param {Picture} picture
 */
function drawPicture(scene, picture) {
  const { brush, theme, pixel, chosen } = scene;
  const { x, y, width, height } = pictureDrawing.bounds(picture);
  brush.lineCap = brush.lineJoin = "round";
  brush.fillStyle = theme.board;
  brush.fillRect(x, y, width, height);
  /** @type {{shape: Shape, colour: string}[]} */
  const grounds = [];
  for (const shape of picture.shapes ?? []) {
    if (shape.kind === "button") continue;
    const box = boxOf(shape);
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    const ground = () => grounds.findLast((under) => covers(under.shape, middle))?.colour ?? theme.board;
    const filled = shape.colour === "none" || shape.kind === "text" ? undefined : painters[shape.kind](scene, shape, picture);
    if (filled && shape.kind !== "line") grounds.push({ shape, colour: filled });
    const ink = () => colourOf(theme, shape.kind === "text" ? (shape.colour ?? shape.ink) : shape.ink, contrast(filled ?? ground()));
    if (shape.text) write(scene, shape, ink());
    if (shape.marked) mark(scene, shape, contrast(filled ?? ground()));
    if (scene.choosing && shape.kind === "card" && shape.action !== undefined) stroke(brush, outline(shape), 3 * pixel, theme.seat(scene.you));
  }
  if (!chosen || !picture.shapes?.includes(chosen) || chosen.kind === "button") return;
  const own = theme.seat(scene.you);
  if (chosen.kind === "line") return stroke(brush, outline(chosen), thickness(chosen) + 0.2, fade(own, 0.6));
  brush.fillStyle = fade(own, 0.12);
  brush.fill(outline(chosen));
  stroke(brush, outline(chosen), 6 * pixel, "#ffffff");
  stroke(brush, outline(chosen), 3 * pixel, own);
}

/**
 * Returns a shape's edge, which is a little inside its box so that neighbours stand apart.
 * @param {Shape} shape
 */
function outline(shape, inset = shape.kind === "disc" ? 0.09 : 0.04) {
  const path = new Path2D();
  const { x, y, width, height } = boxOf(shape);
  const side = Math.min(width, height);
  const gap = inset * Math.min(side, shape.kind === "disc" ? side : 2);
  if (shape.kind === "line") for (const end of endsOf(shape)) path.lineTo(end.x, end.y);
  else if (shape.kind === "disc") path.ellipse(x + width / 2, y + height / 2, width / 2 - gap, height / 2 - gap, 0, 0, 2 * Math.PI);
  else path.roundRect(x + gap, y + gap, width - 2 * gap, height - 2 * gap, 0.1 * Math.min(side, 2));
  return path;
}

/**
 * Each returns the colour that it has filled its shape with.
 * @type {Record<"cell" | "disc" | "line" | "card", (scene: Scene, shape: Shape, picture: Picture) => string>}
 */
const painters = {
  cell({ brush, theme, pixel }, shape, picture) {
    const colour = colourOf(theme, shape.colour, theme.line);
    brush.fillStyle = colour;
    if (shape.colour && !shape.text) {
      // Half a pixel more on each side leaves no seam between neighbours.
      const { x, y, width, height } = withMargins(boxOf(shape), picture);
      brush.fillRect(x - pixel / 2, y - pixel / 2, width + pixel, height + pixel);
    } else {
      brush.fill(outline(shape));
      stroke(brush, outline(shape), pixel, fade(theme.wall, 0.7));
    }
    return colour;
  },
  disc({ brush, theme, pixel }, shape) {
    const colour = colourOf(theme, shape.colour, theme.wall);
    const { y, height } = boxOf(shape);
    // A piece is lit from above, and a hole is shaded there.
    const [top, bottom] = shape.colour === "board" ? ["#00000026", "#00000000"] : ["#ffffff4d", "#00000026"];
    const light = brush.createLinearGradient(0, y, 0, y + height);
    light.addColorStop(0, top);
    light.addColorStop(0.5, top.slice(0, 7) + "00");
    light.addColorStop(0.5, bottom.slice(0, 7) + "00");
    light.addColorStop(1, bottom);
    for (const paint of [colour, light]) {
      brush.fillStyle = paint;
      brush.fill(outline(shape));
    }
    // A pale edge sets a dark piece off from a dark board, and a dark edge a pale one.
    stroke(brush, outline(shape), 2 * pixel, fade(contrast(colour), shape.colour === "board" ? 0.15 : 0.4));
    return colour;
  },
  line({ brush, theme }, shape) {
    const colour = colourOf(theme, shape.colour, theme.text);
    stroke(brush, outline(shape), thickness(shape), colour);
    return colour;
  },
  card({ brush, theme, pixel }, shape) {
    const paper = colourOf(theme, "white", "");
    const colour = colourOf(theme, shape.colour ?? (shape.text ? "white" : "blue"), paper);
    brush.save();
    Object.assign(brush, { shadowColor: "#00000059", shadowBlur: 6 * devicePixelRatio, shadowOffsetY: 2 * devicePixelRatio });
    brush.fillStyle = shape.text ? colour : paper;
    brush.fill(outline(shape));
    brush.restore();
    stroke(brush, outline(shape), pixel, "#00000040");
    if (!shape.text) drawBack(brush, shape, colour, pixel);
    return colour;
  },
};

/**
 * A cell that runs from one side of the picture to the other is a background, and so fills the margins that it touches.
 * @param {Box} box
 * @param {Picture} picture
 * @returns {Box}
 */
function withMargins(box, picture) {
  if (box.width < picture.width && box.height < picture.height) return box;
  const margin = -pictureDrawing.bounds(picture).x;
  const [left, top, right, bottom] = [box.x <= 0, box.y <= 0, box.x + box.width >= picture.width, box.y + box.height >= picture.height].map((touches) => (touches ? margin : 0));
  return { x: box.x - left, y: box.y - top, width: box.width + left + right, height: box.height + top + bottom };
}

/**
 * @param {Brush} brush
 * @param {Shape} card
 * @param {string} colour
 * @param {number} pixel
 */
function drawBack(brush, card, colour, pixel) {
  const { x, y, width, height } = boxOf(card);
  const lattice = new Path2D();
  for (let at = -height; at < width; at += Math.max(width / 6, height / 50)) {
    lattice.moveTo(x + at, y);
    lattice.lineTo(x + at + height, y + height);
    lattice.moveTo(x + at + height, y);
    lattice.lineTo(x + at, y + height);
  }
  brush.save();
  brush.clip(outline(card, 0.1));
  brush.fillStyle = colour;
  brush.fillRect(x, y, width, height);
  stroke(brush, lattice, pixel, "#ffffff55");
  brush.restore();
}

/**
 * @param {Scene} scene
 * @param {Shape} shape
 * @param {string} colour
 */
function mark({ brush, pixel }, shape, colour) {
  if (shape.kind === "line") return stroke(brush, outline(shape), thickness(shape) / 3, colour);
  if (shape.kind === "disc") return stroke(brush, outline(shape, shape.text ? 0.14 : 0.3), 3 * pixel, fade(colour, 0.85));
  stroke(brush, outline(shape), 4 * pixel, "#f7c52b");
}

/**
 * Writes a shape's text as large as fits. A card has it in a corner, for when another lies over it, and its suit in the middle.
 * @param {Scene} scene
 * @param {Shape} shape
 * @param {string} ink
 */
function write({ brush, theme, pixel }, shape, ink) {
  const { x, y, width, height } = boxOf(shape);
  const text = (shape.text ?? "").replaceAll(/\s+/g, " ");
  brush.save();
  // Text is set in pixels, since browsers draw tiny fonts badly, however enlarged.
  brush.scale(pixel, pixel);
  Object.assign(brush, { fillStyle: ink, textAlign: "center", textBaseline: "middle" });
  const put = (/** @type {string} */ words, /** @type {Point} */ at, /** @type {number} */ across, /** @type {number} */ down) => {
    brush.font = `650 100px ${theme.font}`;
    const size = Math.min(down, (100 * across) / brush.measureText(words).width) / pixel;
    brush.font = `650 ${size}px ${theme.font}`;
    brush.fillText(words, at.x / pixel, at.y / pixel + 0.05 * size);
  };
  const middle = { x: x + width / 2, y: y + height / 2 };
  if (shape.kind === "card" && text.length <= 4) {
    put(text, { x: x + 0.27 * width, y: y + 0.15 * height }, 0.38 * width, 0.18 * height);
    put(/[♠♥♣♦]/.exec(text)?.[0] ?? text, { ...middle, y: y + 0.57 * height }, 0.66 * width, 0.5 * height);
  } else {
    put(text, middle, (shape.kind === "text" ? 0.96 : 0.68) * width, 0.58 * height);
  }
  brush.restore();
}
