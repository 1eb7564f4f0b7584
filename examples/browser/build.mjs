// Builds the page into dist/, which any static host can serve. With --serve, also serves it on this machine.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { context } from 'esbuild';

const here = fileURLToPath(new URL('.', import.meta.url));
const outdir = join(here, 'dist');
rmSync(outdir, { recursive: true, force: true });

const page = await context({
  absWorkingDir: here,
  entryPoints: ['index.html', 'style.css', 'main.ts', 'worker.ts'],
  loader: { '.html': 'copy' },
  outdir,
  bundle: true,
  minify: true,
  format: 'esm',
  // Keeps the SQLite engine in a chunk of its own.
  splitting: true,
  // tsconfig.json points the type checker at the sources. The page is built from the package, as yours would be.
  tsconfigRaw: {},
  // Said of the package's chunks only because it is not under node_modules here.
  logOverride: { 'ignored-bare-import': 'silent' },
});
await page.rebuild();

if (process.argv.includes('--serve')) {
  const { port } = await page.serve({ host: '127.0.0.1', servedir: outdir });
  console.log(`The converter is at http://127.0.0.1:${port}/`);
} else await page.dispose();
