import { appendFileSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ARRIVAL_HEADING } from '../../codecs/kit/model/arrival-note';
import { leftArchive } from '../../src/read/load';
import { jsonl } from '../support/build';
import { txcript } from '../support/cli';
import { event, header, item, message, zstd } from '../support/rollout';
import { scratchHome, writeFile } from '../support/scratch';

// The work that a summary put out of view, in a rollout that is read from its end.

const said = (role, text) => item(message(role, text));
const call = (name, input, output, call_id = `${name}${output.length}`) => [
  item({ type: 'function_call', name, call_id, arguments: JSON.stringify(input) }),
  item({ type: 'function_call_output', call_id, output }),
];
const proposed = (plan) => [said('user', 'Plan it.'), said('assistant', `<proposed_plan>${plan}</proposed_plan>`)];
const GO_AHEAD = 'Implement the plan.';
const approved = (plan) => [...proposed(plan), said('user', GO_AHEAD)];
const todo = (step) => call('update_plan', { plan: [{ step, status: 'pending' }] }, 'Plan updated', step);
const rollback = (num_turns) => event({ type: 'thread_rolled_back', num_turns });

function compacted(...kept) {
  const replacement_history = [...kept, 'So far.'].map((text) => message('user', text));
  return { type: 'compacted', payload: { message: 'So far.', replacement_history } };
}

/** A number among the records stands for 3 MB of work around a hole of so many megabytes. */
function rollout(...records) {
  const home = scratchHome();
  const path = writeFile(home, 'log.jsonl', jsonl({ ...header, payload: { id: 't', cwd: join(home, 'shop') } }));
  const opening = Array(100).fill([said('user', 'Hello.'), said('assistant', 'Working. '.repeat(5000))]);
  for (const record of [...opening, ...records, said('user', 'Go on.')].flat()) {
    if (typeof record === 'number') {
      const work = (ids) => jsonl(...ids.flatMap((id) => call('look', {}, 'output '.repeat(150_000), `c${id}`)));
      appendFileSync(path, work([1]));
      truncateSync(path, statSync(path).size + record * 1e6);
      appendFileSync(path, `\n${work([2, 3])}`);
    } else appendFileSync(path, jsonl(record));
  }
  function run(...args) {
    const { status, stdout, stderr } = txcript(home, args, { env: { NODE_OPTIONS: '--max-old-space-size=64' } });
    expect(status, stderr).toBe(0);
    return stdout;
  }
  return {
    path,
    handoff: () => run('handoff', path, '--mode', 'brief'),
    note() {
      const saved = JSON.parse(run('continue', path, '--with', 'pi', '--json'));
      expect(leftArchive(saved.report.notes)).toBe(true);
      const text = readFileSync(saved.path, 'utf8');
      return text.slice(text.lastIndexOf(ARRIVAL_HEADING));
    },
  };
}

test('the note has the plan and the todos from before the summary, in a log of any size', () => {
  const log = rollout(5000, compacted(), approved('Use Postgres.'), todo('Add VAT'), 10, compacted());
  expect(log.note()).toMatch(/<approved_plan>\\nUse Postgres\.\\n.*\[pending] Add VAT/);
});

test('the note has those from before the turns that stand in for encrypted summaries', () => {
  const replacement_history = [message('user', GO_AHEAD), { type: 'compaction', encrypted_content: 'AAAA' }];
  const encrypted = { type: 'compacted', payload: { message: '', replacement_history } };
  const recent = Array(40).fill(event({ type: 'agent_reasoning', text: 'x'.repeat(1e6) }));
  const reply = said('assistant', 'Working.');
  const log = rollout(approved('Use Postgres.'), 100, todo('Add VAT'), 1, encrypted, reply, recent, encrypted);
  expect(log.note()).toMatch(/<approved_plan>\\nUse Postgres\.\\n.*\[pending] Add VAT/);
});

test('both have the todos of a script that runs many commands before it answers', () => {
  const input = 'await tools.update_plan({plan: [{step: "Add VAT", status: "pending"}]}); await checkAll();';
  const ran = (id) =>
    event({ type: 'item_completed', item: { type: 'CommandExecution', id, command: ['ls'], exit_code: 0 } });
  const script = [
    item({ type: 'custom_tool_call', call_id: 's', name: 'exec', input }),
    ...[...'abcdefgh'].map(ran),
    item({ type: 'custom_tool_call_output', call_id: 's', output: 'Script completed\nWall time 1 seconds\nOutput:\n' }),
  ];
  const log = rollout(todo('Old work'), 20, script, 1, compacted());
  for (const text of [log.note(), log.handoff()]) expect(text).toContain('[pending] Add VAT');
});

