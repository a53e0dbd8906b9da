// The player's buttons, timeline and keys.

/** @import { Player } from "./player.js" */
import { find, findAs, isTyping } from "./page.js";
import { clamp } from "./paint.js";

const scrubber = findAs(HTMLInputElement, "#scrubber");
const speed = findAs(HTMLSelectElement, "#speed");

/** @param {Player} player */
export function attachPlayerBar(player) {
  const step = (/** @type {number} */ ticks) => player.seek(player.tick + ticks);
  const shift = (/** @type {number} */ by) => {
    speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1);
    player.speed = Number(speed.value);
  };
  find("#back").addEventListener("click", () => step(-1));
  find("#forward").addEventListener("click", () => step(1));
  find("#toggle").addEventListener("click", () => player.toggle());
  find("#live").addEventListener("click", () => (player.mode = "live"));
  find("#enlarge").addEventListener("click", enlarge);
  find("#enlarge").hidden = !document.fullscreenEnabled;
  scrubber.addEventListener("input", () => player.seek(scrubber.valueAsNumber));
  speed.addEventListener("change", () => shift(0));
  player.addEventListener("change", () => show(player));

  /** @type {Record<string, ((event: KeyboardEvent) => void) | undefined>} */
  const keys = {
    " ": () => player.toggle(),
    ArrowLeft: ({ shiftKey }) => step(shiftKey ? -10 : -1),
    ArrowRight: ({ shiftKey }) => step(shiftKey ? 10 : 1),
    Home: () => player.seek(0),
    End: () => player.seek(Infinity),
    "[": () => player.seek(player.incidents.findLast(({ tick }) => tick < player.tick)?.tick ?? 0),
    "]": () => player.seek(player.incidents.find(({ tick }) => tick > player.tick)?.tick ?? Infinity),
    "-": () => shift(-1),
    "+": () => shift(1),
    "=": () => shift(1),
    f: enlarge,
  };
  document.addEventListener("keydown", (event) => {
    const act = keys[event.key];
    const pressesButton = event.key === " " && event.target instanceof Element && event.target.closest("button, summary");
    // Someone with a seat may still be steering as a round ends, and must not find it paused.
    if (!act || isTyping(event) || pressesButton || (player.you >= 0 && act !== enlarge)) return;
    event.preventDefault();
    act(event);
  });
}

function enlarge() {
  void (document.fullscreenElement ? document.exitFullscreen() : find(".player").requestFullscreen());
}

/** @param {Player} player */
function show({ timeline, tick, mode, localPlayer }) {
  if (!timeline) return;
  Object.assign(scrubber, { min: timeline.first, max: timeline.last, value: tick });
  const { style } = find(".timeline");
  style.setProperty("--first", String(timeline.first));
  style.setProperty("--span", String(Math.max(1, timeline.last - timeline.first)));
  style.setProperty("--at", String(mode === "live" ? timeline.last : tick));
  if (mode === "live") scrubber.valueAsNumber = timeline.last;
  find("#tick").textContent = mode === "live" ? `tick ${tick}` : `${tick} / ${timeline.last}`;
  find("#live").hidden = !timeline.present || mode === "live";
  find(".player").dataset.mode = localPlayer ? "controlled" : mode;
}
