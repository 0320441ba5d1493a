// Watch it learn: recorded training runs, replayed frame by frame.
import { drawBoundary } from "./boundary.js";
import { Chart, linearRange, logRange, look } from "./chart.js";
import { data } from "./data.js";
import { Choice, Slider, button, byId, html, show } from "./dom.js";

/** @import { Frame, Problem } from "./data.js" */

const MILLISECONDS_PER_FRAME = 260;

/**
 * Whether every answer is a probability of 0.50, so that a boundary would only trace noise.
 * @param {Frame} frame
 */
function isUndecided({ field }) {
  return field !== undefined && Math.max(-field.low, field.high) < 0.02;
}

/** @param {Frame} frame */
function caption(frame) {
  if (frame.fit) return "Fit";
  return isUndecided(frame)
    ? "No boundary: it answers ½ everywhere"
    : "Boundary between ○ 0 and ■ 1";
}

/**
 * The training points, over the boundary or under the fit of one frame.
 * @param {Chart} chart
 * @param {Problem} problem
 * @param {Frame} frame
 */
function drawFrame(chart, { inputs, targets, grid }, frame) {
  const { field, fit } = frame;
  const x = /** @type {[number, number]} */ ([grid[0], grid[grid.length - 1]]);
  if (field) {
    chart.begin({ x, y: x, square: true, xLabel: "input 1 across, input 2 up" });
    if (!isUndecided(frame)) drawBoundary(chart, field, grid, [look(0), look(1)]);
    targets.forEach((label, i) => {
      chart.mark([inputs[0][i], inputs[1][i]], label ? "square" : "open", look(label));
    });
  } else if (fit) {
    chart.begin({ x, y: linearRange(targets.map((target) => 1.2 * target)) });
    targets.forEach((target, i) => chart.mark([inputs[0][i], target], "open", look(0)));
    chart.line(grid, fit, "", "line sum");
  }
}

/** Builds the section and returns what draws it. */
export function learningSection() {
  const { problems, widths, lossEvery, steps: frameSteps } = data.learning;
  const lastStep = frameSteps[frameSteps.length - 1];
  const activations = Object.keys(Object.values(problems)[0].runs);
  const problem = new Choice("learning-problem", Object.keys(problems), "circle", draw);
  const activation = new Choice("learning-activation", activations, "relu", draw);
  const width = new Choice("learning-width", widths.map(String), "8", draw);
  const step = new Slider("step", frameSteps, lastStep, stop);
  const play = button("Play", () => (timer ? stop() : start()), { class: "primary" });
  const picture = new Chart("learning-picture");
  const lossChart = new Chart("learning-loss");
  let timer = 0;
  byId("learning-player").append(play, step.element);

  function start() {
    if (step.value === lastStep) step.moveTo(0);
    play.textContent = "Pause";
    timer = window.setInterval(() => {
      step.moveTo(frameSteps[step.index + 1]);
      if (step.value === lastStep) stop();
      else draw();
    }, MILLISECONDS_PER_FRAME);
    draw();
  }

  function stop() {
    window.clearInterval(timer);
    timer = 0;
    play.textContent = "Play";
    draw();
  }

  function draw() {
    const { runs } = problems[problem.value];
    const run = runs[activation.value][widths.indexOf(Number(width.value))];
    const frame = run.frames[step.index];
    drawFrame(picture, problems[problem.value], frame);

    const xs = run.loss.map((_, i) => i * lossEvery);
    const now = step.value / lossEvery;
    lossChart.begin({ x: [0, lastStep], y: logRange(run.loss), log: true, xLabel: "step" });
    lossChart.line(xs, run.loss, "", "line faint");
    lossChart.line(xs.slice(0, now + 1), run.loss, look(0));
    lossChart.mark([step.value, run.loss[now]], "dot", look(0));

    const figures = [
      ["parameters", `${run.parameters}`],
      ["loss", show(run.loss[now])],
    ];
    if (frame.accuracy !== undefined && !isUndecided(frame)) {
      figures.push(["correct", `${show(100 * frame.accuracy)}%`]);
    }
    byId("learning-readout").replaceChildren(
      ...figures.map(([name, value]) => html("span", {}, `${name} `, html("b", {}, value))),
    );
    byId("learning-caption").textContent = caption(frame);
    byId("learning-loss-name").textContent = frame.fit ? "mean squared error" : "cross-entropy";
  }

  return draw;
}
