// @ts-check
// Keeps a page current. It asks the server whether the page has changed, which costs an
// empty answer if not, and swaps in the elements marked data-live if so.

const activeDelay = 1000;
const idleDelay = 5000;
/** A server that takes longer to answer counts as away. */
const timeout = 10_000;

let tag = "";
let delay = activeDelay;
let currentAt = new Date();
// A swap between a press and its release would swallow the click.
let pressed = false;
addEventListener("pointerdown", () => (pressed = true));
for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) addEventListener(type, () => (pressed = false));

// A swap would also drop a selection.
const selecting = () => getSelection()?.type === "Range";

const notice = Object.assign(document.createElement("p"), { className: "notice warn stale", role: "status" });
document.body.append(notice);

/**
 * Says why the page is not being updated. While it does, the stylesheet hides the badges that claim it is.
 * @param {string} reason is "" while it is
 */
function setStale(reason) {
  const text = reason && `${reason} This page is as it was at ${currentAt.toLocaleTimeString()}.`;
  if (text !== notice.textContent) notice.textContent = text;
}

/**
 * Returns a function that gives the focus back after a swap. A link is known by its address, among
 * those of the nearest element with an id. If it is gone, the nearest element that is left gets the focus.
 * @param {Element} focused
 */
function rememberFocus(focused) {
  /** @type {string[]} */
  const ids = [];
  for (let scope = focused.closest("[id]"); scope; scope = scope.parentElement?.closest("[id]") ?? null) ids.push(scope.id);
  const href = focused.id ? null : focused.getAttribute("href");
  const alike = () => [...(document.getElementById(ids[0])?.querySelectorAll("a") ?? [])].filter((link) => link.getAttribute("href") === href);
  const index = alike().findIndex((link) => link === focused);
  return () => {
    const target = alike()[index] ?? ids.map((id) => document.getElementById(id)).find(Boolean);
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  };
}

/**
 * Replaces an element's content, and keeps the focus and the scroll positions inside it.
 * @param {Element} old
 * @param {Element} fresh
 */
function swap(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const focused = document.activeElement;
  const restoreFocus = focused && old.contains(focused) ? rememberFocus(focused) : undefined;
  const positions = [...old.querySelectorAll(".scroll[id]")].map(({ id, scrollLeft, scrollTop }) => ({ id, scrollLeft, scrollTop }));
  old.replaceChildren(...fresh.childNodes);
  for (const { id, scrollLeft, scrollTop } of positions) document.getElementById(id)?.scrollTo(scrollLeft, scrollTop);
  restoreFocus?.();
}

/** @returns {Promise<boolean>} whether the page can change again */
async function refresh() {
  const response = await fetch(location.href, { cache: "no-store", headers: { "If-None-Match": tag }, signal: AbortSignal.timeout(timeout) });
  let changing = true;
  if (response.status === 200) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (selecting()) setStale("Updates wait while text is selected.");
    if (selecting() || pressed) return true;
    tag = response.headers.get("ETag") ?? "";
    delay = activeDelay;
    for (const old of document.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(old.id);
      if (fresh) swap(old, fresh);
    }
    changing = page.querySelector('script[src$="live.js"]') !== null;
  } else if (response.status !== 304) {
    throw new Error(`status ${response.status}`);
  }
  currentAt = new Date();
  setStale("");
  return changing;
}

async function poll() {
  delay = Math.min(delay * 1.25, idleDelay);
  try {
    if (!document.hidden && !(await refresh())) return;
  } catch {
    setStale("The server is not answering. Trying again.");
  }
  setTimeout(poll, delay);
}

setTimeout(poll, delay);
