import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { read } from '../../src';
import { outline } from '../support/build';
import { fakeProgram, txcript } from '../support/cli';
import { CONTROLS, SAMPLE } from '../support/sample';
import { homeWith, RESTORED, txcriptInTerminal } from '../support/sample-cli';
import { filesIn, scratchHome } from '../support/scratch';

const CROP = ['crop', 's.json', '--with', 'pi'];
const saved = (home) =>
  JSON.parse(txcript(home, ['list', '--json']).stdout).map(({ path }) => readFileSync(path, 'utf8'));
const savedOutline = (home) => outline(read(saved(home)[0]).transcript);

test('saves the ranges as a new session, widened to whole calls', () => {
  const home = homeWith();
  const { status, stdout, stderr } = txcript(home, [...CROP, '--keep', '1,8,11-']);
  expect([status, stderr]).toEqual([0, expect.stringContaining('keeping #1,7-8,11, since')]);
  expect(stdout).toContain('resume with: pi --session');
  expect(savedOutline(home)).toEqual([
    'user: Why is the total wrong?',
    'assistant calls Bash',
    'user error: 1 failed',
    expect.stringContaining('Fixed in'),
  ]);
});

test('leaves the source alone, and nothing of a dropped message in the copy', () => {
  const home = scratchHome('claude_code/subagent');
  const before = filesIn(join(home, '.claude'));
  const { harness, path } = JSON.parse(txcript(home, ['crop', 'subagent review#5-', '--json']).stdout);
  expect(harness).toBe('claude_code');
  expect(filesIn(join(home, '.claude'))).toMatchObject(before);
  expect(readFileSync(path, 'utf8')).toContain('Now count the files');
  expect(readFileSync(path, 'utf8')).not.toMatch(/review the cart/i);
});

test.each([
  [CROP, 'name the messages: --keep'],
  [[...CROP, '--keep', '9-3'], 'is inverted'],
  [[...CROP, '--keep', ''], 'a range is'],
  [['crop', 's.json#1', '--keep', '2'], 'not both'],
  [['crop', 's.json', '--keep', '2'], 'name one with --with'],
])('refuses %j', (args, message) => {
  const home = homeWith();
  expect(txcript(home, args)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(saved(home)).toEqual([]);
});

test('picks, undoes and edits on screen, and then starts the agent', () => {
  const home = homeWith();
  fakeProgram(home, 'pi');
  fakeProgram(home, 'editor', 'sed "s/Fixed/$1/" "$2" > edited; cat edited > "$2"');
  return txcriptInTerminal(home, CROP, { VISUAL: 'editor Mended', EDITOR: 'false' }, async (terminal) => {
    const after = (keys, ...texts) => terminal.press(...keys.split(' ')).then(() => terminal.waitFor(...texts));
    await terminal.waitFor('keeping 9 of 11 messages  3-11');
    await after('j j j j Space', '  3-4,7-11\n', 'dropped 5-6: a call and its result go together');
    await after('u', '  3-11\n');
    await after('U', '  3-4,7-11\n');
    await after(': 9 9 Enter', 'out of bounds');
    await after(': 1 - Enter x Enter', 'keep at least one message');
    await after(': 7 - 1 1 Enter t', '  7-11\n');
    await after('k v k x', '  7-8,11\n');
    await after('g r k e', '  1,7-8,11\n', 'not changed');
    await after('G e', 'edited #11', 'Mended in');
    await after('Enter', 'ran in', 'status 0', RESTORED);
    expect(savedOutline(home)).toEqual([
      'user: Why is the total wrong?',
      'assistant calls Bash',
      'user error: 1 failed',
      expect.stringContaining('Mended in'),
    ]);
  });
});

test.each([
  ['q', 'status 0'],
  ['C-c', 'status 130'],
])('%s saves nothing and restores the terminal; wide text fits', (key, status) => {
  const home = homeWith({ messages: [{ role: 'user', content: CONTROLS + '語🙂'.repeat(60) }, ...SAMPLE.messages] });
  return txcriptInTerminal(home, CROP, {}, async (terminal) => {
    const lines = (await terminal.waitFor('q quit')).split('\n');
    expect(lines).toHaveLength(24);
    expect(lines[1]).toMatch(/^> keep {2}1 user {6}ab1m c語.*…$/);
    expect(stringWidth(lines[1])).toBeLessThanOrEqual(80);
    await terminal.press(key);
    expect(await terminal.waitFor('nothing was saved', status, RESTORED)).not.toContain('q quit');
    expect(saved(home)).toEqual([]);
  });
});
