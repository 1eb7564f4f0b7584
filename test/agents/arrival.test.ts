import { describe, expect, test, vi } from 'vitest';
import { headlessCommand } from '../../src/move/launch';
import { loadSession } from '../../src/node';
import { nodeSystem } from '../../src/node/system';
import { jsonl } from '../support/build';
import { ask, claudeLog, say, used } from '../support/claude-lines';
import { CLI } from '../support/cli';
import { recordings } from '../support/fixtures';
import { wordsOf } from '../support/history';
import { event, header, item, message } from '../support/rollout';
import { inTerminal } from '../support/tmux';
import { claudeCode } from './drivers/claude-code';
import { codex } from './drivers/codex';
import { opencode, opencode2 } from './drivers/opencode';
import { pi } from './drivers/pi';
import { REPLY } from './model/server';
import { moveWithReport, TARGETS } from './moves';
import { inSandbox } from './sandbox';
import { judge } from './verdict';

const PROMPT = '- Go on, in "two" steps.';

/** What each agent needs in a sandbox, and what shows in its request that it may not change files. */
const AGENTS = {
  claude_code: { args: [], shows: /Plan mode is active/ },
  codex: { args: [], onScreen: ['--no-daemon'], shows: /`sandbox_mode` is `read-only`/ },
  pi: { args: [], shows: /^tools: read grep find ls$/m },
  opencode: { args: [], shows: /Plan mode (is )?active/i },
  opencode2: { args: ['--standalone'], shows: /You are in Plan mode/i },
  gemini: { args: ['--model', 'gemini-3-flash-preview'], shows: /^tools: (?!.*run_shell_command).*exit_plan_mode/m },
  copilot: { args: ['--no-auto-update'], shows: /\[\[PLAN\]\]/ },
  qwen: { args: ['--auth-type', 'openai'], shows: /Plan mode is active/ },
  omp: { args: [], shows: /Plan mode (is )?active/i },
  grok: { args: [], shows: /Plan mode is (still )?active/i },
};
const DRIVEN = TARGETS.filter(({ name }) => name in AGENTS);

const txcript = (...args) => [process.execPath, CLI, 'continue', ...args];
const saved = async (box, ...args) => JSON.parse(await box.output(txcript(...args, '--json')));
const machineOf = ({ env, home, cwd }) => nodeSystem({ env, home, cwd });

