// One Plotly figure, with an SVG layer over it for everything that moves.

import { axesOf, hold, shortened, subplot } from "./axes.js";
import { html, resize, set, setText, svg } from "./dom.js";
import { Dots } from "./dots.js";
import { Handle, makeGrip } from "./handles.js";
import { Labels } from "./labels.js";
import { Mark, runs } from "./marks.js";
import { listen } from "./pointer.js";
import { save } from "./save.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, scrollZoom: false, doubleClick: false, showTips: false };

export class Panel {
  constructor(parent, board) {
    Object.assign(this, { board, grips: [], marks: [] });
    this.node = html("div", parent, { class: "lk-panel" });
    const head = html("div", this.node, { class: "lk-head" });
    this.title = html("span", head, { class: "lk-title" });
    for (const format of ["png", "svg"]) {
      const name = format.toUpperCase();
      const button = html("button", head, { type: "button", "aria-label": `Save this chart as ${name}` }, name);
      button.onclick = () => save(this, board.fileName(this), format);
    }
    this.stage = html("div", this.node, { class: "lk-stage" });
    this.plot = html("div", this.stage, { class: "lk-plot", role: "img" });
    this.overlay = svg("svg", this.stage, { class: "lk-overlay", "aria-hidden": true });
    listen(this, board);
    board.sizes.observe(this.stage);
  }

  /** Take its place in the grid. All panels do this before any is measured. */
  arrange(spec, theme) {
    Object.assign(this, { spec, theme });
    this.height = spec.height + 4 * (theme.size - 14); // room for larger titles
    set(this.node, { style: `--width:${spec.width};--rows:${spec.rows}` });
    set(this.stage, { style: `height:${this.height}px`, "data-anywhere": spec.handles.some((h) => h.anywhere) });
    set(this.plot, { "aria-label": spec.alt });
    setText(this.title, spec.title);
  }

  async draw(width) {
    const { spec, theme, plot } = this;
    this.width = width;
    if (!width) return; // folded away
    const subplots = [...new Set([...spec.marks.map((mark) => mark.options), ...spec.handles].map(({ axes = "xy" }) => axes))];
    const frame = [theme.id, width, this.height].join();
    if (spec.figure !== this.figure || frame !== this.frame || subplots.some((name) => !subplot(plot, name))) {
      [this.figure, this.frame] = [spec.figure, frame];
      const { data, layout } = theme.figure(spec.figure, width, this.height);
      // Plotly draws no subplot that has no trace.
      for (const name of subplots) {
        const [xaxis, yaxis] = axesOf(name);
        const used = data.some((trace) => (trace.xaxis ?? "x") === xaxis && (trace.yaxis ?? "y") === yaxis);
        if (!used) data.push({ type: "scatter", x: [], y: [], xaxis, yaxis, showlegend: false });
      }
      if (spec.hold && plot.layout) hold(layout, plot.layout);
      const scene = plot._fullLayout?.scene?._scene;
      if (scene && layout.scene) layout.scene.camera = scene.getCamera();
      await Plotly.react(plot, data, layout, CONFIG);
      plot.dataset.plots = +(plot.dataset.plots ?? 0) + 1;
    }
    this.overlayAnew();
  }

  overlayAnew() {
    const { spec, theme, plot, board } = this;
    this.overlay.replaceChildren();
    const handles = spec.handles.filter((handle) => subplot(plot, handle.axes));
    resize(this.grips, handles.length, () => makeGrip(this.stage, board));
    const shown = spec.marks.map((mark) => [mark, subplot(plot, mark.options.axes)]);
    this.grips.forEach((grip, i) => {
      const scales = subplot(plot, handles[i].axes);
      grip.handle = new (handles[i].type === "Dots" ? Dots : Handle)(handles[i], scales, board, grip);
      shown.push(...grip.handle.marks().map((mark) => [mark, scales]));
    });
    const layer = svg("g", this.overlay);
    this.marks = shown.filter(([, scales]) => scales).map(([mark, scales]) => new Mark(layer, mark, scales, theme));
    this.labels = new Labels(svg("g", this.overlay), theme, this.width, this.height, this.traces());
    this.follow();
  }

  /** The figure's own lines and points in pixels, for labels to name and to avoid. */
  traces() {
    return this.plot.calcdata.flatMap((rows) => {
      const { trace } = rows[0];
      const scales = ["scatter", "bar"].includes(trace.type) && subplot(this.plot, trace.xaxis + trace.yaxis);
      if (!scales || trace.visible !== true) return [];
      const points = rows.map(({ x, y }) => [scales.x.pixel(x ?? NaN), scales.y.pixel(y ?? NaN)]);
      const joined = trace.mode?.includes("lines");
      const colour = joined ? trace.line.color : trace.type === "bar" ? trace.marker?.line.color : trace.marker?.color;
      const lines = joined ? runs(points).map((line) => shortened(line, scales)) : points.map((point) => [point]);
      const radius = joined ? undefined : (trace.marker?.size || 4) / 2 || 4;
      return [{ owner: trace, text: trace.meta?.label, lines, scales, radius, colour }];
    });
  }

  /** One frame of a drag. */
  follow() {
    for (const { handle, node } of this.grips) handle.draw(node);
    const before = this.marks.map((mark) => mark.drawn);
    const now = this.marks.map((mark) => mark.draw(this.board.values));
    if (!this.labels?.drawn || now.some((drawn, i) => drawn !== before[i])) this.labels?.draw(now);
  }

  destroy() {
    this.board.sizes.unobserve(this.stage);
    Plotly.purge(this.plot);
    this.node.remove();
  }
}
