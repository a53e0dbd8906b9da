// @ts-check
// Gives an exported site's replay page the match that the address names. This and the replay are classic scripts,
// so both have run before the player's modules start.
(() => {
  const number = Number(new URLSearchParams(location.search).get("match"));
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const page = [...main.childNodes];
  const back = Object.assign(document.createElement("a"), { href: "index.html", textContent: "Back to the tournament" });

  // This stays if the replay is missing.
  const notice = Object.assign(document.createElement("p"), { className: "empty" });
  notice.append("This site has no such match.", back);
  main.replaceChildren(notice);

  /** @param {{ match: string, sides: string[] }} replay */
  function playReplay(replay) {
    main.replaceChildren(...page);
    const setup = /** @type {HTMLElement} */ (document.getElementById("setup"));
    setup.textContent = JSON.stringify({ ...JSON.parse(setup.textContent), replay });
    document.title = `${replay.match} · botarena`;
    main.querySelector("aside h1")?.replaceChildren(replay.sides.length > 4 ? replay.match : replay.sides.join(" v "));
    main.querySelector(".crumbs")?.replaceChildren(back, Object.assign(document.createElement("span"), { textContent: `Match ${number}` }));
  }

  Object.assign(window, { playReplay });
  document.write(`<script src="tapes/${number}.js"></script>`);
})();
