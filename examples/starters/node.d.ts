// The little of Node that the JavaScript starters use. Only tsc reads this file.

declare module "node:readline" {
  export function createInterface(options: { input: unknown }): AsyncIterable<string>;
}
declare var process: { stdin: unknown; stdout: { write(text: string): boolean } };
