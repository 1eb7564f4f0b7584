import { describe, expect, test } from 'vitest';
import { claudeCode } from '../../codecs/claude-code';
import { codex } from '../../codecs/codex';
import { Notes } from '../../src';
import { rewrite } from '../../src/move/rewrite';
import { rewriteWithScaling } from '../../src/move/rewrite-scaling';
import { assistant, call, image, NOW, ran, result, transcriptFrom, user } from '../support/build';
import { seeded, times } from '../support/tokens';

const { code } = seeded('fitted-report');

const turn = (n) => [
  user(`Request ${n}`, {
    type: 'artifact',
    artifact: { id: `a${n}`, name: 'memo', source: { type: 'text', text: code(9) } },
  }),
  user(call(`u${n}`, 'Bash', { command: `ls ${n}` })),
  user(result(`u${n}`, code(5))),
  assistant({ type: 'thinking', text: code(9), signature: 'sealed' }, call(`f${n}`, 'lookup', { n })),
  user(result(`f${n}`, code(20))),
  ...ran(`w${n}`, `cat part${n}`, code(20)),
  ...(n % 4 === 0 ? ran(`s${n}`, 'shot', [image(32, 32, 'image/jpeg')], { is_error: true }) : []),
  assistant(`Reply ${n}`),
];

async function moved(move, messages, codec, maxTokens) {
  const notes = new Notes();
  const { history } = await move(transcriptFrom(messages), codec, { maxTokens, now: NOW }, notes);
  const counts = Object.fromEntries(notes.list().map(({ code, count }) => [code, count]));
  return { counts, blocks: history.messages.flatMap(({ content }) => content) };
}

describe.each(Object.entries({ rewrite, rewriteWithScaling }))('%s', (_name, move) => {
  const targets = [codex, claudeCode].flatMap((codec) => [8000, 60_000].map((maxTokens) => ({ codec, maxTokens })));

  test.each(targets)(
    '$codec.name in $maxTokens tokens: only the changes that arrive are counted',
    async ({ codec, maxTokens }) => {
      const { counts, blocks } = await moved(move, times(60, turn).flat(), codec, maxTokens);
      const texts = (start) => blocks.filter(({ text }) => text?.includes(start)).length;
      const calls = (name) => blocks.filter(({ tool }) => tool?.name === name).length;
      const ofType = (wanted) => blocks.filter(({ type }) => type === wanted).length;
      const arrived = {
        tool_translated: calls('Bash'),
        tool_foreign: calls('Raw'),
        reasoning_as_text: texts('<earlier_reasoning>'),
        signature_removed: texts('<earlier_reasoning>') + ofType('thinking'),
        artifact_as_text: texts('[artifact: '),
        command_as_text: texts('[The user ran '),
        image_moved: ofType('image'),
        image_relabelled: ofType('image'),
      };
      expect(counts.context_digested).toBeGreaterThan(0);
      expect(Object.fromEntries(Object.keys(arrived).map((code) => [code, counts[code] ?? 0]))).toEqual(arrived);
    },
  );

  test('the target is not said to cut an output that fitting has cut enough', async () => {
    const messages = [user('Go.'), ...ran('long', 'cat log', 'word '.repeat(12_000)), assistant('Done')];
    expect((await moved(move, messages, codex, 100_000)).counts.target_shortens).toBe(1);
    const { counts } = await moved(move, messages, codex, 8000);
    expect([counts.output_shortened, counts.target_shortens]).toEqual([1, undefined]);
  });
});
