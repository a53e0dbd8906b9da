// Who this visitor is. Storage throws where it is blocked; things then last for this page.

/**
 * @param {() => Storage} storage
 * @param {string} key
 */
function slot(storage, key) {
  let value = "";
  return {
    get() {
      try {
        return storage().getItem(key) ?? value;
      } catch {
        return value;
      }
    },
    /** @param {string} text */
    set(text) {
      value = text;
      try {
        storage().setItem(key, text);
      } catch {}
      return text;
    },
  };
}

export const savedName = slot(() => localStorage, "botarena.name");

/** It is kept by the tab, so a reload regains a seat and another tab is another person. */
const savedKey = slot(() => sessionStorage, "botarena.key");

/** @param {string} room */
export function watchChoice(room) {
  return slot(() => sessionStorage, `botarena.watch.${room}`);
}

/** @param {string} game */
export function savedCode(game) {
  return slot(() => localStorage, `botarena.code.${game}`);
}

export function suggestName() {
  return savedName.get() || `Guest ${100 + Math.floor(Math.random() * 900)}`;
}

export function guestKey() {
  return savedKey.get() || savedKey.set(crypto.getRandomValues(new Uint32Array(4)).join("-"));
}
