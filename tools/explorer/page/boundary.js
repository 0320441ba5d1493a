// Shading a classifier's logits, and tracing where they cross zero.

/**
 * @import { Chart, Pair } from "./chart.js"
 * @import { Field } from "./data.js"
 * @typedef {{at: Pair, logit: number}} Corner
 */

// A field spreads its range over the characters from "#" to "~".
const FIRST_CODE = 35;
const LAST_CODE = 126;

/**
 * Splits each cell of the grid in two. Across a triangle the logit is taken to be linear.
 * @param {Field} field
 * @param {number[]} grid
 */
function triangles({ low, high, levels }, grid) {
  /** @type {(column: number, row: number) => Corner} */
  const corner = (column, row) => {
    const level = levels.charCodeAt(row * grid.length + column) - FIRST_CODE;
    const logit = low + ((high - low) * level) / (LAST_CODE - FIRST_CODE);
    return { at: [grid[column], grid[row]], logit };
  };
  const cells = [...grid.keys()].slice(1);
  return cells.flatMap((row) =>
    cells.flatMap((column) => [
      [corner(column - 1, row - 1), corner(column, row - 1), corner(column, row)],
      [corner(column - 1, row - 1), corner(column, row), corner(column - 1, row)],
    ]),
  );
}

/**
 * The part of a triangle where `height` is positive, and the edge along which it was cut.
 * @param {Corner[]} triangle
 * @param {(logit: number) => number} height
 */
function cutTriangle(triangle, height) {
  /** @type {{inside: Pair[], edge: Pair[]}} */
  const { inside, edge } = { inside: [], edge: [] };
  triangle.forEach((from, i) => {
    const to = triangle[(i + 1) % triangle.length];
    const [start, end] = [height(from.logit), height(to.logit)];
    if (start > 0) inside.push(from.at);
    if (start > 0 === end > 0) return;
    const t = start / (start - end);
    /** @param {number} axis */
    const along = (axis) => from.at[axis] + t * (to.at[axis] - from.at[axis]);
    inside.push([along(0), along(1)]);
    edge.push([along(0), along(1)]);
  });
  return { inside, edge };
}

/**
 * Shades each class's side, more deeply where the network is surer, and draws the boundary.
 * @param {Chart} chart
 * @param {Field} field
 * @param {number[]} grid
 * @param {string[]} styles Of class 0 and class 1.
 */
export function drawBoundary(chart, field, grid, styles) {
  const mesh = triangles(field, grid);
  /** @type {(part: "inside" | "edge", height: (logit: number) => number) => Pair[][]} */
  const cut = (part, height) =>
    mesh.map((triangle) => cutTriangle(triangle, height)[part]).filter((run) => run.length > 0);
  [-1, 1].forEach((sign, label) => {
    for (const margin of [0.02, 1, 3]) {
      const region = cut("inside", (logit) => sign * logit - margin);
      chart.path(region, "shade", styles[label]);
    }
  });
  const boundary = cut("edge", (logit) => logit);
  chart.path(boundary, "line boundary");
}
