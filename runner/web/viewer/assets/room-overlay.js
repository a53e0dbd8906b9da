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
 * @param {Drawing | undefined} drawing
 */
export function showPhase(state, send, drawing) {
  const { room, you } = state;
  if (room.closed) return showOverlay("results", ...conclusion(state, drawing));
  const seconds = make("span", "seconds");
  const content = {
    waiting: () => waiting(state, seconds, send),
    countdown: () => [seconds, you >= 0 && make("div", "controls small", ...controlsHelp(drawing))],
    playing: () => [],
    results: () => results(state, seconds, send, drawing),
  };
  overlay.classList.toggle("turns", Boolean(room.turns));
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
      forfeit(room),
      ready,
      room.left_ms > 0 && make("p", "small muted", seconds, " s left"),
      links(room),
    ];
  }
  const lacking = room.min_seats - room.seats.filter(({ kind }) => kind !== "empty").length;
  const advice = host ? "Send friends the link, or add a bot." : "The round starts when the room is full, or when the host says.";
  const bot = room.bots[0];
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
 * @param {Drawing | undefined} drawing
 */
function results(state, seconds, send, drawing) {
  const { room } = state;
  return [
    make("h2", "", outcome(state)),
    forfeit(room),
    scores(room, drawing),
    make("p", "small muted", !room.turns && `Lasted ${(room.round_ms / 1000).toFixed(1)} s. `, room.left_ms > 0 && make("span", "", "Next round in ", seconds)),
    readyButton(state, send),
    links(room),
  ];
}

/**
 * What a tournament's room shows once it has nothing more to play.
 * @param {RoomMessage} state
 * @param {Drawing | undefined} drawing
 */
function conclusion(state, drawing) {
  const { room } = state;
  const reason = capital(room.closed ?? "");
  const table = room.standings?.map(({ name, rank, wins, draws, losses }) => ({ name, rank, score: `${wins}–${draws}–${losses}` }));
  if (table && room.champion) return [make("h2", "", `${room.champion} is the champion`), make("p", "small muted", reason), forfeit(room), ranks("Won–drawn–lost", table), links(room)];
  if (table) return [make("h2", "", reason), forfeit(room), ranks("Won–drawn–lost", table), links(room)];
  // A single match has no standings, so its own result is the conclusion.
  if (room.phase !== "results") return [make("h2", "", "This room has closed"), make("p", "muted", reason), links(room)];
  return [make("h2", "", outcome(state)), forfeit(room), scores(room, drawing), make("p", "small muted", reason), links(room)];
}

/** @param {RoomMessage} state */
function outcome({ room, you }) {
  const winners = room.results.filter(({ rank }) => rank === 1);
  if (room.results.length < 2) return "Round over";
  if (room.teams) {
    const [team, ...tied] = new Set(winners.map(({ seat }) => seat % (room.teams ?? 1)));
    if (tied.length > 0) return "A draw";
    return you >= 0 && you % room.teams === team ? "Your team wins!" : `Team ${team + 1} wins`;
  }
  if (winners.length !== 1) return "A draw";
  return winners[0].seat === you && winners[0].name === room.seats[you].name ? "You win!" : `${winners[0].name} wins`;
}

/** @param {RoomInfo} room */
function forfeit(room) {
  return room.forfeit && make("p", "notice bad small", `You forfeited your last match: you ${room.forfeit}.`);
}

/** @param {RoomInfo} room */
function links({ tournament, replay, kind }) {
  const standings = tournament && link("", "Standings", tournament);
  const watch = replay && link("", "Watch the replay", replay);
  // Leaving this page would count as being away.
  for (const each of [standings, watch]) if (each && kind === "entrant") each.target = "_blank";
  return (standings || watch) && make("p", "row small", standings, watch);
}

/**
 * @param {RoomInfo} room
 * @param {Drawing | undefined} drawing
 */
function scores(room, drawing) {
  const scored = Boolean(drawing?.score) || room.results.some(({ score }) => score !== 0);
  return scored ? ranks(drawing?.score ?? "Score", room.results) : ranks("", room.results.map((result) => ({ ...result, score: "" })));
}

/**
 * @param {string} label of the scores
 * @param {{name: string, rank: number, score: number | string, seat?: number}[]} lines
 */
function ranks(label, lines) {
  return make("div", "ranks", make("p", "small muted", label), make("ol", "", ...lines.map(({ name, seat, rank, score }) =>
    make("li", seat === undefined ? "" : seatClass(seat),
      make("span", "num muted", rank > 0 ? String(rank) : "–"), seat !== undefined && make("i", "swatch"), make("b", "", name), make("span", "num", String(score)),
    ),
  )));
}

/**
 * Returns a line for each of a game's controls, those for touch where there is no mouse.
 * @param {Drawing | undefined} drawing
 */
export function controlsHelp(drawing) {
  const lines = (matchMedia("(pointer: coarse)").matches && drawing?.touchHelp) || drawing?.help || [];
  return lines.map(([keys, does]) => make("p", "", make("span", "", ...keys.split(" ").map((key) => make("kbd", "", key))), make("span", "", does)));
}
