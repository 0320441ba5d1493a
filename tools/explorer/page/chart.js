// Axes, lines and marks in SVG, drawn at the size they are shown so that text stays legible.
import { byId, html, show, steps, svg } from "./dom.js";

/**
 * @typedef {[number, number]} Pair
 * @typedef {{x: Pair, y: Pair, log?: boolean, square?: boolean, xLabel?: string}} Axes
 */

const MARGIN = { left: 50, right: 14, top: 10, bottom: 42 };
const COLOURS = 6;
const DASHES = ["none", "9 5", "2 5", "12 5 2 5", "16 6", "5 5", "12 5 2 5 2 5"];

/**
 * The style of the nth series. Dashes differ as well as colours, so neither is needed alone.
 * @param {number} n
 */
export function look(n) {
  return `--ink: var(--series-${n % COLOURS}); --dash: ${DASHES[n % DASHES.length]}`;
}

/**
 * A short piece of line, for a legend.
 * @param {string} style
 */
export function swatch(style) {
  const line = svg("path", { class: "line", style, d: "M2 6H38" });
  return svg("svg", { class: "swatch", viewBox: "0 0 40 12", "aria-hidden": "true" }, line);
}

/**
 * A range that holds the values and zero, with a little room to spare.
 * @param {number[]} values
 * @returns {Pair}
 */
export function linearRange(values) {
  const low = Math.min(0, ...values);
  const high = Math.max(0, ...values);
  const room = (high - low) * 0.08 || 1;
  return [low - room, high + room];
}

/**
 * The powers of ten that hold the positive values.
 * @param {number[]} values
 * @returns {Pair}
 */
export function logRange(values) {
  const exponents = [1, ...values].filter((value) => value > 0).map(Math.log10);
  const high = Math.ceil(Math.max(...exponents));
  return [10 ** Math.min(Math.floor(Math.min(...exponents)), high - 1), 10 ** high];
}

/**
 * At most about `count` round numbers in a range, at least `smallest` apart.
 * @param {Pair} range
 * @param {number} count
 */
function ticks([low, high], count, smallest = 0) {
  const least = Math.max((high - low) / count, smallest);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  return steps(Math.ceil(low / step - 1e-9) * step, Math.floor(high / step + 1e-9) * step, step);
}

export class Chart {
  /**
   * @param {string} id The element to draw in.
   * @param {(x: number) => void} [onPoint] Hears where along x the pointer is.
   */
  constructor(id, onPoint) {
    this.host = byId(id);
    /** @type {Axes} */
    this.axes = { x: [0, 1], y: [0, 1] };
    this.width = 0;
    this.height = 0;
    this.lines = svg("g");
    this.marks = svg("g");
    if (!onPoint) return;
    this.host.classList.add("pointable");
    /** @param {PointerEvent} event */
    const point = (event) => {
      const pixel = event.clientX - this.host.getBoundingClientRect().left - MARGIN.left;
      const [low, high] = this.axes.x;
      onPoint(low + (high - low) * Math.min(Math.max(pixel / this.width, 0), 1));
    };
    this.host.addEventListener("pointermove", point);
    this.host.addEventListener("pointerdown", point);
  }

  /** @param {number} x */
  left(x) {
    const [low, high] = this.axes.x;
    return (this.width * (x - low)) / (high - low);
  }

  /** @param {number} y On a log axis, zero lies on the bottom edge. */
  top(y) {
    const [low, high] = this.axes.y;
    const up = this.axes.log
      ? Math.log(Math.max(y / low, 1)) / Math.log(high / low)
      : (y - low) / (high - low);
    return this.height * (1 - up);
  }

