// Plays a reel on the stage. Live matches and replays differ only in their reel.

import { find, findAs } from "./page.js";
import { clamp } from "./paint.js";
import { Stage } from "./stage.js";
import { happenings, tell } from "./story.js";

/** After a longer gap between pictures, as in a hidden tab, playing goes on from where it was. */
const longestGapMS = 250;

/** It dispatches "change" whenever the tick shown, the reel's length or the mode of play changes. */
export class Player extends EventTarget {
  canvas = findAs(HTMLCanvasElement, ".stage canvas");
  stage = new Stage(this.canvas);
  /** @type {Reel | undefined} */
  reel;
  /** @type {Drawing | undefined} */
  drawing;
  /** @type {import("./story.js").Happening[]} */
  story = [];
  /** @type {"paused" | "playing" | "live"} */
  mode = "paused";
  speed = 1;
  /** The seat of the person at this browser, or -1. */
  you = -1;
  /** @type {{steer(now: number): Partial<Moment>} | undefined} set while they play */
  pilot;
  /** @type {((tick: number) => Mark[][]) | undefined} what the bots drew, by seat */
  marks;
  /** In ticks, with a fraction. */
  #position = 0;
  #drawnAt = 0;
  #announced = "";
  #eventsTold = -1;

  constructor() {
    super();
    this.#watchMouse();
    const animate = () => {
      requestAnimationFrame(animate);
      if (this.reel) this.#advance(this.reel, performance.now());
    };
    animate();
  }

  get tick() {
    return Math.floor(this.#position);
  }

  /**
   * @param {Reel} reel
   * @param {Drawing | undefined} drawing
   */
  load(reel, drawing) {
    this.reel = reel;
    this.drawing = drawing;
    this.mode = reel.present ? "live" : "playing";
    this.#position = reel.first;
    this.#eventsTold = -1;
    this.#announced = "";
    this.stage.stale = true;
    find(".as-data").hidden = Boolean(drawing);
    const box = drawing?.bounds(reel.frame(reel.first).view);
    find(".player").style.setProperty("--shape", String(box ? box.width / box.height : 1));
  }

  /**
   * Pauses at a tick.
   * @param {number} tick
   */
  seek(tick) {
    if (!this.reel || this.pilot) return;
    this.mode = "paused";
    this.#position = clamp(Math.round(tick), this.reel.first, this.reel.last);
    this.stage.stale = true;
  }

  toggle() {
    if (this.mode !== "paused") return this.seek(this.tick);
    if (this.tick === this.reel?.last && !this.reel.present) this.seek(0);
    this.mode = "playing";
  }

  /**
   * @param {Reel} reel
   * @param {number} now
   */
  #advance(reel, now) {
    const before = this.#position;
    this.#position = clamp(this.#wanted(reel, now), reel.first, reel.last);
    this.#drawnAt = now;
    if (this.mode === "playing" && this.#position === reel.last) this.mode = reel.present ? "live" : "paused";
    // Only the last few, since after a jump the rest are old news.
    for (let tick = Math.max(Math.floor(before) + 1, this.tick - 3); tick <= this.tick; tick++) {
      this.stage.bursts.add(this.drawing?.bursts?.(reel.frame(tick).view, reel.events.filter((event) => event.tick === tick)) ?? []);
    }
    const own = this.pilot?.steer(now);
    if (this.drawing && (this.stage.stale || own?.own || this.#position !== before)) this.#draw(reel, this.drawing, own);
    this.#announce(reel);
  }

  /**
   * @param {Reel} reel
   * @param {number} now
   */
  #wanted(reel, now) {
    if (this.mode === "live" && reel.present) return Math.max(this.#position, reel.present(now), reel.last - 3);
    const played = this.mode === "playing" ? Math.min(now - this.#drawnAt, longestGapMS) * this.speed : 0;
    return this.#position + played / reel.tickMS;
  }

  /**
   * @param {Reel} reel
   * @param {Drawing} drawing
   * @param {Partial<Moment>} [own]
   */
  #draw(reel, drawing, own) {
    const [from, to] = [reel.frame(this.tick).view, reel.frame(Math.ceil(this.#position)).view];
    const playing = drawing.standing?.(from, Math.max(this.you, 0), reel.config).alive;
    const moment = { from, to, t: this.#position - this.tick, config: reel.config, names: reel.names, you: this.you, marks: this.marks?.(this.tick) };
    this.stage.draw(drawing, playing ? { ...moment, ...own } : moment);
  }

  /** @param {Reel} reel */
  #announce(reel) {
    if (reel.events.length !== this.#eventsTold) {
      this.#eventsTold = reel.events.length;
      this.story = happenings(reel, this.drawing);
      tell(this.story, reel.names, (tick) => this.seek(tick));
    }
    const state = [this.tick, reel.last, this.mode, this.speed, Boolean(this.pilot)].join();
    if (state === this.#announced) return;
    this.#announced = state;
    if (!this.drawing) find(".as-data").textContent = JSON.stringify(reel.frame(this.tick).view, null, 2);
    this.dispatchEvent(new Event("change"));
  }

  #watchMouse() {
    const label = find(".coordinates");
    this.canvas.addEventListener("pointerleave", () => (label.hidden = true));
    this.canvas.addEventListener("pointermove", (event) => {
      const at = this.stage.toBoard(event);
      const box = this.reel && this.drawing?.bounds(this.reel.frame(this.tick).view);
      const inside = box && at.x >= box.x && at.x < box.x + box.width && at.y >= box.y && at.y < box.y + box.height;
      label.textContent = (inside && !this.pilot && this.drawing?.coordinates?.(at)) || "";
      label.hidden = !label.textContent;
      label.style.translate = `${event.offsetX}px ${event.offsetY}px`;
    });
  }
}
