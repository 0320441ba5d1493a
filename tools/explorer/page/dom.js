// Elements and controls. Text always enters the page as text, never as markup.

/** @typedef {Record<string, string | number>} Attributes */

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no element "${id}"`);
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A number to four significant digits, with a real minus sign.
 * @param {number} value
 */
export function show(value) {
  const rounded = Number(value.toPrecision(4));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e5);
  return (plain ? `${rounded}` : rounded.toExponential()).replace("+", "").replaceAll("-", "−");
}

/**
 * Evenly spaced numbers, both ends included.
 * @param {number} from
 * @param {number} to
 * @param {number} step
 */
export function steps(from, to, step) {
  const length = Math.round((to - from) / step) + 1;
  return Array.from({ length }, (_, i) => Number((from + i * step).toFixed(9)));
}

/**
 * A row of a table, headed by its first cell.
 * @param {(Node | string)[]} heading
 * @param {(Node | string)[]} cells
 */
export function tableRow(heading, cells) {
  const head = html("th", { scope: "row" }, ...heading);
  return html("tr", {}, head, ...cells.map((cell) => html("td", {}, cell)));
}

/** A labelled slider that stops only at the given numbers. */
export class Slider {
  /**
   * @param {string} label
   * @param {number[]} stops
   * @param {number} value Where it starts.
   * @param {() => void} onInput
   * @param {string} owner Tells a screen reader which of several like it this is.
   */
  constructor(label, stops, value, onInput, owner = "") {
    const name = `${owner} ${label}`.trim();
    this.stops = stops;
    this.input = html("input", { type: "range", max: stops.length - 1, "aria-label": name });
    this.reading = html("span", { class: "reading" });
    const parts = [html("span", {}, label), this.input, this.reading];
    this.element = html("label", { class: "slider" }, ...parts);
    this.input.addEventListener("input", () => {
      this.moveTo(this.value);
      onInput();
    });
    this.moveTo(value);
  }

  get index() {
    return this.input.valueAsNumber;
  }

  get value() {
    return this.stops[this.index];
  }

  /**
   * Makes the whole track span only these two stops and those between.
   * @param {number} low
   * @param {number} high
   */
  limit(low, high) {
    this.input.min = `${this.stops.indexOf(low)}`;
    this.input.max = `${this.stops.indexOf(high)}`;
    this.moveTo(this.value);
  }

  /** @param {number} value The slider goes to the stop nearest to this. */
  moveTo(value) {
    const distances = this.stops.map((stop) => Math.abs(stop - value));
    this.input.valueAsNumber = distances.indexOf(Math.min(...distances));
    this.reading.textContent = show(this.value);
    this.input.setAttribute("aria-valuetext", show(this.value));
  }
}

/** Radio buttons or check boxes, added to a fieldset. */
export class Choice {
  /**
   * @param {string} id The fieldset's.
   * @param {string[]} options
   * @param {string | string[]} chosen One option for radio buttons, a list for check boxes.
   * @param {() => void} onChange
   */
  constructor(id, options, chosen, onChange) {
    const type = Array.isArray(chosen) ? "checkbox" : "radio";
    this.inputs = options.map((value) => html("input", { type, name: id, value }));
    this.choose([chosen].flat());
    const chips = this.inputs.map((box) => html("label", { class: "chip" }, box, box.value));
    byId(id).append(...chips);
    byId(id).addEventListener("change", onChange);
  }

  get values() {
    return this.inputs.filter((input) => input.checked).map((input) => input.value);
  }

  get value() {
    return this.values[0];
  }

  /** @param {string[]} values */
  choose(values) {
    for (const input of this.inputs) input.checked = values.includes(input.value);
  }
}

/**
 * @param {string} label
 * @param {() => void} onClick
 * @param {Attributes} attributes
 */
export function button(label, onClick, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}