  /**
   * Clears the chart and draws new axes.
   * @param {Axes} axes
   */
  begin(axes) {
    this.axes = axes;
    this.width = Math.max(this.host.clientWidth - MARGIN.left - MARGIN.right, 1);
    this.height = Math.max(this.host.clientHeight - MARGIN.top - MARGIN.bottom, 1);
    const spare = axes.square ? Math.max(this.width - this.height, 0) : 0;
    this.width -= spare;
    if (axes.square) this.height = this.width;
    const id = `${this.host.id}-clip`;
    const area = svg("rect", { y: -2, width: this.width, height: this.height + 4 });
    this.lines = svg("g", { "clip-path": `url(#${id})` });
    this.marks = svg("g");
    const parts = [svg("clipPath", { id }, area), ...this.xAxis(), ...this.yAxis()];
    const transform = `translate(${MARGIN.left + spare / 2}  ${MARGIN.top})`;
    const drawing = svg("g", { transform }, ...parts, this.lines, this.marks);
    this.host.replaceChildren(svg("svg", {}, drawing));
  }

  xAxis() {
    const parts = ticks(this.axes.x, Math.max(this.width / 55, 4)).flatMap((value) => {
      const x = this.left(value);
      return [
        svg("path", { class: value === 0 ? "zero" : "grid", d: `M${x} 0V${this.height}` }),
        svg("text", { x, y: this.height + 20 }, show(value)),
      ];
    });
    const place = { x: this.width / 2, y: this.height + 38 };
    return [...parts, svg("text", place, this.axes.xLabel ?? "x")];
  }

  yAxis() {
    const [low, high] = this.axes.y;
    const count = Math.max(this.height / 36, 5);
    const values = this.axes.log
      ? ticks([Math.log10(low), Math.log10(high)], count, 1).map((exponent) => 10 ** exponent)
      : ticks([low, high], count);
    return values.flatMap((value) => {
      const y = this.top(value);
      return [
        svg("path", { class: value === 0 ? "zero" : "grid", d: `M0 ${y}H${this.width}` }),
        svg("text", { class: "end", x: -8, y: y + 4 }, show(value)),
      ];
    });
  }

  /**
   * Draws runs of points, lifting the pen between one run and the next.
   * @param {Pair[][]} runs
   * @param {string} kind Its classes in the style sheet.
   */
  path(runs, kind, style = "") {
    /** @param {Pair} point */
    const pixel = ([x, y]) => `${this.left(x).toFixed(1)} ${this.top(y).toFixed(1)}`;
    const d = runs.map((run) => `M${run.map(pixel).join("L")}`).join("");
    this.lines.append(svg("path", { class: kind, style, d }));
  }

  /**
   * @param {number[]} xs
   * @param {number[]} ys
   * @param {string} style
   */
  line(xs, ys, style, kind = "line") {
    this.path([xs.map((x, i) => [x, ys[i]])], kind, style);
  }

  /**
   * @param {Pair} point
   * @param {"dot" | "open" | "kink" | "square" | "pointer"} kind
   * @param {string} style
   */
  mark([x, y], kind, style) {
    if (x < this.axes.x[0] || x > this.axes.x[1]) return;
    const circle = "m-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0";
    const shapes = {
      dot: circle,
      open: circle,
      kink: "m-6 0l6-6 6 6-6 6z",
      square: "m-3.5-3.5h7v7h-7z",
      pointer: "m-7 0h14",
    };
    const d = `M${this.left(x)} ${this.top(y)}${shapes[kind]}`;
    this.marks.append(svg("path", { class: `mark ${kind}`, style, d }));
  }

  /** @param {number} x */
  cursor(x) {
    this.marks.append(svg("path", { class: "cursor", d: `M${this.left(x)} 0V${this.height}` }));
  }

  /**
   * Values at x, which show in a corner while the pointer is over the chart.
   * @param {number} x
   * @param {{name: string, style: string, value: number}[]} readings
   */
  tip(x, readings) {
    const rows = readings.map(({ name, style, value }) =>
      html("div", {}, swatch(style), name, html("b", {}, show(value))),
    );
    const heading = html("div", {}, "x", html("b", {}, show(x)));
    this.host.append(html("div", { class: "tip" }, heading, ...rows));
  }
}
