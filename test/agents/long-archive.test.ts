// A session that was read from its end, as a real agent finds and resumes it.
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonl, NOW } from '../support/build';
import { CLI } from '../support/cli';
import { item, message, writeFork } from '../support/rollout';
import { claudeCode } from './drivers/claude-code';
import { inSandbox } from './sandbox';
import { judge } from './verdict';

test('Claude Code resumes a long session of pi by the name from the middle of its archive', () =>
  inSandbox(claudeCode, async (box) => {
    const path = box.write('long.jsonl', jsonl({ type: 'session', version: 3, id: 's', cwd: box.cwd, timestamp: NOW }));
    let count = 0;
    const add = (record) =>
      appendFileSync(
        path,
        jsonl({ ...record, parentId: count ? `e${count}` : null, id: `e${++count}`, timestamp: NOW }),
      );
    const say = (role, text) => add({ type: 'message', message: { role, content: [{ type: 'text', text }] } });
    function archive() {
      for (let turns = 0; turns < 400; turns++) {
        say('user', 'Old request');
        say('assistant', 'Old reply. '.repeat(10_000));
      }
    }
    archive();
    add({ type: 'session_info', name: 'Tax rounding' });
    archive();
    add({ type: 'compaction', summary: 'The total is rounded.' });
    say('user', 'Now add tax');
    say('assistant', 'Tax is added.');
    await box.output([process.execPath, CLI, 'continue', path, '--with', 'claude_code', '--json']);
    const { exit, violations, history } = await judge(claudeCode, box, 'Tax rounding');
    expect({ exit, violations }).toEqual({ exit: 0, violations: [] });
    expect(JSON.stringify(history)).toMatch(/The total is rounded.*Now add tax.*Tax is added/);
    expect(JSON.stringify(history)).not.toContain('Old re');
  }));

test("Claude Code's model gets no secret that only the compressed base of a Codex fork names", () =>
  inSandbox(claudeCode, async (box) => {
    const summary = 'Logged in with tr0ub4dor77 as asked.';
    const path = writeFork(
      box.cwd,
      [item(message('user', 'Log in')), item(message('user', 'DB_PASSWORD=tr0ub4dor77'))],
      [
        { type: 'compacted', payload: { message: summary, replacement_history: [message('user', summary)] } },
        item(message('user', 'Now add tax')),
        item(message('assistant', 'Tax is added.')),
      ],
      { isCompressed: true },
    );
    const moved = await box.output([process.execPath, CLI, 'continue', path, '--with', 'claude_code', '--json']);
    const { exit, violations, history } = await judge(claudeCode, box, JSON.parse(moved).id);
    expect({ exit, violations }).toEqual({ exit: 0, violations: [] });
    expect(JSON.stringify(history)).toMatch(/Logged in with \[REDACTED:token] as asked.*Tax is added/);
    expect(JSON.stringify(history)).not.toContain('tr0ub4dor');
  }));
