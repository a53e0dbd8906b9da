// The code in the editor: one text for each game, which all the browser's tabs share.

import { CodeBox } from "./code-box.min.js";
import { savedCode } from "./guest.js";
import { find, make } from "./page.js";

const outline = `import { play } from "./arena.mjs";

function choose(view, match) {
  console.log(view);
  return {}; // your action
}

play(choose);
`;

export class EditorCode {
  /** @type {CodeEditor} */
  box;
  #listening = new AbortController();

  /**
   * @param {string} game
   * @param {string | undefined} starter
   * @param {() => void} run
   */
  constructor(game, starter = outline, run) {
    const saved = savedCode(game);
    const changed = () => {
      // What came from another tab is not written back, since that tab may have gone on.
      if (this.box.text !== saved.get()) saved.set(this.box.text);
      find("#unsaved").hidden = saved.stored;
    };
    this.box = new CodeBox(find("#code"), saved.get() || starter, { changed, run });
    const { signal } = this.#listening;
    // Another tab's edit shows here, so typing here cannot bring back older code. A tab that slept missed the event.
    const follow = () => saved.stored && saved.get() && (this.box.text = saved.get());
    for (const event of ["storage", "focus", "pageshow"]) addEventListener(event, follow, { signal });
    find("#download").addEventListener("click", () => this.#download(), { signal });
    find("#reset").addEventListener("click", () => {
      if (this.box.text !== starter && confirm("Replace your code with the starter?")) this.box.text = starter;
    }, { signal });
  }

  /** The code as the starter's file. */
  get file() {
    return new File([this.box.text], "bot.mjs", { type: "text/javascript" });
  }

  close() {
    this.#listening.abort();
    this.box.destroy();
  }

  #download() {
    const { file } = this;
    const href = URL.createObjectURL(file);
    Object.assign(make("a", ""), { href, download: file.name }).click();
    URL.revokeObjectURL(href);
  }
}
