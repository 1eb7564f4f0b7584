import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { claudeCode } from '../../codecs/claude-code';
import { codex } from '../../codecs/codex';
import { Notes } from '../../src';
import { reencode } from '../../src/move/images/reencode';
import { withoutDoomed } from '../../src/move/passes/doomed';
import { rewrite } from '../../src/move/rewrite';
import { rewriteWithScaling } from '../../src/move/rewrite-scaling';
import { assistant, call, image, NOW, ran, result, transcriptFrom, user } from '../support/build';
import { seeded, times } from '../support/tokens';

vi.mock('../../src/move/images/reencode', { spy: true });

const { code } = seeded('doomed');
const work = (count, from = 0) => times(count, (n) => ran(`w${from + n}`, `cat part${n}`, code(40))).flat();
const countOf = (notes, wanted) => notes.list().find(({ code }) => code === wanted)?.count ?? 0;

const HAPPENINGS = [
  (n, size) => [user(`Request ${n}. ${'Do it well. '.repeat(size)}`)],
  (n, size) => [assistant(`Reply ${n}. ${'It is done. '.repeat(size)}`)],
  (n) => [user(`See ${n}`, image())],
  (n, size) => ran(`c${n}`, `cat ${n}`, code(size)),
  (n, size) => ran(`c${n}`, `cat ${n}`, code(size * 4)),
  (n) => ran(`c${n}`, `shot ${n}`, [{ type: 'text', text: 'Taken' }, image()]),
  (n, size) => [
    assistant({ type: 'thinking', text: code(size) }, call(`c${n}`, 'Write', { file_path: `/${n}.ts`, content: 'x' })),
    user(result(`c${n}`, 'Written')),
  ],
  (n) => [assistant(call(`c${n}`, 'ExitPlanMode', { plan: `Plan ${n}` })), user(result(`c${n}`, 'Approved'))],
];

test.each([claudeCode, codex])(
  '$name gets the same history whether or not what cannot fit goes early',
  async (codec) => {
    const happening = fc.tuple(fc.nat(HAPPENINGS.length - 1), fc.integer({ min: 1, max: 30 }));
    const session = fc.array(happening, { minLength: 100, maxLength: 240, size: 'max' });
    let thinned = 0;
    await fc.assert(
      fc.asyncProperty(session, fc.integer({ min: 4000, max: 16_000 }), async (happenings, maxTokens) => {
        const messages = happenings.flatMap(([kind, size], n) => HAPPENINGS[kind](n, size));
        const given = transcriptFrom([user('Begin'), ...messages, assistant('Done')], { id: 'one' });
        const alone = new Notes();
        withoutDoomed(given, maxTokens, {}, alone);
        if (alone.has('calls_digested')) thinned++;
        const [early, late, options] = [new Notes(), new Notes(), { maxTokens, now: NOW }];
        const { history } = await rewriteWithScaling(given, codec, options, early);
        const contentOf = ({ messages }) => messages.map(({ content }) => content);
        expect(contentOf(history)).toEqual(contentOf(rewrite(given, codec, options, late).history));
        for (const lost of ['calls_digested', 'images_digested', 'turns_digested'])
          expect(countOf(early, lost), lost).toBe(countOf(late, lost));
      }),
      { numRuns: 80, seed: 1 },
    );
    expect(thinned).toBeGreaterThan(30);
  },
);

test('of many screenshots, only those that may arrive are scaled', async () => {
  const shots = times(24, (n) => [...ran(`s${n}`, 'shot', [image(2100, 40 + n)]), ...work(30, n * 30)]).flat();
  const notes = new Notes();
  vi.mocked(reencode).mockClear();
  await rewriteWithScaling(transcriptFrom([user('Go.'), ...shots]), claudeCode, { maxTokens: 30_000 }, notes);
  expect(vi.mocked(reencode).mock.calls.length).toBeLessThan(2);
  expect(['images_digested', 'image_dropped'].map((code) => countOf(notes, code))).toEqual([23, 0]);
});

test('a secret that only a dropped output names is masked where it is repeated', async () => {
  const messages = [user('Go.'), ...ran('env', 'cat .env', 'DB_PASSWORD=tr0ub4dor77'), ...work(400)];
  const given = transcriptFrom([...messages, assistant('I logged in with tr0ub4dor77.')]);
  const { history } = await rewriteWithScaling(given, codex, { maxTokens: 5000, redact: true }, new Notes());
  expect(JSON.stringify(history.messages)).not.toMatch(/cat \.env|tr0ub4dor77/);
  expect(history.messages.at(-1)?.content).toMatchObject([{ text: 'I logged in with [REDACTED:token].' }]);
});
