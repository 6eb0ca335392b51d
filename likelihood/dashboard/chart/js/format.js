// The number formats of text.py, for sentences that follow a drag. A test holds the two together.

const raised = (power) => [...String(power)].map((c) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[c] ?? "⁻").join("");
const magnitude = (value) => Math.floor(Math.log10(Math.abs(value)));
const trim = (numeral) => (numeral.includes(".") ? numeral.replace(/\.?0*$/, "") : numeral).replace("-", "−");
const scientific = (mantissa, power) => `${trim(mantissa)} × 10${raised(power)}`;

/** `value.toFixed(places)` or the like, but an exact half goes to the even digit, as in Python. */
function written(value, method, places) {
  const half = value[method](places + 40).match(/^(.*[02468])\.?50{39}(e.*)?$/);
  return half ? half[1] + (half[2] ?? "") : value[method](places);
}

const exponential = (value, digits) => written(value, "toExponential", digits - 1).split("e");
const fixed = (value, places) => written(value, "toFixed", places);

function number(value, digits, scale) {
  if (Number.isNaN(value)) return "—";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  if (value === 0) return "0";
  if (scale && Number.isFinite(scale)) {
    if (Math.abs(value) < 1e-9 * Math.abs(scale)) return "0";
    digits = Math.max(digits, Math.min(magnitude(value) - magnitude(scale) + digits - 1, 15));
  }
  const [mantissa, power] = exponential(value, digits);
  if (+power < -4 || +power >= Math.max(6, digits)) return scientific(mantissa, +power);
  return trim(fixed(value, Math.max(digits - 1 - power, 0)));
}

export const formats = {
  number,
  decimals(value, places) {
    if (!(Math.abs(value) < 1e12)) return number(value, 4);
    return fixed(value, places).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
  },
  p_value: (value, digits) => (value < 1e-300 ? "< 10⁻³⁰⁰" : number(value, digits)),
  percent(share, digits) {
    if (Number.isNaN(share)) return "—";
    while (share < 1 && digits < 8 && number(100 * share, digits) === "100") digits += 1;
    return `${number(100 * share, digits)}%`;
  },
  from_log(value, digits) {
    if (!Number.isFinite(value) || Math.abs(value) < 700) return number(Math.exp(value), digits);
    const power = Math.floor(value / Math.LN10);
    const [mantissa, carry] = exponential(10 ** (value / Math.LN10 - power), digits);
    return scientific(mantissa, power + +carry);
  },
};
