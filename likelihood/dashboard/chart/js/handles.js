// Lines and points to drag. Each has a grip: an element over it for the finger and the keyboard.

import { clamp, html, set } from "./dom.js";
import { formats } from "./format.js";

const NULL_STYLE = { colour: "#22252b", dash: "dash", width: 2, symbol: "diamond", size: 13, opacity: 1 };
const REACH = 15;

export const ARROWS = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowDown: ["y", -1], ArrowUp: ["y", 1] };

export function place(node, left, top, right, bottom) {
  const css = `translate:${left}px ${top}px;width:${right - left}px;height:${bottom - top}px`;
  set(node, { style: css });
}

/** An element that passes its keys to whichever handle owns it now. It outlasts a redraw. */
export function makeGrip(stage, board) {
  const node = html("div", stage, { class: "lk-grip", role: "slider", tabindex: 0 });
  const grip = { node, destroy: () => node.remove() };
  node.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !grip.handle.key(event)) return;
    event.preventDefault();
    board.releaseSoon();
  });
  return grip;
}

export class Handle {
  constructor(spec, scales, board) {
    Object.assign(this, { spec, scales, board });
    this.axes = ["x", "y"].filter((axis) => spec[axis]);
    this.isLine = this.axes.length === 1 && spec.at === null;
  }

  coordinate(axis) {
    return this.spec[axis] ? { type: "Var", name: this.spec[axis] } : this.spec.at;
  }

  /** The marks that show it. A line has a knob, to say that it can be moved. */
  marks() {
    const { label } = this.spec;
    const style = this.spec.style ?? NULL_STYLE;
    const [x, y] = [this.coordinate("x"), this.coordinate("y")];
    const knob = (coordinates) => [
      { kind: "points", coordinates, label: "", style: { ...style, symbol: "circle", size: style.size + 13, opacity: 0.22 } },
      { kind: "points", coordinates, label: this.isLine ? "" : label, style },
    ];
    if (!this.isLine) return knob([x, y]);
    const { x: across, y: up } = this.scales;
    const coordinates = x ? [x, -Infinity, x, Infinity] : [-Infinity, y, Infinity, y];
    const at = x ? [x, up.value(up.low + 10)] : [across.value(across.low + 16), y];
    return [{ kind: "segments", coordinates, label, style }, ...knob(at)];
  }

  pixel(axis) {
    const scale = this.scales[axis];
    return clamp(scale.pixel(this.board.values.of(this.coordinate(axis))), scale.low, scale.high) || scale.high;
  }

  draw(node) {
    const { values } = this.board;
    const [[left, right], [top, bottom]] = ["x", "y"].map((axis) =>
      this.isLine && !this.spec[axis]
        ? [this.scales[axis].low, this.scales[axis].high]
        : [-1, 1].map((side) => this.pixel(axis) + side * (this.isLine ? REACH : REACH + 5)));
    place(node, left, top, right, bottom);
    const names = this.axes.map((axis) => this.spec[axis]);
    const scale = this.scales[this.axes[0]];
    const [from, to] = [scale.value(scale.from), scale.value(scale.to)];
    set(node, {
      "data-moves": this.isLine ? this.axes[0] : "xy", "data-variables": names.join(" "),
      "aria-label": names.map((name) => values.variables[name].label).join(" and "),
      "aria-valuemin": from, "aria-valuemax": to, "aria-valuenow": values.get(names[0]),
      "aria-valuetext": this.axes.map((axis) => formats.number(values.of(this.coordinate(axis)), 4, scale.log ? 0 : to - from)).join(" and "),
    });
  }

  /** Start a drag, if this press is for this handle. A grip is held where it was taken. */
  press(start, onGrip) {
    if (this.board.values.edited) return null;
    if (!onGrip && !(this.spec.anywhere && this.scales.x.holds(start.x) && this.scales.y.holds(start.y))) return null;
    const offsets = this.axes.map((axis) => (onGrip ? this.pixel(axis) - start[axis] : 0));
    const move = (to) => this.axes.forEach((axis, i) => this.board.move(this.spec[axis], this.scales[axis].pick(to[axis] + offsets[i])));
    return { move, jumps: !onGrip, tap: () => onGrip || move(start) };
  }

  key({ key, shiftKey }) {
    if (!ARROWS[key]) return false;
    const { values } = this.board;
    const axis = this.axes.length === 1 ? this.axes[0] : ARROWS[key][0];
    const [name, count] = [this.spec[axis], ARROWS[key][1] * (shiftKey ? 10 : 1)];
    for (const other of this.axes) this.board.move(this.spec[other], values.get(this.spec[other]));
    this.board.move(name, values.stops(name) ? values.stepped(name, count) : this.scales[axis].nudged(values.get(name), count));
    return true;
  }
}
