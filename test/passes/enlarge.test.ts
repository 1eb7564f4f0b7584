import { decode, encode } from 'fast-png';
import { expect, test } from 'vitest';
import { Notes } from '../../src';
import { enlarge } from '../../src/passes/enlarge';
import { image, ran, transcriptFrom, user } from '../support/build';

test('a tiny PNG is scaled pixel for pixel, in prompts and results, and others stay as they are', () => {
  const data = Buffer.from(encode({ width: 2, height: 2, channels: 1, data: Uint8Array.of(1, 2, 3, 4) })).toString(
    'base64',
  );
  const tiny = { type: 'image', source: { type: 'base64', media_type: 'image/png', data } };
  const broken = { type: 'image', source: { ...tiny.source, data: data.slice(0, 48) } };
  const notes = new Notes();
  const { messages } = enlarge(
    transcriptFrom([user(tiny, image(), broken), ...ran('a', 'x', [tiny])]),
    { side: 3, pixels: 9 },
    notes,
  );
  const [scaled, ...others] = messages[0].content;
  expect([...decode(Buffer.from(scaled.source.data, 'base64')).data]).toEqual([
    1, 1, 2, 2, 1, 1, 2, 2, 3, 3, 4, 4, 3, 3, 4, 4,
  ]);
  expect([others, messages[2].content[0].content]).toEqual([[image(), broken], [scaled]]);
  expect(notes.list()).toMatchObject([{ code: 'image_enlarged', count: 2 }]);
});
