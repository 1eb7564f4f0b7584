import { join } from 'node:path';
import { listSessions } from '../../src/catalog/list';
import { describeRequests, lastToFail } from '../../src/catalog/outcomes';
import { ORIGINS } from '../../src/catalog/search/types';
import { findFile, sessionStats } from '../../src/catalog/survey';
import { searchSessions } from '../../src/node/search/finder';
import { withCache } from '../../src/node/system';
import { filesIn, hostAt } from '../support/scratch';

const EVERY_LINE = { mode: 'fuzzy', origins: ORIGINS, limit: 1000, hitsPerSession: 100_000 } as const;

/** Each use of the catalog, asked so that all that it keeps shows in the answer. */
export const QUESTIONS = {
  list: (host) => listSessions(host),
  stats: (host) => sessionStats(host),
  find: (host) => findFile(host, '/'),
  coach: (host) => describeRequests(host),
  recover: (host) => lastToFail(host),
  search: (host) => searchSessions(host, '!absent', { ...EVERY_LINE, cache: host.openCatalog ? undefined : false }),
};

export const withCatalogAt = (home: string) => withCache(hostAt(home), true);

export const keptIn = (home: string) => Object.values(filesIn(join(home, '.cache'))).join('\n');

/** A host that counts the bytes that it reads of each file, and the times that it opens each database. */
export function counting(host) {
  const used = new Map<string, number>();
  const count = (path: string, amount: number) => used.set(path, (used.get(path) ?? 0) + amount);
  const counted = {
    ...host,
    async read(path, start, end) {
      const bytes = await host.read(path, start, end);
      count(path, bytes.length);
      return bytes;
    },
    async *stream(path) {
      for await (const chunk of host.stream(path)) {
        count(path, chunk.length);
        yield chunk;
      }
    },
    openDatabase: (path) => count(path, 1) && host.openDatabase(path),
  };
  return { host: counted, used };
}

/** The same numbers below a limit for the same seed. */
export function randomFrom(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (limit: number) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return (state >>> 8) % limit;
  };
}
