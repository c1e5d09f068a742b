/**
 * A game, as report.rs writes it.
 * @typedef {object} Review
 * @property {Replay} replay
 * @property {number[]} chances White's, before the first ply and after each.
 * @property {(keyof typeof MARK_COLOURS | null)[]} marks
 * @property {{ accuracy: number | null, marks: number[] }[]} players
 */

const MARK_COLOURS = { "?!": "#2f7ed8", "?": "#e07b00", "??": "#c9413f" };
const [WIDTH, HEIGHT] = [530, 130];
const cursor = svg("line", { y1: 0, y2: HEIGHT, stroke: "var(--accent)", "stroke-width": 2 });
let step = 0;

const load = gameViewer(element("viewer"), ply => fill(cursor, { x1: ply * step, x2: ply * step }, []));

/** @param {Review} review */
function graph({ replay, chances, marks }) {
  step = WIDTH / Math.max(1, chances.length - 1);
  const points = chances.map((chance, ply) => [ply * step, HEIGHT * (1 - chance)]);
  const dots = marks.flatMap((mark, ply) =>
    mark ? [svg("circle", { cx: points[ply + 1][0], cy: points[ply + 1][1], r: 4, fill: MARK_COLOURS[mark] })] : []);
  const picture = svg("svg", { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" }, [
    svg("rect", { width: WIDTH, height: HEIGHT, fill: "#444" }),
    svg("polygon", { points: [[0, HEIGHT], ...points, [WIDTH, HEIGHT]].join(" "), fill: "#e8e8e8" }),
    svg("line", { x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2, stroke: "#999" }),
    cursor, ...dots,
  ]);
  picture.onclick = event => {
    const { left, width } = picture.getBoundingClientRect();
    load(replay, Math.round((event.clientX - left) / width * WIDTH / step));
  };
  return picture;
}

/** @type {(index: number, ply?: number) => void} */
function showGame(index, ply) {
  const game = games[index];
  element("graph").replaceChildren(graph(game));
  element("players").replaceChildren(table(
    ["Player", "Accuracy", "?!", "?", "??"],
    game.players.map(({ accuracy, marks }, side) =>
      [game.replay.players[side], accuracy == null ? "–" : accuracy.toFixed(1) + "%", ...marks])));
  load(game.replay, ply);
}

for (const { replay, marks } of games) {
  replay.plies.forEach((ply, index) => {
    ply[0] += marks[index] ?? "";
    ply[1] = ply[1].replace(/\[?%eval ([^\] ]*)\]?/, "($1)");
  });
}
if (games.length) gameList(games.map(({ replay }) => replay), showGame);
