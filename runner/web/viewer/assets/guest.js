// Who this visitor is. Storage throws where it is blocked; things then last for this page.

import { randomKey } from "./page.js";

/**
 * @param {() => Storage} storage
 * @param {string} key
 */
function storedText(storage, key) {
  let value = "";
  return {
    /** It is false if the last text could not be stored. */
    stored: true,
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
        this.stored = true;
      } catch {
        this.stored = false;
      }
      return text;
    },
  };
}

export const savedName = storedText(() => localStorage, "botarena.name");

/** It is kept by the tab, so a reload regains a seat and another tab is another person. */
const savedKey = storedText(() => sessionStorage, "botarena.key");

/** It is the same in all tabs, so that a new one gives no fresh life in a round. */
const savedDevice = storedText(() => localStorage, "botarena.device");

/** @param {string} room */
export function watchChoice(room) {
  return storedText(() => sessionStorage, `botarena.watch.${room}`);
}

/** @param {string} game */
export function savedCode(game) {
  return storedText(() => localStorage, `botarena.code.${game}`);
}

/** @param {string} game */
export function savedOpponent(game) {
  return storedText(() => localStorage, `botarena.opponent.${game}`);
}

export function suggestName() {
  return savedName.get() || `Guest ${100 + Math.floor(Math.random() * 900)}`;
}

export function guestKey() {
  return savedKey.get() || savedKey.set(randomKey());
}

export function deviceKey() {
  return savedDevice.get() || savedDevice.set(randomKey());
}
