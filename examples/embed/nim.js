// Draws the pile as a row of sticks.
export default {
  bounds: () => ({ x: 0, y: 0, width: 41, height: 10 }),
  draw({ brush, theme, to }) {
    brush.fillStyle = theme.seat(0);
    for (let stick = 0; stick < to.pile; stick++) brush.fillRect(stick + 0.8, 2, 0.4, 6);
  },
};
