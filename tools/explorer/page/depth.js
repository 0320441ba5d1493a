// Depth: what reaches each layer of a deep network, before any training.
import { Chart, logRange, look, swatch } from "./chart.js";
import { data } from "./data.js";
import { Choice, Slider, byId, show, tableRow } from "./dom.js";

/** Builds the section and returns what draws it. */
export function depthSection() {
  const initialisers = Object.keys(data.depth.relu);
  const layers = data.depth.relu[initialisers[0]].gradient.map((_, i) => i + 1);
  const activation = new Choice("depth-activation", Object.keys(data.depth), "relu", draw);
  const chosen = new Choice("depth-initialiser", initialisers, initialisers.slice(0, 2), draw);
  const layer = new Slider("layer", layers, 1, draw);
  const measures = /** @type {const} */ (["signal", "gradient", "dead"]);
  const charts = measures.map((measure) => new Chart(`depth-${measure}`, point));
  byId("depth-cursor").append(layer.element);

  /** @param {number} x */
  function point(x) {
    layer.moveTo(x);
    draw();
  }

  function draw() {
    const shown = chosen.values.map((name) => {
      const { signal, gradient, dead } = data.depth[activation.value][name];
      const style = look(initialisers.indexOf(name));
      return { name, style, signal, gradient, dead: dead.map((share) => 100 * share) };
    });
    measures.forEach((measure, i) => {
      const log = measure !== "dead";
      const sizes = [0.1, 10, ...shown.flatMap((run) => run[measure])];
      charts[i].begin({
        x: [1, layers.length],
        y: log ? logRange(sizes) : [0, 100],
        log,
        xLabel: "layer",
      });
      charts[i].cursor(layer.value);
      for (const run of shown) {
        charts[i].line(layers, run[measure], run.style);
        charts[i].mark([layer.value, run[measure][layer.index]], "dot", run.style);
      }
    });
    const rows = shown.map((run) => {
      const cells = measures.map((measure) => show(run[measure][layer.index]));
      return tableRow([swatch(run.style), run.name], cells);
    });
    byId("depth-readout").replaceChildren(...rows);
  }

  return draw;
}
