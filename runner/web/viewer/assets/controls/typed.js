// Controls for a game that brings none: the action is typed as JSON.

import { make } from "../page.js";

/**
 * @param {ControlsContext} context
 * @returns {Controls}
 */
export function typed({ surface, signal, changed }) {
  const field = Object.assign(make("input", ""), { placeholder: "Your action, as JSON", ariaLabel: "Your action", required: true });
  const form = make("form", "typed", field, make("button", "primary", "Send"));
  /** @type {object[]} */
  const waiting = [];
  field.addEventListener("input", () => field.setCustomValidity(""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    try {
      waiting.push(JSON.parse(field.value));
    } catch {
      field.setCustomValidity("That is not JSON. Write the action as a bot would.");
      field.reportValidity();
    }
    changed();
  });
  surface.after(form);
  signal.addEventListener("abort", () => form.remove());
  return { next: () => waiting.shift() };
}
