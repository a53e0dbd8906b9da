// Puts the questions on stdin to the committed rules.wasm.gz, and prints its answers.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

await import("../assets/wasm_exec.js");
const go = new Go();
const { instance } = await WebAssembly.instantiate(gunzipSync(readFileSync("assets/rules.wasm.gz")), go.importObject);
go.run(instance);

const answers = JSON.parse(readFileSync(0, "utf8")).map(({ replay, ticks, view, actions }) => {
  const variant = [replay.game, JSON.stringify(replay.config), replay.bots.length];
  const playback = botarenaRules.replay(...variant, replay.seed, replay.inputs, replay.ticks);
  if (playback instanceof Error) return [playback.message];
  return [...ticks.map((tick) => playback.frame(tick)), botarenaRules.predictor(...variant).predict(view, 0, actions)].map(String);
});
console.log(JSON.stringify(answers));
