// The stylesheet's colours, for the canvas.

const seatColours = 12;

/** @param {number} seat */
export function seatClass(seat) {
  return `seat-${seat % seatColours}`;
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
