// Puts the questions on stdin to the committed rules.wasm.gz, and prints its answers.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

await import("../assets/wasm_exec.js");
const go = new Go();
const { instance } = await WebAssembly.instantiate(gunzipSync(readFileSync("assets/rules.wasm.gz")), go.importObject);
go.run(instance);

const answers = JSON.parse(readFileSync(0, "utf8")).map(({ tape, ticks, view, actions }) => {
  const variant = [tape.game, JSON.stringify(tape.config), tape.bots.length];
  const replay = botarenaRules.replay(...variant, tape.seed, tape.inputs);
  if (replay instanceof Error) return [replay.message];
  return [...ticks.map((tick) => replay.frame(tick)), botarenaRules.predictor(...variant).predict(view, 0, actions)].map(String);
});
console.log(JSON.stringify(answers));
