// The table of activations gets a small picture of each pointwise one.
import { settingAt, unbrokenRuns } from "./curves.js";
import { data } from "./data.js";
import { byId, svg } from "./dom.js";

export function drawThumbnails() {
  for (const heading of byId("table-rows").querySelectorAll("th")) {
    const activation = data.curves.activations.find(({ name }) => name === heading.textContent);
    const picture = svg("svg", { class: "thumbnail", viewBox: "-4 -3 8 5", "aria-hidden": "true" });
    if (activation) {
      const runs = unbrokenRuns(settingAt(activation).orders[0]);
      const d = runs.map((run) => `M${run.map(([x, y]) => `${x} ${-y}`).join("L")}`).join("");
      picture.append(svg("path", { class: "zero", d: "M-4 0H4M0-3V2" }));
      picture.append(svg("path", { class: "line", d }));
    }
    heading.prepend(picture);
  }
}
