// Serves `dist` to this computer alone. It is under a folder, as it is on GitHub Pages.

import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { extname, sep } from "node:path";

const FOLDER = "/enfilade/";
const TYPES: Record<string, string | undefined> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const port = Number(process.env.PORT ?? 8063);

createServer((request, response) => {
  const path = request.url?.split("?")[0];
  const files = readdirSync("dist", { recursive: true, encoding: "utf8" }).filter(extname);
  const name = files.find(
    (it) => path === FOLDER + (it === "index.html" ? "" : it.replaceAll(sep, "/")),
  );
  if (name === undefined) {
    response.writeHead(404).end();
    return;
  }
  response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "text/plain; charset=utf-8" });
  response.end(readFileSync(`dist/${name}`));
}).listen(port, "127.0.0.1", () => {
  console.log(`The workbench is at http://127.0.0.1:${String(port)}${FOLDER}`);
});
