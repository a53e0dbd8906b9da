// What is written over the board: the wait, the countdown and the results.

/** @import { Child } from "./page.js" */
import { button, capital, count, fill, find, link, make } from "./page.js";
import { seatClass } from "./theme.js";

const overlay = find("#overlay");
let ticking = 0;

/**
 * @param {string} kind the look: a phase, or "message"
 * @param {...Child} content
 */
export function showOverlay(kind, ...content) {
  clearInterval(ticking);
  overlay.dataset.kind = kind;
  fill(overlay, content.length > 0 && make("div", "", ...content));
}

/**
 * @param {RoomMessage} state
 * @param {Send} send
 */
export function showPhase(state, send) {
  const { room } = state;
  const seconds = make("span", "seconds");
  const content = {
    waiting: () => waiting(state, seconds, send),
    countdown: () => [seconds],
    playing: () => [],
    results: () => results(state, seconds, send),
  };
  showOverlay(room.phase, ...content[room.phase]());
  if (room.left_ms <= 0) return;
  const end = performance.now() + room.left_ms;
  const tick = () => {
    const left = String(Math.max(1, Math.ceil((end - performance.now()) / 1000)));
    if (seconds.textContent !== left) seconds.textContent = left;
  };
  tick();
  ticking = setInterval(tick, 100);
}

/**
 * @param {RoomMessage} state
 * @param {Send} send
 */
function readyButton({ room, you }, send) {
  return room.kind === "entrant" && room.seats[you]?.ready === false && button("primary", "I’m ready", () => send({ type: "ready" }));
}

/**
 * @param {RoomMessage} state
 * @param {HTMLElement} seconds
 * @param {Send} send
 */
function waiting(state, seconds, send) {
  const { room, host } = state;
  if (room.kind !== "open") {
    const ready = readyButton(state, send);
    return [
      make("h2", "", ready ? "Your match is next" : "Between matches"),
      make("p", "muted", capital(room.notice) || "The next match will show here when it starts."),
      ready,
      room.left_ms > 0 && make("p", "small muted", seconds, " s left"),
      room.tournament && link("small", "Standings", room.tournament),
    ];
  }
  const lacking = room.min_seats - room.seats.filter(({ kind }) => kind !== "empty").length;
  const advice = host ? "Send friends the link, or add a bot." : "The round starts when the room is full, or when the host says.";
  const bot = room.bots.includes("greedy") ? "greedy" : room.bots[0];
  return [
    make("h2", "", lacking > 0 ? `Waiting for ${count(lacking, "more player")}` : "Ready when you are"),
    make("p", "muted", host ? advice : capital(room.notice) || advice),
    host && make("p", "row",
      Object.assign(button("primary", "Start", () => send({ type: "begin" })), { disabled: lacking > 0 }),
      bot && button("", "Add a bot", () => send({ type: "add_bot", bot })),
    ),
  ];
}

/**
 * @param {RoomMessage} state
 * @param {HTMLElement} seconds
 * @param {Send} send
 */
function results(state, seconds, send) {
  const { room } = state;
  return [
    ...ranking(state),
    make("p", "small muted", `${(room.round_ms / 1000).toFixed(1)} s`, room.left_ms > 0 && make("span", "", " · next round in ", seconds)),
    readyButton(state, send),
    room.replay && link("small", "Watch the replay", room.replay),
  ];
}

/**
 * Returns who won the last round, and the ranks.
 * @param {RoomMessage} state
 */
export function ranking({ room, you }) {
  const winners = room.results.filter(({ rank }) => rank === 1);
  const yours = winners[0]?.seat === you && winners[0].name === room.seats[you].name;
  const headline = winners.length !== 1 ? "A draw" : yours ? "You win!" : `${winners[0].name} wins`;
  return [
    make("h2", "", room.results.length > 1 ? headline : "Round over"),
    make("ol", "ranks", ...room.results.map(({ name, seat, rank, score }) =>
      make("li", seatClass(seat), make("span", "num muted", String(rank)), make("i", "swatch"), make("b", "", name), make("span", "num muted", String(score))),
    )),
  ];
}
