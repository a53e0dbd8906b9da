// The editor's way into the site's contest.

import { address, call, find, randomKey, setup } from "./page.js";

/** @returns {Promise<ContestInfo | undefined>} */
export async function findContest() {
  return setup.contest ? call("api/contest").catch(() => undefined) : undefined;
}

/**
 * Shows Submit, or the way to sign in, if the contest takes bots for the game.
 * @param {ContestInfo | undefined} contest
 * @param {string} game
 */
export function offerSubmit(contest, game) {
  const open = contest?.game === game && contest.phase === "open";
  find("#submit").hidden = !open || !contest.account;
  find("#sign-in").hidden = !open || Boolean(contest.account);
}

/** The last try. Sending the same code again reuses its key, so an answer that was lost makes no second version. */
let last = { code: "", key: "" };

/**
 * Submits a bot, and goes to the page that has its verdict.
 * @param {File} file
 */
export async function submit(file) {
  const code = await file.text();
  if (code !== last.code) last = { code, key: randomKey() };
  const form = new FormData();
  form.append("file", file);
  try {
    const { bot, version } = await call("api/contest/submit", form, { "Idempotency-Key": last.key });
    last.key = randomKey();
    // The ~ is as in layout.Segment.
    location.assign(address(`contest/bots/${encodeURIComponent(bot.replace(/^[~./]+$/, "~$&"))}/${version}`));
  } catch (error) {
    // The server has refused this try, and may accept the next.
    if (error instanceof Error && error.cause) last.key = randomKey();
    throw error;
  }
}
