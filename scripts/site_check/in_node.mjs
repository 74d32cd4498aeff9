// Runs a Python script in a site's own Pyodide: node in_node.mjs SITE SOLUTIONS SCRIPT
import fs from "node:fs";
import { pathToFileURL } from "node:url";

const [site, solutions, script] = process.argv.slice(2);
const folder = `${site}/static/pyodide/`;
const { loadPyodide } = await import(pathToFileURL(`${folder}pyodide.mjs`));
const lock = JSON.parse(fs.readFileSync(`${folder}pyodide-lock.json`));
// This leaves out what would come from Pyodide's own site.
lock.packages["fenshu-handout"].depends = ["numpy", "ipython"];
const pyodide = await loadPyodide({ lockFileContents: lock, packageBaseUrl: folder, packageCacheDir: folder });
await pyodide.loadPackage("fenshu-handout", { messageCallback() {} });
pyodide.FS.mkdir("/solutions");
pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: solutions }, "/solutions");
try {
  pyodide.runPython(fs.readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
