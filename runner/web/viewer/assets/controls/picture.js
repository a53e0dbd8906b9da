// Controls for a game with a picture: clicks on its shapes, their keys, and its buttons.

import { button, fill, find, isTyping, make } from "../page.js";
import { choiceAt } from "../picture.js";

/** @type {Record<string, string | undefined>} */
const keyNames = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right", " ": "space", Enter: "enter" };
/** @type {Record<string, number | undefined>} */
const steps = { left: -1, up: -1, right: 1, down: 1 };
/** More keys than this are not listed. */
const listedKeys = 12;

/**
 * @param {ControlsContext} context
 * @returns {Controls}
 */
export function pictureControls({ surface, signal, picture, mayAct, toBoard, changed }) {
  const row = find("#choices");
  /** @type {unknown[]} */
  const waiting = [];
  /** @type {Point | undefined} where the mouse is */
  let mouse;
  /** The choice that the arrows have reached, or -1. */
  let cursor = -1;
  let listed = "";

  const choices = () => picture().shapes?.filter(({ action }) => action !== undefined) ?? [];
  const onBoard = () => choices().filter(({ kind }) => kind !== "button");
  const chosen = () => (mouse ? choiceAt(picture(), mouse) : onBoard()[cursor]);
  const play = (/** @type {Shape | undefined} */ shape) => {
    if (!shape || !mayAct()) return;
    waiting.push(shape.action);
    changed();
  };

  surface.addEventListener("pointermove", (event) => (mouse = event.pointerType === "mouse" ? toBoard(event) : undefined), { signal });
  surface.addEventListener("pointerleave", () => (mouse = undefined), { signal });
  surface.addEventListener("click", (event) => play(choiceAt(picture(), toBoard(event))), { signal });
  document.addEventListener("keydown", (event) => {
    const key = keyNames[event.key] ?? event.key.toLowerCase();
    const confirms = key === "enter" || key === "space";
    if (isTyping(event) || (confirms && event.target instanceof Element && event.target.closest("button, a, summary"))) return;
    const shape = choices().findLast((each) => each.key?.toLowerCase() === key) ?? (confirms ? chosen() : undefined);
    const step = steps[key];
    const count = onBoard().length;
    if (shape && !event.repeat) {
      play(shape);
    } else if (!shape && step && count > 0) {
      mouse = undefined;
      cursor = (Math.max(cursor, Math.min(-step, 0)) + step + count) % count;
    } else if (!shape) {
      return;
    }
    event.preventDefault();
  }, { signal });
  signal.addEventListener("abort", () => {
    fill(row);
    surface.style.cssText = "";
  });
  // Nothing is dragged, so a finger may scroll the page.
  surface.style.touchAction = "manipulation";

  /** Buttons are made anew only when they change, so that they keep the focus and a click under way. */
  function list() {
    const buttons = choices().filter(({ kind, text }) => kind === "button" && text);
    const keys = [...new Set(choices().map(({ key }) => key))].filter((key) => key && !buttons.some((each) => each.key === key));
    const state = JSON.stringify([buttons, keys]);
    if (state === listed) return;
    listed = state;
    fill(row,
      ...buttons.map((shape) => button("", make("span", "", shape.text, shape.key && make("kbd", "", shape.key)), () => play(shape))),
      keys.length > 0 && keys.length <= listedKeys && make("span", "hint small muted", "Keys ", ...keys.map((key) => make("kbd", "", key))),
    );
    // The row keeps its height, or the board would change its size with each turn.
    if (buttons.length > 0) row.classList.add("with-buttons");
    if (row.hasChildNodes()) find(".turn").hidden = false;
  }

  /** @type {Picture | undefined} */
  let shown;
  return {
    next: () => waiting.shift(),
    offer() {
      if (shown !== picture()) list();
      shown = picture();
      const choosing = mayAct();
      for (const each of row.querySelectorAll("button")) each.ariaDisabled = String(!choosing);
      const choice = choosing ? chosen() : undefined;
      surface.style.cursor = choice && mouse ? "pointer" : "default";
      return { choosing, chosen: choice };
    },
  };
}
