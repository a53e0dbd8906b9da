// Tic-tac-toe, to be turned into your own game. The messages are in botarena's docs/own-game.md.
// Keep nothing between messages: all that a match needs goes in "state".
// Take chance only from message.seed, never from Math.random. Debug with console.error.
import { createInterface } from "node:readline";

/** @typedef {{board: number[], turn: number, legal: {cell: number}[]}} State */

const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"];
const MANUAL = `# mygame

Take turns to fill a cell. Three in a row win.

The view's \`board\` has nine cells, row by row: a seat's number, or -1 if free. Answer with one of \`legal\`.
`;

/** @param {{state: State, actions: ({cell?: unknown} | null)[]}} message */
function step({ state: { board, turn, legal }, actions }) {
  // A bot may send any object, so check it before you use it. Null means that it missed its turn.
  const move = legal.find(({ cell }) => actions[turn] === null || actions[turn]?.cell === cell);
  if (!move) return { illegal: `choose a free cell, as in ${JSON.stringify(legal[0])}` };
  board[move.cell] = turn;
  const reply = position(board, 1 - turn);
  if (LINES.some((line) => [...line].every((cell) => board[Number(cell)] === turn))) {
    return { ...reply, acting: [], ranks: [1 + turn, 2 - turn] };
  }
  return board.includes(-1) ? reply : { ...reply, acting: [], ranks: [1, 1] };
}

/**
 * The state is also what bots see. The picture is what people see, and click on.
 * @param {number[]} board
 * @param {number} turn
 */
function position(board, turn) {
  const legal = board.flatMap((owner, cell) => (owner < 0 ? [{ cell }] : []));
  const shapes = board.map((owner, cell) => {
    const disc = { kind: "disc", x: cell % 3, y: Math.floor(cell / 3) };
    if (owner < 0) return { ...disc, action: { cell }, key: String(cell + 1) };
    return { ...disc, colour: `seat${owner}`, text: "XO"[owner] };
  });
  return { state: { board, turn, legal }, acting: [turn], picture: { width: 3, height: 3, shapes } };
}

/** @type {Record<string, (message: any) => object>} */
const ANSWERS = {
  describe: () => ({ name: "mygame", min_players: 2, max_players: 2, max_ticks: 9, manual: MANUAL }),
  new: () => position(Array(9).fill(-1), 0),
  step,
};
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  console.log(JSON.stringify(ANSWERS[message.type]?.(message)));
}
