import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { continueSession, listSessions, loadSession, saveSession } from '../../src/node';
import { codesOf, outline, transcriptFrom, user } from '../support/build';
import { filesIn, scratchHome } from '../support/scratch';
import { GITHUB_TOKEN } from '../support/secrets';

const machine = (...recordings) => ({ home: scratchHome(...recordings), env: {} });

test('a session is listed, loaded, saved into another agent and found there', async () => {
  const here = machine('claude_code/basic');
  const [session] = await listSessions(here);
  const saved = await saveSession(await loadSession(session, here), 'pi', here);
  expect(saved).toMatchObject({
    harness: 'pi',
    command: ['pi', '--session', saved.id],
    report: { from: 'claude_code' },
  });
  expect(outline((await loadSession(`${saved.id}#1`, here)).transcript)).toEqual([`user: ${session.title}`]);
});

test('loading and saving unchanged is byte-exact, and a change is never lost to that', async () => {
  const here = machine('claude_code/subagent');
  const loaded = await loadSession('7772', here);
  await saveSession(loaded, 'claude', { ...here, out: join(here.home, 'same') });
  expect(filesIn(join(here.home, 'same'))).toEqual(filesIn(join(here.home, '.claude')));
  loaded.transcript.messages[0].content = [{ type: 'text', text: 'Rewritten.' }];
  const { path } = await saveSession(loaded, 'claude', { ...here, out: join(here.home, 'changed') });
  expect(readFileSync(path, 'utf8')).toContain('Rewritten.');
});

test('saving masks nothing unasked, and continuing masks by default', async () => {
  const here = machine();
  const saved = await saveSession(transcriptFrom([user(GITHUB_TOKEN)]), 'pi', here);
  expect(readFileSync(saved.path, 'utf8')).toContain(GITHUB_TOKEN);
  const moved = await continueSession(saved.id, { ...here, with: 'claude' });
  expect(readFileSync(moved.path, 'utf8')).not.toContain('ghp_');
  expect(codesOf(moved.report.notes)).toContain('secret_masked');
});

test('the variables of each agent move its store', async () => {
  const { home } = machine('claude_code/basic', 'codex/basic');
  const env = { HOME: scratchHome(), CLAUDE_CONFIG_DIR: join(home, '.claude'), CODEX_HOME: join(home, '.codex') };
  expect((await listSessions({ env })).map(({ harness }) => harness)).toEqual(['claude_code', 'codex']);
});
