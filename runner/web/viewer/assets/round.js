// One round of a room, from its start to its end, as the player shows it.

/** @import { Connection } from "./connection.js" */
/** @import { Player } from "./player.js" */
import { LiveReel } from "./live-reel.js";
import { Pilot } from "./pilot.js";

export class Round {
  #start;
  #room;
  #parts;
  /** @type {LiveReel | undefined} */
  #reel;
  /** @type {Pilot | undefined} */
  #pilot;
  #ended = false;

  /**
   * @param {StartMessage} start
   * @param {RoomInfo} room
   * @param {{player: Player, link: Connection, drawing: Drawing | undefined}} parts
   */
  constructor(start, room, parts) {
    this.#start = start;
    this.#room = room;
    this.#parts = parts;
  }

  /**
   * Says whether the round on show has a seat, and the same player in it as the room now has.
   * @param {number} seat
   * @param {string} name
   */
  shows(seat, name) {
    return name !== "" && this.#reel?.names[seat] === name;
  }

  /** @param {FrameMessage} frame */
  receive(frame) {
    const reel = this.#reel ?? this.#open(frame);
    if (this.#pilot) this.#pilot.receive(frame);
    else reel.add(frame);
  }

  /** @param {RoomInfo} room */
  follow(room) {
    this.#room = room;
    const reel = this.#reel;
    if (!reel || this.#ended) return;
    // Someone who has left keeps their name on what they did.
    reel.names = Array.from({ length: this.#start.players }, (_, seat) => room.seats[seat]?.name || reel.names[seat] || "");
    this.#parts.player.stage.stale = true;
  }

  end() {
    this.#ended = true;
    this.#pilot?.stop();
    this.#pilot = this.#parts.player.pilot = undefined;
    this.#parts.player.stage.stale = true;
  }

  /** @param {FrameMessage} frame */
  #open(frame) {
    const { player, link, drawing } = this.#parts;
    const start = this.#start;
    const reel = new LiveReel(start.config, this.#room.tick_ms || 100, frame);
    reel.add(frame);
    this.#reel = reel;
    if (start.seat >= 0) this.#pilot = new Pilot({ start, reel, drawing, link, stage: player.stage, surface: player.canvas });
    player.pilot = this.#pilot;
    player.you = start.seat;
    player.load(reel, drawing);
    this.follow(this.#room);
    return reel;
  }
}
