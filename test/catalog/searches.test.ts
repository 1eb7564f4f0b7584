import { appendFileSync, readFileSync, renameSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LogSearch } from '../../codecs/kit/stores/log-search';
import { nodeSystem } from '../../src/node/system';
import { jsonl } from '../support/build';
import { randomFrom } from '../support/mutate';
import { scratchHome } from '../support/scratch';

let lines = 0;
const filler = (megabytes) =>
  jsonl(...Array.from({ length: megabytes * 10 }, () => ({ text: `é${1e7 + lines++}`.repeat(10_000) })));
const named = (name) => jsonl({ type: 'named', name });

function longLog() {
  const home = scratchHome();
  const path = join(home, 'log.jsonl');
  writeFileSync(path, filler(9) + named('first') + filler(9));
  async function search(cache, start = 0) {
    const real = nodeSystem({ env: { HOME: home }, cache });
    let bytes = 0;
    async function read(...range) {
      const chunk = await real.read(...range);
      bytes += chunk.length;
      return chunk;
    }
    const log = new LogSearch({ ...real, read }, path);
    const found: unknown[] = [];
    const { size } = statSync(path);
    const add = ({ name }, at) => void found.push([name, at]);
    await log.recallOnce({ words: ['"named"'], add }, start && (await log.lineAfter(start, size)), size);
    return { found, bytes };
  }
  return { path, search };
}

test('a long log is searched once, and after that only where it has grown', async () => {
  const { path, search } = longLog();
  expect((await search(true)).bytes).toBeGreaterThan(18e6);
  appendFileSync(path, named('second') + filler(1));
  const { found, bytes } = await search(true);
  const content = readFileSync(path);
  expect(found).toEqual(['first', 'second'].map((name) => [name, content.indexOf(named(name))]));
  expect(bytes).toBeLessThan(2e6);
});

test('a kept search finds what a fresh one does after appends, torn lines, rewrites and cuts', async () => {
  const { path, search } = longLog();
  const below = randomFrom(1);
  const changes = [
    (name) => appendFileSync(path, named(name) + filler(below(2))),
    async (name) => {
      appendFileSync(path, named(name).slice(0, 12));
      await search(true);
      appendFileSync(path, named(name).slice(12));
    },
    (name) => writeFileSync(path, filler(below(3)) + named(name) + filler(20 + below(3))),
    (name) => {
      writeFileSync(`${path}.new`, named(name) + readFileSync(path, 'utf8').slice(named(name).length));
      appendFileSync(`${path}.new`, filler(1));
      renameSync(`${path}.new`, path);
    },
    () => truncateSync(path, statSync(path).size - below(300_000)),
  ];
  for (let step = 0; step < 40 * Number(process.env.TXCRIPT_FUZZ ?? 1); step++) {
    await changes[below(changes.length)](`name ${step}`);
    const start = below(2) * below(1e6);
    expect((await search(true, start)).found, `step ${step}`).toEqual((await search(false, start)).found);
  }
});
