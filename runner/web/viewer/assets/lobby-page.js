import { loadDrawing } from "./drawing.js";
import { savedName, savedOpponent, suggestName, watchChoice } from "./guest.js";
import { address, button, call, capital, count, fill, find, findAs, link, make, offer, reasonOf, setup, showRefusal } from "./page.js";
import { BoardCanvas } from "./board-canvas.js";
import { pictureDrawing } from "./picture.js";

const refreshMS = 3000;
const levels = new Map([["random", " (easy)"], ["greedy", " (medium)"], ["strong", " (hard)"]]);
const name = Object.assign(findAs(HTMLInputElement, "#name"), { value: suggestName() });
name.addEventListener("change", saveName);

function saveName() {
  savedName.set(name.value.trim() || suggestName());
}

/** @param {object} request see wire.Create */
async function createRoom(request) {
  saveName();
  try {
    location.assign(address(`rooms/${(await call("api/rooms", request)).id}`));
  } catch (error) {
    showRefusal(reasonOf(error));
    find("#refusal").scrollIntoView({ block: "center" });
  }
}

/**
 * @param {string} game
 * @param {Drawing | undefined} own the game's own drawing
 */
function preview(game, own) {
  if (!Object.hasOwn(setup.previews, game)) return make("div", "preview", capital(game).charAt(0));
  const { config, ...frame } = setup.previews[game];
  const [drawing, view] = own ? [own, frame.view] : [pictureDrawing, frame.picture];
  const canvas = make("canvas", "");
  const board = new BoardCanvas(canvas, () => board.draw(drawing, { from: view, to: view, t: 0, config, names: [], you: -1 }));
  const { width, height } = drawing.bounds(view);
  canvas.style.aspectRatio = String(width / height);
  return make("div", own ? "preview" : "preview whole", canvas);
}

/** @param {LobbyGame} game */
async function gameCard(game) {
  const drawing = await loadDrawing(game.name);
  const bot = offer(Object.assign(make("select", ""), { ariaLabel: "Opponent" }), game.bots, savedOpponent(game.name).get());
  for (const option of bot.options) option.text += levels.get(option.value) ?? "";
  bot.addEventListener("change", () => savedOpponent(game.name).set(bot.value));
  const quick = game.bots.length > 0;
  const play = button("primary", `Play ${game.name}`, () => createRoom({ game: game.name, quick, bot: bot.value }));
  play.dataset.game = game.name;
  return make("article", "card game", preview(game.name, drawing), make("div", "",
    make("h2", "", capital(game.name)),
    make("p", "muted", drawing?.blurb),
    make("div", "row", play, quick && make("label", "row small muted", "against", bot)),
  ));
}

/** @param {LobbyGame[]} games */
function prepareCreation(games) {
  const dialog = findAs(HTMLDialogElement, "#creation");
  const [game, preset] = ["game", "preset"].map((field) => findAs(HTMLSelectElement, `#creation [name=${field}]`));
  const [title, seats, byLink] = ["title", "seats", "private"].map((field) => findAs(HTMLInputElement, `#creation [name=${field}]`));
  const choosePreset = () => {
    const { min_seats: min, max_seats: max, seats: value, teams: step = 1 } = games[game.selectedIndex].presets[preset.selectedIndex];
    Object.assign(seats, { min, max, step, value });
  };
  const chooseGame = () => {
    offer(preset, games[game.selectedIndex].presets.map((each) => each.name));
    preset.disabled = preset.length < 2;
    choosePreset();
  };
  offer(game, games.map((each) => each.name)).addEventListener("change", chooseGame);
  preset.addEventListener("change", choosePreset);
  chooseGame();
  dialog.addEventListener("submit", (event) => {
    if (event.submitter?.getAttribute("value") === "cancel") return;
    event.preventDefault();
    dialog.close();
    void createRoom({ game: game.value, preset: preset.value, seats: seats.valueAsNumber, title: title.value, private: byLink.checked });
  });
  Object.assign(find("#new-room"), { disabled: false }).addEventListener("click", () => dialog.showModal());
}

/** @param {RoomInfo} room */
function roomRow(room) {
  const seated = room.seats.filter(({ kind }) => kind !== "empty");
  const free = room.seats.length - seated.length;
  const path = `rooms/${encodeURIComponent(room.id)}`;
  const variant = `${room.game} ${room.preset}`.trim();
  const join = link(free > 0 ? "button small primary" : "button small", "Join", path);
  const watch = link("button small", "Watch", `${path}?watch`);
  // The tab remembers its last choice in each room, which these replace.
  watch.addEventListener("click", () => watchChoice(room.id).set("watch"));
  join.addEventListener("click", () => {
    saveName();
    watchChoice(room.id).set("play");
  });
  return make("li", "",
    make("div", "",
      make("p", "row",
        make("b", "", room.title || room.game),
        variant !== room.title && make("span", "badge", variant),
        room.kind === "live" && make("span", "badge warn", "tournament"),
        // A tournament's room rests while nobody watches, so its phase says nothing.
        room.kind === "open" && (room.phase === "waiting" ? make("span", "badge", "waiting") : make("span", "badge live", "playing")),
      ),
      make("p", "small muted", [seated.map((seat) => seat.name).join(", "), room.kind === "open" && (free > 0 ? count(free, "free seat") : "full")].filter(Boolean).join(" · ")),
    ),
    watch,
    room.kind === "open" && join,
  );
}

/** What is on show, so that an unchanged list is left alone under the visitor's pointer. */
let listed = "";

/** @param {...HTMLElement} rows */
function list(...rows) {
  const shown = rows.map((row) => row.outerHTML).join();
  if (shown !== listed) fill(find("#rooms"), ...rows);
  listed = shown;
}

async function refresh() {
  try {
    /** @type {{rooms: RoomInfo[], games: LobbyGame[]}} */
    const { rooms, games } = await call("api/rooms");
    list(...(rooms.length > 0 ? rooms.map(roomRow) : [make("li", "empty", "No room is open. Pick a game above, or make a room for your friends.")]));
    if (games.length > 0 && !find("#games").hasChildNodes()) {
      fill(find("#games"), ...(await Promise.all(games.map(gameCard))));
      prepareCreation(games);
    }
  } catch (error) {
    list(make("li", "empty bad", reasonOf(error)));
  }
  setTimeout(refresh, refreshMS);
}

void refresh();
