// A board, and its conversation with Python.
//
// While the user holds something, drawings from Python wait. A release goes out with a ticket, and
// only the drawing that brings the ticket back replaces the dragged values. A release repeats the
// unanswered ones, which Streamlit may have dropped. An edit of the data must not be made twice, and
// it outdates every table, so nothing else moves until it is answered.
//
// For tests and benchmarks the root has data-state (drawing, ready, dragging or waiting),
// data-paints (drawings shown) and data-frames (updates during drags).

import { html, resize, set } from "./dom.js";
import { Panel } from "./panel.js";
import { Readouts } from "./readouts.js";
import { Scrubber } from "./scrubber.js";
import { Theme } from "./theme.js";
import { Values } from "./values.js";

const KEY_PAUSE_MS = 250;
const PATIENCE_MS = 15_000;

export class Board {
  constructor(parent) {
    Object.assign(this, { panels: [], scrubbers: [], moved: new Map(), hands: new Set(), paints: 0, frames: 0 });
    this.root = html("div", parent, { class: "lk-board", "data-state": "drawing" });
    this.root.board = this;
    const above = new Readouts(this.root, "above");
    this.controls = html("div", this.root);
    this.grid = html("div", this.root, { class: "lk-grid" });
    this.readouts = [above, new Readouts(this.root, "below")];
    this.sizes = new ResizeObserver(() => {
      if (this.panels.some((panel) => panel.width !== panel.stage.clientWidth)) this.redraw();
    });
  }

  receive(message) {
    this.latest = message;
    this.settle();
  }

  redraw() {
    this.stale = true;
    requestAnimationFrame(() => this.settle());
  }

  /** Show Python's latest drawing, unless the user is busy or it predates their release. */
  async settle() {
    if (this.drawing || this.active || !this.root.isConnected) return;
    const message = this.latest;
    if (this.ticket && message.ticket !== this.ticket) return this.signal();
    const theme = new Theme(this.root, message.presenting);
    const fresh = this.ticket || message.body !== this.message?.body || message.notice !== this.message.notice;
    this.message = message;
    if (!fresh && !this.stale && theme.id === this.theme.id) return this.signal();
    this.drawing = true;
    this.stale = false;
    this.signal();
    try {
      if (fresh) this.adopt(JSON.parse(message.body));
      await this.draw(theme);
    } finally {
      requestAnimationFrame(() => {
        this.drawing = false;
        set(this.root, { "data-paints": ++this.paints });
        this.root.dispatchEvent(new Event("board-painted", { bubbles: true }));
        this.settle();
      });
    }
  }

  /** Python's values replace ours, unless it is never told of ours and has not changed its own. */
  adopt(spec) {
    const before = this.values;
    this.spec = spec;
    this.values = new Values(spec);
    for (const [name, value] of before?.changed ?? []) {
      const kept = !this.message.listens && spec.variables[name] && spec.variables[name].value === before.variables[name]?.value;
      if (kept) this.values.set(name, this.values.allowed(name, value));
    }
    this.ticket = clearTimeout(this.patience);
    this.moved.clear();
  }

  async draw(theme) {
    const { spec, message } = this;
    this.theme = theme;
    set(this.root, { "data-board": message.key });
    document.documentElement.classList.toggle("lk-presenting", !!message.presenting);
    const notice = message.notice ? [{ text: message.notice, quiet: true, place: spec.withheld }] : [];
    for (const readouts of this.readouts) readouts.update([...notice, ...spec.readouts], theme);
    resize(this.scrubbers, spec.scrubbers.length, () => new Scrubber(this.controls, this));
    this.scrubbers.forEach((scrubber, i) => scrubber.update(spec.scrubbers[i]));
    resize(this.panels, spec.panels.length, () => new Panel(this.grid, this));
    this.panels.forEach((panel, i) => panel.arrange(spec.panels[i], theme));
    this.drawWords();
    const widths = this.panels.map((panel) => panel.stage.clientWidth);
    await Promise.all(this.panels.map((panel, i) => panel.draw(widths[i])));
  }

  drawWords() {
    for (const part of [...this.readouts, ...this.scrubbers]) part.draw(this.values);
  }

  signal() {
    set(this.root, { "data-state": this.active ? "dragging" : this.drawing ? "drawing" : this.ticket ? "waiting" : "ready" });
  }

  /** `hand` is a pointer or a playing slider, which holds the board until its own release. */
  grab(hand) {
    clearTimeout(this.pause);
    if (hand) this.hands.add(hand);
    if (this.active) return;
    this.active = true;
    this.before = { changed: new Map(this.values.changed), moved: new Map(this.moved) };
    for (const readouts of this.readouts) readouts.steady();
    this.signal();
  }

  move(name, wanted) {
    if (this.values.edited) return;
    const value = this.values.allowed(name, wanted);
    this.change({ [name]: value }, name, value);
  }

  /** Show new values, and remember the news to give Python at the release. */
  change(values, name, news) {
    this.grab();
    for (const entry of Object.entries(values)) this.values.set(...entry);
    this.moved.set(name, news);
    this.unsent = this.message.listens;
    this.follow();
  }

  follow() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.drawWords();
      for (const panel of this.panels) panel.follow();
      set(this.root, { "data-frames": ++this.frames });
    });
  }

  /** After a key, since more may follow. */
  releaseSoon() {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.release(), KEY_PAUSE_MS);
  }

  release(hand) {
    clearTimeout(this.pause);
    this.hands.delete(hand);
    if (this.hands.size) return;
    this.active = false;
    if (this.values.edited && !this.message.listens) this.undo();
    if (this.unsent) {
      this.unsent = false;
      this.ticket = Math.random().toString(36).slice(2);
      this.report({ ticket: this.ticket, basis: this.message.basis, moved: Object.fromEntries(this.moved) });
      clearTimeout(this.patience);
      // With no answer, as when the server has gone, go back to what Python last said.
      this.patience = setTimeout(() => this.receive({ ...this.latest, ticket: this.ticket }), PATIENCE_MS);
    }
    this.settle();
  }

  /** The browser took the touch for a scroll. */
  cancel(hand) {
    this.undo();
    this.release(hand);
  }

  /** Go back to where things stood when the board was taken hold of. */
  undo() {
    this.values.restore(this.before.changed);
    this.moved = new Map(this.before.moved);
    this.unsent = false;
    this.stale = true;
    this.follow();
  }

  fileName(panel) {
    const name = this.message.key.replace(/[^\w-]+/g, "-");
    return this.panels.length > 1 ? `${name}-${this.panels.indexOf(panel) + 1}` : name;
  }

  destroy() {
    [this.patience, this.pause].forEach(clearTimeout);
    resize(this.panels, 0);
    resize(this.scrubbers, 0);
    this.sizes.disconnect();
  }
}
