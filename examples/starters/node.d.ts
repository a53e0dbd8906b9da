// The little of Node that the JavaScript starters use, and the library that is written beside them. Only tsc reads this file.

declare module "node:readline" {
  export function createInterface(options: { input: unknown }): AsyncIterable<string>;
}
declare var process: { stdin: unknown; stdout: { write(text: string): boolean } };
declare module "*/arena.mjs" {
  export const play: typeof import("./js/arena.mjs").play;
}
