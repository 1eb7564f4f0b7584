// A secret that only the rest of the session names is still masked in the part that goes out.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { convert } from '../../src';
import { writeArchivedSession } from '../support/archived-sessions';
import { assistant, jsonl, NOW, ran, user } from '../support/build';
import { txcript } from '../support/cli';
import { header, item, message, writeFork, zstd } from '../support/rollout';
import { filesIn, scratchHome, writeFile } from '../support/scratch';
import { madeUp } from './made-up';

const PASSWORD = `${madeUp('repeats').alnum(14)}42`;
const NAMING = `DB_PASSWORD=${PASSWORD}`;
const REPEAT = `Logged in with ${PASSWORD} as asked.`;
const MASKED = 'Logged in with [REDACTED:token] as asked.';

const ranged = JSON.stringify({
  messages: [user('Look.'), ...ran('a', 'cat .env', NAMING), user('Log in.'), assistant(REPEAT)],
});
const entry = (id, record) => ({ ...record, id: `e${id}`, parentId: id > 1 ? `e${id - 1}` : null, timestamp: NOW });
const said = (role, text) => ({ type: 'message', message: { role, content: [{ type: 'text', text }] } });
const compacted = jsonl(
  { type: 'session', version: 3, id: 'compacted', cwd: '/shop', timestamp: NOW },
  ...[
    said('user', NAMING),
    said('assistant', 'Noted.'),
    { type: 'compaction', summary: REPEAT },
    said('user', 'Go on.'),
    said('assistant', 'Done.'),
  ].map((record, index) => entry(index + 1, record)),
);

function expectMasked(text: string) {
  expect(text).toContain(MASKED);
  expect(text).not.toContain(PASSWORD);
}

test('by the pure functions', () => {
  expectMasked(convert(ranged, 'simple', 'codex', { range: '4-', redact: true }));
  expectMasked(convert(compacted, 'pi', 'codex', { redact: true }));
  expectMasked(convert(compacted, 'pi', 'simple', { redact: true, maxTokens: 10_000 }));
});

test.each([
  ['convert', 'ranged.json#4-', '--to', 'codex'],
  ['export', 'ranged.json#4-'],
  ['handoff', 'ranged.json#4-'],
  ['replay', 'ranged.json#4-', '--json'],
  ['continue', 'ranged.json#4-', '--with', 'codex', '--no-resume'],
  ['crop', 'ranged.json', '--keep', '4-', '--with', 'codex', '--no-resume'],
  ['convert', 'compacted.jsonl', '--to', 'codex'],
  ['continue', 'compacted.jsonl', '--with', 'codex', '--no-resume'],
  ['handoff', 'compacted.jsonl'],
])('by %s %s', (command, ref, ...flags) => {
  const [home, inputs] = [scratchHome(), scratchHome()];
  writeFile(inputs, 'ranged.json', ranged);
  writeFile(inputs, 'compacted.jsonl', compacted);
  const { stdout, stderr } = txcript(home, [command, `${inputs}/${ref}`, ...flags]);
  expectMasked([stdout, stderr, ...Object.values(filesIn(home))].join('\n'));
});

test.each([['convert', '--to', 'codex'], ['handoff']])(
  'by %s, where one summary handed it on to the next',
  (command, ...flags) => {
    const home = scratchHome();
    const filler = Array.from({ length: 90 }, () => said('assistant', 'and so on '.repeat(10_000)));
    const summary = { type: 'compaction', summary: REPEAT };
    const records = [
      said('user', 'Look.'),
      said('user', NAMING),
      ...filler,
      summary,
      ...filler,
      summary,
      said('user', 'Go on.'),
    ];
    const log = jsonl(
      { type: 'session', version: 3, id: 'long', cwd: '/shop', timestamp: NOW },
      ...records.map((record, index) => entry(index + 1, record)),
    );
    expectMasked(txcript(home, [command, writeFile(home, 'long.jsonl', log), ...flags]).stdout);
  },
);

describe('where the turns before the summary are in another file, compressed or in one document', () => {
  const ask = (text) => item(message('user', text));
  const summary = { type: 'compacted', payload: { message: REPEAT, replacement_history: [message('user', REPEAT)] } };
  const sessions = {
    'a compressed rollout': (home) =>
      writeFile(home, 'log.jsonl.zst', zstd(Buffer.from(jsonl(header, ask('Look.'), ask(NAMING), summary)))),
    'the base of a fork': (home) => writeFork(home, [ask('Look.'), ask(NAMING)], [summary]),
    'the compressed base of a fork': (home) =>
      writeFork(home, [ask('Look.'), ask(NAMING)], [summary], { isCompressed: true }),
    "Grok's log for the screen"(home) {
      const folder = writeArchivedSession('grok', join(home, 'session'), home, { calls: 1, outputBytes: 10 });
      const replace = (name, old, text) =>
        writeFile(folder, name, readFileSync(join(folder, name), 'utf8').replace(old, text));
      replace('updates.jsonl', 'line 1', NAMING);
      replace('chat_history.jsonl', 'Summary.', REPEAT);
      return folder;
    },
    "Grok's files in one document"(home) {
      const folder = sessions["Grok's log for the screen"](home);
      const [chat_history, updates] = ['chat_history', 'updates'].map((name) =>
        readFileSync(join(folder, `${name}.jsonl`), 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      );
      return writeFile(home, 'grok.json', JSON.stringify({ chat_history, updates }));
    },
    "Kimi's files in one document"(home) {
      const wire = [
        { type: 'context.append_message', message: { role: 'user', content: [{ type: 'text', text: 'Look.' }] } },
        { type: 'context.append_message', message: { role: 'assistant', content: [{ type: 'text', text: NAMING }] } },
        { type: 'context.apply_compaction', contextSummary: REPEAT, keptUserMessageCount: 1 },
      ];
      return writeFile(home, 'kimi.json', JSON.stringify({ state: { id: 's' }, wire }, null, 2));
    },
  };

  test.each(Object.entries(sessions))('%s', (_, write) => {
    const home = scratchHome();
    expectMasked(txcript(home, ['convert', write(home), '--to', 'pi']).stdout);
  });
});
