// What a real agent sends after a long session was fitted for it, counted with a real tokenizer.
import { describe, expect, test } from 'vitest';
import { image, ran, user } from '../support/build';
import { CLI } from '../support/cli';
import { keepsIn, migration, reports } from '../support/long-sessions';
import { sentTokens, times } from '../support/tokens';
import { claudeCode } from './drivers/claude-code';
import { codex } from './drivers/codex';
import { pi } from './drivers/pi';
import { inSandbox } from './sandbox';
import { judge } from './verdict';

function sentBy(driver, messages, ...flags) {
  return inSandbox(driver, async (box) => {
    const command = ['continue', box.write('long.json', { messages }), '--with', driver.harness, '--json', ...flags];
    const { id } = JSON.parse(await box.output([process.execPath, CLI, ...command]));
    const { exit, violations, repairs, history } = await judge(driver, box, id);
    expect({ exit, violations, repairs }).toEqual({ exit: 0, violations: [], repairs: [] });
    return history;
  });
}

// Claude's 140,000 are its own tokens. It counts about half as many again in code, and hardly more in numbers.
describe.each([
  { driver: codex, numbers: 180_000, code: 180_000 },
  { driver: claudeCode, numbers: 140_000 / 1.3, code: 140_000 / 1.5 },
])('$driver.name', ({ driver, numbers, code }) => {
  test.each([
    ['CSV', reports('csv'), numbers, []],
    ['a long migration', migration(), code, []],
    ['a long migration in 30,000 tokens', migration(), 30_000, ['--max-tokens', '30000']],
  ])('sends %s within the budget, with all that was said and planned', async (_, messages, budget, flags) => {
    const history = await sentBy(driver, messages, ...flags);
    expect(keepsIn(history)).toEqual(keepsIn(messages));
    expect(sentTokens(history)).toBeLessThanOrEqual(budget);
    expect(sentTokens(history)).toBeGreaterThan(budget * 0.7);
  });
});

test.each([claudeCode, codex, pi])('$name resumes a 20 MB session within its budget', async (driver) => {
  const turn = (n) => [user(`Request KEEP_${n}.`), ...ran(`c${n}`, `cat log${n}`, `log line ${n}\n`.repeat(1500))];
  const messages = times(1000, turn).flat();
  const history = await sentBy(driver, messages, '--max-tokens', '100000');
  expect(keepsIn(history)).toHaveLength(1000);
  expect(history.findLast(({ kind }) => kind === 'result').text).toContain('log line 999\n'.repeat(1499));
  expect(JSON.stringify(history)).toContain('earlier messages were left out');
  expect(sentTokens(history)).toBeLessThanOrEqual(100_000);
});

test.each([claudeCode, codex])('$name gets the newest of the screenshots that a long session had', async (driver) => {
  const output = (n) => (n % 25 === 0 ? [image(2100, 100)] : `log line ${n}\n`.repeat(200));
  const messages = [user('Go.'), ...times(600, (n) => ran(`c${n}`, `look ${n}`, output(n))).flat()];
  const history = await sentBy(driver, messages, '--max-tokens', '30000');
  expect(history.filter(({ kind }) => kind === 'image')).toHaveLength(1);
  expect(JSON.stringify(history)).toContain('earlier messages were left out');
});
