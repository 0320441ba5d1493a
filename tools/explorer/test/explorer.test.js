// Drives each control, and checks what is shown against the library's numbers in the page.
// tests/tools/explorer_test.cpp checks that those numbers are the library's.
import assert from "node:assert/strict";
import { after, afterEach, beforeEach, test } from "node:test";
import { openExplorer } from "./browser.js";

const { page, url, problems, close } = await openExplorer();
await page.goto(url);
const data = JSON.parse(await page.textContent("#data"));

beforeEach(async () => {
  await page.setViewportSize({ width: 1280, height: 900 });
  await page.goto("about:blank");
  await page.goto(url);
});
afterEach(() => assert.deepEqual(problems.splice(0), []));
after(close);

const choose = (id, value) => page.locator(`#${id} input[value="${value}"]`).press("Space");
const press = (name) => page.locator(`button:text-is("${name}")`).click();
const slider = (name) => page.locator(`input[aria-label="${name}"]`);
const slide = (name, index) => slider(name).fill(`${index}`);
const slideX = (x) => slide("curves x", data.curves.x.indexOf(x));
const count = (selector) => page.locator(selector).count();
const number = (text) => parseFloat(text.replaceAll("−", "-"));

/** The cells of each row of a table, by the row's heading. */
async function readout(id) {
  const rows = await page.$$eval(`#${id} tr`, (all) =>
    all.map((row) => [...row.cells].map((cell) => cell.innerText.trim())),
  );
  return Object.fromEntries(rows.map(([heading, ...cells]) => [heading, cells]));
}

/** Equal to the four digits shown. */
function assertShown(texts, values, what = "") {
  values.forEach((value, i) => {
    const near = Math.abs(number(texts[i]) - value) <= 5.1e-4 * Math.abs(value);
    assert.ok(near, `${what} shows ${texts[i]} for ${value}`);
  });
}

/** Points at a fraction of the way across a chart's plotting area. */
async function hover(id, fraction) {
  await page.locator(`#${id}`).scrollIntoViewIfNeeded();
  const area = await page.$$eval(`#${id} .grid, #${id} .zero`, (lines) =>
    lines.at(-1).getBoundingClientRect().toJSON(),
  );
  await page.mouse.move(area.x + fraction * area.width, area.y + 40);
}

test("curves start with ReLU, GELU and sigmoid, and hovering reads them off", async () => {
  await hover("curves-slope", 0.375); // x = -1
  const rows = await readout("curves-readout");
  assert.deepEqual(Object.keys(rows), ["relu", "gelu", "sigmoid"]);
  assertShown(rows.relu, [0, 0, 0]);
  assertShown(rows.gelu, [-0.158655, -0.0833155, 0.241971]);
  assertShown(rows.sigmoid, [0.268941, 0.196612, 0.0908577]);
  assert.match(await page.innerText("#curves-slope .tip"), /gelu\s+−0.08332/);
  assert.ok(await page.isVisible("#curves-slope .tip"));
  for (const reach of [8, 2, 4]) {
    await choose("curves-zoom", `±${reach}`);
    await hover("curves-value", 0.75);
    assertShown((await readout("curves-readout")).relu, [reach / 2]);
    await slider("curves x").press("End");
    assertShown((await readout("curves-readout")).relu, [reach]);
    assert.equal(
      await slider("curves x").inputValue(),
      await slider("curves x").getAttribute("max"),
    );
  }
});

test("every activation and every parameter slider shows the library's values", async () => {
  await press("Clear");
  assert.deepEqual(await readout("curves-readout"), {});
  for (const { name, parameters, settings } of data.curves.activations) {
    await choose("curves-choice", name);
    const stops = parameters.map(({ initial }) => initial);
    const check = async () => {
      const index = parameters.reduce((sum, p, i) => sum * p.stops.length + stops[i], 0);
      for (const x of [-1.25, 1.75]) {
        await slideX(x);
        const values = settings[index].orders.map(({ y }) => y[data.curves.x.indexOf(x)]);
        assertShown((await readout("curves-readout"))[name], values, name);
      }
    };
    await check();
    for (const [i, parameter] of parameters.entries()) {
      stops[i] = (stops[i] + 1) % parameter.stops.length;
      await slide(`${name} ${parameter.name}`, stops[i]);
      await check();
    }
    await choose("curves-choice", name);
  }
});

test("a leak of 0 is ReLU, and a leak of 1 is a straight line", async () => {
  await press("Clear");
  await choose("curves-choice", "relu");
  await choose("curves-choice", "leaky_relu");
  const lines = () =>
    page.$$eval("#curves-value > svg .line", (all) => all.map((p) => p.getAttribute("d")));
  await slider("leaky_relu leak").press("Home");
  assert.equal(new Set(await lines()).size, 1);
  assert.equal(await count("#curves-value .kink"), 2);
  await slider("leaky_relu leak").press("End");
  await slideX(-3);
  assertShown((await readout("curves-readout")).leaky_relu, [-3, 1, 0]);
  assert.equal(await count("#curves-value .kink"), 1);
});

