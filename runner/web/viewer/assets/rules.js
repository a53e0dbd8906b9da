// The Go rules, as WebAssembly. They are fetched when they are first needed; see cmd/wasm.

import { address, setup } from "./page.js";

/** @type {Promise<void> | undefined} */
let loading;

async function load() {
  const [response] = await Promise.all([fetch(address(setup.rules)), import("./wasm_exec.js")]);
  if (!response.ok || !response.body) throw new Error(`The rules could not be fetched (status ${response.status}).`);
  const unpacked = new Response(response.body.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": "application/wasm" } });
  const go = new Go();
  const { instance } = await WebAssembly.instantiateStreaming(unpacked, go.importObject);
  void go.run(instance); // it runs until it waits, which is after it has set botarenaRules
}

/** Fetches and starts the rules, once. */
export function loadRules() {
  return (loading ??= load());
}

/**
 * @template T
 * @param {T | Error} result
 */
function must(result) {
  if (result instanceof Error) throw result;
  return result;
}

/**
 * Returns the function that simulates any tick of a replay.
 * @param {ReplayData} replay
 * @returns {Promise<(tick: number) => Frame>}
 */
export async function simulate({ game, config, bots, seed, inputs = "", ticks }) {
  await loadRules();
  const playback = must(botarenaRules.replay(game, JSON.stringify(config), bots.length, seed, inputs, ticks));
  return (tick) => JSON.parse(must(playback.frame(tick)));
}

/**
 * Returns the function that plays a seat's actions, a tick each, and gives the views that follow.
 * @param {StartMessage} start
 * @returns {Promise<(view: unknown, actions: (object | null)[]) => unknown[]>}
 */
export async function loadPredictor({ game, config, players, seat }) {
  await loadRules();
  const predictor = must(botarenaRules.predictor(game, JSON.stringify(config), players));
  return (view, actions) => JSON.parse(must(predictor.predict(JSON.stringify(view), seat, JSON.stringify(actions))));
}
