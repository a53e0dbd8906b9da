// The stylesheet's colours, for the canvas.

const seatColours = 12;
/** Seats this far apart share a colour. With teams it is a multiple of their number, so those seats are partners. */
let cycle = seatColours;

const colourOf = (/** @type {number} */ seat) => (seat % cycle) % seatColours;

/** @param {number} seat */
export function seatClass(seat) {
  return `seat-${colourOf(seat)}`;
}

/** A team's seats get shades of one colour. Each shows on both boards. */
const teamColours = [
  ["#1f78e0", "#6cc0f8", "#3f4fc4"],
  ["#ee6c0c", "#f8b848", "#c23c14"],
  ["#0c9c64", "#6cd898", "#4c7c1c"],
  ["#d03c98", "#f0a0d0", "#903cb0"],
];

/**
 * Gives seats their teams' colours, or else those that their bots ask for. Of several that ask
 * for the same, the first has it.
 * @param {(string | undefined)[]} asked by seat
 * @param {number} [teams]
 */
export function setSeatColours(asked, teams) {
  cycle = teams ? Math.max(teams, seatColours - (seatColours % teams)) : seatColours;
  const root = document.documentElement;
  const before = root.style.cssText;
  for (let seat = 0; seat < seatColours; seat++) {
    const colour = asked[seat] ?? "";
    const own = /^#[0-9a-f]{6}$/i.test(colour) && asked.indexOf(colour) === seat ? visible(colour) : "";
    root.style.setProperty(`--seat-${seat}`, teams ? teamColour(seat, teams) : own);
  }
  if (root.style.cssText !== before) document.dispatchEvent(new Event("themechange"));
}

/**
 * @param {number} seat
 * @param {number} teams
 */
function teamColour(seat, teams) {
  if (teams > teamColours.length) return seat < teams ? "" : `var(--${seatClass(seat % teams)})`;
  const shades = teamColours[seat % teams];
  return shades[Math.floor(seat / teams) % shades.length];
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
  const seats = Array.from({ length: seatColours }, (_, seat) => token(`seat-${seat}`));
  return {
    dark: document.documentElement.dataset.theme === "dark",
    board: token("board"),
    line: token("board-line"),
    wall: token("board-wall"),
    text: token("text"),
    danger: token("bad"),
    font: token("font"),
    seat: (seat) => seats[colourOf(seat)],
  };
}
