// Runs the page's local player in made-up time, so that the result does not depend on the machine. The line
// takes 45 to 55 ms each way, and the server plays one waiting action a tick. It returns what went wrong.
async function slowLine(game, config, first, tickMS) {
  const load = (name) => import(new URL(`viewer/${name}`, location));
  const [{ LocalPlayer }, { LiveTimeline }, { loadPredictor }, { default: drawing }] =
    await Promise.all(["local-player.js", "live-timeline.js", "rules.js", `drawings/${game}`].map(load));
  const start = { game, config, players: 2, seat: 0 };
  const step = await loadPredictor(start);
  const place = (view) => [drawing.prediction.locate(view, 0)].map(({ x, y }) => `${x},${y}`)[0];
  const aims = (view) => (game === "brawl" ? `${view.players[0].move_x},${view.players[0].move_y}` : (view.bikes ?? view.snakes)[0].heading);
  const key = (type, dir) => document.body.dispatchEvent(new KeyboardEvent(type, { code: `Arrow${dir[0].toUpperCase()}${dir.slice(1)}`, bubbles: true }));
  const clockwise = ["up", "right", "down", "left"];
  const wrong = [];
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

  for (let trial = 0; trial < 20; trial++) {
    let now = 0, seq = 0, view = first, ack = 0;
    const agenda = [], waiting = [], played = [], truths = [place(first)], drawn = new Map();
    const at = (time, act) => agenda.push({ time, act });
    const travel = (act) => at(now + 45 + 10 * random(), act);
    const timeline = new LiveTimeline(config, tickMS, { tick: 0 });
    timeline.add({ tick: 0, view });
    const link = { roundTrip: 100, nextSeq: () => ++seq, send: (input) => travel(() => waiting.push(input)) };
    const localPlayer = new LocalPlayer({ start, timeline, drawing, link, board: {}, surface: document.body });
    await new Promise((resolve) => setTimeout(resolve)); // for it to find the rules loaded

    const ticks = Math.ceil(800 / tickMS);
    for (let tick = 1; tick <= ticks; tick++) {
      at(tick * tickMS, () => {
        const input = waiting.shift();
        if (input) played.push(input.action);
        ack = input?.seq ?? ack;
        [view] = step(view, [input?.action ?? null]);
        truths[tick] = place(view);
        const frame = { tick, view, acks: [ack] };
        travel(() => localPlayer.receive(frame));
      });
    }
    const picture = () => {
      const { own } = localPlayer.steer(now);
      drawn.set(own.to.tick, place(own.to));
      return aims(own.next);
    };
    for (let time = 0; time < ticks * tickMS; time += 16) at(time, picture);
    // Two turns in quick succession, at any point of a tick.
    const turn = game === "brawl" ? 0 : clockwise.indexOf(aims(first)) + 1;
    const dirs = [clockwise[turn % 4], clockwise[(turn + 3) % 4]];
    at(2 * tickMS + 60 + tickMS * random(), () => {
      const before = picture();
      key("keydown", dirs[0]);
      if (picture() === before) wrong.push(`${trial}: no answer on the next picture`);
      at(now + 5, () => {
        key("keydown", dirs[1]);
        picture();
      });
    });

    const realTimeout = setTimeout;
    performance.now = () => now;
    window.setTimeout = (act, delay, ...args) => at(now + delay, () => act(...args));
    while (agenda.sort((a, b) => a.time - b.time).length > 0) {
      const { time, act } = agenda.shift();
      now = time;
      act();
    }
    delete performance.now;
    window.setTimeout = realTimeout;
    localPlayer.stop();

    const turns = game === "brawl" ? played.at(-1).move_x === -1 && played.at(-1).move_y === -1 : String(played.map(({ dir }) => dir)) === String(dirs);
    if (!turns) wrong.push(`${trial}: pressed ${dirs}, but played ${JSON.stringify(played)}`);
    truths.forEach((truth, tick) => drawn.has(tick) && drawn.get(tick) !== truth && wrong.push(`${trial}: tick ${tick} was drawn at ${drawn.get(tick)}, not ${truth}`));
  }
  return wrong;
}