test("a jump breaks the line, and RReLU is a band round its midpoint", async () => {
  await press("Clear");
  await choose("curves-choice", "hardshrink");
  assert.equal((await page.getAttribute("#curves-value > svg .line", "d")).match(/M/g).length, 3);
  assert.equal(await count("#curves-value .open"), 4);
  await slideX(0.5);
  assert.equal((await readout("curves-readout")).hardshrink[0], "0\njumps from 0 to 0.5");
  await choose("curves-choice", "rrelu");
  await slideX(-3);
  assert.equal(await count("#curves-value .band"), 1);
  assert.equal((await readout("curves-readout")).rrelu[0], "−0.6875\n−1 to −0.375 in training");
});

test("each vector activation follows its moving input", async () => {
  for (const [name, outputs] of Object.entries(data.vectors.outputs)) {
    await choose("vectors-choice", name);
    assert.ok(await page.isVisible(`#about-${name}`));
    for (const [index, move] of [
      [7, () => slide("input 3", 7)],
      [90, () => hover("vectors-chart", 0.75)],
    ]) {
      await move();
      const rows = Object.values(await readout("vectors-readout"));
      assertShown(
        rows.map((cells) => cells[0]),
        data.vectors.inputs[index],
        name,
      );
      assertShown(
        rows.map((cells) => cells[1]),
        outputs[index],
        name,
      );
    }
  }
});

test("the table describes 28 of the library's activations", async () => {
  const rows = await readout("table-rows");
  const known = [
    ...data.curves.activations.map(({ name }) => name),
    ...Object.keys(data.vectors.outputs),
  ];
  assert.ok(Object.keys(rows).length >= 28);
  for (const [name, cells] of Object.entries(rows)) {
    assert.ok(known.includes(name), name);
    assert.equal(cells.filter(Boolean).length, 3, name);
  }
});

test("each range that the table gives in numbers is the range of the library's values", async () => {
  const rows = await readout("table-rows");
  let bounds = 0;
  for (const { name, settings } of data.curves.activations) {
    const y = settings.flatMap(({ orders }) => orders[0].y);
    const ends = rows[name]?.[1].slice(1).split(", ").map(number) ?? [];
    [Math.min(...y), Math.max(...y)].forEach((reached, side) => {
      if (!Number.isFinite(ends[side]) || name === "softsign") return; // it nears ±1 too slowly

      assert.ok(Math.abs(reached - ends[side]) < 0.002, `${name} reaches ${reached}`);
      ++bounds;
    });
  }
  assert.ok(bounds >= 16);
});

async function sumsAt(xs) {
  const sums = [];
  for (const x of xs) {
    await slide("neurons x", Math.round((x + 5) * 20));
    sums.push(await page.textContent("#neurons-value"));
  }
  return sums;
}

test("each preset stacks its units into its shape", async () => {
  const shapes = {
    Step: [0, 0, 0.5, 1, 1],
    Bump: [0, 1, 1, 0, 0],
    Triangle: [0, 1, 2, 0, 0],
    Parabola: [1.7, 0.1, 0, 0.5, 1.7],
    "relu(x − 1) − relu(x − 3)": [0, 0, 0, 1, 2],
  };
  for (const [name, heights] of Object.entries(shapes)) {
    await press(name);
    assertShown(await sumsAt([-4, -1, 0, 2, 4]), heights, name);
  }
  assert.equal(await page.textContent("#neurons-formula"), "y = relu(x − 1) − relu(x − 3)");
  await hover("neurons-chart", 0.75);
  assert.equal(await page.textContent("#neurons-value"), "1.5");
});

test("units can be added, moved and removed", async () => {
  for (let i = 0; i < 2; ++i) await page.getByLabel("Remove unit 1").click();
  assertShown(await sumsAt([3]), [0]);
  await press("Add a unit");
  for (const name of ["slope", "offset", "weight"])
    await slider(`unit 1 ${name}`).press("ArrowRight");
  assert.equal(await page.textContent("#neurons-formula"), "y = 0.55·relu(1.25·x + 0.25)");
  const atOne = { gelu: 0.841345, sigmoid: 0.731059, tanh: 0.761594, relu: 1 };
  for (const [name, value] of Object.entries(atOne)) {
    await choose("neurons-choice", name);
    assertShown(await sumsAt([0.6]), [0.55 * value], name);
  }
  for (const name of ["slope", "offset", "weight"]) await slider(`unit 1 ${name}`).press("End");
  assertShown(await sumsAt([5]), [120]);
  const add = page.locator("#neurons-add button");
  while (await add.isEnabled()) await add.press("Enter");
  assert.equal(await count("#neurons-units .card"), 12);
});

