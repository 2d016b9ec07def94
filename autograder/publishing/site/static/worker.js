// Loads Python, NumPy and the course's checker, and then answers each request with a verdict.
import createPyodideModule from "./runtime/pyodide.asm.js";
import { loadPyodide } from "./runtime/pyodide.js";

const runtime = new URL("runtime/", import.meta.url).href;

async function fetched(name) {
  const response = await fetch(runtime + name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} is missing from the site`);
  return response.arrayBuffer();
}

async function load() {
  const files = ["pyodide.asm.wasm", "numpy.zip", "checks.zip"];
  const [program, ...libraries] = await Promise.all(files.map(fetched));
  // Pyodide would wait for ever on a host that does not know the type of a .wasm file.
  WebAssembly.instantiateStreaming = (_, imports) => WebAssembly.instantiate(program, imports);
  const pyodide = await loadPyodide({ indexURL: runtime, createPyodideModule, stdin: () => null });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const library of libraries) pyodide.unpackArchive(library, "zip", { extractDir });
  const checks = pyodide.pyimport("page_checks");
  checks.warm_up();
  postMessage({ isReady: true });
  return checks.check_json;
}

const loading = load();
const report = (error) => postMessage({ error: String(error.message).trim().split("\n").at(-1) });
loading.catch(report);
onmessage = ({ data }) =>
  loading
    .then((check) => postMessage({ verdict: JSON.parse(check(JSON.stringify(data))) }))
    .catch(report);
