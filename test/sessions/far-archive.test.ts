import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonl, NOW } from '../support/build';
import { txcript } from '../support/cli';
import { scratchHome } from '../support/scratch';

// What outlasts a compaction, in the middle of an archive too long to be read. Its bulk is holes in the file.

function piLog() {
  const home = scratchHome();
  const path = join(home, 'log.jsonl');
  let count = 0;
  const log = {
    leaf: null as string | null,
    add(record) {
      appendFileSync(path, jsonl({ ...record, id: `e${++count}`, parentId: log.leaf, timestamp: NOW }));
      log.leaf = `e${count}`;
    },
    say: (role, text) => log.add({ type: 'message', message: { role, content: [{ type: 'text', text }] } }),
    call(name, input, content = 'Done') {
      const id = `c${count}`;
      const reply = { role: 'assistant', content: [{ type: 'toolCall', id, name, arguments: input }] };
      log.add({ type: 'message', message: reply });
      log.add({ type: 'message', message: { role: 'toolResult', toolCallId: id, content } });
    },
    skip(megabytes) {
      truncateSync(path, statSync(path).size + megabytes * 1e6);
      appendFileSync(path, '\n');
      // More than is read or parsed before a summary.
      for (let calls = 0; calls < 5; calls++) log.call('look', {}, 'output '.repeat(150_000));
    },
    compact: (summary = 'Summary.') => log.add({ type: 'compaction', summary }),
    run(...args) {
      log.say('user', 'Go on');
      const { status, stdout, stderr } = txcript(home, [args[0], path, ...args.slice(1)]);
      expect(status, stderr).toBe(0);
      return { stdout, isFromEnd: stderr.includes('earlier turns') };
    },
  };
  appendFileSync(path, jsonl({ type: 'session', version: 3, id: 'one', cwd: home, timestamp: NOW }));
  log.say('user', 'The first prompt');
  return log;
}

/** A log with something in the middle of its archive, and something after its summary. */
function around(middle, live = (_log) => {}) {
  const log = piLog();
  log.skip(40);
  middle(log);
  log.skip(40);
  log.compact();
  live(log);
  return log;
}

const plan = (text) => (log) => log.call('ExitPlanMode', { plan: text }, 'User has approved your plan.');
const todo = (content) => (log) => log.call('TodoWrite', { todos: [{ content, status: 'pending' }] });

test('a move keeps a name that was given there', () => {
  const log = around((log) => {
    log.add({ type: 'session_info', name: 'Tax rounding' });
    log.skip(600);
  });
  expect(log.run('convert', '--to', 'claude_code')).toEqual({
    stdout: expect.stringContaining('"customTitle":"Tax rounding"'),
    isFromEnd: true,
  });
});

test.each([
  ['plan', plan],
  ['todo list', todo],
])('a handoff has the %s from there, and not a later one that was rewound', (_, state) => {
  const { stdout } = around((log) => {
    state('Round the total')(log);
    const { leaf } = log;
    state('Drop the table')(log);
    log.leaf = leaf;
  }).run('handoff', '--mode', 'brief');
  expect(stdout).toContain('Round the total');
  expect(stdout).not.toContain('Drop the table');
});

test('a handoff leaves the archive unread where later turns replace its plan and its todo list', () => {
  const both = (text) => (log) => [plan, todo].map((state) => state(text)(log));
  const { stdout, isFromEnd } = around(both('Old work'), both('New work')).run('handoff', '--mode', 'brief');
  expect(isFromEnd).toBe(true);
  expect(stdout).toMatch(/The first prompt.*approved by the user.*New work.*\[pending] New work/s);
  expect(stdout).not.toContain('Old work');
});

test('a handoff keeps the todos from there that a later call only updates', () => {
  const todos = ['Add tax', 'Round the total'].map((content, id) => ({ id, content, status: 'pending' }));
  const { stdout } = around(
    (log) => log.call('TodoWrite', { todos }),
    (log) => log.call('TodoWrite', { todos: [{ id: 0, status: 'completed' }] }),
  ).run('handoff', '--mode', 'brief');
  expect(stdout).toContain('[pending] Round the total');
  expect(stdout).not.toContain('Add tax');
});

test('a handoff of a log too large to read says that its plan is only what came after the summary', () => {
  const { stdout } = around((log) => {
    plan('Old work')(log);
    log.skip(1100);
  }).run('handoff', '--mode', 'brief');
  expect(stdout).toMatch(/plans and todos listed here are those recorded since its last summary.*The first prompt/s);
  expect(stdout).not.toContain('Old work');
});

test('a plan that the agent repeats after its summary keeps its approval, with the archive unread', () => {
  const content = 'A plan file exists from plan mode at: /plan\n\nPlan contents:\n\nRound the total';
  const log = around(plan('Round the total'), (log) => log.add({ type: 'custom_message', content }));
  expect(log.run('handoff', '--mode', 'brief')).toEqual({
    stdout: expect.stringMatching(/approved by the user.*Round the total/s),
    isFromEnd: true,
  });
});

test('a secret that summaries have handed on is masked, however far back it was named', () => {
  const log = piLog();
  log.call('bash', { command: 'cat .env' }, 'DB_PASSWORD=tr0ub4dor77');
  for (let summaries = 0; summaries < 4; summaries++) {
    log.skip(90);
    log.compact('Log in with tr0ub4dor77 on host db42east1.');
  }
  expect(log.run('convert', '--to', 'codex')).toEqual({
    stdout: expect.stringContaining('Log in with [REDACTED:token] on host db42east1.'),
    isFromEnd: true,
  });
});
