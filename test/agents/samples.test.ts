// Every harness that has no real program here is still a source: its sessions must resume in those that do.
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { harnesses } from '../../src';
import { listSessions } from '../../src/node';
import { loadSession } from '../../src/sessions/load';
import { resolveSession } from '../../src/sessions/resolve';
import { CLI } from '../support/cli';
import { CORPUS, recordings } from '../support/fixtures';
import { historyOf, lostFrom } from '../support/history';
import { hostAt } from '../support/scratch';
import { DRIVERS } from './drivers';
import { claudeCode } from './drivers/claude-code';
import { codex } from './drivers/codex';
import { inSandbox } from './sandbox';
import { judge } from './verdict';

const NO_HOME = { home: '/nonexistent', env: {} };

async function publicSessions(harness) {
  const folder = join(CORPUS, harness, 'public');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name !== 'SOURCES.md') : [];
  const found = await Promise.all(
    names.map((name) => listSessions({ ...NO_HOME, from: harness, in: join(folder, name) })),
  );
  // The last of each file keeps the run short; reading every one is the job of test/corpus.
  return found.map((sessions, index) => ({
    name: `${harness}/public/${names[index]}`,
    harness,
    id: sessions.at(-1).id,
    within: join(folder, names[index]),
  }));
}

const withoutDriver = recordings().filter(({ harness }) => !DRIVERS.some((driver) => driver.harness === harness));
const oneOfEach = new Map(
  withoutDriver.map((recording) => [
    recording.harness,
    { ...recording, name: `${recording.harness}/${recording.scenario}` },
  ]),
);
const sessions = [...oneOfEach.values(), ...(await Promise.all(harnesses().map(publicSessions))).flat()];

describe.concurrent.each([claudeCode, codex])('in $name', (target) => {
  test.each(sessions)('$name resumes whole', ({ harness, id, home, within }) =>
    inSandbox(target, async (box) => {
      if (home) cpSync(home, box.home, { recursive: true });
      const flags = ['--from', harness, '--with', target.harness, '--json', ...(within ? ['--in', within] : [])];
      const host = hostAt(box.home);
      const { session } = await resolveSession(host, id, { from: harness, in: within });
      const { transcript } = await loadSession(host, session);
      const moved = JSON.parse(await box.output([process.execPath, CLI, 'continue', id, ...flags]));
      const { exit, violations, repairs, history } = await judge(target, box, moved.id);
      const lost = lostFrom({ history: historyOf(transcript), wording: [] }, history);
      expect({ exit, violations, repairs, lost }).toEqual({ exit: 0, violations: [], repairs: [], lost: [] });
    }),
  );
});
