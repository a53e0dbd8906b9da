import { loadDrawing } from "./drawing.js";
import { loggedMarks } from "./marks.js";
import { address, call, copyOnClick, fill, find, findAs, make, reasonOf, setup, showProblem, showRefusal } from "./page.js";
import { Player } from "./player.js";
import { recordedTimeline } from "./recorded-timeline.js";
import { SeatRow } from "./seat-row.js";
import { describeFault } from "./event-list.js";
import { setSeatColours } from "./theme.js";
import { attachPlayerBar } from "./player-bar.js";

/** @param {ReplayData} replay */
function verdict({ sides, standings, at_tick_limit: atLimit }) {
  const first = sides.filter((_, side) => standings[side].rank === 1);
  return (first.length === 1 ? `${first[0]} wins` : "A draw") + (atLimit ? " at the tick limit" : "");
}

/**
 * Returns what a bot answered to the position of a tick, how long it took and what it logged.
 * @param {unknown} action
 * @param {SeatRecord} record
 * @param {number} tick
 */
function describeTurn(action, { micros = [], pruned, faults = [], log: all = [], log_cut: cut }, tick) {
  const log = all.filter((entry) => entry.source !== "marks");
  const fault = faults.find((candidate) => candidate.tick === tick);
  const reply = action ? JSON.stringify(action).replaceAll(',"', ', "') : fault?.reply;
  const untimed = pruned ? "time pruned" : "<0.01 ms";
  const time = micros[tick] ? `${(micros[tick] / 1000).toFixed(2)} ms` : untimed;
  const now = log.filter((entry) => entry.tick === tick);
  const shout = now.find((entry) => entry.source === "shout");
  const text = now.filter((entry) => entry !== shout).map((entry) => entry.text.trimEnd()).join("\n");
  return [
    Boolean(reply || fault) && make("div", "answer", make("samp", "", reply || "no answer"), make("span", "num muted", time)),
    fault && make("p", "bad", describeFault(fault)),
    shout && make("q", "", shout.text.trimEnd()),
    text && make("pre", "", text),
    cut && tick < log[0]?.tick && make("p", "muted", `Its log is kept from tick ${log[0].tick} on.`),
  ];
}

/**
 * Keeps the address at the tick that is paused on, and follows it when it is edited.
 * @param {Player} player
 */
function linkTicks(player) {
  const here = () => new URL(`#t=${player.tick}`, location.href).href;
  const follow = () => {
    const tick = /^#t=(\d+)$/.exec(location.hash)?.[1];
    if (tick) player.seek(Number(tick));
  };
  let timer = 0;
  player.addEventListener("change", () => {
    clearTimeout(timer);
    // Browsers limit how often the address may change.
    const url = player.sought ? here() : location.href.split("#")[0];
    timer = setTimeout(() => history.replaceState(null, "", url), 300);
  });
  addEventListener("hashchange", follow);
  copyOnClick(find("#copy"), here);
  follow();
}

/**
 * Lets the visitor go on from the tick on show, in a room or from the command line.
 * @param {Player} player
 * @param {ReplayData} replay
 */
function offerPosition(player, { match, bots, ticks }) {
  const seats = findAs(HTMLSelectElement, "#play-as");
  fill(seats, ...bots.map((name, seat) => new Option(name, String(seat))));
  // At the end there is nothing left to play, so that stands for the last turn.
  const tick = () => Math.min(player.tick, ticks - 1);
  find("#play-on").addEventListener("click", async () => {
    try {
      const room = await call("api/rooms", { from: { match, tick: tick(), seat: seats.selectedIndex } });
      location.assign(address(`rooms/${room.id}`));
    } catch (error) {
      showRefusal(reasonOf(error));
    }
  });
  const quoted = /^[\w@/.-]+$/.test(match) ? match : `'${match.replaceAll("'", "'\\''")}'`;
  copyOnClick(find("#copy-command"), () => `botarena play --from ${quoted} --tick ${tick()}`);
}

async function open() {
  // A failure shows when it is asked for again.
  if (setup.game) loadDrawing(setup.game).catch(() => {});
  /** @type {ReplayData} */
  const replay = setup.replay ?? (await call(`${setup.replay_url}?first_frames`));
  const [timeline, drawing] = await Promise.all([recordedTimeline(replay), loadDrawing(replay.game)]);
  const records = replay.records ?? [];
  setSeatColours(records.map((record) => record.colour), replay.teams);
  const rows = replay.bots.map((name, seat) => new SeatRow(seat, name, make("span", "badge", `rank ${replay.standings[seat].rank}`)).inTeams(replay.teams));
  fill(find("#seats"), ...rows.map((row) => row.element));
  find("#verdict").textContent = verdict(replay);

  const player = new Player();
  const showMarks = findAs(HTMLInputElement, "#show-marks input");
  find("#show-marks").hidden = !records.some(({ log }) => log?.some((entry) => entry.source === "marks"));
  showMarks.addEventListener("change", () => {
    player.board.stale = true;
    showMarks.blur(); // or the keys would be its own
  });
  player.marks = (tick) => (showMarks.checked ? records.map((record) => loggedMarks(record, tick)) : []);
  attachPlayerBar(player);
  player.addEventListener("change", () => {
    const { actions } = timeline.frame(player.tick);
    const now = player.incidents.filter(({ tick, kind }) => tick === player.tick && kind !== "fault");
    rows.forEach((row, seat) => {
      row.update(player);
      const outcomes = now.filter((incident) => incident.seat === seat).map(({ kind, words }) => make("p", "outcome", kind === "event" ? "Then: " : "", words));
      fill(row.detail, ...describeTurn(actions?.[seat], records[seat] ?? {}, player.tick), ...outcomes);
    });
  });
  player.addEventListener("incident", (event) => {
    // The row is filled with the next picture.
    requestAnimationFrame(() => rows[/** @type {CustomEvent<number>} */ (event).detail].element.scrollIntoView({ block: "nearest" }));
  });
  player.load(timeline, drawing);
  linkTicks(player);
  if (setup.replay_url) offerPosition(player, replay);
  await timeline.complete;
}

open().catch((error) => showProblem("This replay cannot be shown", reasonOf(error)));
