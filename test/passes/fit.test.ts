import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchCalls } from '../../codecs/kit/pairing';
import { estimateTokens, fit as fitTo, Notes, pair } from '../../src';
import { assistant, call, codesOf, outline, ran, result, transcriptFrom, user } from '../support/build';

const turn = (n, outputLength) => [
  user(`request ${n}`),
  assistant(call(`w${n}`, 'Write', { file_path: `file${n}.js`, content: 'x' })),
  user(result(`w${n}`, `start${n} ${'🛒x'.repeat(outputLength / 3)} end${n}`)),
  assistant(`reply ${n}`),
];
const turns = (count, outputLength) =>
  transcriptFrom(Array.from({ length: count }, (_, n) => turn(n, outputLength)).flat());

function fitted(transcript, budget) {
  const notes = new Notes();
  const result = fitTo(pair(transcript), budget, notes);
  expect(estimateTokens(result)).toBeLessThanOrEqual(budget);
  expect([...matchCalls(result.messages).values()].filter((pairing) => !pairing.result)).toEqual([]);
  return { lines: outline(result), codes: codesOf(notes.list()) };
}

test('a history within the budget is left alone', () => {
  const transcript = turns(3, 300);
  expect(fitTo(transcript, 10_000)).toBe(transcript);
});

test('old output is shortened first, at both ends and between characters', () => {
  const { lines, codes } = fitted(turns(10, 6000), 25_000);
  expect(codes).toEqual(['output_shortened']);
  expect(lines[2]).toMatch(/^user ok: start0 .*\n\[… \d+ characters left out to fit the context window …\]\n.* end0$/);
  expect(lines[2].isWellFormed()).toBe(true);
  expect(lines.at(-2)).not.toContain('left out');
});

test('then whole old turns give way to a digest, and the first request and the recent turns stay', () => {
  const { lines, codes } = fitted(turns(200, 900), 8000);
  expect(codes).toContain('turns_digested');
  expect(lines[0]).toBe('user: request 0');
  const [, last] = /earlier messages were left out[\s\S]*- request (\d+)\nFiles changed[\s\S]*- file\1\.js$/.exec(
    lines[1],
  );
  expect(lines[2]).toBe(`user: request ${Number(last) + 1}`);
  expect(lines.slice(-4)).toEqual(outline(turns(200, 900)).slice(-4));
});

test('one runaway output does not cost the turns around it', () => {
  const { lines, codes } = fitted(transcriptFrom([...turn(0, 3000), ...turn(1, 3_000_000)]), 20_000);
  expect(codes).toEqual(['output_shortened']);
  expect(lines.slice(0, 4)).toEqual(outline(turns(1, 3000)));
});

test('one endless turn keeps its request and its latest steps', () => {
  const steps = Array.from({ length: 2000 }, (_, n) => ran(`c${n}`, 'ls', `out ${n}`)).flat();
  const { lines } = fitted(transcriptFrom([...turn(0, 30), user('the long one'), ...steps]), 3000);
  expect(lines).toEqual(expect.arrayContaining(['user: request 0', 'user: the long one', 'user ok: out 1999']));
});

test('a huge first request is shortened before any turn is dropped for it', () => {
  const { lines, codes } = fitted(
    transcriptFrom([user(`Look: ${'log '.repeat(200_000)} why?`), ...turn(1, 30), ...turn(2, 30)]),
    5000,
  );
  expect(codes).toEqual(['text_shortened']);
  expect(lines[0]).toMatch(/^user: Look: [\s\S]* why\?$/);
});

test('any history fits any fair budget', () => {
  const sizes = fc.array(fc.nat(20_000), { minLength: 1, maxLength: 40 });
  const property = fc.property(sizes, fc.integer({ min: 600, max: 30_000 }), (lengths, budget) => {
    const { lines } = fitted(transcriptFrom(lengths.flatMap((length, n) => turn(n, length))), budget);
    expect([lines[0], lines.at(-1)]).toEqual(['user: request 0', `assistant: reply ${lengths.length - 1}`]);
    expect(lines).toContain(`user: request ${lengths.length - 1}`);
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test('a budget that holds nothing is refused', () => expect(() => fitTo(turns(5, 300), 10)).toThrow(/cannot hold/));
