// Gives each series of messages on stdin to the browser's decoder, and prints the texts, up to a null for a refusal.
import { readFileSync } from "node:fs";
import { DeltaDecoder } from "../../../runner/web/viewer/assets/delta.js";

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map((messages) => {
  const [decoder, texts] = [new DeltaDecoder(), []];
  try {
    for (const message of messages) texts.push(Buffer.from(decoder.decode(Buffer.from(message ?? "", "base64"))).toString("base64"));
  } catch (error) {
    if (!error.message.includes("corrupt")) throw error;
    texts.push(null);
  }
  return texts;
})));
