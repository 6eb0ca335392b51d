// Light, dark and presenting: what they change in a figure and in a mark.

let darkColours = [];

const channels = (hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16));
const rgba = (hex) => `rgba(${channels(hex)},`;

export function setDarkColours(map) {
  darkColours = Object.entries(map).flatMap((pair) => [pair, pair.map(rgba)]);
}

export class Theme {
  constructor(element, presenting) {
    const css = getComputedStyle(element);
    this.dark = +css.color.match(/[\d.]+/g)[1] > 128;
    this.paper = css.getPropertyValue("--st-background-color").trim() || "#ffffff";
    this.ink = this.dark ? "#f0f2f5" : "#22252b";
    this.family = css.fontFamily;
    this.size = presenting ? 19 : 14;
    this.weight = presenting ? 1.6 : 1;
    this.id = [this.dark, this.paper, this.family, this.size].join();
  }

  /** A colour, or any text that holds colours, as this theme has it. */
  colour(text) {
    return this.dark ? darkColours.reduce((all, [from, to]) => all.replaceAll(from, to), text) : text;
  }

  /** A line's colour, moved towards the ink until it can be read as text. */
  lettering(colour) {
    if (!/^#\w{6}$/.test(colour)) return this.ink;
    const [own, ink] = [channels(colour), channels(this.ink)];
    const share = !this.dark && own[1] > 155 && own[0] > 0 ? 0.4 : 0.2;
    return `rgb(${own.map((value, i) => Math.round(value + share * (ink[i] - value)))})`;
  }

  figure(json, width, height) {
    const { data, layout } = JSON.parse(this.colour(json));
    for (const trace of data) {
      if (trace.line?.width) trace.line.width *= this.weight;
      if (typeof trace.marker?.size === "number") trace.marker.size *= Math.sqrt(this.weight);
    }
    // Plotly fits a scene to the height alone, so a narrow panel would cut off its sides.
    const box = layout.scene?.aspectratio ?? {};
    for (const side in box) box[side] *= Math.min(1, width / height);
    const rule = (opacity) => `${rgba(this.ink)}${opacity})`;
    const axis = {
      fixedrange: true, automargin: true, zeroline: false, showline: true, ticks: "outside", ticklen: 4,
      gridcolor: rule(0.08), linecolor: rule(0.45), tickcolor: rule(0.45), exponentformat: "power",
      minexponent: 5, separatethousands: false, title: { standoff: 6, font: { size: this.size } },
      ticklabeloverflow: "allow", // Otherwise each label is laid out and measured on every drawing.
    };
    const wall = { gridcolor: this.dark ? "#4a4f59" : "#c9ccd2", showbackground: false, zeroline: false, showspikes: false };
    const template = {
      font: { family: this.family, size: this.size - 1, color: this.ink },
      paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)",
      margin: { l: 4.2 * this.size, r: 14, t: 0.75 * this.size, b: 3.3 * this.size },
      showlegend: false, hovermode: "closest", dragmode: layout.scene ? "turntable" : false,
      hoverlabel: { bgcolor: this.paper, bordercolor: rule(0.5), font: { color: this.ink, size: this.size } },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      // A margin that changes makes Plotly draw twice, and the top one has room for half a label.
      xaxis: axis, yaxis: { ...axis, automargin: "width" }, scene: { xaxis: wall, yaxis: wall, zaxis: wall },
    };
    return { data, layout: { ...layout, width, height, template: { layout: template } } };
  }
}
