import { BotSeat } from "./bot-seat.js";
import { compile } from "./code-box.min.js";
import { Connection } from "./connection.js";
import { EditorCode } from "./editor-code.js";
import { findContest, offerSubmit, submit } from "./editor-contest.js";
import { loadDrawing } from "./drawing.js";
import { savedName } from "./guest.js";
import { call, capital, fill, find, findAs, link, make, offer, reasonOf, showRefusal } from "./page.js";
import { Player } from "./player.js";
import { showOverlay, showPhase } from "./room-overlay.js";
import { Round } from "./round.js";
import { Sandbox } from "./sandbox.js";
import { setSeatColours } from "./theme.js";
import { attachPlayerBar } from "./player-bar.js";

const keptNotes = 200;
/** @type {EditorCode} */
let code;
const [game, opponent] = ["#game", "#opponent"].map((selector) => findAs(HTMLSelectElement, selector));
const [runButton, stopButton, submitButton] = ["#run", "#stop", "#submit"].map((selector) => findAs(HTMLButtonElement, selector));
const player = new Player();
const query = new URLSearchParams(location.search);
/** @type {{seat: BotSeat, unwatch(): void} | undefined} set while the bot is in a room */
let visit;

/**
 * @param {string} text
 * @param {string} tone
 * @param {number} [tick]
 */
function note(text, tone, tick) {
  const notes = find("#notes");
  const following = notes.scrollTop + notes.clientHeight > notes.scrollHeight - 8;
  notes.append(make("li", tone, make("span", "num muted", tick?.toString()), make("span", "", text)));
  if (notes.childElementCount > keptNotes) notes.firstElementChild?.remove();
  if (following) notes.scrollTop = notes.scrollHeight;
}

/**
 * @param {Required<BotReport>} report
 * @param {number} [tick]
 */
function show({ log, error, line }, tick) {
  if (log) note(log, "", tick);
  if (!error) return;
  const known = line > 0 && line <= code.box.text.split("\n").length;
  note(known ? `Line ${line}: ${error}` : error, "bad", tick);
  if (known) code.box.goTo(line);
  find("#notes").scrollIntoView({ block: "nearest" });
}

/** Returns the code ready to run, or else shows its syntax error. */
function checked() {
  const { body, error, line } = compile(code.box.text);
  showRefusal("");
  fill(find("#notes"));
  show({ answer: "", log: "", error, line });
  return error ? undefined : body;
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
      if (message.type === "start" || message.type === "end") round?.end();
      if (message.type === "start") round = new Round(message, room, { player, link: connection, drawing });
      else if (message.type === "frame") round?.receive(message);
      else if (message.type === "clock") round?.setClocks(message);
      else if (message.type === "room") {
        room = message.room;
        setSeatColours(room.seats.map((seat) => seat.colour), room.teams);
        round?.follow(room);
        showPhase(message, connection.send, drawing);
      }
    },
    stalled() {},
    dropped() {},
    ended() {},
  });
  return () => {
    connection.close();
    round?.end();
  };
}

/**
 * Returns the room that the editor was opened from, if it is still open. If not, the editor is on its own again.
 * @returns {Promise<RoomInfo | undefined>}
 */
async function invitedRoom() {
  const id = query.get("room");
  try {
    return id ? await call(`api/rooms/${encodeURIComponent(id)}`) : undefined;
  } catch (error) {
    if (!(error instanceof Error && error.cause === 404)) throw error;
    query.delete("room");
    history.replaceState(null, "", `?${query}`);
    note("That room has closed, so your bot plays a built-in one instead.", "muted");
    return undefined;
  }
}

/** @param {Sandbox} sandbox */
async function enter(sandbox) {
  /** @type {RoomInfo} */
  const room = (await invitedRoom()) ?? (await call("api/rooms", { game: game.value, quick: true, private: true, bot: opponent.value }));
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
  showOverlay("waiting");
  find(".player").scrollIntoView({ block: "nearest" });
}

function showState(busy = false) {
  runButton.textContent = visit ? "Update" : "Run";
  runButton.disabled = busy;
  stopButton.disabled = !visit;
  game.disabled = opponent.disabled = busy || Boolean(visit) || query.has("room");
  find("#against").hidden = query.has("room");
}

async function run() {
  if (runButton.disabled) return;
  const body = checked();
  if (body === undefined) return;
  showState(true);
  /** @type {Sandbox | undefined} */
  let sandbox;
  try {
    sandbox = await Sandbox.open();
    const report = await sandbox.ask(body);
    show(report);
    if (report.error) sandbox.close();
    else if (visit) visit.seat.replace(sandbox);
    else await enter(sandbox);
  } catch (error) {
    sandbox?.close();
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

async function submitCode() {
  if (checked() === undefined) return;
  submitButton.disabled = true;
  await submit(code.file).catch((error) => showRefusal(reasonOf(error)));
  submitButton.disabled = false;
}

async function open() {
  /** @type {[{games: LobbyGame[]}, Record<string, string> | null, RoomInfo | undefined, ContestInfo | undefined]} */
  const [{ games }, starters, invited, contest] = await Promise.all([call("api/rooms"), call("editor/starters"), invitedRoom(), findContest()]);
  const choose = () => {
    offer(opponent, games[game.selectedIndex].bots, "greedy");
    code?.close();
    code = new EditorCode(game.value, starters?.[game.value], run);
    offerSubmit(contest, game.value);
    query.set("game", game.value);
    history.replaceState(null, "", `?${query}`);
  };
  offer(game, games.map(({ name }) => name), invited?.game ?? query.get("game") ?? contest?.game).addEventListener("change", choose);
  choose();
  attachPlayerBar(player);
  runButton.addEventListener("click", run);
  stopButton.addEventListener("click", stop);
  submitButton.addEventListener("click", submitCode);
  showOverlay("message", make("h2", "", "Press Run"), make("p", "muted", invited ? `Your bot will take a seat in ${invited.title || "the room"}.` : "The starter plays as it is. Then make it better."));
  showState();
}

open().catch((error) => showRefusal(reasonOf(error)));
