// A match's eliminations and faults, in words: the list beside the board and the timeline's marks.

import { button, fill, find, make } from "./page.js";
import { seatClass } from "./theme.js";

/**
 * An incident is on the tick whose answers caused it, as `botarena replay show` has it.
 * @typedef {{tick: number, seat: number, words: string, kind: "fault" | "event" | "limit"}} Incident
 */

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
 * Says why the seats that lost at the tick limit, with no elimination, did so.
 * @param {Timeline} timeline
 * @param {Drawing} [drawing]
 * @returns {Incident[]}
 */
function lossesAtLimit(timeline, drawing) {
  const { outranked = [], names, last, config } = timeline;
  return outranked.flatMap(({ seat, winner, scores }) => {
    const [own, best] = [seat, winner].map((i) => drawing?.standing?.(timeline.frame(last).view, i, config) ?? { alive: true, text: `score ${scores[i]}` });
    const words = `was behind at the tick limit (${own.text}; ${names[winner]}: ${best.text})`;
    return own.alive ? [{ tick: last, seat, words, kind: "limit" }] : [];
  });
}

/**
 * @param {Timeline} timeline
 * @param {Drawing} [drawing]
 * @returns {Incident[]} in order
 */
export function incidentsOf(timeline, drawing) {
  const { events, faults, names } = timeline;
  /** @type {Incident[][]} */
  const lists = [
    faults.map((fault) => ({ tick: fault.tick, seat: fault.seat, words: describeFault(fault), kind: "fault" })),
    events
      .filter(({ kind }) => !drawing?.minor?.includes(kind))
      .map((event) => ({ tick: event.tick - 1, seat: event.seat, words: describe(event, names, drawing?.phrases ?? {}), kind: "event" })),
    lossesAtLimit(timeline, drawing),
  ];
  return lists.flat().toSorted((a, b) => a.tick - b.tick);
}

/**
 * @param {Incident[]} incidents
 * @param {string[]} names
 * @param {(tick: number, seat: number) => void} seek
 */
export function listIncidents(incidents, names, seek) {
  find("#events").hidden = incidents.length === 0;
  fill(find("#events ol"), ...incidents.slice(-mostListed).map(({ tick, seat, words, kind }) => {
    const line = make("span", kind === "fault" ? "bad" : "", make("b", "", names[seat]), " ", words);
    const entry = button(seatClass(seat), make("i", "swatch"), () => seek(tick, seat));
    entry.append(line, make("span", "num muted", String(tick)));
    return make("li", "", entry);
  }));
  fill(find("#marks"), ...incidents.slice(-mostMarked).map(({ tick, seat, kind }) => {
    const mark = make("i", kind === "fault" ? "fault" : seatClass(seat));
    mark.style.setProperty("--at", String(tick));
    return mark;
  }));
}
