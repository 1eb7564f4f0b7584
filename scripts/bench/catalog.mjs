// The rows for a home of many sessions, cold and with the catalog warm.
import { appendFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { makeHome, makeSession } from './inputs.mjs';
import { floor, measure, txcript } from './measure.mjs';
import { makeOpenCodeDatabase } from './opencode-database.mjs';

const MB = 1e6;
const QUERY = txcript('query', 'voucher 1234');

/** Each command with no catalog, and then again with the one that it left. Every move is a first one. */
function coldAndWarm(home, commands, { node, coldRuns = 1 } = {}) {
  const remove = (...folders) => {
    for (const folder of folders) rmSync(join(home, folder), { recursive: true, force: true });
  };
  return commands.map((command) => [
    measure(home, [command], { runs: coldRuns, before: () => remove('.cache', '.local/state'), node })[0],
    measure(home, [command], { before: () => remove('.local/state'), node })[0],
  ]);
}

export const catalogRows = (row) => ({
  home(home) {
    makeHome(home, 2000, 500 * MB);
    const id = basename(makeSession(home, 'claude_code', 100_000, { seed: 0 }), '.jsonl');
    const [parsed] = measure(home, [floor('parse', home)], { runs: 3 });
    const work = {
      '`list`': txcript('list'),
      '`continue ID`': txcript('continue', id, '--with', 'codex', '--json'),
      '`stats`': txcript('stats'),
      '`find`': txcript('find', 'src/cart/load_cart.ts'),
      '`query`': QUERY,
    };
    for (const [at, [cold, warm]] of coldAndWarm(home, Object.values(work)).entries()) {
      const name = `${Object.keys(work)[at]}, 2,000 sessions in 500 MB`;
      row(`${name}, cold`, cold, parsed, 'the parse floor');
      row(`${name}, warm`, warm, parsed, 'the parse floor');
    }
  },
  many(home) {
    const [few, many] = [2000, 20_000].map((count) => {
      makeHome(join(home, `${count}`), count, count * 25_000);
      return coldAndWarm(join(home, `${count}`), [txcript('list')])[0];
    });
    row('`list`, 20,000 sessions of 25 kB, cold', many[0], few[0], '2,000 of those');
    row('`list`, 20,000 sessions of 25 kB, warm', many[1], few[1], '2,000 of those');
  },
  grown(home) {
    const path = makeSession(home, 'claude_code', 100 * MB);
    const [[whole]] = coldAndWarm(home, [QUERY]);
    const before = () => appendFileSync(path, '{"type":"mode"}\n');
    row('`query`, a log of 100 MB that has grown', measure(home, [QUERY], { before })[0], whole, 'reading it whole');
  },
  /** `TXCRIPT_BENCH_NODE` names the program of another Node to compare with, such as one that has `node:sqlite`. */
  opencode(home) {
    makeOpenCodeDatabase(home, 2000);
    const node = process.env.TXCRIPT_BENCH_NODE;
    const [own] = coldAndWarm(home, [txcript('stats')], { coldRuns: 5 });
    const [other] = node ? coldAndWarm(home, [txcript('stats')], { node, coldRuns: 5 }) : [];
    for (const [at, state] of ['cold', 'warm'].entries())
      row(`\`stats\`, an OpenCode database of 2,000 sessions, ${state}`, own[at], other?.[at], 'the other Node');
  },
});
