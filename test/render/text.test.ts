import { expect, test } from 'vitest';
import { renderHandoff, renderHtml, renderMarkdown, renderText } from '../../src';
import { assistant, call, image, ran, result, transcriptFrom, user } from '../support/build';
import { ANY_CONTROL, CONTROLS, everywhere, sample } from '../support/sample';

const bodyOf = (messages, options = {}) => renderText(transcriptFrom(messages), options).replace(/^.*?\n\n/s, '');

test('a range gives the documented projection', () => {
  const messages = [
    { role: 'user', content: 'Run the tests.' },
    assistant({ type: 'text', text: 'Running them.' }, call('x', 'Bash', { command: 'npm test' })),
    user(result('x', '1 failed', { is_error: true })),
    { role: 'assistant', content: 'One fails.' },
  ];
  const meta = { id: 's1', timestamp: '2026-08-18T10:00:00Z', title: ' Cart\n total', git_branch: 'main', model: 'm' };
  expect(renderText(transcriptFrom(messages, meta), { range: '2-3' })).toBe(`[session]
id=s1
started=2026-08-18T10:00:00+00:00
title=Cart total
cwd=/home/dev/shop
branch=main
model=m
fragment=#2-3
of=4

── #2 ──
[assistant]
Running them.

[tool 1 Bash]
{"command":"npm test"}

── #3 ──
[result 1 error]
1 failed
`);
});

test('the whole session has no rules, and a full range no fragment', () => {
  expect(renderText(sample())).not.toMatch(/──|fragment=/);
  expect(renderText(sample(), { range: '1-' })).toBe(renderText(sample(), { numbered: true }));
  expect(renderText(sample(), { range: '8,1-2' })).toMatch(/fragment=#1-2,8\nof=11\n.*\[result 1 error\]/s);
});

test('sorts keys, leaves empty bodies empty, and never prints image bytes', () => {
  const calls = assistant(call('a', 'look', { z: 1, a: { y: 1, b: 2 } }), call('b', 'wait', {}));
  const results = user(
    result('b', { z: 1, a: 2 }, { status: 'running' }),
    result('a', [{ type: 'text', text: 'Seen\n' }, image()]),
  );
  expect(bodyOf([calls, results])).toBe(
    '[tool 1 look]\n{"a":{"b":2,"y":1},"z":1}\n\n[tool 2 wait]\n\n[result 2 running]\n{"a":2,"z":1}\n\n' +
      '[result 1]\nSeen\n\n[image image/png omitted]\n\n',
  );
});

test('leaves out thinking and tools, keeping the numbers of the rest', () => {
  const text = renderText(sample(), { numbered: true, thinking: false, tools: false });
  expect(text).not.toMatch(/\[(thinking|tool|result)/);
  expect(text.match(/#\d+/g)).toEqual(['#1', '#2', '#3', '#4', '#11']);
});

test('caps a block between characters, and says how much went', () => {
  const text = bodyOf(ran('a', 'ls', '🙂'.repeat(500)), { maxBlockLength: 30 });
  expect(text).toContain(`${'🙂'.repeat(10)}\n[… 972 characters left out …]\n${'🙂'.repeat(4)}\n`);
});

test.each([renderText, renderMarkdown, renderHtml, renderHandoff])('%o lets no control through', (render) => {
  const { messages, ...meta } = everywhere(CONTROLS);
  const text = render(transcriptFrom(messages, meta));
  expect(text).not.toMatch(ANY_CONTROL);
  expect(text).toContain('ab1m');
});
