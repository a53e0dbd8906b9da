// @ts-check
// Keeps a page current. It asks the server whether the page has changed, which costs an
// empty answer if not, and swaps in the elements marked data-live if so.

const activeDelay = 1000;
const idleDelay = 5000;

let tag = "";
let delay = activeDelay;
// A swap between a press and its release would swallow the click.
let pressed = false;
addEventListener("pointerdown", () => (pressed = true));
for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) addEventListener(type, () => (pressed = false));

const busy = () => document.hidden || pressed || getSelection()?.type === "Range";

/**
 * Replaces an element, and keeps the focus and the scroll positions inside it.
 * @param {Element} old
 * @param {Element} fresh
 */
function swap(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const focused = old.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  const positions = [...old.querySelectorAll(".scroll[id]")].map(({ id, scrollLeft, scrollTop }) => ({ id, scrollLeft, scrollTop }));
  old.replaceChildren(...fresh.childNodes);
  for (const { id, scrollLeft, scrollTop } of positions) document.getElementById(id)?.scrollTo(scrollLeft, scrollTop);
  [...old.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

/** @returns {Promise<boolean>} whether the page can change again */
async function refresh() {
  const response = await fetch(location.href, { cache: "no-store", headers: { "If-None-Match": tag } });
  if (response.status !== 200) return true;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (busy()) return true;
  tag = response.headers.get("ETag") ?? "";
  delay = activeDelay;
  for (const old of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(old.id);
    if (fresh) swap(old, fresh);
  }
  return page.querySelector('script[src$="live.js"]') !== null;
}

async function poll() {
  delay = Math.min(delay * 1.25, idleDelay);
  // A server that is away may come back, so a failure only means trying again.
  if (busy() || (await refresh().catch(() => true))) setTimeout(poll, delay);
}

setTimeout(poll, delay);
