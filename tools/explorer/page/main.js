// Starts each section, and draws it again whenever the page changes width.
import { curvesSection } from "./curves.js";
import { depthSection } from "./depth.js";
import { byId } from "./dom.js";
import { learningSection } from "./learning.js";
import { neuronsSection } from "./neurons.js";
import { drawThumbnails } from "./table.js";
import { vectorsSection } from "./vectors.js";

const sections = [curvesSection, vectorsSection, neuronsSection, learningSection, depthSection];
const painters = sections.map((build) => build());
const drawAll = () => painters.forEach((paint) => paint());
drawThumbnails();
drawAll();
window.addEventListener("resize", drawAll);

byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const systemDark = window.matchMedia("(prefers-color-scheme: dark)").matches;
  const dark = style.colorScheme ? style.colorScheme === "dark" : systemDark;
  style.colorScheme = dark ? "light" : "dark";
});
