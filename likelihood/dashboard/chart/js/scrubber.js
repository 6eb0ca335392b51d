// A slider with step and play buttons. Everything follows it while it moves.

import { rounded } from "./axes.js";
import { clamp, html, set, setText } from "./dom.js";
import { nearest } from "./lookup.js";

const NOTCHES = 200;
const PLAY_MS = 5000;

export class Scrubber {
  constructor(parent, board) {
    this.board = board;
    this.node = html("div", parent, { class: "lk-scrubber" });
    this.label = html("span", this.node, { class: "lk-scrubber-label" });
    const button = (name, sign, act) => {
      const node = html("button", this.node, { type: "button", "aria-label": name, title: name }, sign);
      node.onclick = act;
      return node;
    };
    this.playButton = button("Play", "▶\ufe0e", () => (this.timer ? this.pause() : this.play()));
    button("Step back", "−", () => this.step(-1));
    this.input = html("input", this.node, { type: "range", min: 0, step: 1 });
    button("Step forward", "+", () => this.step(1));
    this.input.oninput = () => {
      this.go(+this.input.value);
      if (!this.held) board.releaseSoon();
    };
    this.input.onpointerdown = (event) => {
      if (event.button !== 0) return; // No other button's release is sure to arrive.
      board.grab(this.input);
      this.pause();
    };
    this.input.onpointerup = this.input.onpointercancel = () => board.release(this.input);
  }

  get held() {
    return this.board.hands.has(this.input);
  }

  update(spec) {
    const { values } = this.board;
    const { low, high, label } = values.variables[spec.variable];
    const at = (i) => (spec.log ? low * (high / low) ** (i / NOTCHES) : low + ((high - low) * i) / NOTCHES);
    this.spec = spec;
    this.stops = values.stops(spec.variable) ?? Array.from({ length: NOTCHES + 1 }, (_, i) => rounded(at(i), at(i + 1) - at(i)));
    set(this.input, { max: this.stops.length - 1, "aria-label": label, "data-variables": spec.variable });
  }

  get notch() {
    return nearest(this.stops, this.board.values.get(this.spec.variable));
  }

  draw() {
    const text = this.board.values.text(this.spec.label);
    setText(this.label, text);
    set(this.input, { "aria-valuetext": text });
    if (!this.held) this.input.value = this.notch;
  }

  go(notch) {
    this.board.move(this.spec.variable, this.stops[clamp(notch, 0, this.stops.length - 1)]);
  }

  step(count) {
    this.pause();
    this.go(this.notch + count);
    this.board.releaseSoon();
  }

  play() {
    const last = this.stops.length - 1;
    let notch = this.notch === last ? 0 : this.notch;
    this.board.grab(this);
    this.go(notch);
    this.timer = setInterval(() => (notch < last ? this.go(++notch) : this.pause()), Math.min(PLAY_MS / last, 600));
    setText(set(this.playButton, { "aria-label": "Pause", title: "Pause" }), "❚❚");
  }

  pause() {
    if (!this.timer) return;
    this.timer = clearInterval(this.timer);
    setText(set(this.playButton, { "aria-label": "Play", title: "Play" }), "▶\ufe0e");
    this.board.release(this);
  }

  destroy() {
    clearInterval(this.timer);
    this.node.remove();
  }
}
