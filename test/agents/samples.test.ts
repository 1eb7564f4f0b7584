// Every harness that has no real program here is still a source: its sessions must resume in those that do.
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { harnesses, read } from '../../src';
import { listSessions } from '../../src/node';
import { CLI } from '../support/cli';
import { CORPUS, recordings } from '../support/fixtures';
import { historyOf, lostFrom } from '../support/history';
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
    ref: [sessions.at(-1).id, '--in', join(folder, names[index]), '--from', harness],
  }));
}

const withoutDriver = recordings().filter(({ harness }) => !DRIVERS.some((driver) => driver.harness === harness));
const ownSessions = [...new Map(withoutDriver.map((recording) => [recording.harness, recording])).values()].map(
  ({ harness, scenario, id, home }) => ({
    name: `${harness}/${scenario}`,
    ref: [id, '--from', harness],
    home,
  }),
);
const sessions = [...ownSessions, ...(await Promise.all(harnesses().map(publicSessions))).flat()];

describe.concurrent.each([claudeCode, codex])('in $name', (target) => {
  test.each(sessions)('$name resumes whole', ({ ref, home }) =>
    inSandbox(target, async (box) => {
      if (home) cpSync(home, box.home, { recursive: true });
      const txcript = (...args) => box.output([process.execPath, CLI, ...args, ...ref, '--keep-secrets']);
      const { transcript } = read(await txcript('export'), 'simple');
      const { id } = JSON.parse(await txcript('continue', '--with', target.harness, '--json', '--max-tokens', 'none'));
      const { exit, violations, repairs, history } = await judge(target, box, id);
      const lost = lostFrom({ history: historyOf(transcript), wording: [] }, history);
      expect({ exit, violations, repairs, lost }).toEqual({ exit: 0, violations: [], repairs: [], lost: [] });
    }),
  );
});
