// One seat in the list beside the board.

/** @import { Player } from "./player.js" */
/** @import { Child } from "./page.js" */
import { fill, make } from "./page.js";
import { seatClass } from "./theme.js";

export class SeatRow {
  #seat;
  #standing = make("div", "standing small muted");
  /** For a page's own lines about the tick. */
  detail = make("div", "detail small");

  /**
   * @param {number} seat
   * @param {string} name
   * @param {...Child} extras go beside the name
   */
  constructor(seat, name, ...extras) {
    this.#seat = seat;
    const heading = make("div", "who", make("i", "swatch"), Object.assign(make("b", "", name), { title: name }), ...extras);
    this.element = make("li", seatClass(seat), heading, this.#standing, this.detail);
  }

  /**
   * Names the seat's team before its figures, if there are teams.
   * @param {number} [teams]
   */
  inTeams(teams) {
    if (teams) this.#standing.dataset.team = `team ${(this.#seat % teams) + 1}`;
    return this;
  }

  /**
   * Shows how the seat stands at the player's tick: its figures, or else how it was eliminated.
   * @param {Player} player
   */
  update({ timeline, drawing, tick, incidents }) {
    const standing = timeline && drawing?.standing?.(timeline.frame(tick).view, this.#seat, timeline.config);
    if (!standing) return;
    const fate = !standing.alive && incidents.findLast((entry) => entry.seat === this.#seat && entry.kind === "event" && entry.tick < tick);
    const bar = standing.alive && standing.life !== undefined && Object.assign(make("progress", ""), { value: standing.life, ariaLabel: "Life" });
    this.element.classList.toggle("out", !standing.alive);
    fill(this.#standing, make("span", "", fate ? fate.words : standing.text), bar);
  }
}
