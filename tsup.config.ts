import { existsSync, readdirSync } from 'node:fs';
import { defineConfig, type Options } from 'tsup';
import { portableSqlJs } from './scripts/portable-sql-js.mjs';
import { withoutLong } from './scripts/without-long.mjs';

const codecEntries = readdirSync('codecs')
  .filter((folder) => existsSync(`codecs/${folder}/index.ts`))
  .map((folder) => [`codecs/${folder.replaceAll('-', '_')}`, `codecs/${folder}/index.ts`]);

const SQL_JS = 'sql.js/dist/sql-asm-memory-growth.js';

const sqlJsApart: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'sql-js-apart',
  setup: (build) => build.onResolve({ filter: /^sql\.js\// }, () => ({ path: './sql-js.js', external: true })),
};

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
    entry: { txcript: 'src/cli/txcript.ts', run: 'src/cli/run.ts', 'sql-js': `node_modules/${SQL_JS}` },
    outDir: 'dist/cli',
    // One CommonJS file, since that is the form whose bytecode can be kept. A command's modules still run only when
    // it does. sql.js is larger than all the rest, so it stays apart.
    format: 'cjs',
    splitting: false,
    outExtension: () => ({ js: '.js' }),
    platform: 'node',
    minify: true,
    noExternal: [/./],
    esbuildPlugins: [sqlJsApart, ...common.esbuildPlugins],
    esbuildOptions(options) {
      // uuid's build for Node loads node:crypto, which costs more than all our hashing.
      options.alias = { uuid: './node_modules/uuid/dist/index.js' };
      options.supported = { 'dynamic-import': false };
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
