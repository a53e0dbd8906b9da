// Plays tron in made-up time against a bot that holds each 100 ms tick up for 450 ms. It returns
// how many ticks the person's own bike was ever drawn ahead of the server.
async function slowBots(config, first) {
  const load = (name) => import(new URL(`viewer/${name}`, location));
  const [{ LocalPlayer }, { LiveTimeline }, { loadPredictor }, { default: drawing }] =
    await Promise.all(["local-player.js", "live-timeline.js", "rules.js", "drawings/tron"].map(load));
  const start = { game: "tron", config, players: 2, seat: 0 };
  const step = await loadPredictor(start);
  const timeline = new LiveTimeline(config, 100, { tick: 0 });
  timeline.waitsForBots = true;
  timeline.add({ tick: 0, view: first });
  const link = { roundTrip: 10, nextSeq: () => 1, send() {} };
  const localPlayer = new LocalPlayer({ start, timeline, drawing, link, board: {}, surface: document.body });
  await new Promise((resolve) => setTimeout(resolve)); // for it to find the rules loaded

  let now = 0, view = first, ahead = 0;
  performance.now = () => now;
  for (let tick = 1; tick <= 4; tick++) {
    [view] = step(view, [null]);
    localPlayer.receive({ tick, view, acks: [0] });
    for (; now < tick * 450; now += 15) ahead = Math.max(ahead, localPlayer.steer(now).own.to.tick - tick);
  }
  delete performance.now;
  localPlayer.stop();
  return ahead;
}
