import { describe, expect, test } from 'vitest';
import { renderHandoff } from '../../src';
import { CLI } from '../support/cli';
import { wordsOf } from '../support/history';
import { SAMPLE, sample } from '../support/sample';
import { inTerminal } from '../support/tmux';
import { claudeCode } from './drivers/claude-code';
import { codex } from './drivers/codex';
import { pi } from './drivers/pi';
import { REPLY } from './model/server';
import { inSandbox } from './sandbox';

describe.concurrent.each([claudeCode, codex, pi])('$name', (driver) => {
  test('starts with a handoff, and sends its model all of it', () =>
    inSandbox(driver, async (box) => {
      const path = box.write('session.json', { ...SAMPLE, cwd: box.cwd });
      const command = [process.execPath, CLI, 'handoff', path, '--to', driver.harness];
      await inTerminal(command, box, (terminal) => terminal.waitFor(REPLY));
      const transcript = sample();
      transcript.meta.cwd = box.cwd;
      const sent = box.model.calls.flatMap(({ history }) => history.map(wordsOf));
      expect(sent).toContainEqual(expect.stringContaining(renderHandoff(transcript).trim()));
    }));
});
