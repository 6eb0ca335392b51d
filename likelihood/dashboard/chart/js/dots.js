// Observations on a strip: drag one along or off it, press to add one, press twice to remove one.

import { clamp, set } from "./dom.js";
import { formats } from "./format.js";
import { ARROWS, place } from "./handles.js";
import { item } from "./values.js";

const STYLE = { colour: "#22252b", width: 1.5, symbol: "circle", size: 11, opacity: 0.8 };
const REACH = 14;
const AWAY = 36; // pixels beyond the strip at which a dot is dropped
const DOUBLE_TAP_MS = 450;

export class Dots {
  constructor(spec, scales, board, grip) {
    Object.assign(this, { spec, scales, board, grip });
    this.x = Array.from(board.values.of(spec.x));
    const heights = board.values.of(spec.y);
    this.y = this.x.map((_, i) => item(heights, i));
    this.count = this.x.length;
    this.chosen = [NaN, NaN];
    grip.row = clamp(grip.row ?? 0, 0, this.count - 1);
    const pixels = this.y.map((y) => scales.y.pixel(y));
    [this.top, this.bottom] = [Math.min(...pixels) - REACH, Math.max(...pixels) + REACH];
    grip.node.onfocus = grip.node.onblur = () => board.follow();
  }

  marks() {
    const style = this.spec.style ?? STYLE;
    const ring = { ...style, symbol: "circle-open", size: style.size + 9, opacity: 1 };
    return [
      { kind: "points", coordinates: [this.x, this.y], label: "", style, restless: true },
      { kind: "points", coordinates: this.chosen, label: "", style: ring, restless: true },
    ];
  }

  draw(node) {
    const { x } = this.scales;
    const { row } = this.grip;
    const marked = this.held || node.matches(":focus-visible");
    this.chosen.splice(0, 2, marked ? this.x[row] : NaN, this.y[row]);
    place(node, x.low, this.top, x.high, this.bottom);
    const [from, to] = [x.value(x.from), x.value(x.to)];
    set(node, {
      "data-moves": "dots", "data-variables": this.spec.name,
      "aria-label": "Observations. Up and down choose one, left and right move it, Delete removes it and Enter adds one.",
      "aria-valuemin": from, "aria-valuemax": to, "aria-valuenow": this.x[row] || 0,
      "aria-valuetext": `observation ${row + 1} of ${this.count}: ${formats.number(this.x[row], 4, to - from)}`,
    });
  }

  /** Rows and tables are those of Python's last drawing, so they hold only if nothing else moved. */
  get busy() {
    const { ticket, values } = this.board;
    const own = [this.spec.name, `${this.spec.name}.index`];
    return Boolean(ticket) || [...values.changed.keys()].some((name) => !own.includes(name));
  }

  /** A row past the last adds a dot, and a value of null removes one, unless it is the only one. */
  edit(row, wanted) {
    const { name, low, high, whole } = this.spec;
    if (this.busy || (wanted === null && this.count <= 1)) return;
    const value = wanted === null ? null : clamp(whole ? Math.round(wanted) : wanted, low ?? -Infinity, high ?? Infinity);
    this.x[row] = value ?? NaN;
    this.y[row] ??= this.y[0];
    this.grip.row = row;
    this.board.change({ [name]: value ?? NaN, [`${name}.index`]: row }, name, [row < this.count ? row : null, value]);
  }

  press(start, onGrip) {
    if (!onGrip || this.busy || this.board.values.edited) return null;
    const { x, y } = this.scales;
    const distances = this.x.map((value, i) => Math.hypot(x.pixel(value) - start.x, y.pixel(this.y[i]) - start.y));
    const row = distances.indexOf(Math.min(...distances));
    if (!(distances[row] <= REACH)) return { move() {}, tap: () => this.spec.add && this.edit(this.count, x.pick(start.x)) };
    const offset = x.pixel(this.x[row]) - start.x;
    return {
      move: (to) => {
        this.held = true;
        const away = to.y < this.top - AWAY || to.y > this.bottom + AWAY;
        this.edit(row, away ? null : x.pick(to.x + offset));
      },
      tap: () => {
        const again = this.tapped?.row === row && performance.now() - this.tapped.at < DOUBLE_TAP_MS;
        this.tapped = { row, at: performance.now() };
        this.grip.row = row;
        if (again) this.edit(row, null);
      },
    };
  }

  key({ key, shiftKey }) {
    const { grip, spec } = this;
    const [axis, sign] = ARROWS[key] ?? [];
    const [removes, adds] = [key === "Delete" || key === "Backspace", key === "Enter" && spec.add];
    if (!axis && !removes && !adds) return false;
    if (this.busy) return true;
    const editing = this.board.values.edited;
    const value = this.x[grip.row];
    if (axis === "x" && !Number.isNaN(value)) {
      this.edit(grip.row, spec.whole ? value + sign : this.scales.x.nudged(value, sign * (shiftKey ? 10 : 1)));
    } else if (removes && grip.row < this.count) this.edit(grip.row, null);
    else if (adds && !editing) this.edit(this.count, value);
    else if (axis === "y" && !editing) {
      const order = this.x.map((_, i) => i).sort((a, b) => this.x[a] - this.x[b]);
      grip.row = order[clamp(order.indexOf(grip.row) + sign, 0, this.count - 1)];
      this.board.follow();
    }
    return true;
  }
}