test('neither has those that a rollback took back', () => {
  const kept = [...approved('Use Postgres.'), ...todo('Add VAT')];
  const log = rollout(
    100,
    compacted(),
    kept,
    200,
    approved('Drop it.'),
    todo('Drop more'),
    0,
    rollback(2),
    compacted(),
  );
  for (const text of [log.note(), log.handoff()]) {
    expect(text).toMatch(/Use Postgres.*Add VAT/s);
    expect(text).not.toContain('Drop');
  }
});

test.each([
  ['its approval is in view', [GO_AHEAD]],
  ['no later turn speaks of them', []],
])('both have a plan and todos from any distance where %s, and hold none of the turns since', (_, kept) => {
  const work = Array.from({ length: 25 }, () => [said('user', 'More.'), 50, rollback(1), compacted(...kept)]);
  const log = rollout(approved('Use Postgres.'), todo('Add VAT'), ...work);
  expect(log.note()).toMatch(/<approved_plan>\\nUse Postgres.*Add VAT/);
  expect(log.handoff()).toMatch(/approved by the user.*Use Postgres.*Add VAT/s);
});

test('an approval that is still in view does not count for a later plan', () => {
  const log = rollout(approved('Use Postgres.'), 20, proposed('Drop it.'), compacted(GO_AHEAD, 'Plan it.'));
  expect(log.note()).not.toContain('Drop it');
  expect(log.handoff()).toContain('Drop it');
  expect(log.handoff()).not.toContain('approved by the user');
});

test('both carry on what only a note from before the summary held', () => {
  const quotes = '<approved_plan>\nUse Postgres.\n</approved_plan>\nStill open on the todo list:\n[pending] Add VAT';
  const home = scratchHome();
  const note = { type: 'text', injected: true, text: `${ARRIVAL_HEADING}\nThe work so far was done in pi.\n${quotes}` };
  const messages = [{ role: 'user', content: [{ type: 'text', text: 'Hello.' }, note] }];
  const moved = txcript(home, ['convert', writeFile(home, 'a.json', JSON.stringify({ messages })), '--to', 'codex']);
  const records = moved.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ type }) => type === 'response_item');
  const log = rollout(100, compacted(), records, 200, compacted());
  expect(log.note()).toMatch(/done in pi, then in Codex.*Use Postgres.*Add VAT/);
  expect(log.handoff()).toContain('[pending] Add VAT');
});

test('the note masks a secret in the plan that only turns far from it name', () => {
  const named = (line) => call('shell', { command: 'cat .env' }, line);
  const plan = approved('Swap tr0ub4dor22 for tr0ub4dor33 on db42east1');
  const log = rollout(
    100,
    named('DB_PASSWORD=tr0ub4dor22'),
    5,
    compacted(),
    plan,
    5,
    named('API_TOKEN=tr0ub4dor33'),
    5,
    compacted(),
  );
  expect(log.note()).toMatch(/Never write one.*Swap \[REDACTED:\w+] for \[REDACTED:\w+] on db42east1/);
});

test('the note masks an id in a far plan that a live turn names as a secret', () => {
  const key = '7c9e6679-7425-40de-944b-e07fc1f90ae7';
  const named = (line) => call('shell', { command: 'cat .env' }, line);
  const log = rollout(
    approved(`Rotate ${key}`),
    300,
    named('PASSWORD=tr0ub4dor'),
    compacted(GO_AHEAD),
    named(`API_KEY=${key}`),
  );
  expect(log.note()).toContain('Rotate [REDACTED');
});

test.each([
  ['plan_exit', {}, 5],
  ['plan_exit', {}, 200],
  ['exit_plan_mode', { summary: 'In short.' }, 200],
])('both have the text of a file that %s with %j put to the user %i MB later', (tool, input, distance) => {
  const file = call('Write', { file_path: '/shop/plans/db.md', content: 'Use Postgres.' }, 'Written');
  const log = rollout(file, distance, call(tool, input, 'Approved.'), todo('Add VAT'), 1, compacted());
  expect(log.note()).toContain('<approved_plan>\\nUse Postgres.');
  expect(log.handoff()).toMatch(/approved by the user.*Use Postgres/s);
});

test('the note has the plan of a compressed rollout whose archive memory cannot hold', () => {
  const work = (at) => [call('look', {}, 'output '.repeat(150_000), `c${at}`), compacted()].flat();
  const log = rollout(approved('Use Postgres.'), ...Array.from({ length: 60 }, (_, at) => work(at)));
  writeFileSync(log.path, zstd(readFileSync(log.path), 2 ** 17));
  expect(log.note()).toContain('<approved_plan>\\nUse Postgres.');
});
