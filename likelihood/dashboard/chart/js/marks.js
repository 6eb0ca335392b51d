// Marks as SVG paths. Their looks are attributes, so that a saved picture needs no stylesheet.

import { shortened } from "./axes.js";
import { set, svg } from "./dom.js";
import { item, length } from "./values.js";

const DASHES = { dash: [3, 3], dot: [1, 1], dashdot: [3, 1, 1, 1], longdash: [5, 5], longdashdot: [5, 2, 1, 2] };
const CROSS = [[1, 3], [1, 1], [3, 1], [3, -1], [1, -1], [1, -3]].map(([x, y]) => [x * 0.4, y * 0.4]);
const PLUS = [...CROSS, ...CROSS.map(([x, y]) => [-x, -y])];
const POLYGONS = {
  diamond: [[0, 1.3], [1.3, 0], [0, -1.3], [-1.3, 0]],
  square: [[1, 1], [1, -1], [-1, -1], [-1, 1]],
  cross: PLUS,
  x: PLUS.map(([x, y]) => [(x - y) * Math.SQRT1_2, (x + y) * Math.SQRT1_2]),
  "triangle-up": [[0, -1.2], [1.15, 0.7], [-1.15, 0.7]],
  "triangle-right": [[1.2, 0], [-0.7, 1.15], [-0.7, -1.15]],
  "line-ns": [[0, -1.4], [0, 1.4]],
};
let clips = 0;

const at = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;
const through = (line) => `M${line.map(at).join("L")}`;
const known = (point) => !point.some(Number.isNaN);

export function dashes({ dash, width }, theme) {
  return DASHES[dash]?.map((part) => part * Math.max(width * theme.weight, 3)).join() ?? "none";
}

function symbol(name, [x, y], r) {
  const corners = POLYGONS[name];
  if (corners) return `${through(corners.map(([dx, dy]) => [x + dx * r, y + dy * r]))}Z`;
  return `M${at([x - r, y])}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
}

/** Unbroken runs of known points. */
export function runs(points) {
  const lines = [[]];
  for (const point of points) known(point) ? lines.at(-1).push(point) : lines.push([]);
  return lines.filter((line) => line.length);
}

/** The point `along` a line beyond its end, and `across` it. */
function beyond([[x, y], [x2, y2]], along, across) {
  const size = Math.hypot(x2 - x, y2 - y) || 1;
  const [dx, dy] = [(x2 - x) / size, (y2 - y) / size];
  return [x2 + along * dx - across * dy, y2 + along * dy + across * dx];
}

/** A mark's shape in pixels: the lines that labels must avoid, and its path. */
function shape({ kind, style }, columns, { x, y }, theme) {
  const rows = (make) => Array.from({ length: length(columns) }, (_, i) => make(i));
  const point = (i, a, b) => [x.pixel(item(columns[a], i)), y.pixel(item(columns[b], i))];
  const near = (lines) => lines.map((line) => shortened(line, { x, y }));
  const paths = (whole, end = "") => {
    const lines = near(whole);
    return { lines, d: lines.map((line) => through(line) + end).join("") };
  };
  const closed = (line) => [...line, line[0]];
  if (kind === "curve") return paths(runs(rows((i) => point(i, 0, 1))));
  if (kind === "region") return paths(runs(rows((i) => point(i, 0, 1))).map(closed));
  if (kind === "area") {
    const pairs = runs(rows((i) => [...point(i, 0, 1), ...point(i, 0, 2)]));
    const outlines = pairs.map((run) => [...run, ...run.map((pair) => pair.slice(2)).reverse()]);
    return { lines: near(pairs), d: paths(outlines, "Z").d };
  }
  if (kind === "points" || kind === "label") {
    const points = rows((i) => point(i, 0, 1)).filter(([a, b]) => x.holds(a) && y.holds(b));
    const radius = kind === "label" ? 0 : (style.size / 2) * Math.sqrt(theme.weight);
    const d = radius ? points.map((p) => symbol(style.symbol, p, radius)).join("") : "";
    return { lines: points.map((p) => [p]), d, radius };
  }
  const pairs = rows((i) => [point(i, 0, 1), point(i, 2, 3)]).filter((pair) => pair.every(known));
  if (kind === "boxes") return paths(pairs.map(([a, b]) => [a, [a[0], b[1]], b, [b[0], a[1]], a]));
  const inside = ([a, b]) => x.holds(a, -1) && y.holds(b, -1);
  const cap = (l) => (inside(l[1]) ? through([beyond(l, 0, 6), beyond(l, 0, -6)]) : "");
  const ends = kind === "spans" ? (l) => cap(l) + cap([l[1], l[0]]) : undefined;
  return { ...paths(pairs), ends: ends && pairs.map(ends).join("") };
}

function looks({ kind, style }, theme) {
  const [colour, width] = [theme.colour(style.colour), style.width * theme.weight];
  const line = { fill: "none", stroke: colour, "stroke-width": width, "stroke-linejoin": "round", opacity: style.opacity };
  const filled = { ...line, fill: colour, "fill-opacity": style.fill };
  if (kind === "area" || kind === "region") return { ...filled, stroke: "none" };
  if (kind === "boxes") return { ...filled, "stroke-width": Math.min(width, 1) };
  if (kind === "spans") return line;
  if (kind !== "points") return { ...line, "stroke-dasharray": dashes(style, theme) };
  if (/open|line/.test(style.symbol)) return { ...line, "stroke-width": 1.5 * theme.weight };
  if (style.size < 5) return { fill: colour, opacity: style.opacity }; // An outline would swamp it.
  return { ...line, fill: colour, stroke: theme.paper, "stroke-width": 2.5, "paint-order": "stroke" };
}

export class Mark {
  constructor(layer, spec, scales, theme) {
    Object.assign(this, { spec, scales, theme });
    this.group = svg("g", layer, { "data-mark": spec.kind });
    const id = `lk-clip-${clips++}`;
    this.clip = svg("rect", svg("clipPath", this.group, { id }));
    const attributes = { ...looks(spec, theme), "clip-path": `url(#${id})` };
    this.path = svg("path", this.group, attributes);
    this.ends = svg("path", this.group, { ...attributes, "stroke-dasharray": "none" });
  }

  /** Draw it, and return what its label needs. One that no variable moves is drawn once. */
  draw(values) {
    const moves = this.spec.restless || values.moved(this.spec);
    if (moves || this.moves !== false) this.drawn = this.redraw(values);
    this.moves = moves;
    return this.drawn;
  }

  redraw(values) {
    const { spec, scales, theme } = this;
    const { when = 1, between = [-Infinity, Infinity] } = spec.options ?? {};
    const drawn = values.of(when) > 0 ? shape(spec, values.of(spec.coordinates), scales, theme) : { lines: [] };
    const { x, y } = scales;
    const [left, right] = Array.from(values.of(between), (end) => x.pixel(end));
    const spill = drawn.radius ? drawn.radius + 4 : 1;
    const [from, to] = [Math.max(left, x.low) - spill, Math.min(right, x.high) + spill];
    set(this.clip, { x: from || 0, y: y.low - spill, width: Math.max(to - from || 0, 0), height: y.high - y.low + 2 * spill });
    set(this.path, { d: drawn.d ?? "" });
    set(this.ends, { d: drawn.ends ?? "" });
    const lines = spec.options?.between ? drawn.lines.map((l) => l.filter(([a]) => a >= from && a <= to)) : drawn.lines;
    const text = values.text(spec.label);
    return { owner: this, text, lines, scales, radius: drawn.radius, colour: theme.colour(spec.style.colour) };
  }
}
