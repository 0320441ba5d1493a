// Curves: activations overlaid, with their slopes and second derivatives.
import { Chart, linearRange, look, swatch } from "./chart.js";
import { data } from "./data.js";
import { Choice, Slider, button, byId, html, show, tableRow } from "./dom.js";

/**
 * @import { Activation, Curve, Setting } from "./data.js"
 * @import { Pair } from "./chart.js"
 */

/**
 * A curve as unbroken runs: each ends at the left limit of a jump, and the next starts at the right.
 * @param {Curve} curve
 */
export function unbrokenRuns(curve) {
  /** @type {Pair[][]} */
  const runs = [[]];
  data.curves.x.forEach((x, index) => {
    const jump = curve.jumps.find((each) => each.index === index);
    runs[runs.length - 1].push([x, jump ? jump.left : curve.y[index]]);
    if (jump) runs.push([[x, jump.right]]);
  });
  return runs;
}

/**
 * The curves of an activation with each parameter at the given stop.
 * @param {Activation} activation
 */
export function settingAt(activation, stops = activation.parameters.map((p) => p.initial)) {
  const index = activation.parameters.reduce((sum, p, i) => sum * p.stops.length + stops[i], 0);
  return activation.settings[index];
}

/**
 * @param {Chart} chart
 * @param {Setting} setting
 * @param {number} order 0 for the value, 1 for the slope, 2 for the second derivative.
 * @param {string} style
 */
function drawCurve(chart, { orders, band }, order, style) {
  const curve = orders[order];
  const xs = data.curves.x;
  if (band) {
    const [lower, upper] = band.map((edge) => unbrokenRuns(edge[order]).flat());
    chart.path([[...lower, ...upper.reverse()]], "band", style);
  }
  chart.path(unbrokenRuns(curve), "line", style);
  for (const { index, left, right } of curve.jumps) {
    chart.mark([xs[index], left], "open", style);
    chart.mark([xs[index], right], "open", style);
    chart.mark([xs[index], curve.y[index]], "dot", style);
  }
  // A kink is where the next derivative jumps and this one does not.
  for (const { index } of orders[order + 1]?.jumps ?? []) {
    const jumps = curve.jumps.some((jump) => jump.index === index);
    if (!jumps) chart.mark([xs[index], curve.y[index]], "kink", style);
  }
}

/**
 * What a table cell says of one derivative at one sample.
 * @param {Setting} setting
 * @param {number} order
 * @param {number} index
 */
function readOff({ orders, band }, order, index) {
  const cell = html("span", {}, show(orders[order].y[index]));
  const jump = orders[order].jumps.find((each) => each.index === index);
  const edges = (band ?? []).map((edge) => edge[order].y[index]).sort((a, b) => a - b);
  if (jump) {
    cell.append(html("small", {}, `jumps from ${show(jump.left)} to ${show(jump.right)}`));
  } else if (edges[0] !== edges[1]) {
    cell.append(html("small", {}, `${show(edges[0])} to ${show(edges[1])} in training`));
  }
  return cell;
}

/** Builds the section and returns what draws it. */
export function curvesSection() {
  const { x: xs, activations } = data.curves;
  /** The overlaid activations, each with the look that it keeps while it stays chosen. */
  const looks = /** @type {Map<string, number>} */ (new Map());
  const names = activations.map(({ name }) => name);
  const chosen = new Choice("curves-choice", names, ["relu", "gelu", "sigmoid"], rechoose);
  const zoom = new Choice("curves-zoom", ["±2", "±4", "±8"], "±4", rezoom);
  const cursor = new Slider("x", xs, 1, draw, "curves");
  const charts = ["value", "slope", "second"].map((id) => new Chart(`curves-${id}`, point));
  const entries = activations.map((activation) => {
    const sliders = activation.parameters.map(
      ({ name, stops, initial }) => new Slider(name, stops, stops[initial], draw, activation.name),
    );
    return { activation, sliders };
  });
  byId("curves-cursor").append(cursor.element);
  byId("curves-choice").append(
    button("Clear", () => {
      chosen.choose([]);
      rechoose();
    }),
  );

  function reach() {
    return Number(zoom.value.slice(1));
  }

  function overlaid() {
    return entries.flatMap(({ activation, sliders }) => {
      const n = looks.get(activation.name);
      if (n === undefined) return [];
      const stops = sliders.map((slider) => slider.index);
      const setting = settingAt(activation, stops);
      return [{ name: activation.name, style: look(n), sliders, setting }];
    });
  }

  function rechoose() {
    for (const name of looks.keys()) if (!chosen.values.includes(name)) looks.delete(name);
    for (const name of chosen.values.filter((each) => !looks.has(each))) {
      const taken = new Set(looks.values());
      const free = names.findIndex((_, n) => !taken.has(n));
      looks.set(name, free);
    }
    const groups = overlaid()
      .filter(({ sliders }) => sliders.length > 0)
      .map(({ name, style, sliders }) => {
        const legend = html("legend", {}, swatch(style), name);
        return html("fieldset", { class: "card" }, legend, ...sliders.map((s) => s.element));
      });
    byId("curves-parameters").replaceChildren(...groups);
    draw();
  }

  function rezoom() {
    cursor.limit(-reach(), reach());
    draw();
  }

  /** @param {number} x */
  function point(x) {
    cursor.moveTo(x);
    draw();
  }

  function draw() {
    const shown = overlaid();
    charts.forEach((chart, order) => {
      const heights = shown
        .flatMap(({ setting }) => [setting.orders, ...(setting.band ?? [])])
        .flatMap((orders) => unbrokenRuns(orders[order]).flat())
        .filter(([x]) => Math.abs(x) <= reach())
        .map(([, y]) => y);
      chart.begin({ x: [-reach(), reach()], y: linearRange(heights) });
      chart.cursor(cursor.value);
      for (const { setting, style } of shown) {
        drawCurve(chart, setting, order, style);
        chart.mark([cursor.value, setting.orders[order].y[cursor.index]], "pointer", style);
      }
      const readings = shown.map((each) => ({
        ...each,
        value: each.setting.orders[order].y[cursor.index],
      }));
      chart.tip(cursor.value, readings);
    });
    const rows = shown.map(({ name, style, setting }) => {
      const cells = setting.orders.map((_, order) => readOff(setting, order, cursor.index));
      return tableRow([swatch(style), name], cells);
    });
    byId("curves-readout").replaceChildren(...rows);
  }

  rechoose();
  rezoom();
  return draw;
}
