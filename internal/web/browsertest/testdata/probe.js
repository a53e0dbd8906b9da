// Plays seat 0 of a room by key events, and measures how the picture follows:
//   presses, and %next-frame: the share of them that the very next picture shows
//   answer-ms: the median time from a press to the picture that shows it
//   ticks, and %corrected: the share on which the server put the piece elsewhere than it was drawn
//   mean-error and max-error: by how much, in cells or in brawl's units (a player is 2 wide)
//   predict-ms: the median time that a frame from the server takes to play on
//   fps: pictures a second, which shows how busy the machine was
async function probe(game, seconds) {
  const load = (name) => import(new URL(`../viewer/${name}`, location));
  const [{ BoardCanvas }, { LiveTimeline }, { LocalPlayer }, { default: drawing }] = await Promise.all(["board-canvas.js", "live-timeline.js", "local-player.js", `drawings/${game}`].map(load));
  const steps = { Up: [0, -1], Right: [1, 0], Down: [0, 1], Left: [-1, 0] };
  const place = (view) => drawing.prediction.locate(view, 0);
  const alive = (view) => drawing.standing(view, 0, {}).alive;
  const faces = (view, dir) =>
    game === "brawl" ? String([view.players[0].move_x, view.players[0].move_y]) === String(steps[dir]) : (view.bikes ?? view.snakes)[0].heading === dir.toLowerCase();
  const room = (view, dir) => {
    const [dx, dy] = steps[dir];
    const { x, y } = place(view);
    if (game === "brawl") return view.half_size - x * dx - y * dy;
    const free = (at) => view.rows ? view.rows[at.y]?.[at.x] === "." :
      at.x >= 0 && at.y >= 0 && at.x < view.width && at.y < view.height && !view.snakes.some(({ body }) => body.some((p) => p.x === at.x && p.y === at.y));
    let cells = 0;
    while (free({ x: x + dx * (cells + 1), y: y + dy * (cells + 1) })) cells++;
    return cells;
  };

  const drawn = new Map();
  const [errors, answers, costs] = [[], [], []];
  let own, pressed, pictures = 0;
  const { draw } = BoardCanvas.prototype;
  BoardCanvas.prototype.draw = function (_, moment) {
    draw.call(this, drawing, moment);
    own = moment.own;
    pictures++;
    if (!own || !alive(own.next)) pressed = undefined;
    if (pressed && faces(own.next, pressed.dir)) {
      answers.push({ pictures: pictures - pressed.pictures, ms: performance.now() - pressed.at });
      pressed = undefined;
    }
    if (own) drawn.set(own.to.tick, place(own.to));
  };
  const { add } = LiveTimeline.prototype;
  LiveTimeline.prototype.add = function (frame) {
    add.call(this, frame);
    if (frame.tick < this.last || frame.tick === 0) drawn.clear();
    const [guess, truth] = [drawn.get(frame.tick), place(frame.view)];
    if (guess && alive(frame.view)) errors.push(Math.hypot(guess.x - truth.x, guess.y - truth.y));
    drawn.delete(frame.tick);
  };
  const { receive } = LocalPlayer.prototype;
  LocalPlayer.prototype.receive = function (frame) {
    const began = performance.now();
    receive.call(this, frame);
    this.steer(performance.now());
    costs.push(performance.now() - began);
  };

  let held;
  const key = (type, dir) => document.body.dispatchEvent(new KeyboardEvent(type, { code: `Arrow${dir}`, bubbles: true }));
  for (const end = performance.now() + seconds * 1000; performance.now() < end; ) {
    await new Promise((resolve) => setTimeout(resolve, 250 + 200 * Math.random()));
    if (!own || !alive(own.next) || !document.querySelector("[data-mode=controlled]")) continue;
    const [best] = Object.keys(steps).filter((dir) => !faces(own.next, dir)).sort((a, b) => room(own.next, b) - room(own.next, a));
    if (room(own.next, best) < 2) continue;
    // Rolling from one key to the next, as fingers do.
    if (held) key("keyup", held);
    if (pressed) answers.push({ pictures: Infinity, ms: Infinity });
    pressed = { dir: best, pictures, at: performance.now() };
    key("keydown", (held = best));
  }
  const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
  const wrong = errors.filter((error) => error > 0.01);
  return {
    presses: answers.length, "%next-frame": (100 * answers.filter((answer) => answer.pictures === 1).length) / answers.length,
    "answer-ms": median(answers.map(({ ms }) => ms)), "predict-ms": median(costs), fps: pictures / seconds,
    ticks: errors.length, "%corrected": (100 * wrong.length) / errors.length,
    "mean-error": wrong.reduce((sum, error) => sum + error, 0) / (wrong.length || 1), "max-error": Math.max(0, ...wrong),
  };
}
