// Stack neurons: a sum of units, each weight * activation(slope * x + offset).
import { Chart, linearRange, look, swatch } from "./chart.js";
import { data } from "./data.js";
import { Choice, Slider, button, byId, html, show, steps } from "./dom.js";

/** @typedef {{slope: Slider, offset: Slider, weight: Slider}} Unit */

const MOST_UNITS = 12;

// With these stops, slope * x + offset always lands on an entry of the library's table.
const INPUTS = steps(-5, 5, 0.05);
const SLOPES = steps(-5, 5, 0.25);
const OFFSETS = steps(-15, 15, 0.25);
const WEIGHTS = steps(-3, 3, 0.05);

/**
 * Each unit as [slope, offset, weight].
 * @type {Record<string, number[][]>}
 */
// prettier-ignore
const PRESETS = {
  "relu(x − 1) − relu(x − 3)": [[1, -1, 1], [1, -3, -1]],
  Step: [[5, 0.5, 1], [5, -0.5, -1]],
  Bump: [[2, 4, 1], [2, 3, -1], [2, -3, -1], [2, -4, 1]],
  Triangle: [[1, 2, 1], [1, 0, -2], [1, -2, 1]],
  Parabola: [[1, 0, 0.1], [-1, 0, 0.1], [1, -1, 0.3], [-1, -1, 0.3], [1, -3, 0.4], [-1, -3, 0.4]],
};

/**
 * @param {string} activation
 * @param {Unit} unit
 */
function unitOutputs(activation, { slope, offset, weight }) {
  const table = data.neurons.tables[activation];
  const middle = (table.length - 1) / 2;
  return INPUTS.map((x) => {
    const entry = middle + Math.round((slope.value * x + offset.value) / data.neurons.step);
    return weight.value * table[entry];
  });
}

/**
 * The sum as one would write it, such as "relu(x − 1) − relu(x − 3)".
 * @param {string} activation
 * @param {Unit[]} units
 */
function formula(activation, units) {
  /** @param {number} value */
  const signed = (value) => `${value < 0 ? "−" : "+"} ${show(Math.abs(value))}`;
  const terms = units.map(({ slope, offset, weight }) => {
    const shift = offset.value === 0 ? "" : ` ${signed(offset.value)}`;
    return `${signed(weight.value)}·${activation}(${show(slope.value)}·x${shift})`;
  });
  const sum = terms.join(" ").replace(/(?<![\d.])1·/g, "");
  return sum.replace(/^\+ /, "").replace(/^− /, "−") || "0";
}

/** Builds the section and returns what draws it. */
export function neuronsSection() {
  /** @type {Unit[]} */
  let units = [];
  const chosen = new Choice("neurons-choice", Object.keys(data.neurons.tables), "relu", draw);
  const cursor = new Slider("x", INPUTS, 2, draw, "neurons");
  const chart = new Chart("neurons-chart", (x) => {
    cursor.moveTo(x);
    draw();
  });
  const add = button("Add a unit", () => {
    arrange([...settings(), [1, 0, 0.5]]);
    units[units.length - 1].slope.input.focus();
  });
  const presets = Object.entries(PRESETS).map(([name, preset]) =>
    button(name, () => {
      chosen.choose(["relu"]);
      arrange(preset);
    }),
  );
  byId("neurons-presets").append(...presets);
  byId("neurons-cursor").append(cursor.element);
  byId("neurons-add").append(add);

  function settings() {
    return units.map(({ slope, offset, weight }) => [slope.value, offset.value, weight.value]);
  }

  /** @param {number[][]} list Each unit as [slope, offset, weight]. */
  function arrange(list) {
    units = list.map(([slope, offset, weight], i) => ({
      slope: new Slider("slope", SLOPES, slope, draw, `unit ${i + 1}`),
      offset: new Slider("offset", OFFSETS, offset, draw, `unit ${i + 1}`),
      weight: new Slider("weight", WEIGHTS, weight, draw, `unit ${i + 1}`),
    }));
    byId("neurons-units").replaceChildren(...units.map(card));
    add.disabled = units.length >= MOST_UNITS;
    draw();
  }

  /**
   * @param {Unit} unit
   * @param {number} i
   */
  function card(unit, i) {
    const remove = () => {
      arrange(settings().filter((_, other) => other !== i));
      add.focus({ preventScroll: true });
    };
    const cross = button("×", remove, { class: "remove", "aria-label": `Remove unit ${i + 1}` });
    const legend = html("legend", {}, swatch(look(i)), `unit ${i + 1}`, cross);
    const sliders = Object.values(unit).map((slider) => slider.element);
    return html("fieldset", { class: "card" }, legend, ...sliders);
  }

  function draw() {
    const outputs = units.map((unit) => unitOutputs(chosen.value, unit));
    const sum = INPUTS.map((_, i) => outputs.reduce((total, output) => total + output[i], 0));
    // Whole-numbered ends keep the axis still while a slider moves a little.
    const ends = [Math.floor(Math.min(-2, ...sum) + 1e-6), Math.ceil(Math.max(3, ...sum) - 1e-6)];
    chart.begin({ x: [-5, 5], y: linearRange(ends) });
    chart.cursor(cursor.value);
    outputs.forEach((output, i) => chart.line(INPUTS, output, look(i), "line thin"));
    chart.line(INPUTS, sum, "", "line sum");
    chart.mark([cursor.value, sum[cursor.index]], "dot", "");
    byId("neurons-formula").textContent = `y = ${formula(chosen.value, units)}`;
    byId("neurons-value").textContent = show(Number(sum[cursor.index].toFixed(6)));
  }

  arrange(Object.values(PRESETS)[0]);
  return draw;
}
