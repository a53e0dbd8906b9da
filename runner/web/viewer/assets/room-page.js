/** @import { Child } from "./page.js" */
/** @import { SeatRow } from "./seat-row.js" */
import { Connection } from "./connection.js";
import { loadDrawing } from "./drawing.js";
import { deviceKey, guestKey, savedName, suggestName, watchChoice } from "./guest.js";
import { address, button, call, capital, copyOnClick, fill, find, findAs, link, make, reasonOf, setup, showProblem, showRefusal, socketAddress } from "./page.js";
import { Player } from "./player.js";
import { controlsHelp, showOverlay, showPhase } from "./room-overlay.js";
import { showSeats } from "./room-seats.js";
import { Round } from "./round.js";
import { loadRules } from "./rules.js";
import { setSeatColours } from "./theme.js";
import { attachPlayerBar } from "./player-bar.js";

const roomPath = `rooms/${encodeURIComponent(setup.room)}`;
const choice = watchChoice(setup.room);
const [closeFinished, closeReplaced] = [1000, 4001];
const slowPingMS = 150;

/** Asks a newcomer for a name, and whether they want to play. */
function askName() {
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
  fill(find("#title"), title);
  Object.assign(find("#variant"), { textContent: variant, hidden: variant === title });
  fill(find("#help div"), ...controlsHelp(drawing));
  // An entrant's address is their secret.
  find("#share").hidden = room.kind !== "open";
  const url = address(roomPath);
  findAs(HTMLInputElement, "#share input").value = url;
  copyOnClick(find("#share button"), () => url);
  find("#share pre").textContent = `botarena join ${url}\n\nbotarena bot connect '${socketAddress(`api/${roomPath}/bot?name=my-bot`)}' -- python3 bot.py`;
  findAs(HTMLAnchorElement, "#share a").search = String(new URLSearchParams({ room: room.id, game: room.game }));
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
      hello: () => ({ name: suggestName(), key: guestKey(), device: deviceKey(), watch: choice.get() === "watch" }),
      message: (message) => this.#receive(message),
      stalled: () => {
        find("#stalled").hidden = false;
        showLink("No answer", "warn");
      },
      dropped: () => this.#interrupt(make("h2", "", "Reconnecting"), make("p", "muted", "The connection was lost. A seat is kept for a short while.")),
      ended: (code, reason) => this.#showEnd(code, reason),
    });
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    find("#stalled").hidden = true;
    switch (message.type) {
      case "room":
        return this.#showRoom(message);
      case "start":
        this.#round?.end();
        this.#round = new Round(message, this.#room, { player: this.#player, link: this.#link, drawing: this.#drawing });
        if (message.seat >= 0) find(".player").scrollIntoView({ block: "nearest" });
        return this.#showWait();
      case "frame":
        return this.#round?.receive(message);
      case "clock":
        return this.#round?.setClocks(message);
      case "end":
        return this.#round?.end();
      case "pong":
        return showLink(`ping ${Math.round(this.#link.roundTrip)} ms`, this.#link.roundTrip > slowPingMS ? "warn" : "good");
      case "error":
        return this.#refuse(message.reason);
    }
  }

  /**
   * Someone who is playing is told over the board, where they are looking.
   * @param {string} reason
   */
  #refuse(reason) {
    const playing = Boolean(this.#player.localPlayer);
    showRefusal(playing ? "" : reason);
    Object.assign(find("#illegal"), { textContent: capital(reason), hidden: !playing || !reason });
    clearTimeout(this.#refusalTimer);
    if (reason) this.#refusalTimer = setTimeout(() => this.#refuse(""), 6000);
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
    this.#room = room;
    setSeatColours(room.seats.map((seat) => seat.colour), room.teams);
    this.#round?.follow(room);
    this.#rows = showSeats(state, this.#request);
    this.#showStandings();
    showPhase(state, this.#request, this.#drawing);
    this.#state = state;
    this.#showWait();
    Object.assign(find("#watchers"), { textContent: `${room.watchers} watching`, hidden: room.watchers === 0 });
    find("#help").hidden = you < 0 || Boolean(room.closed) || !this.#drawing?.help;
    if (you >= 0 && this.#drawing?.prediction) loadRules().catch(console.warn);
  }

  #showWait() {
    if (!this.#state) return;
    const { room, you, queued } = this.#state;
    const seatedOut = you >= 0 && room.phase === "playing" && this.#round?.seat === -1;
    const text = queued ? "You get a seat when one is free." : seatedOut ? "You play in the next round." : "";
    Object.assign(find("#wait"), { textContent: text, hidden: !text });
  }

  #showStandings() {
    this.#rows.forEach((row, seat) => this.#round?.shows(seat, this.#room.seats[seat].name) && row.update(this.#player));
  }

  /**
   * @param {number} code
   * @param {string} reason
   */
  #showEnd(code, reason) {
    // A tournament's room has already shown its conclusion.
    if (this.#room.closed) return this.#goOffline("Closed", "");
    this.#interrupt(
      make("h2", "", code === closeReplaced ? "You are playing in another tab" : code === closeFinished ? "This room has closed" : "You were disconnected"),
      make("p", "muted", capital(reason)),
      make("p", "row",
        code !== closeFinished && button("primary", "Join again here", () => location.reload()),
        link("button", "Go to the lobby", "./"),
      ),
    );
  }

  /** @param {...Child} message */
  #interrupt(...message) {
    this.#goOffline("Offline", "bad");
    showOverlay("message", ...message);
  }

  /**
   * @param {string} text
   * @param {string} tone
   */
  #goOffline(text, tone) {
    this.#round?.end();
    find("#stalled").hidden = true;
    showLink(text, tone);
  }
}

/**
 * @param {string} text
 * @param {string} tone
 */
function showLink(text, tone) {
  Object.assign(find("#ping"), { textContent: text, className: `badge ${tone}` });
}

/**
 * @param {RoomInfo} room
 * @param {Drawing | undefined} drawing
 */
function showClosed(room, drawing) {
  showPhase({ type: "room", room, you: -1, host: false, queued: false }, () => {}, drawing);
  showLink("Closed", "");
  find("#seating").hidden = true;
}

async function open() {
  /** @type {RoomInfo} */
  const room = await call(`api/${roomPath}`);
  const drawing = await loadDrawing(room.game);
  describe(room, drawing);
  if (room.closed) return showClosed(room, drawing);
  if (new URLSearchParams(location.search).has("watch") && !choice.get()) choice.set("watch");
  if (room.kind === "open" && !choice.get() && !savedName.get()) await askName();
  return new RoomPage(room, drawing);
}

open().catch((error) => {
  if (error.cause === 404) showProblem("This room is not here", "A room closes soon after everyone has left, and a tournament’s when it ends or the server stops. A tournament’s results stay in the leaderboards.");
  else showProblem("This room cannot be opened", reasonOf(error));
});
