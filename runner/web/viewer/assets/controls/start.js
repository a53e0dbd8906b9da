import { pictureControls } from "./picture.js";
import { typed } from "./typed.js";

/**
 * Starts a game's own controls, or else those of its picture, or else a field to type in.
 * @param {Seating} seating
 * @param {Omit<ControlsContext, "surface" | "seat" | "toBoard" | "picture">} context
 */
export function startControls({ start, timeline, drawing, board, surface }, context) {
  const picture = () => timeline.frame(timeline.last).picture ?? { width: 1, height: 1 };
  const fallback = !drawing && timeline.frame(timeline.last).picture ? pictureControls : typed;
  return (drawing?.controls ?? fallback)({ ...context, surface, seat: start.seat, picture, toBoard: (event) => board.toBoard(event) });
}
