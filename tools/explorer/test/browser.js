// Writes the page with the command named by TAPEGRAD, and opens it in the Chromium on PATH.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

function findChromium() {
  const found = process.env.PATH.split(delimiter)
    .flatMap((folder) =>
      ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
    )
    .find((path) => existsSync(path));
  if (!found) throw new Error("no chromium on PATH");
  return found;
}

/** `problems` collects every console message, uncaught error and request for another file. */
export async function openExplorer() {
  if (!process.env.TAPEGRAD) throw new Error("set TAPEGRAD to the path of the tapegrad command");
  const folder = mkdtempSync(join(tmpdir(), "explorer-"));
  const file = join(folder, "explorer.html");
  execFileSync(process.env.TAPEGRAD, ["explore", "--out", file]);
  const url = pathToFileURL(file).href;

  const args = ["--disable-gpu", "--disable-quic"];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  const page = await browser.newPage({ offline: true });
  const problems = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url() === url || problems.push(request.url()));
  const close = async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  };
  return { page, url, problems, close };
}
