// The editor's code box. bundle.js packs it, with CodeMirror and Acorn, into assets/code-box.min.js.

import { indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { linter } from "@codemirror/lint";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { compile } from "./compile.js";

export { compile };

// The colours are the site's, so they follow its theme.
const highlighting = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: [tags.string, tags.regexp], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warn)" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "700" },
]);
const surface = { background: "var(--surface-2)", color: "var(--text)", borderColor: "var(--border)" };
const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-gutters": { ...surface, color: "var(--muted)" },
  ".cm-tooltip, .cm-panels, .cm-button, .cm-textfield, .cm-foldPlaceholder": surface,
  ".cm-activeLine, .cm-activeLineGutter": { background: "color-mix(in srgb, var(--accent) 7%, transparent)" },
  ".cm-selectionBackground": { background: "color-mix(in srgb, var(--accent) 28%, transparent) !important" },
});

const syntaxErrors = linter(({ state: { doc } }) => {
  const { error, line } = compile(doc.toString());
  if (!error) return [];
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return [{ from, to, severity: "error", message: error }];
});

/** @implements {CodeEditor} */
export class CodeBox {
  #view;

  /**
   * @param {HTMLElement} host
   * @param {string} text
   * @param {{changed(): void, run(): void}} listener
   */
  constructor(host, text, { changed, run }) {
    // In a shadow root, CodeMirror adds its styles in a way that the site's content policy allows.
    const root = host.shadowRoot ?? host.attachShadow({ mode: "open", delegatesFocus: true });
    this.#view = new EditorView({
      root,
      parent: root,
      doc: text,
      extensions: [
        keymap.of([{ key: "Mod-Enter", run: () => (run(), true) }]),
        basicSetup, keymap.of([indentWithTab]), javascript(), syntaxHighlighting(highlighting), theme, syntaxErrors,
        EditorView.contentAttributes.of({ "aria-label": "Your bot, in JavaScript. Press Escape and then Tab to leave." }),
        EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
      ],
    });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** This can be undone like any edit. */
  set text(insert) {
    if (insert !== this.text) this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  /** @param {number} line */
  goTo(line) {
    const { doc } = this.#view.state;
    this.#view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).from }, scrollIntoView: true });
  }

  destroy() {
    this.#view.destroy();
  }
}
