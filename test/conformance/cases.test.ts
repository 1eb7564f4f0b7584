import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CODECS } from '../../codecs';
import { convert, detect, harnesses, read } from '../../src';
import { cases } from '../support/fixtures';
import { caseFaults, historyOf } from '../support/history';

const TARGETS = CODECS.filter((codec) => codec.target);

describe.each(cases().filter(({ from }) => harnesses().includes(from)))('$name', (example) => {
  const text = readFileSync(example.path, 'utf8');

  test('is detected, and comes back byte for byte within its harness', () => {
    expect(detect(text)).toBe(example.from);
    expect(convert(text, example.from, example.from)).toBe(text);
  });

  test.each(TARGETS)('holds in $id', ({ id, target }) => {
    // The option makes a conversion within one harness rebuild the session too.
    const moved = read(convert(text, example.from, id, { cwd: '/home/dev/shop' }), id).transcript;
    const images = target.images === 'nowhere' ? 0 : example.images;
    expect(caseFaults({ ...example, images }, historyOf(moved))).toEqual([]);
  });
});
