// @ts-check
// The server acts on a form once for each key. A page that the Back button restores
// has its old key, so it gets a new one, and its buttons work again.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (const field of document.querySelectorAll('input[name="once"]')) field.setAttribute("value", key);
});
