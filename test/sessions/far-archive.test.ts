import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { noteText } from '../../src/move/arrival/note';
import { withCache } from '../../src/node/system';
import { withEarlierWork } from '../../src/read/earlier-work';
import { excerptsOf } from '../../src/read/excerpt';
import { loadSession } from '../../src/read/load';
import { jsonl, NOW } from '../support/build';
import { txcript } from '../support/cli';
import { hostAt, scratchHome, writeFile } from '../support/scratch';

// What outlasts a compaction, in the middle of an archive too long to be read. Its bulk is holes in the file.

function piLog(prompt = 'The first prompt') {
  const home = scratchHome();
  const path = join(home, '.pi/agent/sessions/--shop--/log.jsonl');
  mkdirSync(dirname(path), { recursive: true });
  let count = 0;
  const log = {
    home,
    path,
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
  log.say('user', prompt);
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

const EMPTY_NOTE = { oldDirectories: [], tools: [], servers: [], readers: [], rules: [], todos: [] };

const plan = (text) => (log) => log.call('ExitPlanMode', { plan: text }, 'User has approved your plan.');
const todo = (content) => (log) => log.call('TodoWrite', { todos: [{ content, status: 'pending' }] });

test('a move keeps a name that was given there', () => {
  const log = around((log) => {
    log.add({ type: 'session_info', name: 'Tax rounding' });
    log.skip(4400);
  });
  expect(log.run('convert', '--to', 'claude_code')).toEqual({
    stdout: expect.stringContaining('"customTitle":"Tax rounding"'),
    isFromEnd: true,
  });
  expect(JSON.parse(txcript(log.home, ['list', '--all', '--json']).stdout)).toMatchObject([{ title: 'Tax rounding' }]);
});

test.each([1, 40])('a listing has the last name from between stretches of %i MB, as they come', (megabytes) => {
  const log = piLog();
  const titleAfter = (name) => {
    log.skip(megabytes);
    if (name !== undefined) log.add({ type: 'session_info', name });
    log.skip(megabytes);
    return JSON.parse(txcript(log.home, ['list', '--all', '--json']).stdout)[0].title;
  };
  expect([undefined, 'Tax', undefined, 'Rounding', ''].map(titleAfter)).toEqual([
    'The first prompt',
    'Tax',
    'Tax',
    'Rounding',
    'The first prompt',
  ]);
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

test.each([
  ['at once', () => {}],
  [
    'after a summary',
    (log) => {
      for (let calls = 0; calls < 100; calls++) log.call('look', {});
      log.compact();
    },
  ],
  [
    'after over a gigabyte',
    (log) => {
      for (let calls = 0; calls < 100; calls++) log.call('look', {});
      log.skip(1300);
    },
  ],
])('a handoff has the first request as the user corrected it %s', (_, work) => {
  const log = piLog('Drop the table');
  work(log);
  log.leaf = null;
  log.say('user', 'Round the total');
  log.skip(40);
  log.compact();
  const { stdout, isFromEnd } = log.run('handoff', '--mode', 'brief');
  expect(isFromEnd).toBe(true);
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

test('a handoff of a log of any size has its last plan and todos that were not rewound', () => {
  const log = piLog();
  todo('Old work')(log);
  log.skip(3000);
  log.compact();
  plan('Round the total')(log);
  todo('Add tax')(log);
  const { leaf } = log;
  log.skip(200);
  log.compact();
  plan('Drop the table')(log);
  log.leaf = leaf;
  log.skip(40);
  log.compact();
  const { stdout, isFromEnd } = log.run('handoff', '--mode', 'brief');
  expect(isFromEnd).toBe(true);
  expect(stdout).toMatch(/The first prompt.*approved by the user.*Round the total.*\[pending] Add tax/s);
  expect(stdout).not.toContain('Old work');
});

test.each([
  ['read', true],
  ['write', false],
])('a session that arrived in plan mode far back, and has called %s since, is still in it: %s', (tool, isPlanning) => {
  const log = around((log) => {
    const content = noteText({ ...EMPTY_NOTE, agents: ['Codex'], isPlanning: true });
    log.add({ type: 'custom_message', content });
    log.skip(40);
    log.call(tool, { path: '/shop/tax.js', content: '' });
  });
  const { path } = JSON.parse(log.run('continue', '--with', 'codex', '--json').stdout);
  const moved = readFileSync(path, 'utf8');
  expect(moved).toContain('done in Codex, then in pi');
  expect(moved.includes('The session is in plan mode')).toBe(isPlanning);
});

test('a handoff has the todos that only a reminder from Claude Code held', () => {
  const log = around((log) => log.add({ type: 'custom_message', content: '[Todo list]\n[pending] Add tax' }));
  expect(log.run('handoff', '--mode', 'brief').stdout).toContain('[pending] Add tax');
});

const SMALL_HEAP = { env: { NODE_OPTIONS: '--max-old-space-size=64' } };

test.each([
  ['nothing was', () => {}],
  [
    'a later plan was',
    (log) => {
      const { leaf } = log;
      plan('Drop the table')(log);
      log.leaf = leaf;
    },
  ],
])('a move and a handoff have a plan from before more output than memory holds, where %s rewound', (_, rewind) => {
  const log = piLog();
  plan('Round the total')(log);
  for (let stretches = 0; stretches < 20; stretches++) log.skip(0);
  log.compact();
  rewind(log);
  log.skip(0);
  log.compact();
  log.say('user', 'Go on');
  const run = (...args) => txcript(log.home, args, SMALL_HEAP).stdout;
  const moved = readFileSync(JSON.parse(run('continue', log.path, '--with', 'codex', '--json')).path, 'utf8');
  for (const text of [moved, run('handoff', log.path)]) {
    expect(text).toMatch(/approved.*Round the total/s);
    expect(text).not.toContain('Drop the table');
  }
});

test('a move from Gemini has a plan from before more output than memory holds', () => {
  const home = scratchHome();
  const said = (id, type, content) => ({ id, type, content, timestamp: NOW });
  const work = Array.from({ length: 100 }, (_, at) => said(`m${at}`, 'gemini', 'output '.repeat(150_000)));
  const records = [
    { sessionId: 'one', projectHash: 'hash', startTime: NOW },
    said('ask', 'user', 'Plan it.'),
    said('plan', 'gemini', '<proposed_plan>Round the total</proposed_plan>'),
    said('go', 'user', 'Implement the plan.'),
    ...work,
    {
      $set: {
        messages: [
          said('sum', 'user', '<state_snapshot>So far</state_snapshot>'),
          said('ok', 'gemini', 'Got it. Thanks for the additional context!'),
        ],
      },
    },
    said('on', 'user', 'Go on'),
  ];
  const args = ['continue', writeFile(home, 'log.jsonl', jsonl(...records)), '--with', 'codex', '--json'];
  const { stdout, stderr } = txcript(home, args, SMALL_HEAP);
  expect(stdout, stderr).toContain('earlier_turns_left');
  expect(readFileSync(JSON.parse(stdout).path, 'utf8')).toContain('<approved_plan>\\nRound the total');
});

test('a move is refused, and does not lose its plan, if memory cannot hold even the short turns since', () => {
  const log = piLog();
  plan('Round the total')(log);
  for (let turns = 0; turns < 50_000; turns++) log.add({ type: 'custom_message', content: 'Working. '.repeat(100) });
  log.compact();
  log.say('user', 'Go on');
  const { status, stderr } = txcript(log.home, ['continue', log.path, '--with', 'codex', '--json'], SMALL_HEAP);
  expect([status, stderr]).toEqual([1, expect.stringContaining('does not fit in the 64 MB')]);
  expect(existsSync(join(log.home, '.codex'))).toBe(false);
});

test('a later search for a plan reads only what the log has grown by, however much that is', async () => {
  const log = piLog();
  log.skip(1000);
  const host = withCache(hostAt(log.home), true);
  async function bytesRead() {
    log.skip(100);
    log.compact();
    log.say('user', 'Go on');
    let bytes = 0;
    async function read(...range) {
      const chunk = await host.read(...range);
      bytes += chunk.length;
      return chunk;
    }
    const live = await loadSession(host, { harness: 'pi', path: log.path }, { liveOnly: true });
    await withEarlierWork(await excerptsOf({ ...host, read }, live), live.transcript.messages, { withNote: true });
    return bytes;
  }
  expect(await bytesRead()).toBeGreaterThan(1e9);
  expect(await bytesRead()).toBeLessThan(150e6);
});

test('a handoff masks a secret in its first request, its plan or its todos that only the turns beside those name', () => {
  const log = piLog('Log in with tr0ub4dor11');
  log.call('bash', { command: 'DB_PASSWORD=tr0ub4dor11 ./log-in' });
  log.skip(300);
  log.call('bash', { command: 'cat .env' }, 'DB_PASSWORD=tr0ub4dor22\nAPI_TOKEN=tr0ub4dor33');
  plan('Use tr0ub4dor22 on db42east1')(log);
  todo('Rotate tr0ub4dor33')(log);
  log.skip(300);
  log.compact();
  const { stdout, isFromEnd } = log.run('handoff', '--mode', 'brief');
  expect(isFromEnd).toBe(true);
  expect(stdout).toMatch(/Log in with \[REDACTED.*Use \[REDACTED:\w+] on db42east1.*Rotate \[REDACTED/s);
  expect(stdout).not.toContain('tr0ub4dor');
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

test('a listing has the title that Gemini gave a session before it went on', () => {
  const home = scratchHome();
  const folder = join(home, '.gemini/tmp/shop/chats');
  const turns = (from) =>
    Array.from({ length: 300 }, (_, at) => ({
      id: `m${from + at}`,
      type: at % 2 ? 'gemini' : 'user',
      content: 'Go on. '.repeat(100),
      timestamp: NOW,
    }));
  const header = { sessionId: 'one', projectHash: 'hash', startTime: NOW };
  mkdirSync(folder, { recursive: true });
  const records = [header, ...turns(0), { $set: { summary: 'Tax rounding' } }, ...turns(300)];
  appendFileSync(join(folder, 'session-2026-01-01T00-00-one.jsonl'), jsonl(...records));
  expect(JSON.parse(txcript(home, ['list', '--all', '--json']).stdout)).toMatchObject([{ title: 'Tax rounding' }]);
});
