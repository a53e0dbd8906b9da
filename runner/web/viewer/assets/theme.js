// The stylesheet's colours, for the canvas.

const seatColours = 12;

/** @param {number} seat */
export function seatClass(seat) {
  return `seat-${seat % seatColours}`;
}

/**
 * Gives seats the colours that their bots ask for. Of several that ask for the same, the first has it.
 * @param {(string | undefined)[]} colours by seat
 */
export function wearColours(colours) {
  const root = document.documentElement;
  const before = root.style.cssText;
  for (let seat = 0; seat < seatColours; seat++) {
    const colour = colours[seat] ?? "";
    const granted = /^#[0-9a-f]{6}$/i.test(colour) && colours.indexOf(colour) === seat;
    root.style.setProperty(`--${seatClass(seat)}`, granted ? visible(colour) : "");
  }
  if (root.style.cssText !== before) document.dispatchEvent(new Event("themechange"));
}

/**
 * Moves a colour away from black and white, so that it shows on both boards.
 * @param {string} colour
 */
function visible(colour) {
  const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const shift = Math.max(0, 96 - Math.max(...channels)) - Math.max(0, Math.min(...channels) - 192);
  return `#${channels.map((channel) => (channel + shift).toString(16).padStart(2, "0")).join("")}`;
}

/** @returns {Theme} */
export function readTheme() {
  const style = getComputedStyle(document.documentElement);
  const token = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const seats = Array.from({ length: seatColours }, (_, seat) => token(seatClass(seat)));
  return {
    dark: document.documentElement.dataset.theme === "dark",
    board: token("board"),
    line: token("board-line"),
    wall: token("board-wall"),
    text: token("text"),
    danger: token("bad"),
    font: token("font"),
    seat: (seat) => seats[seat % seatColours],
  };
}