test("every recorded run can be chosen, and shows its loss", async () => {
  const { problems: tasks, widths, steps, lossEvery } = data.learning;
  await slide("step", 5);
  for (const [task, { runs }] of Object.entries(tasks)) {
    await choose("learning-problem", task);
    for (const [activation, byWidth] of Object.entries(runs)) {
      await choose("learning-activation", activation);
      for (const [i, { parameters, loss, frames }] of byWidth.entries()) {
        await choose("learning-width", widths[i]);
        const figures = [parameters, loss[steps[5] / lossEvery]];
        const caption = await page.textContent("#learning-caption");
        if (caption.startsWith("Boundary")) figures.push(100 * frames[5].accuracy);
        assertShown(await page.locator("#learning-readout b").allTextContents(), figures, task);
      }
    }
  }
});

test("the boundary drawn is the network's: round the circle, with the inside shaded", async () => {
  const inside = await page.$eval("#learning-picture", (host) => {
    const region = host.querySelectorAll(".shade")[3];
    const points = [...host.querySelectorAll(".mark")].map((mark) => {
      const { x, y, width, height } = mark.getBBox();
      return region.isPointInFill(new DOMPoint(x + width / 2, y + height / 2));
    });
    return points.map(Number);
  });
  const { targets } = data.learning.problems.circle;
  assert.ok(targets.filter((target, i) => target === inside[i]).length >= 0.97 * targets.length);
});

test("with no activation, XOR ends with no boundary, not one drawn from rounding", async () => {
  await choose("learning-problem", "XOR");
  await choose("learning-activation", "none");
  for (const width of data.learning.widths) {
    await choose("learning-width", width);
    assert.equal(await count("#learning-picture .boundary"), 0);
    assert.match(await page.textContent("#learning-caption"), /½ everywhere/);
    assert.doesNotMatch(await page.textContent("#learning-readout"), /correct/);
  }
  await slide("step", 0);
  assert.equal(await count("#learning-picture .boundary"), 1);
});

test("a replay plays from the start, pauses, and stops at the end", async () => {
  const reaches = (step) => page.locator(`#learning-player .reading:text-is("${step}")`).waitFor();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60000);
  await press("Play");
  await reaches(0);
  await page.clock.runFor(600);
  await press("Pause");
  await page.clock.runFor(2000);
  await reaches(data.learning.steps[2]);
  await press("Play");
  await page.clock.runFor(10000);
  await reaches(data.learning.steps.at(-1));
  assert.equal(await page.textContent("#learning-player button"), "Play");
  await page.clock.resume();
});

test("depth shows each activation under each initialiser", async () => {
  for (const name of Object.keys(data.depth.relu).slice(2)) await choose("depth-initialiser", name);
  for (const [activation, byInitialiser] of Object.entries(data.depth)) {
    await choose("depth-activation", activation);
    for (const [i, move] of [
      [3, () => slide("layer", 3)],
      [22, () => hover("depth-gradient", 0.76)],
    ]) {
      await move();
      const rows = await readout("depth-readout");
      for (const [name, { signal, gradient, dead }] of Object.entries(byInitialiser)) {
        assertShown(rows[name], [signal[i], gradient[i], 100 * dead[i]], `${activation} ${name}`);
      }
    }
  }
  for (const name of Object.keys(data.depth.relu)) await choose("depth-initialiser", name);
  assert.equal(await count("#depth .chart .line"), 0);
});

test("the Tab key reaches every control", async () => {
  const controls = "a, button, input:not([type=radio]:not(:checked))";
  for (let i = await count(controls); i > 0; --i) {
    await page.keyboard.press("Tab");
    await page.evaluate(() => (document.activeElement.dataset.reached = ""));
  }
  assert.equal(await count(`:is(${controls}):not([data-reached])`), 0);
});

test("the page follows the system's scheme, and the button switches it", async () => {
  const isDark = () =>
    page.$eval("body", (body) => getComputedStyle(body).backgroundColor.match(/\d+/)[0] < 128);
  assert.equal(await isDark(), false);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await isDark(), true);
  for (const dark of [false, true]) {
    await page.click("#theme");
    assert.equal(await isDark(), dark);
  }
});

test("at a phone's width nothing spills sideways, and the links find their sections", async () => {
  for (const name of ["rrelu", "softplus", "hardsigmoid"]) await choose("curves-choice", name);
  await page.setViewportSize({ width: 320, height: 640 });
  await page.waitForFunction(() => document.documentElement.scrollWidth <= 320);
  for (const link of await page.locator("nav a").all()) {
    await link.click();
    const { y } = await page.locator(`${await link.getAttribute("href")} h2`).boundingBox();
    assert.ok(y > 48 && y < 200);
  }
});
