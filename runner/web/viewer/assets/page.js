// What every page needs: its set-up, its addresses and ways to build its elements.

const answerWaitMS = 30_000;

/** @type {Setup} */
export const setup = JSON.parse(find("#setup").textContent ?? "");

/**
 * Resolves a path from the site's root, wherever the site is mounted.
 * @param {string} path
 */
export function address(path) {
  return new URL(path, new URL(document.documentElement.dataset.root ?? "./", location.href)).href;
}

/** @param {string} path */
export function socketAddress(path) {
  return address(path).replace(/^http/, "ws");
}

/**
 * Returns an element that the page's template has.
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function find(selector) {
  return findAs(HTMLElement, selector);
}

/**
 * @template {Element} E
 * @param {new () => E} type
 * @param {string} selector
 */
export function findAs(type, selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** @typedef {Node | string | false | undefined} Child */

/**
 * Builds an element. Strings become text, never markup; children that are false or empty are left out.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string} classes
 * @param {...Child} children
 */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * @param {string} classes
 * @param {Child} content
 * @param {() => void} act
 */
export function button(classes, content, act) {
  const element = make("button", classes, content);
  element.type = "button";
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {string} classes
 * @param {string} text
 * @param {string} path from the site's root
 */
export function link(classes, text, path) {
  return Object.assign(make("a", classes, text), { href: address(path) });
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @param {string | null} [preferred] is chosen if it is among them
 */
export function offer(select, values, preferred) {
  fill(select, ...values.map((value) => new Option(value, value, false, value === preferred)));
  return select;
}

/**
 * Fetches JSON from the site. A refusal is thrown with the server's reason, and its status as the cause.
 * @param {string} path
 * @param {object | FormData} [body] makes it a POST
 * @param {Record<string, string>} [headers]
 */
export async function call(path, body, headers) {
  const post = body instanceof FormData
    ? { method: "POST", headers, body }
    : body && { method: "POST", headers: { ...headers, "Content-Type": "application/json" }, body: JSON.stringify(body) };
  // Only the wait for the answer to begin is limited, since a large one may take long to arrive.
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), answerWaitMS);
  const response = await fetch(address(path), { ...post, signal: waiting.signal }).catch(() => {
    throw new Error("The server cannot be reached. Check that it is running, and try again.");
  }).finally(() => clearTimeout(timer));
  if (response.ok) return response.json();
  const { error = `The server answered with status ${response.status}`, advice } = await response.json().catch(() => ({}));
  throw new Error(advice ? `${error}. ${advice}` : error, { cause: response.status });
}

/**
 * Replaces the match with the reason why there is none.
 * @param {string} title
 * @param {string} advice
 */
export function showProblem(title, advice) {
  find("#problem h1").textContent = title;
  find("#problem p").textContent = advice;
  find("#problem").hidden = false;
  find(".match").hidden = true;
}

/**
 * Shows why a request was refused, or with "" stops showing that.
 * @param {string} reason
 */
export function showRefusal(reason) {
  Object.assign(find("#refusal"), { textContent: capital(reason), hidden: !reason });
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Makes a button copy a text. Browsers give a site on plain HTTP no clipboard, so there it is offered for copying.
 * @param {HTMLElement} element
 * @param {() => string} text
 */
export function copyOnClick(element, text) {
  const label = element.textContent;
  element.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      element.textContent = "Copied";
      setTimeout(() => (element.textContent = label), 1500);
    } catch {
      prompt("Copy this link:", text());
    }
  });
}

/**
 * Says whether a key is meant for a field, a dialog or the browser, and so not for the match.
 * @param {KeyboardEvent} event
 */
export function isTyping(event) {
  const [target] = event.composedPath();
  const field = target instanceof Element && target.closest("input:not([type=range], [readonly]), select, [contenteditable], dialog");
  return Boolean(field) || event.ctrlKey || event.metaKey || event.altKey;
}

export function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
