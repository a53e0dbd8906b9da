// A match's eliminations and faults, in words: the list beside the board and the timeline's marks.

import { button, fill, find, make } from "./page.js";
import { seatClass } from "./theme.js";

/** @typedef {{tick: number, seat: number, words: string, fault: boolean}} Incident */

// A long match of a broken bot has thousands. The latest are kept.
const mostListed = 60;
const mostMarked = 400;

/**
 * @param {GameEvent} event
 * @param {string[]} names
 * @param {Record<string, string>} phrases
 */
function describe({ kind, seat, by }, names, phrases) {
  const phrase = (by === seat && phrases[`${kind}/self`]) || phrases[kind];
  if (phrase) return phrase.replace("{by}", () => names[by]);
  if (kind === "forfeit") return "forfeited";
  return by < 0 || by === seat ? `(${kind})` : `(${kind}, by ${names[by]})`;
}

/** @param {Fault} fault */
export function describeFault({ kind, reason, forfeit }) {
  return `${kind}${forfeit ? " and forfeit" : ""}: ${reason}`;
}

/**
 * @param {Timeline} timeline
 * @param {Drawing} [drawing]
 * @returns {Incident[]} in order
 */
export function incidentsOf({ events, faults, names }, drawing) {
  return [
    ...faults.map((fault) => ({ tick: fault.tick, seat: fault.seat, words: describeFault(fault), fault: true })),
    ...events
      .filter(({ kind }) => !drawing?.minor?.includes(kind))
      .map((event) => ({ tick: event.tick, seat: event.seat, words: describe(event, names, drawing?.phrases ?? {}), fault: false })),
  ].toSorted((a, b) => a.tick - b.tick);
}

/**
 * @param {Incident[]} incidents
 * @param {string[]} names
 * @param {(tick: number) => void} seek
 */
export function listIncidents(incidents, names, seek) {
  find("#events").hidden = incidents.length === 0;
  fill(find("#events ol"), ...incidents.slice(-mostListed).map(({ tick, seat, words, fault }) => {
    const line = make("span", fault ? "bad" : "", make("b", "", names[seat]), " ", words);
    const entry = button(seatClass(seat), make("i", "swatch"), () => seek(tick));
    entry.append(line, make("span", "num muted", String(tick)));
    return make("li", "", entry);
  }));
  fill(find("#marks"), ...incidents.slice(-mostMarked).map(({ tick, seat, fault }) => {
    const mark = make("i", fault ? "fault" : seatClass(seat));
    mark.style.setProperty("--at", String(tick));
    return mark;
  }));
}
