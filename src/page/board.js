/**
 * A game, as `Replay` in mod.rs writes it.
 * @typedef {object} Replay
 * @property {"chess" | "checkers"} kind
 * @property {[string, string]} players
 * @property {string} result
 * @property {string} start
 * @property {string} comment
 * @property {[label: string, comment: string, changes: string][]} plies
 */

/** @typedef {(letter: string, x: number, y: number) => SVGElement[]} DrawPiece */

/** @type {DrawPiece} */
function chessPiece(letter, x, y) {
  const isWhite = letter < "a";
  // The variation selector keeps the pawn from being drawn as an emoji.
  const glyph = "♚♛♜♝♞♟"["kqrbnp".indexOf(letter.toLowerCase())] + "\ufe0e";
  return [svg("text", {
    x: x + 25, y: y + 41, "font-size": 44, "text-anchor": "middle", "paint-order": "stroke",
    fill: isWhite ? "#fff" : "#111", stroke: "#111", "stroke-width": isWhite ? 2.5 : 0,
  }, [glyph])];
}

/** @type {DrawPiece} */
function checkersPiece(letter, x, y) {
  const isWhite = letter.toLowerCase() === "w";
  const disc = svg("circle", { cx: x + 26, cy: y + 27, r: 18, fill: isWhite ? "#fafafa" : "#222", stroke: "#111" });
  const crown = svg("path", { d: `M${x + 16} ${y + 34}v-13l5 6 5-8 5 8 5-6v13z`, fill: "#d9a521" });
  return letter < "a" ? [disc, crown] : [disc];
}

/** @type {(kind: Replay["kind"], cells: string[], changed: Set<number>, isFlipped: boolean) => SVGElement[]} */
function drawBoard(kind, cells, changed, isFlipped) {
  return cells.flatMap((cell, index) => {
    const [row, column] = [index >> 3, index & 7];
    const [x, y] = [column, row].map(step => 50 * (isFlipped ? 7 - step : step));
    const isDark = (row + column) % 2 === 1;
    const square = { x, y, width: 50, height: 50 };
    const parts = [svg("rect", { ...square, fill: isDark ? "#b58863" : "#f0d9b5" })];
    if (changed.has(index)) parts.push(svg("rect", { ...square, fill: "#9bc700", opacity: 0.45 }));
    const coordinate = (x === 0 || y === 350) ? "abcdefgh"[column] + (8 - row) : "";
    const name = kind === "chess" ? coordinate : isDark ? String((index >> 1) + 1) : "";
    if (name) parts.push(svg("text", { x: x + 2, y: y + 9, "font-size": 9, fill: "#3a2a1a" }, [name]));
    return cell === "." ? parts : parts.concat((kind === "chess" ? chessPiece : checkersPiece)(cell, x, y));
  });
}

/**
 * Puts a board with its moves into `container`. Returns the function that loads a game into it.
 * @param {HTMLElement} container
 * @param {(ply: number) => void} onStep
 * @returns {(game: Replay, ply?: number) => void}
 */
function gameViewer(container, onStep = () => {}) {
  /** @type {Replay} */
  let game;
  let ply = 0, isFlipped = false;
  const board = svg("svg", { viewBox: "0 0 400 400", role: "img", "aria-label": "Board" });
  const [top, bottom] = [0, 1].map(() => html("div", { class: "player" }));
  const moves = html("div", { class: "moves" });
  const comment = html("p", { class: "comment" });

  /** @param {number} target */
  function show(target) {
    ply = Math.max(0, Math.min(target, game.plies.length));
    const cells = [...game.start], changed = new Set();
    for (const [, , changes] of game.plies.slice(0, ply)) {
      changed.clear();
      for (const change of changes.match(/.../g) ?? []) {
        const index = Number(change.slice(0, 2));
        cells[index] = change[2];
        changed.add(index);
      }
    }
    board.replaceChildren(...drawBoard(game.kind, cells, changed, isFlipped));
    const nearSide = (game.kind === "chess") !== isFlipped ? 0 : 1;
    [bottom.textContent, top.textContent] = [game.players[nearSide], game.players[1 - nearSide]];
    comment.textContent = ply ? game.plies[ply - 1][1] : game.comment;
    [...moves.children].forEach((move, index) => move.classList.toggle("current", index === ply - 1));
    moves.scrollTop = (moves.querySelectorAll("span")[ply - 1]?.offsetTop ?? 0) - moves.clientHeight / 2;
    onStep(ply);
  }

  /** @type {[label: string, key: string, action: () => void][]} */
  const actions = [
    ["|<", "Home", () => show(0)],
    ["<", "ArrowLeft", () => show(ply - 1)],
    [">", "ArrowRight", () => show(ply + 1)],
    [">|", "End", () => show(Infinity)],
    ["Flip", "f", () => { isFlipped = !isFlipped; show(ply); }],
  ];
  const buttons = actions.map(([label, key, onclick]) => Object.assign(html("button", { title: key }, [label]), { onclick }));
  document.addEventListener("keydown", event => {
    const action = actions.find(([, key]) => key === event.key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action[2]();
  });
  container.append(html("div", { class: "viewer" }, [
    html("div", { class: "table" }, [top, board, bottom, html("div", { class: "controls" }, buttons)]),
    html("div", { class: "score" }, [moves, comment]),
  ]));

  return (chosen, startPly = 0) => {
    game = chosen;
    const links = game.plies.map(([label], index) =>
      Object.assign(html("span", {}, [label]), { onclick: () => show(index + 1) }));
    moves.replaceChildren();
    fill(moves, {}, [...links, html("b", {}, [" " + game.result])]);
    show(startPly);
  };
}

/**
 * Fills the element `list`. The address may end in #GAME or #GAME.PLY.
 * @param {Replay[]} games
 * @param {(index: number, ply?: number) => void} onChoice
 */
function gameList(games, onChoice) {
  const list = fill(/** @type {HTMLSelectElement} */ (element("list")), {}, games.map(({ players, result }, index) =>
    html("option", {}, [`${index + 1}. ${result.replace("1/2-1/2", "½-½")} ${players.join(" – ")}`])));
  /** @type {(index: number, ply?: number) => void} */
  const choose = (index, ply) => {
    list.selectedIndex = Math.max(0, Math.min(index, games.length - 1));
    onChoice(list.selectedIndex, ply);
  };
  list.onchange = () => choose(list.selectedIndex);
  document.addEventListener("keydown", event => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || !(event.target instanceof Element && event.target.closest(".games"))) return;
    event.preventDefault();
    choose(list.selectedIndex + step);
  });
  const [game, ply] = location.hash.slice(1).split(".").map(text => parseInt(text) || 0);
  choose(game - 1, ply);
}
