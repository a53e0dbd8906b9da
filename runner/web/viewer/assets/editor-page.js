import { BotSeat } from "./bot-seat.js";
import { Connection } from "./connection.js";
import { loadDrawing } from "./games/index.js";
import { savedCode, savedName } from "./guest.js";
import { call, capital, fill, find, findAs, link, make, offer, reasonOf, showRefusal } from "./page.js";
import { Player } from "./player.js";
import { showOverlay, showPhase } from "./room-overlay.js";
import { Round } from "./round.js";
import { Sandbox } from "./sandbox.js";
import { attachPlayerBar } from "./player-bar.js";

const keptNotes = 200;
const outline = `import { play } from "./arena.mjs";

function choose(view, match) {
  console.log(view);
  return {}; // your action
}

play(choose);
`;
/** @type {Record<string, string> | null} by game */
let starters = null;
const code = findAs(HTMLTextAreaElement, "#code");
const [game, opponent] = ["#game", "#opponent"].map((selector) => findAs(HTMLSelectElement, selector));
const [runButton, stopButton] = ["#run", "#stop"].map((selector) => findAs(HTMLButtonElement, selector));
const player = new Player();
const query = new URLSearchParams(location.search);
/** @type {{seat: BotSeat, unwatch(): void} | undefined} set while the bot is in a room */
let visit;

const starter = () => starters?.[game.value] ?? outline;

/**
 * @param {string} text
 * @param {string} mood
 * @param {number} [tick]
 */
function note(text, mood, tick) {
  const notes = find("#notes");
  const following = notes.scrollTop + notes.clientHeight > notes.scrollHeight - 8;
  notes.append(make("li", mood, make("span", "num muted", tick?.toString()), make("span", "", text)));
  if (notes.childElementCount > keptNotes) notes.firstElementChild?.remove();
  if (following) notes.scrollTop = notes.scrollHeight;
}

/**
 * @param {Required<BotReport>} report
 * @param {number} [tick]
 */
function show({ log, error, line }, tick) {
  if (log) note(log, "", tick);
  if (error) note(line > 0 && line <= code.value.split("\n").length ? `Line ${line}: ${error}` : error, "bad", tick);
}

/**
 * Shows a room on the board, and returns what ends that.
 * @param {RoomInfo} room
 * @param {Drawing | undefined} drawing
 */
function watch(room, drawing) {
  /** @type {Round | undefined} */
  let round;
  const connection = new Connection(`api/rooms/${encodeURIComponent(room.id)}`, {
    hello: () => ({ watch: true }),
    message(message) {
      if (message.type === "start") round = new Round(message, room, { player, link: connection, drawing });
      else if (message.type === "frame") round?.receive(message);
      else if (message.type === "end") round?.end();
      else if (message.type === "room") {
        room = message.room;
        round?.follow(room);
        showPhase(message, connection.send);
      }
    },
    dropped() {},
    ended() {},
  });
  return () => connection.close();
}

/** @param {Sandbox} sandbox */
async function enter(sandbox) {
  const invited = query.get("room");
  /** @type {RoomInfo} */
  const room = await (invited
    ? call(`api/rooms/${encodeURIComponent(invited)}`)
    : call("api/rooms", { game: game.value, quick: true, private: true, bot: opponent.value }));
  const drawing = await loadDrawing(room.game);
  const seat = new BotSeat(room.id, savedName.get() ? `${savedName.get()}’s bot` : "My bot", sandbox, {
    note,
    report(report, tick) {
      show(report, tick);
      if (report.error) stop();
    },
    ended(reason) {
      note(capital(reason), "bad");
      stop();
    },
  });
  visit = { seat, unwatch: watch(room, drawing) };
  player.marks = (tick) => Array.from({ length: seat.number + 1 }, (_, each) => (each === seat.number && seat.marks.get(tick)) || []);
  fill(find("#where"), link("", "Open the room", `rooms/${encodeURIComponent(room.id)}?watch`));
  find("#where a").setAttribute("target", "_blank");
}

function showState(busy = false) {
  runButton.textContent = visit ? "Update" : "Run";
  runButton.disabled = busy;
  stopButton.disabled = !visit;
  game.disabled = opponent.disabled = busy || Boolean(visit) || query.has("room");
}

async function run() {
  if (runButton.disabled) return;
  showState(true);
  showRefusal("");
  fill(find("#notes"));
  const sandbox = new Sandbox();
  try {
    const report = await sandbox.ask(code.value);
    show(report);
    if (report.error) sandbox.close();
    else if (visit) visit.seat.replace(sandbox);
    else await enter(sandbox);
  } catch (error) {
    sandbox.close();
    showRefusal(reasonOf(error));
  }
  showState();
}

/** The board stays as it is, to be wound back. */
function stop() {
  visit?.seat.leave();
  visit?.unwatch();
  visit = undefined;
  showOverlay("message");
  fill(find("#where"));
  showState(runButton.disabled);
}

function numberLines() {
  find("#lines").textContent = code.value.split("\n").map((_, line) => line + 1).join("\n");
}

/** @param {string} text */
function setCode(text) {
  code.value = text;
  numberLines();
}

function prepareCode() {
  code.addEventListener("input", () => {
    savedCode(game.value).set(code.value);
    numberLines();
  });
  code.addEventListener("scroll", () => (find("#lines").scrollTop = code.scrollTop));
  code.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return void run();
    const line = code.value.slice(0, code.selectionStart).split("\n").at(-1) ?? "";
    // Of the ways to insert text, only this one can be undone.
    document.execCommand("insertText", false, `\n${/^\s*/.exec(line)?.[0]}`);
  });
  find("#reset").addEventListener("click", () => {
    if (code.value === starter() || !confirm("Replace your code with the starter?")) return;
    savedCode(game.value).set("");
    setCode(starter());
  });
}

async function open() {
  /** @type {{games: LobbyGame[]}} */
  const { games } = await call("api/rooms");
  starters = await call("editor/starters");
  const invited = query.get("room") && (await call(`api/rooms/${encodeURIComponent(query.get("room") ?? "")}`));
  const choose = () => {
    offer(opponent, games[game.selectedIndex].bots, "greedy");
    setCode(savedCode(game.value).get() || starter());
    query.set("game", game.value);
    history.replaceState(null, "", `?${query}`);
  };
  offer(game, games.map(({ name }) => name), invited ? invited.game : query.get("game")).addEventListener("change", choose);
  find("#against").hidden = Boolean(invited);
  choose();
  prepareCode();
  attachPlayerBar(player);
  runButton.addEventListener("click", run);
  stopButton.addEventListener("click", stop);
  showOverlay("message", make("h2", "", "Press Run"), make("p", "muted", invited ? `Your bot will take a seat in ${invited.title || "the room"}.` : "The starter plays as it is. Then make it better."));
  showState();
}

open().catch((error) => showRefusal(reasonOf(error)));
