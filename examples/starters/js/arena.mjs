// Speaks botarena's protocol on stdin and stdout. You should not need to change it.
import { createInterface } from "node:readline";

/**
 * What a bot is told when a match starts. Seed your randomness with bot_seed, and your matches repeat.
 * params are your bot's, from the config.
 * @typedef {{seat: number, players: number, config: object, move_ms: number, bot_seed: number, params: Record<string, any>}} Match
 */

/** @typedef {{kind: "cell" | "line" | "label", x: number, y: number, to_x?: number, to_y?: number, text?: string, colour?: string}} Mark */
/** @type {Mark[]} */
const marks = [];

/** Has the viewer draw something on the position that is being answered. @param {Mark} what */
export function mark(what) {
  marks.push(what);
}

/** @type {Record<string, number> | undefined} */
let metrics;

/** Reports a number with this turn's answer, such as a depth, for `standings --by`. @param {string} name @param {number} value */
export function metric(name, value) {
  if (Number.isFinite(value)) metrics = { ...metrics, [name]: value };
}

/**
 * Answers each turn with what choose returns, for one match after another.
 * @template View
 * @param {(view: View, match: Match) => object} choose
 */
export async function play(choose) {
  console.log = console.error; // so console.log is safe for debugging
  const send = (/** @type {object} */ message) => process.stdout.write(JSON.stringify(message) + "\n");
  let match;
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.type === "start") {
      match = { params: {}, ...message };
      send({ type: "ready" });
    } else if (message.type === "turn") {
      send({ tick: message.tick, action: await choose(message.view, match), marks: marks.splice(0), metrics });
      metrics = undefined;
    }
  }
}
