// @ts-check
// Keeps <html data-theme> at "light" or "dark": the visitor's choice, or else the system's.
// The document gets a "themechange" event after each change, so that a canvas can read its colours again.
// The script blocks rendering on purpose: the page never flashes in the wrong theme.
(() => {
  const key = "botarena.theme";
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");

  /** @param {string | null} choice */
  function apply(choice) {
    root.dataset.theme = choice ?? (system.matches ? "dark" : "light");
    document.dispatchEvent(new Event("themechange"));
  }

  // Storage throws where the visitor has blocked it. The choice then lasts for this page.
  function saved() {
    try {
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  }

  apply(saved());
  system.addEventListener("change", () => apply(saved()));
  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element) || !event.target.closest(".theme-toggle")) return;
    const choice = root.dataset.theme === "dark" ? "light" : "dark";
    apply(choice);
    try {
      localStorage.setItem(key, choice);
    } catch {}
  });
})();
