// Runs before each page that the browser row measures, and notes when a board is drawn.
const probe = { drawn: [], waiting: [] };
// With a name, a room asks no questions.
localStorage.setItem("botarena.name", "bench");
{
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    clear.apply(this, area);
    // A microtask runs once the drawing has returned.
    queueMicrotask(() => {
      probe.drawn.push(performance.now());
      for (const resolve of probe.waiting.splice(0)) resolve();
    });
  };
}
const nextFrame = () => new Promise((resolve) => probe.waiting.push(resolve));

async function firstLoad() {
  if (probe.drawn.length === 0) await nextFrame();
  const entries = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
  const needed = entries.filter((entry) => entry.responseEnd <= probe.drawn[0]);
  return { ms: probe.drawn[0], bytes: needed.reduce((sum, entry) => sum + entry.transferSize, 0), count: needed.length };
}

/** Seeks to each of some shares of the match. */
async function seek(...shares) {
  const scrubber = document.querySelector("#scrubber");
  const began = performance.now();
  for (const share of shares) {
    scrubber.value = Math.floor(share * scrubber.max);
    scrubber.dispatchEvent(new Event("input"));
    await nextFrame();
  }
  return { ms: performance.now() - began, count: shares.length };
}

/** Plays on for a time, or to the end. */
async function play(ms) {
  const before = probe.drawn.length;
  document.querySelector("#toggle").click();
  await new Promise((resolve) => setTimeout(resolve, ms));
  const drawn = probe.drawn.slice(before);
  return { ms: drawn.at(-1) - drawn[0], count: drawn.length - 1 };
}
