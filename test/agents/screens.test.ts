import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { recordings } from '../support/fixtures';
import { inTerminal } from '../support/tmux';
import { MAIN_AGENTS, move, TARGETS } from './moves';
import { inSandbox } from './sandbox';

const SESSIONS = [
  {
    harness: 'codex',
    title: 'Cart total – café fix',
    shows: ['The cart total is wrong for 3', 'node test.js', 'Add a changelog in', 'Changelog added.'],
  },
  {
    harness: 'claude_code',
    // A session without a title goes by its first prompt.
    title: 'The cart total ignores quantities',
    shows: ['The cart total ignores quantities', 'node check.js', 'Écris une note', 'NOTES.md est prêt'],
  },
  {
    harness: 'pi',
    title: 'The cart total is wrong (prix',
    shows: ['The cart total is wrong (prix', 'node test.js', 'Now note the rule', 'Wrote NOTES.md.'],
  },
];

function sessionsFor(target) {
  const others = SESSIONS.filter(({ harness }) => harness !== target.harness);
  return MAIN_AGENTS.includes(target.harness) ? others : others.slice(0, 1);
}

describe.concurrent('the agent lists a moved session and shows its past', () => {
  for (const target of TARGETS) {
    for (const { harness, title, shows } of sessionsFor(target)) {
      test(`${harness}/basic to ${target.name}`, () =>
        inSandbox(target, async (box) => {
          await target.startSession(box, 'An earlier question.');
          const recording = recordings().find((each) => each.harness === harness && each.scenario === 'basic');
          const id = await move(box, recording, target);

          // The picker comes first, because opening a session by its id can be what gets it listed.
          await inTerminal(target.picker, box, (terminal) => terminal.waitFor(title));
          if (target.list) expect(await target.list(box)).toContain(id);

          // Tall enough for the whole conversation, since most agents keep no scrollback.
          await inTerminal(target.open(id), { ...box, rows: 300 }, async (terminal) => {
            await terminal.waitFor(...shows);
            // An agent can draw the past and then crash on its status line.
            await sleep(1000);
            expect(await terminal.exitCode(), await terminal.capture()).toBeUndefined();
          });
        }));
    }
  }
});
