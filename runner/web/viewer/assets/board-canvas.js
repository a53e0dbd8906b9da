// A canvas that fits a game's board, sharp at any size and density.

import { Bursts } from "./bursts.js";
import { drawMarks } from "./marks.js";
import { clamp, fade } from "./paint.js";
import { readTheme } from "./theme.js";

const cornerPixels = 10;

export class BoardCanvas {
  bursts = new Bursts();
  /** Set when what was drawn last is no longer right, though the match has not moved. */
  stale = true;
  #canvas;
  #brush;
  #theme = readTheme();
  #size = { width: 0, height: 0 };
  /** Where the board's origin is on the canvas, and how many CSS pixels its unit takes. */
  #fit = { x: 0, y: 0, scale: 1 };

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} [onStale]
   */
  constructor(canvas, onStale) {
    this.#canvas = canvas;
    this.#brush = /** @type {Brush} */ (canvas.getContext("2d"));
    const invalidate = () => {
      this.stale = true;
      onStale?.();
    };
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      invalidate();
    }).observe(canvas);
    document.addEventListener("themechange", () => {
      this.#theme = readTheme();
      invalidate();
    });
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  toBoard(event) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    const { x, y, scale } = this.#fit;
    return { x: (event.clientX - left - x) / scale, y: (event.clientY - top - y) / scale };
  }

  /**
   * Paints, from the bottom up: the game, explosions, marks, the board's edge and the names.
   * @param {Drawing} drawing
   * @param {Moment} moment
   */
  draw(drawing, moment) {
    if (this.#size.width < 1 || this.#size.height < 1) return;
    const brush = this.#brush;
    const box = drawing.bounds(moment.to);
    const pixel = this.#prepare(box);
    /** @type {Parameters<Scene["label"]>[]} */
    const labels = [];
    /** @type {Scene} */
    const scene = { ...moment, brush, pixel, theme: this.#theme, label: (...label) => labels.push(label) };
    const edge = new Path2D();
    edge.roundRect(box.x, box.y, box.width, box.height, Math.min(cornerPixels * pixel, 0.4));

    brush.save();
    brush.clip(edge);
    drawing.draw(scene);
    this.bursts.draw(scene);
    drawMarks(scene, moment.marks ?? []);
    brush.lineWidth = 4 * pixel;
    brush.strokeStyle = this.#theme.wall;
    brush.stroke(edge);
    brush.restore();
    for (const label of labels) this.#write(scene, box, ...label);
    this.stale = this.bursts.active;
  }

  /**
   * Clears the canvas and sets it to the game's units. It returns the size of a pixel in those.
   * @param {Box} box
   */
  #prepare(box) {
    const { width, height } = this.#size;
    const dots = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (this.#canvas.width !== dots.width || this.#canvas.height !== dots.height) Object.assign(this.#canvas, dots);
    const scale = Math.min(width / box.width, height / box.height);
    const x = (width - box.width * scale) / 2 - box.x * scale;
    const y = (height - box.height * scale) / 2 - box.y * scale;
    this.#fit = { x, y, scale };

    const brush = this.#brush;
    brush.resetTransform();
    brush.clearRect(0, 0, dots.width, dots.height);
    brush.scale(devicePixelRatio, devicePixelRatio);
    brush.transform(scale, 0, 0, scale, x, y);
    brush.lineCap = brush.lineJoin = "round";
    return 1 / scale;
  }

  /**
   * @param {Scene} scene
   * @param {Box} box
   * @param {number} seat
   * @param {Point} at
   * @param {number} radius
   */
  #write({ brush, theme, pixel, names, you, own }, box, seat, at, radius) {
    const yours = seat === you;
    const name = yours ? "You" : names[seat];
    if (!name) return;
    // Text is set in pixels, since browsers draw tiny fonts badly, however enlarged.
    const [boardWidth, boardHeight] = [box.width / pixel, box.height / pixel];
    const size = clamp(Math.min(boardWidth, boardHeight) / 52, 10, 28);
    brush.save();
    // A name must not hide an obstacle from someone who is steering.
    if (own && own.t > 0) brush.globalAlpha = 0.7;
    brush.translate(box.x, box.y);
    brush.scale(pixel, pixel);
    brush.font = `650 ${size}px ${theme.font}`;
    const width = Math.min(brush.measureText(name).width, 11 * size) + size;
    const height = 1.55 * size;
    const gap = radius / pixel + height / 2 + 3;
    const x = clamp((at.x - box.x) / pixel, width / 2 + 4, boardWidth - width / 2 - 4);
    const centre = (at.y - box.y) / pixel;
    const y = centre - gap > height / 2 ? centre - gap : centre + gap;
    brush.beginPath();
    brush.roundRect(x - width / 2, y - height / 2, width, height, height / 2);
    brush.fillStyle = yours ? fade(theme.text, 0.8) : fade(theme.board, 0.6);
    brush.fill();
    brush.fillStyle = yours ? theme.board : theme.text;
    brush.textAlign = "center";
    brush.textBaseline = "middle";
    brush.fillText(name, x, y + size * 0.05, width - size);
    brush.restore();
  }
}
