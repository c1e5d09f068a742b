// A chart of how a match went, game by game.

import { svg } from "../shared/dom.js";
/** @import { Attributes } from "../shared/dom.js" */

/** @typedef {[games: number, value: number, margin?: number | null]} Point */

export const SERIES_COLOURS = ["#2f7ed8", "#e07b00", "#2a9d5c", "#c9413f", "#8e62c9", "#a0714f", "#d45fb0", "#7f8c94"];

/**
 * Round numbers that divide the range into about five steps.
 * @param {number} low
 * @param {number} high
 */
function ticks(low, high, smallestStep = 0) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = Math.max(smallestStep, unit * ([1, 2, 5].find(factor => (high - low) / (unit * factor) <= 7) ?? 10));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => +((first + index) * step).toPrecision(9));
}

/**
 * @param {string} title
 * @param {Point[][]} series
 * @param {number[]} marks Levels that are drawn dashed.
 */
export function chart(title, series, marks) {
  const points = series.flat();
  const lastGame = Math.max(1, ...points.map(([games]) => games));
  // The first few games swing so far that they would flatten the rest.
  const settled = points.filter(([games]) => games >= lastGame / 5);
  const levels = [0, ...marks, ...settled.flatMap(([, value, margin]) => [value - (margin ?? 0), value + (margin ?? 0)])];
  const padding = (Math.max(...levels) - Math.min(...levels)) / 12 || 1;
  const [low, high] = [Math.min(...levels) - padding, Math.max(...levels) + padding];
  /** @param {number} games */
  const x = games => 46 + 460 * games / lastGame;
  /** @param {number} value */
  const y = value => 10 + 200 * (high - Math.max(low, Math.min(high, value))) / (high - low);
  /** @param {Point[]} list */
  const path = list => list.map(([games, value]) => `${x(games)},${y(value)}`).join(" ");
  /** @type {(value: number, style: Attributes) => SVGElement} */
  const level = (value, style) => svg("line", { x1: x(0), x2: x(lastGame), y1: y(value), y2: y(value), ...style });

  const parts = ticks(low, high).flatMap(value => [
    level(value, { stroke: value === 0 ? "var(--faint)" : "var(--rule)" }),
    svg("text", { x: 40, y: y(value) + 4, "text-anchor": "end" }, [String(value)]),
  ]);
  for (const games of ticks(0, lastGame, 1)) {
    parts.push(svg("text", { x: x(games), y: 226, "text-anchor": "middle" }, [String(games)]));
  }
  parts.push(svg("text", { x: 276, y: 243, "text-anchor": "middle" }, ["games"]));
  parts.push(...marks.map(value => level(value, { stroke: "var(--ink)", "stroke-dasharray": "5 4" })));
  series.forEach((line, index) => {
    const colour = SERIES_COLOURS[index];
    /** @type {(sign: number) => Point[]} */
    const edge = sign => line.flatMap(([games, value, margin]) => margin == null ? [] : [[games, value + sign * margin]]);
    parts.push(svg("polygon", { points: path([...edge(1), ...edge(-1).reverse()]), fill: colour, opacity: 0.15 }));
    parts.push(svg("polyline", { points: path(line), fill: "none", stroke: colour, "stroke-width": 2 }));
    parts.push(...line.slice(-1).map(([games, value]) => svg("circle", { cx: x(games), cy: y(value), r: 3, fill: colour })));
  });
  return svg("svg", { class: "chart", viewBox: "0 0 530 248", role: "img", "aria-label": title }, parts);
}
