// Plays a timeline on the board. Live matches and replays differ only in their timeline.

import { find, findAs } from "./page.js";
import { clamp } from "./paint.js";
import { pictureDrawing } from "./picture.js";
import { BoardCanvas } from "./board-canvas.js";
import { incidentsOf, listIncidents } from "./event-list.js";

/** After a longer gap between pictures, as in a hidden tab, playing goes on from where it was. */
const longestGapMS = 250;

/**
 * It dispatches "change" whenever the tick shown, the timeline's length or the mode of play changes,
 * and "incident", with its seat, when one is picked from the list.
 */
export class Player extends EventTarget {
  canvas = findAs(HTMLCanvasElement, ".board canvas");
  board = new BoardCanvas(this.canvas);
  /** @type {Timeline | undefined} */
  timeline;
  /** @type {Drawing | undefined} */
  drawing;
  /** @type {import("./event-list.js").Incident[]} */
  incidents = [];
  /** @type {"paused" | "playing" | "live"} */
  mode = "paused";
  /** Set while it is paused where the visitor put it, and not because the match ran out. */
  sought = false;
  speed = 1;
  /** The seat of the person at this browser, or -1. */
  you = -1;
  /** @type {{steer(now: number): Partial<Moment>} | undefined} set while they play */
  localPlayer;
  /** @type {((tick: number) => Mark[][]) | undefined} what the bots drew, by seat */
  marks;
  /** In ticks, with a fraction. */
  #position = 0;
  #drawnAt = 0;
  #loading = find("#loading");
  #announced = "";
  #eventsListed = -1;
  /** @type {Offer | undefined} */
  #offer;

  constructor() {
    super();
    this.#watchMouse();
    const animate = () => {
      requestAnimationFrame(animate);
      if (this.timeline) this.#advance(this.timeline, performance.now());
    };
    animate();
  }

  get tick() {
    return Math.floor(this.#position);
  }

  /**
   * @param {Timeline} timeline
   * @param {Drawing | undefined} drawing
   */
  load(timeline, drawing) {
    this.timeline = timeline;
    this.drawing = drawing ?? (timeline.frame(timeline.first).picture && pictureDrawing);
    this.mode = timeline.present ? "live" : "playing";
    this.#position = timeline.first;
    this.#eventsListed = -1;
    this.#announced = "";
    this.board.stale = true;
    showCaption("");
    find(".as-data").hidden = Boolean(this.drawing);
    const box = this.drawing?.bounds(this.#viewAt(timeline.first));
    find(".player").style.setProperty("--shape", String(box ? box.width / box.height : 1));
  }

  /**
   * Returns what the drawing draws at a tick.
   * @param {number} tick
   */
  #viewAt(tick) {
    const frame = this.timeline?.frame(tick);
    return this.drawing === pictureDrawing ? (frame?.picture ?? { width: 1, height: 1 }) : frame?.view;
  }

  /**
   * Pauses at a tick.
   * @param {number} tick
   */
  seek(tick) {
    if (!this.timeline || this.localPlayer) return;
    this.mode = "paused";
    this.sought = true;
    this.#position = clamp(Math.round(tick), this.timeline.first, this.timeline.last);
    this.board.stale = true;
  }

  toggle() {
    if (this.mode !== "paused") return this.seek(this.tick);
    if (this.tick === this.timeline?.last && !this.timeline.present) this.seek(0);
    this.mode = "playing";
    this.sought = false;
  }

  /**
   * @param {Timeline} timeline
   * @param {number} now
   */
  #advance(timeline, now) {
    const before = this.#position;
    const wanted = clamp(this.#wanted(timeline, now), timeline.first, timeline.last);
    this.#drawnAt = now;
    const ready = !timeline.awaits?.(Math.ceil(wanted));
    this.#loading.toggleAttribute("hidden", ready);
    if (!ready) return;
    this.#position = wanted;
    if (this.mode === "playing" && this.#position === timeline.last) this.mode = timeline.present ? "live" : "paused";
    // Only the last few, since after a jump the earlier ones would be over.
    for (let tick = Math.max(Math.floor(before) + 1, this.tick - 3); tick <= this.tick; tick++) {
      this.board.bursts.add(this.drawing?.bursts?.(timeline.frame(tick).view, timeline.events.filter((event) => event.tick === tick)) ?? []);
    }
    const own = this.localPlayer?.steer(now);
    if (own?.chosen !== this.#offer?.chosen || own?.choosing !== this.#offer?.choosing) this.board.stale = true;
    this.#offer = own && { chosen: own.chosen, choosing: own.choosing };
    if (this.drawing && (this.board.stale || own?.own || this.#position !== before)) this.#draw(timeline, this.drawing, own);
    this.#announce(timeline);
  }

  /**
   * @param {Timeline} timeline
   * @param {number} now
   */
  #wanted(timeline, now) {
    if (this.mode === "live" && timeline.present) return Math.max(this.#position, timeline.present(now), timeline.last - 3);
    const played = this.mode === "playing" ? Math.min(now - this.#drawnAt, longestGapMS) * this.speed : 0;
    return this.#position + played / timeline.tickMS;
  }

  /**
   * @param {Timeline} timeline
   * @param {Drawing} drawing
   * @param {Partial<Moment>} [own]
   */
  #draw(timeline, drawing, own) {
    const [from, to] = [this.#viewAt(this.tick), this.#viewAt(Math.ceil(this.#position))];
    const playing = drawing.standing?.(from, Math.max(this.you, 0), timeline.config).alive;
    const moment = { ...this.#offer, from, to, t: this.#position - this.tick, config: timeline.config, names: timeline.names, you: this.you, marks: this.marks?.(this.tick) };
    this.board.draw(drawing, playing ? { ...moment, ...own } : moment);
  }

  /** @param {Timeline} timeline */
  #announce(timeline) {
    if (timeline.events.length !== this.#eventsListed) {
      this.#eventsListed = timeline.events.length;
      this.incidents = incidentsOf(timeline, this.drawing);
      listIncidents(this.incidents, timeline.names, (tick, seat) => {
        this.seek(tick);
        this.dispatchEvent(new CustomEvent("incident", { detail: seat }));
      });
    }
    const state = [this.tick, timeline.last, this.mode, this.sought, this.speed, Boolean(this.localPlayer)].join();
    if (state === this.#announced) return;
    this.#announced = state;
    if (!this.drawing) find(".as-data").textContent = JSON.stringify(timeline.frame(this.tick).view, null, 2);
    if (this.drawing === pictureDrawing) showCaption(this.#viewAt(this.tick).caption ?? "");
    this.dispatchEvent(new Event("change"));
  }

  #watchMouse() {
    const label = find(".coordinates");
    this.canvas.addEventListener("pointerleave", () => (label.hidden = true));
    this.canvas.addEventListener("pointermove", (event) => {
      const at = this.board.toBoard(event);
      const box = this.timeline && this.drawing?.bounds(this.#viewAt(this.tick));
      const inside = box && at.x >= box.x && at.x < box.x + box.width && at.y >= box.y && at.y < box.y + box.height;
      label.textContent = (inside && !this.localPlayer && this.drawing?.coordinates?.(at)) || "";
      label.hidden = !label.textContent;
      label.style.translate = `${event.offsetX}px ${event.offsetY}px`;
    });
  }
}

/**
 * The line stays once it has been needed, or the board would change its size with it.
 * @param {string} caption
 */
function showCaption(caption) {
  find("#caption").textContent = caption;
  if (caption) find(".turn").hidden = false;
}
