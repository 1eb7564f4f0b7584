import { existsSync, readdirSync } from 'node:fs';
import { defineConfig, type Options } from 'tsup';
import { portableSqlJs } from './scripts/portable-sql-js.mjs';
import { withoutLong } from './scripts/without-long.mjs';

const codecEntries = readdirSync('codecs')
  .filter((folder) => existsSync(`codecs/${folder}/index.ts`))
  .map((folder) => [`codecs/${folder.replaceAll('-', '_')}`, `codecs/${folder}/index.ts`]);

const common = {
  target: 'es2022',
  // Without this, each CommonJS entry has its own TxcriptError, and `instanceof` fails across them.
  splitting: true,
  removeNodeProtocol: false,
  metafile: true,
  silent: true,
  esbuildPlugins: [portableSqlJs, withoutLong],
} satisfies Options;

export default defineConfig([
  {
    ...common,
    entry: {
      index: 'src/index.ts',
      core: 'src/core.ts',
      node: 'src/node/index.ts',
      browser: 'src/browser/index.ts',
      schemas: 'schemas/index.ts',
      ...Object.fromEntries(codecEntries),
    },
    format: ['esm', 'cjs'],
    // Libraries are bundled in the form that runs everywhere, not in the one that they have for Node.
    platform: 'browser',
    external: [/^node:/],
    esbuildOptions(options) {
      options.chunkNames = 'chunks/[name]-[hash]';
    },
    dts: !process.env.TXCRIPT_NO_TYPES,
  },
  {
    ...common,
    entry: { txcript: 'src/cli/txcript.ts' },
    outDir: 'dist/cli',
    format: 'esm',
    platform: 'node',
    noExternal: [/./],
    // Bundled CommonJS libraries still call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as requireFor } from 'node:module'; const require = requireFor(import.meta.url);",
    },
  },
  {
    ...common,
    entry: { main: 'src/web/page/main.ts', page: 'src/web/page/page.css', index: 'src/web/page/index.html' },
    outDir: 'dist/web',
    format: 'esm',
    platform: 'browser',
    loader: { '.html': 'copy' },
  },
]);
