// From data to pixels and back, and axes that hold still.

import { clamp } from "./dom.js";

const FAR = 3000; // pixels beyond the plot at which a line is cut short
const FARTHEST = 1e12; // pixels at which a line's direction can still be worked out

/** Round to the power of ten just below `step`, so that a drag gives 0.35 and not 0.3487. */
export function rounded(value, step) {
  if (!(step > 0)) return value;
  const unit = 10 ** Math.floor(Math.log10(step));
  return +(Math.round(value / unit) * unit).toPrecision(15);
}

class Scale {
  constructor(axis) {
    const vertical = axis._id[0] === "y";
    [this.low, this.high] = [axis._offset, axis._offset + axis._length];
    [this.from, this.to] = vertical ? [this.high, this.low] : [this.low, this.high];
    [this.first, this.last] = axis.range;
    this.log = axis.type === "log";
  }

  pixel(value) {
    const place = this.log ? Math.log10(Math.max(value, 0)) : value;
    const share = (place - this.first) / (this.last - this.first);
    const edge = Math.abs(value) >= 1e307 || Math.abs(place) === Infinity;
    const pixel = this.from + (edge ? clamp(share, 0, 1) : share) * (this.to - this.from);
    return clamp(pixel, -FARTHEST, FARTHEST);
  }

  value(pixel) {
    const place = this.first + ((pixel - this.from) / (this.to - this.from)) * (this.last - this.first);
    return this.log ? 10 ** place : place;
  }

  /** The round value that a pointer at this pixel means. */
  pick(pixel) {
    const at = clamp(pixel, this.low, this.high);
    return rounded(this.value(at), 2 * Math.abs(this.value(at + 1) - this.value(at)));
  }

  /** The value a hundredth of the axis further on, `count` times over. */
  nudged(value, count) {
    const [at, step] = [clamp(this.pixel(value), this.low, this.high), (this.to - this.from) / 100];
    const next = this.value(clamp(at + count * step, this.low, this.high));
    return rounded(next, Math.abs(this.value(at + step) - this.value(at)));
  }

  holds(pixel, slack = 0.5) {
    return pixel >= this.low - slack && pixel <= this.high + slack;
  }
}

/** A line of pixels, kept near the plot. It bends only out of sight, so its slopes stay true. */
export function shortened(line, { x, y }) {
  const box = [x, y].map(({ low, high }) => [low - FAR, high + FAR]);
  if (line.every(([a, b]) => x.holds(a, FAR) && y.holds(b, FAR))) return line;
  return line.flatMap((to, i) => {
    const from = line[i - 1] ?? to;
    const crossings = box.flatMap((sides, k) => sides.map((side) => (side - from[k]) / (to[k] - from[k])));
    const shares = [...crossings.filter((share) => share > 0 && share < 1).sort((a, b) => a - b), 1];
    return shares.map((share) => box.map((sides, k) => clamp(from[k] + share * (to[k] - from[k]), ...sides)));
  });
}

/** The two axes of a subplot: "x" and "y2" for "xy2". */
export const axesOf = (name = "xy") => name.match(/[xy]\d*/g);

/** The scales of a subplot, or null if Plotly drew none. */
export function subplot(plot, name) {
  const axes = axesOf(name).map((id) => plot._fullLayout[`${id[0]}axis${id.slice(1)}`]);
  return axes.every((axis) => axis?._length) ? { x: new Scale(axes[0]), y: new Scale(axes[1]) } : null;
}

/** Give `layout` the ranges of `before` wherever its own lie inside them and fill most of them. */
export function hold(layout, before) {
  for (const [name, axis] of Object.entries(layout)) {
    const old = /^[xy]axis/.test(name) && before[name];
    if (!old?.range || !axis.range || old.autorange || axis.tickvals) continue;
    if (old.title?.text !== axis.title?.text || (old.type === "log") !== (axis.type === "log")) continue;
    const [low, high] = axis.range.map((end) => (end - old.range[0]) / (old.range[1] - old.range[0]));
    if (low > -0.02 && high < 1.02 && high - low > 0.7) axis.range = old.range;
  }
}
