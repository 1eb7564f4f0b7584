import { dirname, join, relative } from 'node:path';
import * as esbuild from 'esbuild';
import * as vite from 'vite';

/** A user's bundle for a browser. `eager` names the files that load with the entry, which is the first. */
export interface Bundle {
  files: Record<string, string>;
  eager: string[];
  warnings: string[];
}

function reachable(entry: string, importsOf: (name: string) => string[]): string[] {
  const names = new Set([entry]);
  for (const name of names) for (const imported of importsOf(name)) names.add(imported);
  return [...names];
}

export async function withEsbuild(entry: string): Promise<Bundle> {
  const outdir = join(dirname(entry), 'out');
  const { outputFiles, metafile, warnings } = await esbuild.build({
    entryPoints: { entry },
    absWorkingDir: dirname(entry),
    outdir,
    bundle: true,
    format: 'esm',
    splitting: true,
    minify: true,
    write: false,
    metafile: true,
    // Inside node_modules esbuild would keep this to itself, but not for a linked package.
    logOverride: { 'ignored-bare-import': 'warning' },
  });
  const importsOf = (name) =>
    metafile.outputs[`out/${name}`].imports.flatMap(({ kind, path }) =>
      kind === 'import-statement' ? relative('out', path) : [],
    );
  return {
    files: Object.fromEntries(outputFiles.map(({ path, text }) => [relative(outdir, path), text])),
    eager: reachable('entry.js', importsOf),
    warnings: warnings.map(({ text }) => text),
  };
}

export async function withVite(entry: string): Promise<Bundle> {
  const warnings: string[] = [];
  const warn = (message) => void warnings.push(message);
  const { output } = await vite.build({
    root: dirname(entry),
    configFile: false,
    logLevel: 'warn',
    customLogger: { ...vite.createLogger('silent'), warn, warnOnce: warn },
    build: { write: false, rolldownOptions: { input: entry } },
  });
  const importsOf = (name) => output.find(({ fileName }) => fileName === name).imports;
  return {
    files: Object.fromEntries(output.map(({ fileName, code }) => [fileName, code])),
    eager: reachable(output.find(({ isEntry }) => isEntry).fileName, importsOf),
    warnings,
  };
}

export const isSqlJs = (code: string) => code.includes('sqlite3_open');
