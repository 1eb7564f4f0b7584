import { readFile } from 'node:fs/promises';

/**
 * sql.js reaches for `node:fs` and `node:crypto` when it sees Node, which breaks users' browser builds. It needs
 * neither for a database in memory, so this esbuild plugin makes it take every runtime for a browser.
 */
export const portableSqlJs = {
  name: 'portable-sql-js',
  setup(build) {
    build.onLoad({ filter: /sql-asm-memory-growth\.js$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      const contents = source
        .replace(/globalThis\.process/g, 'undefined')
        .replace(/require\("node:\w+"\)/g, 'undefined');
      if (/require\(|globalThis\.process/.test(contents)) throw new Error('sql.js still reaches for Node');
      return { contents };
    });
  },
};
