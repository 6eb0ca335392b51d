// The sentences above and below a board's panels.

import { html, set, setText, svg } from "./dom.js";
import { dashes } from "./marks.js";

export class Readouts {
  constructor(parent, place) {
    Object.assign(this, { place, rows: [] });
    this.node = html("div", parent, { class: `lk-readouts lk-${place}` });
  }

  update(specs, theme) {
    set(this.node, { style: "" }).replaceChildren();
    this.rows = specs.filter(({ place }) => place === this.place).map((spec) => {
      const kind = spec.quiet ? "lk-quiet" : spec.verdict || spec.lead ? "lk-verdict" : "";
      const node = html("p", this.node, { class: `lk-readout ${kind}` });
      if (spec.style) {
        svg("path", svg("svg", node, { class: "lk-sample", viewBox: "0 0 28 10", "aria-hidden": true }), {
          d: "M0 5H28", stroke: theme.colour(spec.style.colour), "stroke-width": 3, "stroke-dasharray": dashes(spec.style, theme),
        });
      }
      return { spec, node, words: html("span", node, {}, spec.text) };
    });
  }

  /** Keep at least the present height, so that the panels don't jump under a drag. */
  steady() {
    this.node.style.minHeight = `${this.node.offsetHeight}px`;
  }

  draw(values) {
    for (const { spec, node, words } of this.rows) {
      const live = values.moved(spec.live);
      setText(words, live ? values.text(spec.live) : spec.text);
      set(node, { "data-live": live });
    }
  }
}
