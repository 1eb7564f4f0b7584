import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { read } from '../../src';
import { loadSession } from '../../src/read/load';
import { jsonl, NOW, outline } from '../support/build';
import { hostAt, scratchHome } from '../support/scratch';

const BULK = 'output '.repeat(9000);
const claude = (content) => ({ type: 'user', message: { content }, sessionId: 's' });
const codex = (type, payload) => ({ timestamp: NOW, type, payload });
const codexPrompt = (text) =>
  codex('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text }] });

async function loaded(harness, text) {
  const home = scratchHome();
  const path = join(home, 'log.jsonl');
  writeFileSync(path, text);
  return loadSession(hostAt(home), { harness, path });
}

const FORMATS = [
  ['claude_code', claude, { type: 'api-request-blob', sessionId: 's', message: BULK }],
  [
    'codex',
    codexPrompt,
    codex('event_msg', { type: 'item_completed', item: { type: 'CommandExecution', aggregated_output: BULK } }),
  ],
];

test.each(FORMATS)('%s: a long line of bookkeeping is counted, and never decoded', async (harness, prompt, bulk) => {
  const text = jsonl(prompt('One'), bulk, prompt('Two'));
  const decode = vi.spyOn(TextDecoder.prototype, 'decode');
  const { notes } = await loaded(harness, text);
  expect(Math.max(...decode.mock.calls.map(([bytes]) => bytes.byteLength))).toBeLessThan(5000);
  decode.mockRestore();
  expect(notes).toEqual(read(text, harness).notes);
  expect(notes).toMatchObject([{ code: 'bookkeeping', count: 1 }]);
});

test.each(FORMATS)('%s: a record that follows a torn one of those is read', async (harness, prompt, bulk) => {
  for (const cut of [100, 1000, 1495, 1595, 1600, 20_000]) {
    const text = jsonl(prompt('One')) + JSON.stringify(bulk).slice(0, cut) + jsonl(prompt(`Two ${BULK}`));
    expect(outline((await loaded(harness, text)).transcript), `cut at ${cut}`).toHaveLength(2);
  }
});

test('long logs that are read at the same time, through one spare buffer, do not mix', async () => {
  const texts = ['a', 'b', 'c'].map((mark) => Array.from({ length: 40 }, (_, at) => `${mark}${at}é`.repeat(20_000)));
  for (let round = 0; round < 2; round++) {
    const sessions = await Promise.all(texts.map((prompts) => loaded('claude_code', jsonl(...prompts.map(claude)))));
    expect(sessions.map(({ transcript }) => transcript.messages.map(({ content }) => content[0].text))).toEqual(texts);
  }
});
