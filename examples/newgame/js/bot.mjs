// A bot that picks one of the view's legal actions at random.
import { createInterface } from "node:readline";

let seed = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "start") {
    seed = message.bot_seed % 2 ** 32;
    console.log(JSON.stringify({ type: "ready" }));
  } else if (message.type === "turn") {
    // Math.random takes no seed, so matches would not repeat with it.
    seed = (seed * 1664525 + 1013904223) % 2 ** 32;
    const action = message.view.legal[Math.floor((seed / 2 ** 32) * message.view.legal.length)];
    console.log(JSON.stringify({ tick: message.tick, action }));
  }
}
