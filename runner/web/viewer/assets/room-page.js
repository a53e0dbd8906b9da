/** @import { Child } from "./page.js" */
/** @import { SeatRow } from "./seat-row.js" */
import { Connection } from "./connection.js";
import { loadDrawing } from "./games/index.js";
import { guestKey, savedName, suggestName, watchChoice } from "./guest.js";
import { address, button, call, capital, copyOnClick, fill, find, findAs, link, make, reasonOf, setup, showProblem, showRefusal, socketAddress } from "./page.js";
import { Player } from "./player.js";
import { ranking, showOverlay, showPhase } from "./room-overlay.js";
import { showSeats } from "./room-seats.js";
import { Round } from "./round.js";
import { loadRules } from "./rules.js";
import { wearColours } from "./theme.js";
import { attachPlayerBar } from "./player-bar.js";

const roomPath = `rooms/${encodeURIComponent(setup.room)}`;
const choice = watchChoice(setup.room);
const [closeFinished, closeReplaced] = [1000, 4001];
const slowPingMS = 150;

/** Asks a newcomer for a name, and whether they want to play. */
function greet() {
  const dialog = findAs(HTMLDialogElement, "#greeting");
  const name = Object.assign(findAs(HTMLInputElement, "#greeting input"), { value: suggestName() });
  dialog.showModal();
  name.select();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      savedName.set(name.value.trim() || suggestName());
      resolve(choice.set(dialog.returnValue || "watch"));
    });
  });
}

/**
 * Fills in what does not change.
 * @param {RoomInfo} room
 * @param {Drawing | undefined} drawing
 */
function describe(room, drawing) {
  const title = room.title || room.game;
  const variant = `${room.game} ${room.preset}`.trim();
  document.title = `${title} · botarena`;
  fill(find("#title"), room.tournament ? link("", title, room.tournament) : title);
  Object.assign(find("#variant"), { textContent: variant, hidden: variant === title });
  fill(find("#help div"), ...(drawing?.help ?? []).map(([keys, does]) =>
    make("p", "", make("span", "", ...keys.split(" ").map((key) => make("kbd", "", key))), make("span", "muted", does)),
  ));
  // An entrant's address is their secret.
  find("#share").hidden = room.kind !== "open";
  const url = address(roomPath);
  findAs(HTMLInputElement, "#share input").value = url;
  copyOnClick(find("#share button"), () => url);
  find("#share pre").textContent = `botarena join ${url}\n\nbotarena bot connect '${socketAddress(`api/${roomPath}/bot?name=my-bot`)}' -- python3 bot.py`;
  findAs(HTMLAnchorElement, "#share a").search = `room=${encodeURIComponent(room.id)}`;
}

class RoomPage {
  #player = new Player();
  #room;
  #drawing;
  #link;
  /** @type {Round | undefined} */
  #round;
  /** @type {SeatRow[]} */
  #rows = [];
  #refusalTimer = 0;
  /** @type {RoomMessage | undefined} */
  #state;

  /**
   * @param {RoomInfo} room
   * @param {Drawing | undefined} drawing
   */
  constructor(room, drawing) {
    this.#room = room;
    this.#drawing = drawing;
    attachPlayerBar(this.#player);
    this.#player.addEventListener("change", () => this.#showStandings());
    this.#link = new Connection(`api/${roomPath}`, {
      hello: () => ({ name: suggestName(), key: guestKey(), watch: choice.get() === "watch" }),
      message: (message) => this.#receive(message),
      dropped: () => this.#interrupt("message", make("h2", "", "Reconnecting"), make("p", "muted", "The connection was lost. A seat is kept for a while.")),
      ended: (code, reason) => this.#showEnd(code, reason),
    });
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    switch (message.type) {
      case "room":
        return this.#showRoom(message);
      case "start":
        this.#round?.end();
        this.#round = new Round(message, this.#room, { player: this.#player, link: this.#link, drawing: this.#drawing });
        return;
      case "frame":
        return this.#round?.receive(message);
      case "end":
        return this.#round?.end();
      case "pong":
        return showLink(`ping ${Math.round(this.#link.roundTrip)} ms`, this.#link.roundTrip > slowPingMS ? "warn" : "good");
      case "error":
        clearTimeout(this.#refusalTimer);
        this.#refusalTimer = setTimeout(() => showRefusal(""), 6000);
        return showRefusal(message.reason);
    }
  }

  /** @type {Send} */
  #request = (request) => {
    // A reload should find the visitor as they left: in their seat, or watching.
    if ("type" in request && request.type === "stand") choice.set("watch");
    if ("type" in request && request.type === "sit") choice.set("play");
    this.#link.send(request);
  };

  /** @param {RoomMessage} state */
  #showRoom(state) {
    const { room, you } = state;
    [this.#state, this.#room] = [state, room];
    wearColours(room.seats.map((seat) => seat.colour));
    this.#round?.follow(room);
    this.#rows = showSeats(state, this.#request);
    this.#showStandings();
    showPhase(state, this.#request);
    Object.assign(find("#watchers"), { textContent: `${room.watchers} watching`, hidden: room.watchers === 0 });
    find("#help").hidden = you < 0 || !this.#drawing?.help;
    if (you >= 0 && this.#drawing?.prediction) loadRules().catch(console.warn);
  }

  #showStandings() {
    this.#rows.forEach((row, seat) => this.#round?.shows(seat, this.#room.seats[seat].name) && row.update(this.#player));
  }

  /**
   * @param {number} code
   * @param {string} reason
   */
  #showEnd(code, reason) {
    const [state, room] = [this.#state, this.#room];
    const standings = room.tournament && link("button", "Standings", room.tournament);
    if (code === closeFinished && state && room.phase === "results") {
      // A single match has no standings, and its site closes with it.
      return this.#interrupt("results", ...ranking(state), make("p", "small muted", standings ? capital(reason) : "The match is over."), standings);
    }
    this.#interrupt("message",
      make("h2", "", code === closeReplaced ? "You are playing in another tab" : code === closeFinished ? "This room has closed" : "You were disconnected"),
      make("p", "muted", capital(reason)),
      make("p", "row",
        code !== closeFinished && button("primary", "Join again here", () => location.reload()),
        standings || link("button", "Go to the lobby", "./"),
      ),
    );
  }

  /**
   * @param {string} look
   * @param {...Child} message
   */
  #interrupt(look, ...message) {
    this.#round?.end();
    showLink("Offline", "bad");
    showOverlay(look, ...message);
  }
}

/**
 * @param {string} text
 * @param {string} mood
 */
function showLink(text, mood) {
  Object.assign(find("#ping"), { textContent: text, className: `badge ${mood}` });
}

async function open() {
  /** @type {RoomInfo} */
  const room = await call(`api/${roomPath}`);
  const drawing = await loadDrawing(room.game);
  describe(room, drawing);
  if (new URLSearchParams(location.search).has("watch") && !choice.get()) choice.set("watch");
  if (room.kind === "open" && !choice.get() && !savedName.get()) await greet();
  return new RoomPage(room, drawing);
}

open().catch((error) => {
  if (error.cause === 404) showProblem("This room is not here", "Rooms close soon after everyone has left. Make a new one in the lobby.");
  else showProblem("This room cannot be opened", reasonOf(error));
});
