// A board's variables, and the present value of whatever Python described in terms of them.

import { clamp } from "./dom.js";
import { formats } from "./format.js";
import { nearest, read, unpack } from "./lookup.js";

const OPERATORS = { add: (a, b) => a + b, subtract: (a, b) => a - b, multiply: (a, b) => a * b, min: Math.min, max: Math.max };

/** JSON has no infinity, so Python sends 1e308 in its place. */
const unbounded = (value) => (Math.abs(value) >= 1e308 ? value * Infinity : value);

export const item = (value, i) => (typeof value === "number" ? value : value[i]);

/** How many entries numbers and arrays have when taken together. */
export function length(values) {
  const arrays = values.filter((value) => typeof value !== "number");
  return arrays.length ? Math.min(...arrays.map((array) => array.length)) : 1;
}

export class Values {
  constructor({ variables, lookups }) {
    Object.assign(this, { variables, lookups, changed: new Map(), known: new Map() });
  }

  get(name) {
    return this.changed.get(name) ?? this.variables[name]?.value ?? NaN;
  }

  set(name, value) {
    if (value === this.variables[name]?.value) this.changed.delete(name);
    else this.changed.set(name, value);
    this.known.clear();
  }

  /** Take these changes in place of the present ones. */
  restore(changes) {
    this.changed = new Map(changes);
    this.known.clear();
  }

  /** Whether an observation has been edited. Its place and its index are not among the variables. */
  get edited() {
    return [...this.changed.keys()].some((name) => !this.variables[name]);
  }

  stops(name) {
    const { stops } = this.variables[name];
    return stops && this.of(stops);
  }

  /** The nearest value that the variable may take. */
  allowed(name, value) {
    const [{ low, high }, stops] = [this.variables[name], this.stops(name)];
    const within = clamp(value, low ?? -Infinity, high ?? Infinity);
    return stops ? stops[nearest(stops, within)] : within;
  }

  /** The stop that lies `count` places from the present value. */
  stepped(name, count) {
    const stops = this.stops(name);
    return stops[clamp(nearest(stops, this.get(name)) + count, 0, stops.length - 1)];
  }

  /** Whether anything that `node` depends on has left the value that Python gave it. */
  moved(node) {
    if (!this.changed.size || !node || typeof node !== "object" || node.bdata) return false;
    if (node.type === "Var") return this.changed.has(node.name);
    const parts = node.type === "Lookup" ? this.lookups[node.index].inputs : Object.values(node);
    return parts.some((part) => this.moved(part));
  }

  /** A number or an array. */
  of(node) {
    if (node === null || typeof node !== "object") return node === null ? NaN : unbounded(Number(node));
    if (Array.isArray(node)) return node.map((part) => this.of(part));
    if (node.type === "Var") return unbounded(this.get(node.name));
    if (node.type === "Lookup") return this.lookUp(node);
    if (node.type !== "Operation") return unpack(node);
    const [left, right, apply] = [this.of(node.left), this.of(node.right), OPERATORS[node.operator]];
    if (typeof left === "number" && typeof right === "number") return apply(left, right);
    return Float64Array.from({ length: length([left, right]) }, (_, i) => apply(item(left, i), item(right, i)));
  }

  lookUp(node) {
    const lookup = this.lookups[node.index];
    if ("rest" in lookup && !this.moved(node)) return this.of(lookup.rest);
    if (!this.known.has(lookup)) this.known.set(lookup, read(lookup, this.of(lookup.inputs)));
    return this.known.get(lookup);
  }

  text(node) {
    if (typeof node === "string") return node;
    if (Array.isArray(node)) return node.map((part) => this.text(part)).join("");
    const value = this.of(node.value);
    if (node.type === "Number") return formats[node.format](value, node.digits, this.of(node.scale));
    if (Number.isNaN(value)) return "—";
    return this.text(node.texts[Array.from(this.of(node.cuts)).filter((cut) => value >= cut).length]);
  }
}
