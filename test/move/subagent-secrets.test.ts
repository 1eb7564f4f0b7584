import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ask, claudeLog, say, used } from '../support/claude-lines';
import { txcript } from '../support/cli';
import { scratchHome, writeFile } from '../support/scratch';

const [CHILDS, PARENTS] = ['tr0ub4dor77', 'c0rrectH0rse9'];

/** Each of a session and its subagent names one secret, and repeats the other's bare. */
function sessionIn(home) {
  const child = [
    ask(`Log in with ${PARENTS}`),
    ...used('c', 'Bash', { command: 'cat .env' }, `DB_PASSWORD=${CHILDS}`),
    say(`Use ${CHILDS} next.`),
  ];
  writeFile(
    home,
    'logs/s/subagents/agent-a.jsonl',
    claudeLog(...child.map((line) => ({ ...line, isSidechain: true }))),
  );
  const task = { description: 'Look', prompt: `Log in with ${PARENTS}`, subagent_type: 'Explore' };
  const parent = [
    ask(`ADMIN_PASSWORD=${PARENTS}`),
    ...used('t', 'Task', task, `Use ${CHILDS} next.`, { toolUseResult: { agentId: 'a' } }),
    say('Done.'),
  ];
  return writeFile(home, 'logs/s.jsonl', claudeLog(...parent));
}

const textsUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => readFileSync(join(folder, name), 'utf8'));

function expectMasked(text) {
  expect(text).toContain('Use [REDACTED:token] next.');
  expect(text).toContain('Log in with [REDACTED:token]');
  expect(text).not.toMatch(new RegExp(`${CHILDS}|${PARENTS}`));
}

test.each([
  ['codex', '.codex/sessions', 2],
  ['pi', '.pi', 1],
])('a move to %s masks the secrets that a session and its subagent pass to each other', (to, folder, sessions) => {
  const home = scratchHome();
  expect(txcript(home, ['continue', sessionIn(home), '--with', to, '--json']).status).toBe(0);
  const texts = textsUnder(join(home, folder));
  expect(texts).toHaveLength(sessions);
  for (const text of texts) expectMasked(text);
});

test('so does a conversion, which leaves the subagent behind', () => {
  const home = scratchHome();
  const { stdout, stderr } = txcript(home, ['convert', sessionIn(home), '--to', 'codex']);
  expectMasked(stdout);
  expect(stderr).toMatch(/\b1 subagent/);
});