/** A session of another agent's in which something was asked for in plan mode. */
function planningSession(box, target) {
  if (target.harness === 'claude_code') {
    const prompt = { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Drop the tables.' }] };
    const records = [
      { type: 'session_meta', payload: { id: 't', cwd: box.cwd } },
      { type: 'turn_context', payload: { collaboration_mode: { mode: 'plan' } } },
      { type: 'response_item', payload: prompt },
    ];
    return box.write('source.jsonl', jsonl(...records));
  }
  const planning = ask('Drop the tables.', { permissionMode: 'plan' });
  return box.write('source.jsonl', claudeLog(ask('Hello.', { cwd: box.cwd }), say('Hi.'), planning));
}

function requestWith(box, prompt) {
  const call = box.model.calls.find(
    ({ tools, history }) => tools.length > 1 && history.some((item) => wordsOf(item).includes(prompt)),
  );
  expect(call?.violations).toEqual([]);
  return `tools: ${call.tools.join(' ')}\n${call.history.map(wordsOf).join('\n')}`;
}

describe.concurrent.each(DRIVEN)('$name', (driver) => {
  const { args, onScreen = [], shows } = AGENTS[driver.name];

  test('starts planning, with the note and the prompt', () =>
    inSandbox(driver, async (box) => {
      const command = txcript(
        planningSession(box, driver),
        '--with',
        driver.harness,
        '--prompt',
        PROMPT,
        '--',
        ...args,
        ...onScreen,
      );
      await inTerminal(command, { ...box, rows: 80 }, async (terminal) => {
        // Gemini CLI answers first, and then opens on the earlier turns.
        await terminal.waitFor(REPLY, ...(driver.name === 'gemini' ? ['Drop the tables.'] : []));
        await vi.waitFor(() => requestWith(box, PROMPT), 30_000);
      });
      const request = requestWith(box, PROMPT);
      expect(request).toMatch(/Drop the tables\..*<injected_context>.*Note from txcript.*is in plan mode.*Go on/s);
      expect(request).toMatch(shows);
    }));

  test('resumes with no screen, and takes the line that adds a server', () =>
    inSandbox(driver, async (box) => {
      const host = machineOf(box);
      const harness = await host.harnesses.named(driver.harness);
      const { id } = await saved(box, planningSession(box, driver), '--with', driver.harness);
      await box.output(await headlessCommand(host, harness, id, { prompt: '- Go on.', args, isPlanning: true }));
      expect(requestWith(box, '- Go on.')).toContain('Drop the tables.');

      const server = { name: 'stock', command: ['node', '-e', 'x', '--port=1'], env: ['LOGIN'], headers: [] };
      // omp adds a server only on its screen.
      if (driver.name === 'omp') return expect(harness.agent.mcp.add(server)).toBeUndefined();
      await box.output(harness.agent.mcp.add(server));
      expect(await harness.agent.mcp.servers(host, box.cwd)).toMatchObject([server]);
    }));
});

test("Codex gets Claude Code's rules in a note, which the next move replaces", async () => {
  await inSandbox(codex, async (box) => {
    box.write('shop/CLAUDE.md', 'Never edit check.js.');
    box.write('.claude/CLAUDE.md', 'A PRIVATE rule.');
    const log = claudeLog(
      ask('How many?', { cwd: box.cwd }),
      ...used('a', 'mcp__stock__level', {}, '3'),
      say('Three.'),
    );
    const first = await saved(box, box.write('source.jsonl', log), '--with', 'codex');
    const { notes, history, violations } = await judge(codex, box, first.id);
    expect(violations).toEqual([]);
    expect(notes).toEqual([expect.stringMatching(/Claude Code.*not set up here: stock.*Never edit check\.js/s)]);
    expect(JSON.stringify(box.model.calls)).not.toContain('PRIVATE');

    await inSandbox(pi, async (next) => {
      next.write('shop/CLAUDE.md', 'Never edit check.js.');
      const second = await saved(next, first.path, '--with', 'pi', '--cwd', next.cwd);
      const again = await judge(pi, next, second.id);
      expect(again.notes).toEqual([expect.stringContaining('in Claude Code, then in Codex')]);
      // pi reads the file itself.
      expect(again.notes[0]).not.toContain('check.js');
      expect(again.history.length).toBe(history.length + 2);
    });
  });
});

/** Each writes some turns, a summary that keeps none of them, and a reply. */
const SUMMARIZED = {
  codex: (cwd, turns) => [
    { ...header, payload: { id: 't', cwd } },
    ...turns.map(([role, text]) => item(message(role, text))),
    { type: 'compacted', payload: { message: 'Sum', replacement_history: [message('user', 'Sum')] } },
    item(message('assistant', 'Half done.')),
  ],
  'codex, encrypted'(cwd, turns) {
    const replacement_history = [message('user', 'Plan it.'), { type: 'compaction', encrypted_content: 'AAAA' }];
    const ending = [
      { type: 'compacted', payload: { message: '', replacement_history } },
      item(message('assistant', 'Half done.')),
    ];
    // So much that a move does not go back past the first summary for readable turns.
    const since = Array(40).fill(event({ type: 'agent_reasoning', text: 'x'.repeat(1e6) }));
    return [...SUMMARIZED.codex(cwd, turns).slice(0, -2), ...ending, ...since, ...ending];
  },
  pi(cwd, turns) {
    const said = ([role, text]) => ({ message: { role, content: [{ type: 'text', text }] } });
    const entries = [...turns.map(said), { type: 'compaction', summary: 'Sum' }, said(['assistant', 'Half done.'])];
    const linked = (entry, at) => ({ type: 'message', id: `e${at}`, parentId: at ? `e${at - 1}` : null, ...entry });
    return [{ type: 'session', version: 3, id: 't', cwd }, ...entries.map(linked)];
  },
};

test.each(Object.keys(SUMMARIZED))('Claude Code gets the plan that was approved long before a summary of %s', (from) =>
  inSandbox(claudeCode, async (box) => {
    const turns = [
      ['user', 'Plan it.'],
      ['assistant', '<proposed_plan>Use Postgres.</proposed_plan>'],
      ['user', 'Implement the plan.'],
      ...Array(500).fill(['assistant', 'Working. '.repeat(10_000)]),
    ];
    const log = jsonl(...SUMMARIZED[from](box.cwd, turns));
    const { id } = await saved(box, box.write('source.jsonl', log), '--with', 'claude_code');
    const { notes, violations } = await judge(claudeCode, box, id);
    expect(violations).toEqual([]);
    expect(notes).toEqual([expect.stringContaining('<approved_plan>\nUse Postgres.')]);
  }),
);

const OWN_VIEW = {
  codex: (box, id) => codex.resume(box, id, 'And you?').then(() => requestWith(box, 'And you?')),
  opencode: (box, id) => box.output(['opencode', 'export', id]),
  opencode2: (box, id) => box.output(['opencode', 'session', 'export', '--standalone', id]),
};

test.concurrent.each([claudeCode, codex, opencode, opencode2])(
  'subagents are children in $name, and not in its picker',
  (driver) =>
    inSandbox(driver, async (box) => {
      if (driver.mendsOnFirstStart) await driver.startSession(box, 'An earlier question.');
      const from = driver === claudeCode ? 'opencode' : 'claude_code';
      const recording = recordings().find(({ harness, scenario }) => harness === from && scenario === 'subagent');
      const { id } = await moveWithReport(box, recording, driver);
      const { meta, subagents } = (await loadSession(id, { env: box.env, home: box.home })).transcript;
      const [{ transcript: child, call_id }] = subagents;
      expect(call_id).toBeTruthy();
      if (driver.list) {
        const listed = await driver.list(box);
        expect([listed.includes(id), listed.includes(child.meta.id)]).toEqual([true, false]);
        expect(await OWN_VIEW[driver.name](box, child.meta.id)).toContain('name one bug');
      } else {
        const screen = await inTerminal(driver.picker, box, (terminal) => terminal.waitFor(meta.title));
        expect(screen).not.toMatch(/Read TODO.txt and report|@general/);
      }
      expect((await judge(driver, box, id)).violations).toEqual([]);
    }),
);
