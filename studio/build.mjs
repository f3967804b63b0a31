// Bundles the studio into the Python package. With --watch it does so again after each change.
import { readFile, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const outdir = here("../src/vidanimator/server/static");

/** The licences of the packages that went into the bundle, which must travel with it. */
const licences = {
  name: "licences",
  setup(build) {
    build.onEnd(async ({ metafile }) => {
      const folders = Object.keys(metafile?.inputs ?? {}).map((path) => path.match(/node_modules\/(@[^/]+\/)?[^/]+/));
      const texts = [...new Set(folders.flatMap((match) => match?.[0] ?? []))].sort().map(async (folder) => {
        const text = await readFile(here(`../${folder}/LICENSE`), "utf8");
        return `${folder.replace("node_modules/", "")}\n\n${text}`;
      });
      if (metafile) await writeFile(`${outdir}/licences.txt`, (await Promise.all(texts)).join("\n\n\n"));
    });
  },
};

await rm(outdir, { recursive: true, force: true });
const bundler = await context({
  entryPoints: { studio: here("src/main.tsx"), index: here("index.html"), icon: here("icon.svg") },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file", ".jpg": "dataurl" },
  metafile: true,
  plugins: [licences],
  logLevel: "warning",
});
if (process.argv.includes("--watch")) {
  await bundler.watch();
} else {
  await bundler.rebuild().finally(() => bundler.dispose());
}
