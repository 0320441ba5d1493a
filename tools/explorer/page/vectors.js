// Softmax and its kin, which act on a whole vector: move one input and watch every output.
import { Chart, linearRange, look, swatch } from "./chart.js";
import { data } from "./data.js";
import { Choice, Slider, byId, html, show, tableRow } from "./dom.js";

/** Builds the section and returns what draws it. */
export function vectorsSection() {
  const { inputs, moving, outputs } = data.vectors;
  const xs = inputs.map((input) => input[moving]);
  const chosen = new Choice("vectors-choice", Object.keys(outputs), "softmax", draw);
  const slider = new Slider(`input ${moving + 1}`, xs, 0, draw);
  const chart = new Chart("vectors-chart", (x) => {
    slider.moveTo(x);
    draw();
  });
  byId("vectors-input").append(slider.element);

  function draw() {
    const all = outputs[chosen.value];
    const now = all[slider.index];
    const y = linearRange(all.flat());
    chart.begin({ x: [xs[0], xs[xs.length - 1]], y, xLabel: `input ${moving + 1}` });
    chart.cursor(slider.value);
    now.forEach((value, i) => {
      const heights = all.map((output) => output[i]);
      chart.line(xs, heights, look(i));
      chart.mark([slider.value, value], "dot", look(i));
    });

    const longest = Math.max(...all.flat().map(Math.abs));
    const rows = inputs[slider.index].map((input, i) => {
      if (i >= now.length) return tableRow([`${i + 1}`], [show(input), "", `gates ${i - 1}`]);
      const width = (100 * Math.abs(now[i])) / longest;
      const bar = html("div", { class: "bar", style: `${look(i)}; width: ${width}%` });
      return tableRow([swatch(look(i)), `${i + 1}`], [show(input), show(now[i]), bar]);
    });
    byId("vectors-readout").replaceChildren(...rows);
    for (const name of Object.keys(outputs)) byId(`about-${name}`).hidden = name !== chosen.value;
  }

  return draw;
}
