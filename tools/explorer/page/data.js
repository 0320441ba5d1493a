// The numbers that the library computed when the page was written, and their types.

/**
 * @typedef {{index: number, left: number, right: number}} Jump The two limits at a sample.
 * @typedef {{y: number[], jumps: Jump[]}} Curve
 * @typedef {{orders: Curve[], band?: Curve[][]}} Setting Value, slope and second derivative.
 * @typedef {{name: string, stops: number[], initial: number}} Parameter
 * @typedef {object} Activation
 * @property {string} name
 * @property {Parameter[]} parameters
 * @property {Setting[]} settings One for each choice of stops, the last parameter's moving fastest.
 *
 * @typedef {{low: number, high: number, levels: string}} Field Logits on a grid, a character each.
 * @typedef {{field?: Field, accuracy?: number, fit?: number[]}} Frame
 * @typedef {{parameters: number, loss: number[], frames: Frame[]}} Run
 * @typedef {object} Problem
 * @property {number[][]} inputs One list for each input.
 * @property {number[]} targets
 * @property {number[]} grid Where each frame was sampled, along each input.
 * @property {Record<string, Run[]>} runs By activation, then by width.
 *
 * @typedef {{signal: number[], gradient: number[], dead: number[]}} Layers
 *
 * @typedef {object} Data
 * @property {{x: number[], activations: Activation[]}} curves
 * @property {{inputs: number[][], moving: number, outputs: Record<string, number[][]>}} vectors
 * @property {{step: number, tables: Record<string, number[]>}} neurons
 * @property {{lossEvery: number, steps: number[], widths: number[],
 *   problems: Record<string, Problem>}} learning
 * @property {Record<string, Record<string, Layers>>} depth By activation, then by initialiser.
 */

/** @type {Data} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
