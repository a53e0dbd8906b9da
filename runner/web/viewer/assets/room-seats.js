// A room's list of seats, and the buttons that change it.

import { button, count, fill, find, make } from "./page.js";
import { SeatRow } from "./seat-row.js";

/**
 * @param {RoomMessage} state
 * @param {Send} send
 * @returns {SeatRow[]} by seat
 */
export function showSeats(state, send) {
  const rows = state.room.seats.map((seat, index) => seatRow(state, seat, index, send));
  // One row stands for all the free seats.
  const free = state.room.seats.filter(({ kind }) => kind === "empty").length;
  const taken = rows.filter((_, index) => state.room.seats[index].kind !== "empty");
  fill(find("#seats"), ...taken.map((row) => row.element), free > 0 && make("li", "free muted", count(free, "free seat")));
  find("#seating").hidden = rows.length === 0;
  fill(find("#seat-actions"), ...(state.room.kind === "open" ? seatActions(state, free > 0, send) : []));
  return rows;
}

/**
 * @param {RoomMessage} state
 * @param {RoomSeat} seat
 * @param {number} index
 * @param {Send} send
 */
function seatRow({ room, you, host }, seat, index, send) {
  const isBot = seat.kind === "builtin" || seat.kind === "bot";
  const remove = () => Object.assign(button("quiet small remove", "×", () => send({ type: "remove_bot", seat: index })), { ariaLabel: `Remove ${seat.name}` });
  return new SeatRow(
    index,
    seat.name,
    index === you && make("span", "badge good", "you"),
    seat.host && index !== you && make("span", "badge", "host"),
    isBot && make("span", "badge", "bot"),
    seat.away && make("span", "badge warn", "away"),
    make("span", "wins small muted", seat.wins > 0 && count(seat.wins, "win")),
    isBot && host && room.kind === "open" && remove(),
  ).inTeams(room.teams);
}

/**
 * @param {RoomMessage} state
 * @param {boolean} anyFree
 * @param {Send} send
 */
function seatActions({ room, you, host, queued }, anyFree, send) {
  const bots = host && anyFree ? room.bots : [];
  const stand = () => button("small danger", queued ? "Stop waiting for a seat" : "Leave my seat", () => send({ type: "stand" }));
  const sit = () => button("primary small", anyFree ? "Take a seat" : "Take the next seat", () => send({ type: "sit" }));
  return [...bots.map((bot) => button("small", `+ ${bot}`, () => send({ type: "add_bot", bot }))), you >= 0 || queued ? stand() : sit()];
}
