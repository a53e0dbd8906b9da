// The line under the board that says whose turn it is, with their clock.

/** @import { LiveTimeline } from "./live-timeline.js" */
import { fill, find, make } from "./page.js";
import { seatClass } from "./theme.js";

const hurrySeconds = 10;

/**
 * Keeps the line up to date, and returns what ends that.
 * @param {LiveTimeline} timeline
 * @param {number} you
 */
export function showTurns(timeline, you) {
  const [whose, clock] = [find("#whose"), find("#clock")];
  const title = document.title;
  let said = "";
  const update = () => {
    const { deadlines, names } = timeline;
    // Once clocks run, a person who has moved is no longer waited for.
    const waited = deadlines.flatMap((deadline, seat) => (deadline > 0 ? [seat] : []));
    const acting = waited.length > 0 ? waited : timeline.acting.filter((seat) => deadlines.length === 0 || seat !== you);
    const yours = waited.includes(you);
    const others = acting.length > 0 ? `${acting.map((seat) => names[seat]).join(", ")} to move` : "Waiting for a move";
    const words = yours ? "Your turn" : acting.includes(you) ? "You move next" : others;
    const seat = yours ? you : acting[0];
    if (words !== said) {
      fill(whose, seat !== undefined && make("i", `swatch ${seatClass(seat)}`), make("b", "", words));
      document.title = yours ? `Your turn · ${title}` : title;
    }
    said = words;
    const seconds = deadlines[seat] > 0 ? Math.max(0, Math.ceil((deadlines[seat] - performance.now()) / 1000)) : undefined;
    const time = seconds === undefined ? "" : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (clock.textContent !== time) clock.textContent = time;
    clock.classList.toggle("bad", seconds !== undefined && seconds <= hurrySeconds);
    find(".turn").classList.toggle("yours", yours);
  };
  const timer = setInterval(update, 100);
  find(".turn").hidden = false;
  update();
  return () => {
    clearInterval(timer);
    fill(whose);
    fill(clock);
    find(".turn").classList.remove("yours");
    document.title = title;
  };
}
