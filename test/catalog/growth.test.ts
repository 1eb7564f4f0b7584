import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readGrowth } from '../../src/catalog/kept/growth';
import { jsonl } from '../support/build';
import { ask, claudeLog, reply, say, used } from '../support/claude-lines';
import { recordings } from '../support/fixtures';
import { randomClaudeLog, randomCodexLog, randomPiLog } from '../support/random-trees';
import { hostAt, scratchHome, writeFile } from '../support/scratch';
import { counting, keptIn, QUESTIONS, randomFrom, withCatalogAt } from './support';

vi.mock('../../src/catalog/kept/growth', async (original) => {
  const growth = await original<{ readGrowth }>();
  return { ...growth, SMALLEST_RESUMED_BYTES: 0, readGrowth: vi.fn(growth.readGrowth) };
});

// Every change here alters a file's size, so there is no need to wait for its time to move on.
const { now } = Date;
beforeEach(() => {
  vi.mocked(readGrowth).mockClear();
  Date.now = () => now() + 10_000;
});
afterEach(() => {
  Date.now = now;
});

const resumed = () => vi.mocked(readGrowth).mock.settledResults.filter(({ value }) => value).length;

/** The listing goes first, so that both sides describe a log from its ends. */
async function expectFresh(home: string, label?: string) {
  for (const question of Object.values(QUESTIONS))
    expect(await question(withCatalogAt(home)), label).toEqual(await question(hostAt(home)));
}

/** Writes a log anew in pieces, some of which end inside a line. */
async function regrow(home: string, path: string, log: Buffer, pieces: number) {
  writeFileSync(path, '');
  for (let [at, piece] = [0, 1]; at < log.length; piece++) {
    const aim = Math.ceil(log.length * (0.4 + (0.6 * piece) / pieces));
    const end = piece % 4 === 0 ? aim : log.indexOf('\n', aim) + 1 || log.length;
    appendFileSync(path, log.subarray(at, end));
    at = Math.max(at, end);
    await expectFresh(home, `${path} up to byte ${at}`);
  }
}

const FUZZ = Number(process.env.TXCRIPT_FUZZ ?? 1);

test.each(['claude_code', 'codex', 'pi'])(
  'recordings of %s that grow are answered as if read whole',
  async (harness) => {
    for (const { scenario } of recordings().filter((recording) => recording.harness === harness)) {
      const home = scratchHome(`${harness}/${scenario}`);
      const [{ path }] = await QUESTIONS.list(hostAt(home));
      if (path.endsWith('.jsonl')) await regrow(home, path, readFileSync(path), 5 * FUZZ);
    }
    expect(resumed()).toBeGreaterThan(0);
  },
  300_000,
);

test.each([
  ['.claude/projects/-shop/s.jsonl', randomClaudeLog],
  ['.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-s.jsonl', randomCodexLog],
  ['.pi/agent/sessions/--shop--/s.jsonl', randomPiLog],
])(
  'so is %s, with rewinds, edits and compactions at random',
  async (name, randomLog) => {
    for (let seed = 0; seed < 8 * FUZZ; seed++) {
      const home = scratchHome();
      await regrow(home, writeFile(home, name, ''), Buffer.from(randomLog(randomFrom(seed))), 14);
    }
    expect(resumed()).toBeGreaterThan(0);
  },
  300_000,
);

const turn = (n: number, output = 'x'.repeat(20_000)) => [
  ask(`ask ${n}`),
  ...used(`c${n}`, 'Bash', { command: `touch f${n}` }, output),
  say(`say ${n}`),
];

/** A log of 200 turns that the catalog knows, and a way to add records to it. */
async function longLog(...first) {
  const home = scratchHome();
  const records = [...first, ...Array.from({ length: 200 }, (_, n) => turn(n)).flat()];
  const logOf = () =>
    claudeLog(...records.map((record) => ({ cwd: '/shop', timestamp: '2026-05-01T10:00:00Z', ...record })));
  const path = writeFile(home, '.claude/projects/-shop/s.jsonl', logOf());
  await expectFresh(home);
  function add(...more) {
    const before = logOf();
    records.push(...more);
    appendFileSync(path, logOf().slice(before.length));
  }
  return { home, path, add };
}

test('of a long log, only the ends are read again', async () => {
  const { home, path, add } = await longLog();
  for (const n of [200, 202]) {
    add(...turn(n), ...turn(n + 1));
    const { host, used } = counting(withCatalogAt(home));
    for (const question of Object.values(QUESTIONS)) await question(host);
    expect(used.get(path)).toBeLessThan(readFileSync(path).length / 3);
    await expectFresh(home);
  }
});

test('a rewind to an early line, and a file put in its place, are read whole', async () => {
  const { home, path, add } = await longLog();
  add({ type: 'last-prompt', leafUuid: 'u7', explicit: true });
  await expectFresh(home);
  const edited = readFileSync(path, 'utf8').replace('ask 1', 'ASK 1') + jsonl({ type: 'mode' });
  renameSync(writeFile(home, 'edited', edited), path);
  await expectFresh(home);
  expect(resumed()).toBe(0);
});

test.each([
  ['its call', reply({ type: 'tool_use', id: 'late', name: 'Agent', input: { prompt: 'Count' } })],
  ['the message before it', ask('And now?')],
])('a subagent that is on disk before %s is found there once that is written', async (_, record) => {
  const { home, add } = await longLog();
  const child = [ask('Count'), say('Three')].map((line) => ({
    ...line,
    isSidechain: true,
    timestamp: '2026-05-01T10:00:09Z',
  }));
  writeFile(home, '.claude/projects/-shop/s/subagents/agent-a.jsonl', claudeLog(...child));
  writeFile(home, '.claude/projects/-shop/s/subagents/agent-a.meta.json', '{"toolUseId":"late"}');
  await expectFresh(home);
  add({ ...record, timestamp: '2026-05-01T10:00:08Z' });
  await expectFresh(home);
});

const PASSWORD = ['plum', '42', 'kite'].join('');

test.each([
  ['later', [ask('Start'), say(`I use ${PASSWORD} here`)], turn(200, `DB_PASSWORD=${PASSWORD}`)],
  ['earlier', turn(-1, `DB_PASSWORD=${PASSWORD}`), [ask('Go on'), say(`I use ${PASSWORD} here`)]],
])('a secret that is named %s than it is repeated is not kept', async (_, first, added) => {
  const { home, add } = await longLog(...first);
  add(...added);
  await expectFresh(home);
  expect(keptIn(home)).toContain('I use [REDACTED');
  expect(keptIn(home)).not.toContain(PASSWORD);
});
