import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/cli';
import { FIXTURES } from '../support/fixtures';
import { claudeCode } from './drivers/claude-code';
import { callingTools } from './model/anthropic';
import { inSandbox } from './sandbox';

const session = { id: 'Coupon design' };

const CALLS = [
  ['list_sessions', { from: 'pi' }, 'Coupon design'],
  ['search_sessions', { pattern: 'fixed amounts' }, 'Use fixed amounts.'],
  ['resolve_session', { cwd: '/home/dev/shop', title: 'design' }, '01a2cdba-546d'],
  ['read_session', { ...session, tail: 1 }, 'Fixed amounts it is.'],
  ['session_info', session, '"branches":2'],
  ['list_branches', session, 'Use gift cards.'],
  ['diff_branches', session, 'Gift cards need a ledger.'],
  ['handoff', { ...session, mode: 'brief' }, 'How could we do coupons?'],
  ['replay', session, 'Episode 2: Use fixed amounts.'],
] as const;

test('Claude Code, set up as the manual says, calls every tool and gives its model the replies', () => {
  const protocol = callingTools(
    CALLS.map(([name, input]) => ({ id: `toolu_${name}`, name: `mcp__txcript__${name}`, input })),
  );
  return inSandbox({ ...claudeCode, protocol }, async (box) => {
    cpSync(join(FIXTURES, 'recordings/pi/branched'), box.home, { recursive: true });
    await box.output(['claude', 'mcp', 'add', '--scope', 'user', 'txcript', '--', process.execPath, CLI, 'mcp']);
    await box.output(['claude', '-p', 'What did pi decide?', '--allowedTools', 'mcp__txcript']);
    const results = box.model.calls.flatMap(({ history }) => history.filter(({ kind }) => kind === 'result'));
    for (const [name, , expected] of CALLS) {
      const { text = '', isError } = results.find(({ id }) => id === `toolu_${name}`) ?? {};
      expect([name, isError, text.includes(expected), text.includes('Inert history')], text).toEqual([
        name,
        false,
        true,
        true,
      ]);
    }
  });
});
