// One round of a room, from its start to its end, as the player shows it.

/** @import { Connection } from "./connection.js" */
/** @import { Player } from "./player.js" */
import { LiveTimeline } from "./live-timeline.js";
import { LocalPlayer } from "./local-player.js";
import { TurnPlayer } from "./turn-player.js";
import { showTurns } from "./turn-status.js";

export class Round {
  #start;
  #room;
  #parts;
  /** @type {LiveTimeline | undefined} */
  #timeline;
  /** @type {LocalPlayer | TurnPlayer | undefined} */
  #localPlayer;
  #ended = false;
  /** @type {(() => void) | undefined} */
  #hideTurns;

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

  /** The seat that this browser plays, or -1. */
  get seat() {
    return this.#start.seat;
  }

  /**
   * Says whether the round on show has a seat, and the same player in it as the room now has.
   * @param {number} seat
   * @param {string} name
   */
  shows(seat, name) {
    return name !== "" && this.#timeline?.names[seat] === name;
  }

  /** @param {FrameMessage} frame */
  receive(frame) {
    const timeline = this.#timeline ?? this.#open(frame);
    if (this.#localPlayer) this.#localPlayer.receive(frame);
    else timeline.add(frame);
  }

  /** @param {ClockMessage} clock */
  setClocks(clock) {
    this.#timeline?.setClocks(clock);
  }

  /** @param {RoomInfo} room */
  follow(room) {
    this.#room = room;
    const timeline = this.#timeline;
    if (!timeline || this.#ended) return;
    // Someone who has left keeps their name on what they did.
    timeline.names = Array.from({ length: this.#start.players }, (_, seat) => room.seats[seat]?.name || timeline.names[seat] || "");
    this.#parts.player.board.stale = true;
  }

  end() {
    if (!this.#ended) this.#hideTurns?.();
    this.#ended = true;
    this.#localPlayer?.stop();
    this.#localPlayer = this.#parts.player.localPlayer = undefined;
    this.#parts.player.board.stale = true;
  }

  /** @param {FrameMessage} frame */
  #open(frame) {
    const { player, link, drawing } = this.#parts;
    const start = this.#start;
    const timeline = new LiveTimeline(start.config, this.#room.tick_ms, frame);
    timeline.waitsForBots = this.#room.kind === "entrant";
    timeline.turns = Boolean(this.#room.turns);
    timeline.add(frame);
    this.#timeline = timeline;
    const Seat = timeline.turns ? TurnPlayer : LocalPlayer;
    if (start.seat >= 0) this.#localPlayer = new Seat({ start, timeline, drawing, link, board: player.board, surface: player.canvas });
    player.localPlayer = this.#localPlayer;
    player.you = start.seat;
    player.load(timeline, drawing);
    this.follow(this.#room);
    if (timeline.turns) this.#hideTurns = showTurns(timeline, start.seat);
    return timeline;
  }
}
