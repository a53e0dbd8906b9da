// Turns a bot's module into the body of a function, which is what the sandbox runs.

import { getLineInfo, parse } from "acorn";

const library = "./arena.mjs";
const libraryNames = ["play", "mark", "metric"];

/**
 * The body takes the library as $arena, and keeps the code's line numbers.
 * @param {string} code
 * @returns {Compiled}
 */
export function compile(code) {
  /** @type {import("acorn").Token[]} */
  const tokens = [];
  try {
    const program = parse(code, { ecmaVersion: "latest", sourceType: "module", onToken: tokens });
    let [imports, body] = ["", code.replace(/^#!/, "//")];
    const blank = (/** @type {number} */ from, /** @type {number} */ to) => {
      body = `${body.slice(0, from)};${body.slice(from + 1, to).replace(/./g, " ")}${body.slice(to)}`;
    };
    for (const node of program.body) {
      if (node.type === "ImportDeclaration") {
        imports += bindings(node);
        blank(node.start, node.end);
      } else if (node.type === "ExportNamedDeclaration" && !node.source) {
        blank(node.start, node.declaration?.start ?? node.end);
      } else if (node.type.startsWith("Export")) {
        throw mistake(node, "A bot needs no such export. It calls play(choose).");
      }
    }
    return { body: imports + body, error: "", line: 0 };
  } catch (error) {
    const { message, pos = 0 } = /** @type {Error & {pos?: number}} */ (error);
    const open = pos >= code.trimEnd().length && unclosed(code, tokens);
    const text = open ? `the ${code[open.start]} on this line is never closed.` : message.replace(/ \(\d+:\d+\)$/, "");
    return { body: "", error: `SyntaxError: ${text}`, line: getLineInfo(code, open ? open.start : pos).line };
  }
}

/**
 * @param {import("acorn").Node} node
 * @param {string} message
 */
function mistake(node, message) {
  return Object.assign(new SyntaxError(message), { pos: node.start });
}

/** @param {import("acorn").ImportDeclaration} node */
function bindings(node) {
  if (node.source.value !== library) throw mistake(node, `A bot in the editor can import only from "${library}".`);
  return node.specifiers.map((specifier) => {
    if (specifier.type === "ImportNamespaceSpecifier") return `const ${specifier.local.name} = $arena;`;
    const name = specifier.type === "ImportSpecifier" && specifier.imported.type === "Identifier" ? specifier.imported.name : "";
    if (!libraryNames.includes(name)) throw mistake(specifier, `${library} has only { ${libraryNames.join(", ")} }.`);
    return `const ${specifier.local.name} = $arena.${name};`;
  }).join("");
}

/**
 * Finds the bracket that is left open when the code ends too early. Each later bracket closes the wrong one,
 * so it is the first whose partner is indented less than itself, if there is such a one.
 * @param {string} code
 * @param {import("acorn").Token[]} tokens
 */
function unclosed(code, tokens) {
  const indent = (/** @type {number} */ at) => code.slice(code.lastIndexOf("\n", at) + 1, at + 1).search(/\S/);
  /** @type {import("acorn").Token[]} */
  const open = [];
  /** @type {import("acorn").Token | undefined} */
  let suspect;
  for (const token of tokens) {
    if (["{", "${", "(", "["].includes(token.type.label)) open.push(token);
    const opener = ["}", ")", "]"].includes(token.type.label) && open.pop();
    if (opener && indent(token.start) < indent(opener.start)) suspect ??= opener;
  }
  return open.length > 0 && (suspect ?? open.at(-1));
}
