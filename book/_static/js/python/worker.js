// Runs Python off the page's thread. The first message lists the wheels to load, and each later
// one calls a function. Every message gets one reply, in order: { value } or { error }.

const RUNTIME = new URL("../../runtime/", import.meta.url).href;

const DISPATCH = `
import json
from importlib import import_module

import svmlib

def dispatch(module, name, arguments):
    try:
        value = getattr(import_module(module), name)(**json.loads(arguments))
        return json.dumps({"value": value}, allow_nan=False)
    except Exception as error:
        return json.dumps({"error": f"{type(error).__name__}: {error}"})

dispatch
`;

/** @type {(module: string, name: string, json: string) => string} */
let dispatch;

/** @param {string} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.split("/").at(-1)} gave status ${response.status}`);
  return response.arrayBuffer();
}

/** @returns {Promise<import("pyodide").PyodideAPI>} */
async function boot() {
  // Pyodide waits for ever if its WebAssembly fails to arrive, so get that into the cache first.
  const [{ loadPyodide }] = await Promise.all([
    import(`${RUNTIME}pyodide.mjs`),
    download(`${RUNTIME}pyodide.asm.wasm`),
  ]);
  return loadPyodide({ indexURL: RUNTIME });
}

/** @param {string[]} wheels */
async function start(wheels) {
  const [pyodide, archives] = await Promise.all([boot(), Promise.all(wheels.map(download))]);
  for (const archive of archives) pyodide.unpackArchive(archive, "wheel");
  dispatch = pyodide.runPython(DISPATCH);
  return {};
}

self.onmessage = async ({ data }) => {
  try {
    self.postMessage(
      data.wheels
        ? await start(data.wheels)
        : JSON.parse(dispatch(data.module, data.name, data.json)),
    );
  } catch (error) {
    self.postMessage({
      error: error instanceof Error ? error.message : String(error),
      fatal: true,
    });
  }
};
