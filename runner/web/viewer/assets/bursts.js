// Explosions. They run by the clock, not by ticks, so that a match's last one plays out.

import { disc, fade, halo, tiny } from "./paint.js";

const lifeMS = 700;
const sparks = 18;
const most = 48;
const goldenAngle = 2.39996;

export class Bursts {
  /** @type {(Burst & {born: number})[]} */
  #shown = [];
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

  get active() {
    return this.#shown.length > 0;
  }

  /** @param {Burst[]} bursts */
  add(bursts) {
    if (this.#reducedMotion.matches) return;
    const born = performance.now();
    this.#shown = [...this.#shown, ...bursts.map((burst) => ({ ...burst, born }))].slice(-most);
  }

  /** @param {Scene} scene */
  draw(scene) {
    const now = performance.now();
    this.#shown = this.#shown.filter((burst) => now - burst.born < lifeMS);
    for (const burst of this.#shown) drawBurst(scene, burst, (now - burst.born) / lifeMS);
  }
}

/**
 * @param {Scene} scene
 * @param {Burst} burst
 * @param {number} age from 0 to 1
 */
function drawBurst(scene, burst, age) {
  const { brush } = scene;
  const colour = scene.theme.seat(burst.seat);
  const left = 1 - age;
  const reach = burst.size * (1 - left ** 3);
  halo(scene, burst, burst.size * 1.3, colour, 1.6 * left);
  brush.beginPath();
  brush.arc(burst.x, burst.y, reach * 0.8, 0, 2 * Math.PI);
  brush.lineWidth = burst.size * 0.1 * left;
  brush.strokeStyle = fade(colour, left ** 2);
  brush.stroke();
  if (tiny(scene, burst.size / 4)) return;
  for (let spark = 0; spark < sparks; spark++) {
    const angle = spark * goldenAngle + burst.x;
    const distance = reach * (0.45 + (0.8 * spark) / sparks);
    const at = { x: burst.x + Math.cos(angle) * distance, y: burst.y + Math.sin(angle) * distance };
    disc(brush, at, burst.size * 0.055 * left, scene.theme.dark && spark % 3 === 0 ? "#ffffff" : colour);
  }
}
