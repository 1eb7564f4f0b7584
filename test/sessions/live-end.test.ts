import { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { CODECS } from '../../codecs/all-codecs.generated';
import { textOf } from '../../codecs/kit/model/blocks';
import { latestPlan, openTodos } from '../../codecs/kit/model/plan';
import { firstPrompt } from '../../codecs/kit/model/requests';
import { USUAL_REACH } from '../../codecs/kit/stores/live-end';
import { wordSearch } from '../../codecs/kit/stores/word-search';
import { convert } from '../../src';
import { listSessions } from '../../src/catalog/list';
import { workOutOfView } from '../../src/move/arrival/work';
import { continueSession } from '../../src/node/save';
import { TODO_WORDS, withEarlierWork } from '../../src/read/earlier-work';
import { excerptsOf } from '../../src/read/excerpt';
import { isFromEnd, loadSession } from '../../src/read/load';
import { withGoal } from '../../src/views/recent';
import { LIVE, writeArchivedSession } from '../support/archived-sessions';
import { jsonl } from '../support/build';
import { txcript } from '../support/cli';
import { randomFrom } from '../support/mutate';
import * as random from '../support/random-trees';
import { event, header, item, message, writeFork } from '../support/rollout';
import { hostAt, scratchHome, writeFile } from '../support/scratch';

const LOGS = 500 * Number(process.env.TXCRIPT_FUZZ ?? 1);
const now = '2026-01-01T00:00:00.000Z';

/** What the model would get, and what is known of the session. Line numbers are unknown after a gap. */
function liveContextOf({ transcript: { meta, messages } }) {
  const live = messages.filter(({ archived }) => !archived);
  const blocksOf = ({ content }) => content.map(({ line, ...block }) => block);
  return {
    meta: { ...meta, model: undefined },
    messages: live.map((message) => ({ role: message.role, summary: message.summary, content: blocksOf(message) })),
  };
}

/** A host that counts the bytes that are read through it. */
function countingHost(home) {
  const real = hostAt(home);
  const host = {
    ...real,
    bytes: 0,
    async read(path, start, end) {
      const bytes = await real.read(path, start, end);
      host.bytes += bytes.length;
      return bytes;
    },
    async *stream(path) {
      for await (const chunk of real.stream(path)) {
        host.bytes += chunk.length;
        yield chunk;
      }
    },
  };
  return host;
}

const plainLog = (randomLog) => (home, below) => writeFile(home, 'log.jsonl', randomLog(below));

function grokFolder(home, below) {
  for (const [name, text] of Object.entries(random.randomGrokSession(below))) writeFile(home, name, text);
  return home;
}

test.each([
  ['claude_code', plainLog(random.randomClaudeLog)],
  ['codex', plainLog(random.randomCodexLog)],
  ['pi', plainLog(random.randomPiLog)],
  ['omp', plainLog(random.randomPiLog)],
  ['qwen', plainLog(random.randomQwenLog)],
  ['copilot', plainLog(random.randomCopilotLog)],
  ['gemini', plainLog(random.randomGeminiLog)],
  ['kimi', plainLog(random.randomKimiLog)],
  ['grok', grokFolder],
])('%s: a random log has the same live context when it is read from the end', async (harness, write) => {
  const home = scratchHome();
  const host = hostAt(home);
  const counts = { fromEnd: 0, whole: 0 };
  for (let seed = 1; seed <= LOGS; seed++) {
    const below = randomFrom(seed);
    const session = { harness, path: write(home, below) };
    const reach = { lookBack: below(2000), searched: 2 ** 20, leastSkipped: 300 };
    const whole = await loadSession(host, session, { now });
    const read = await loadSession(host, session, { now, fromEnd: true, liveOnly: below(2) === 0 }, reach);
    expect(liveContextOf(read), `seed ${seed}`).toEqual(liveContextOf(whole));
    counts[isFromEnd(read) ? 'fromEnd' : 'whole']++;
  }
  expect(counts.fromEnd).toBeGreaterThan(LOGS / 10);
  expect(counts.whole).toBeGreaterThan(LOGS / 20);
});

/**
 * Turns some of a random log's calls and texts into plans, approvals and todo lists, and puts them past the opening that
 * is always read. Some texts are made so long that a reading for those does not keep them.
 */
function withWork(text: string, below, [planTool, todoTool]) {
  const kinds = new Map();
  function change(key, value) {
    if (typeof value === 'string')
      return value
        .replace(/^(?:say|ask|out|summary) \w*7$/, `$&${'\nand on'.repeat(150)}`)
        .replace(/^say \d*[147](?!\d).*/s, '<proposed_plan>$&</proposed_plan>')
        .replace(/^ask \d*[258]\b/, 'Implement the plan, $&');
    if (!/^(?:bash|look)$/i.test(value?.name) || key === 'functionResponse') return value;
    const id = value.id ?? value.call_id ?? value.toolCallId;
    kinds.set(id, kinds.get(id) ?? below(3));
    const todo = `todo ${id}`;
    const item = { content: todo, step: todo, description: todo, title: todo, status: 'pending' };
    const todos = { update_plan: { plan: [item] }, update_todo: { todos: `- [ ] ${todo}` } }[todoTool] ?? {
      todos: [item],
    };
    const [name, input] = [[todoTool, todos], [planTool, { plan: `plan ${id}` }], []][kinds.get(id)];
    const field = ['input', 'arguments'].find((field) => field in value) ?? 'args';
    return name ? { ...value, name, [field]: typeof value[field] === 'string' ? JSON.stringify(input) : input } : value;
  }
  const lines = text.trim().split('\n');
  const at = lines.findIndex((line) => line.includes('"ask ')) + 1 || 1;
  const moved = (key, value) =>
    /^(?:line|legacyUndoLine)$/.test(key) && value >= at ? value + 60 : change(key, value);
  return lines.map((line) => JSON.parse(line, moved)).toSpliced(at, 0, ...Array(60).fill({ type: 'session' }));
}

const oneLog = (randomLog, tools) => (home, below) =>
  writeFile(home, 'log.jsonl', jsonl(...withWork(randomLog(below), below, tools)));

/** Its commands are plain prompts, since a random rewind could part one from its answer, which Qwen's cannot. */
const qwenLog = (below) => random.randomQwenLog(below).replaceAll('rawCommand', 'other');

/** As in Gemini, its patches invent no prompt, and no rewind parts a summary from the reply that marks it as one. */
function geminiLog(below) {
  const log = random.randomGeminiLog(below);
  const rewinds = Array.from(log.matchAll(/"\$rewindTo":("\w+")/g), ([, id]) => id);
  const partsSummary = rewinds.some((id) => log.includes(`${id},"type":"gemini","content":"Got it.`));
  return partsSummary ? geminiLog(below) : log.replace(/,\{"text":"ask \d+"}/g, '');
}

/** It leaves its base anywhere, and the base goes on. */
function codexFork(home, below) {
  const recordsOf = (name) => {
    const log = random.randomCodexLog(below).replace(/"(c|ask )(?=\d)/g, `$&${name}`);
    return withWork(log, below, ['ExitPlanMode', 'update_plan']).slice(1);
  };
  const [base, own] = [recordsOf('10'), recordsOf('20')];
  const left = base.splice(base.length - below(below(4) ? 5 : base.length + 1));
  return writeFork(home, base, own, { left, isCompressed: below(8) === 0 });
}

test.each([
  ['claude_code', 'log', oneLog(random.randomClaudeLog, ['ExitPlanMode', 'TodoWrite'])],
  ['codex', 'log', oneLog(random.randomCodexLog, ['ExitPlanMode', 'update_plan'])],
  ['codex', 'fork', codexFork],
  ['pi', 'log', oneLog(random.randomPiLog, ['ExitPlanMode', 'TodoWrite'])],
  ['omp', 'log', oneLog(random.randomPiLog, ['ExitPlanMode', 'TodoWrite'])],
  ['qwen', 'log', oneLog(qwenLog, ['exit_plan_mode', 'todo_write'])],
  ['gemini', 'log', oneLog(geminiLog, ['exit_plan_mode', 'write_todos'])],
  ['copilot', 'log', oneLog(random.randomCopilotLog, ['exit_plan_mode', 'update_todo'])],
  ['kimi', 'log', oneLog(random.randomKimiLog, ['ExitPlanMode', 'TodoList'])],
  ['grok', 'folder', grokFolder],
])('%s: a random %s has the same goal, plan and todos when it is read from the end', async (harness, _, write) => {
  const workOf = ({ transcript: { messages } }) => [latestPlan(messages), openTodos(messages)];
  const goalOf = ({ transcript: { messages } }) => firstPrompt(messages);
  const root = scratchHome();
  let fetched = 0;
  for (let seed = 1; seed <= LOGS; seed++) {
    const [below, home] = [randomFrom(seed), join(root, `${seed}`)];
    const [host, session] = [hostAt(home), { harness, path: write(home, below) }];
    const reach = { lookBack: below(2000), searched: 2 ** 20, leastSkipped: 300 };
    const live = await loadSession(host, session, { now, fromEnd: true }, reach);
    if (!isFromEnd(live)) continue;
    const [read, whole] = [await withGoal(host, live), await loadSession(host, session, { now })];
    expect([goalOf(read), workOf(read)], `seed ${seed}`).toEqual([goalOf(whole), workOf(whole)]);
    const forNote = await withEarlierWork(await excerptsOf(host, live), live.transcript.messages, { withNote: true });
    // Turns that stand in for an encrypted summary are in view only as far back as they were read.
    if (live.transcript.messages.some(({ summary }) => summary) || harness !== 'codex')
      expect(workOutOfView(forNote), `seed ${seed}`).toEqual(workOutOfView(whole.transcript.messages));
    if (JSON.stringify(workOf(read)) !== JSON.stringify(workOf(live))) fetched++;
  }
  expect(fetched).toBeGreaterThan(LOGS / 50);
});

test('a plan among the turns that a summary keeps brings back no rewound go-ahead', async () => {
  const home = scratchHome();
  const said = (id, parentId, role, text) => ({
    type: 'message',
    id,
    parentId,
    message: { role, content: [{ type: 'text', text }] },
  });
  const log = jsonl(
    { type: 'session', version: 3, id: 's', cwd: '/shop', timestamp: now },
    said('a', null, 'user', 'Add tax. '.repeat(100)),
    said('b', 'a', 'assistant', '<proposed_plan>Round up</proposed_plan>'),
    said('c', 'b', 'user', 'Implement the plan.'),
    said('d', 'a', 'user', 'Think again.'),
    said('e', 'd', 'assistant', '<proposed_plan>Round down</proposed_plan>'),
    { type: 'compaction', id: 'f', parentId: 'e', summary: 'Tax is planned.', firstKeptEntryId: 'd' },
  );
  const [host, session] = [hostAt(home), { harness: 'pi', path: writeFile(home, 'log.jsonl', log) }];
  const reach = { lookBack: 600, searched: 2 ** 20, leastSkipped: 300 };
  const live = await loadSession(host, session, { now, fromEnd: true }, reach);
  expect(isFromEnd(live)).toBe(true);
  const { messages } = (await withGoal(host, live)).transcript;
  expect(latestPlan(messages)).toEqual({ text: 'Round down', isApproved: false });
  expect(JSON.stringify(messages)).not.toMatch(/Round up|Implement/);
});

const keepsTodos = ({ checkpoint, target }) => checkpoint && target.tools.includes('TodoWrite');

test.each(CODECS.filter(keepsTodos).map(({ id }) => id))('the search knows the name of the todo tool of %s', (to) => {
  const todos = [{ content: 'Add tax', status: 'pending' }];
  const call = { type: 'tool_use', id: 'c1', name: 'TodoWrite', input: { todos } };
  const messages = [
    { role: 'user', content: 'Go' },
    { role: 'assistant', content: [call] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c1', content: 'Done' }] },
  ];
  const text = convert(JSON.stringify({ messages }), 'simple', to);
  expect(TODO_WORDS.filter((word) => text.includes(word))).toHaveLength(1);
});

test.each([
  ['{"type":"compaction"}', true],
  ['{"id": "é", "name": "title"', true],
  ['{"type":"compactions"}', false],
  [JSON.stringify({ text: '{"type":"compaction"}' }), false],
])('the search for words in %s gives %s wherever they lie', (text, isFound) => {
  const holdsWord = wordSearch(['"compaction"', '"title"']);
  for (let before = 0; before < 30; before++) expect(holdsWord(Buffer.from('n'.repeat(before) + text))).toBe(isFound);
});

describe('a Claude Code log', () => {
  const ID = '11111111-2222-4333-8444-555555555555';
  /** Only 300 bytes are searched at each end of the archive. */
  const reach = { lookBack: 1000, searched: 4800, leastSkipped: 1000 };

  /** `middle` lies between long runs of other turns, and `live` after the summary. */
  async function load(middle, live = () => {}, { hasTaskFolder = false } = {}) {
    const records: object[] = [];
    const log = {
      cwd: '/shop',
      leaf: null as string | null,
      unlinked: (record) => records.push(record),
      add(record) {
        const uuid = `u${records.length}`;
        records.push({ parentUuid: log.leaf, ...record, uuid, cwd: log.cwd, sessionId: ID, timestamp: now });
        log.leaf = uuid;
      },
      say: (role, content, more = {}) => log.add({ type: role, message: { role, content }, ...more }),
      call(name, input, content) {
        const id = `c${records.length}`;
        log.say('assistant', [{ type: 'tool_use', id, name, input }]);
        log.say('user', [{ type: 'tool_result', tool_use_id: id, content }]);
      },
    };
    const work = () => Array.from({ length: 20 }, () => log.call('Look', {}, 'output'));
    log.say('user', 'The first prompt');
    work();
    middle(log);
    work();
    log.add({ type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: log.leaf });
    log.say('user', 'Summary.', { isCompactSummary: true });
    live(log);
    const home = scratchHome();
    mkdirSync(join(home, 'projects/-shop'), { recursive: true });
    if (hasTaskFolder) mkdirSync(join(home, 'tasks', ID), { recursive: true });
    const session = { harness: 'claude_code', path: join(home, 'projects/-shop', `${ID}.jsonl`) };
    writeFileSync(session.path, jsonl(...records));
    const read = await loadSession(hostAt(home), session, { liveOnly: true }, reach);
    expect(isFromEnd(read)).toBe(true);
    expect(liveContextOf(read)).toEqual(liveContextOf(await loadSession(hostAt(home), session)));
    return { ...read, text: readFileSync(session.path, 'utf8') };
  }

  const makeTasks = (log) => {
    log.call('TaskCreate', { subject: 'Add tax' }, 'Task #1 created successfully');
    log.call('TaskCreate', { subject: 'Round' }, 'Task #2 created successfully');
    log.call('TaskUpdate', { taskId: '1', status: 'completed' }, 'Updated task #1');
  };

  test('keeps the open tasks of its archive beside the summary', async () => {
    const { transcript } = await load(makeTasks, undefined, { hasTaskFolder: true });
    expect(textOf(transcript.messages[0].content)).toContain('[completed] Add tax\n[pending] Round');
  });

  test('names a task of its archive that a live call updates', async () => {
    const update = (log) => log.call('TaskUpdate', { taskId: '2', status: 'in_progress' }, 'Updated task #2');
    expect(JSON.stringify((await load(makeTasks, update)).transcript)).toContain('"content":"Round"');
  });

  test('keeps a task that was finished on a branch of its archive', async () => {
    const { transcript } = await load(
      (log) => {
        makeTasks(log);
        const { leaf } = log;
        log.call('TaskCreate', { subject: 'Ship' }, 'Task #3 created successfully');
        log.call('TaskUpdate', { taskId: '2', status: 'completed' }, 'Updated task #2');
        log.leaf = leaf;
      },
      undefined,
      { hasTaskFolder: true },
    );
    expect(textOf(transcript.messages[0].content)).toContain('[completed] Round\n[pending] Ship');
  });

  test('resumes where it was moved to in its archive', async () => {
    const { transcript } = await load((log) => {
      log.unlinked({ type: 'relocated', relocatedCwd: '/elsewhere' });
      log.cwd = '/elsewhere';
    });
    expect(transcript.meta.cwd).toBe('/elsewhere');
  });

  test('gives its messages their true bytes, and no line numbers', async () => {
    const { transcript, notes, text } = await load(
      () => {},
      (log) => log.unlinked({ type: 'novel' }),
    );
    const [{ origin, line }] = transcript.messages;
    expect(JSON.parse(text.slice(origin.start, origin.end)).isCompactSummary).toBe(true);
    expect(line).toBeUndefined();
    expect(notes.find(({ code }) => code === 'unknown_record')).not.toHaveProperty('line');
  });
});

test('turns before encrypted summaries are read back to a far summary, and with no budget to the start', async () => {
  const replacement_history = [message('user', 'The goal'), { type: 'compaction', encrypted_content: 'AAAA' }];
  const round = (count) => [
    item(message('assistant', `Round ${count}.`)),
    { type: 'event_msg', payload: { type: 'agent_reasoning', text: 'x'.repeat(12e6) } },
    { type: 'compacted', payload: { message: '', replacement_history } },
  ];
  const home = scratchHome();
  const path = join(home, 'log.jsonl');
  const start = [{ type: 'session_meta', payload: { id: 's', cwd: home } }, item(message('user', 'The goal'))];
  writeFileSync(path, jsonl(...start, ...[1, 2, 3, 4, 5].flatMap(round), item(message('user', 'Go on'))));
  const convert = (...flags) => txcript(home, ['convert', path, '--to', 'pi', ...flags]);
  const saidIn = ({ stdout }) => stdout.match(/(?<="text":")(?:The goal|Round \d|Go on)/g).join();
  const fitted = convert('--max-tokens', '100000');
  expect(saidIn(fitted)).toBe('The goal,Round 3,Round 4,Round 5,Go on');
  expect(fitted.stderr).toContain('earlier turns');
  expect(saidIn(convert())).toBe('The goal,Round 1,Round 2,Round 3,Round 4,Round 5,Go on');
});

test('a handoff reads on from the todos of Codex, whatever record ends the opening of its log', async () => {
  const home = scratchHome();
  const path = join(home, 'log.jsonl');
  const compacted = { type: 'compacted', payload: { message: 'Sum', replacement_history: [message('user', 'Sum')] } };
  const plan = JSON.stringify({ plan: [{ step: 'Add tax', status: 'pending' }] });
  const records = [
    { type: 'session_meta', payload: { id: 's', cwd: '/shop', timestamp: now } },
    item(message('user', 'The goal')),
    ...Array(200).fill(item(message('assistant', 'Working. '.repeat(2000)))),
    compacted,
    item(message('user', 'More')),
    item({ type: 'function_call', call_id: 'c1', name: 'update_plan', arguments: plan }),
    item({ type: 'function_call_output', call_id: 'c1', output: 'Plan updated' }),
    compacted,
    item(message('user', 'Go on')),
  ];
  writeFileSync(path, jsonl(...records));
  const host = countingHost(home);
  const live = await loadSession(host, { harness: 'codex', path }, { fromEnd: true });
  host.bytes = 0;
  const read = await withGoal(host, live);
  expect(isFromEnd(read)).toBe(true);
  expect(openTodos(read.transcript.messages)).toEqual([{ content: 'Add tax', status: 'pending' }]);
  // A search of it all for rewinds, another for todos, and its opening.
  expect(host.bytes).toBeLessThan(statSync(path).size * 3);
  expect(read.transcript.messages[1].origin.start).toBeGreaterThan(3e6);
});

test('a rollback that runs out of turns after an encrypted summary goes on into the archive', async () => {
  const said = (role, text) => item(message(role, text));
  const encrypted = { message: '', replacement_history: [{ type: 'compaction', encrypted_content: 'AAAA' }] };
  const home = scratchHome();
  const log = jsonl(
    header,
    ...['One', 'Two'].flatMap((text) => [said('user', text), said('assistant', 'Done. '.repeat(200))]),
    { type: 'compacted', payload: encrypted },
    said('assistant', 'Taken back'),
    said('user', 'Three'),
    event({ type: 'thread_rolled_back', num_turns: 2 }),
  );
  const session = { harness: 'codex', path: writeFile(home, 'log.jsonl', log) };
  const reach = { lookBack: 0, searched: 2 ** 20, leastSkipped: 300, standIn: 0 };
  const read = await loadSession(hostAt(home), session, { now, liveOnly: true }, reach);
  expect(read.transcript.messages.map(({ content }) => textOf(content).slice(0, 4))).toEqual(['One', 'Done']);
});

describe('a long archive', () => {
  const size = { calls: 600, outputBytes: 100_000 };

  test.each(['pi', 'qwen', 'copilot', 'grok', 'gemini'])('of %s is not held, nor read whole', async (harness) => {
    const home = scratchHome();
    const path = writeArchivedSession(harness, join(home, 'session'), join(home, 'shop'), size);
    const env = { NODE_OPTIONS: '--max-old-space-size=32' };
    const { status, stdout, stderr } = txcript(home, ['convert', path, '--to', 'codex'], { env });
    expect(status, stderr).toBe(0);
    for (const text of LIVE) expect(stdout).toContain(text);
    expect(stdout).not.toContain('of the output');
    expect(stderr).toContain('earlier turns');

    const host = countingHost(home);
    const read = await loadSession(
      host,
      { harness, path },
      { liveOnly: true, now },
      { ...USUAL_REACH, searched: 16e6 },
    );
    // Copilot's summary quotes every prompt, and pi and Gemini write a name only once, so all of their archives are searched.
    const searched = ['copilot', 'pi', 'gemini'].includes(harness) ? statSync(path).size : 0;
    expect(isFromEnd(read)).toBe(true);
    expect(host.bytes).toBeLessThan(searched + (harness === 'copilot' ? 8e6 : 4e6));
    expect(liveContextOf(read)).toEqual(liveContextOf(await loadSession(host, { harness, path }, { now })));
  });

  test.each(['pi', 'qwen', 'copilot', 'grok', 'gemini'])('of %s still gives a handoff its first request', (harness) => {
    const home = scratchHome();
    const path = writeArchivedSession(harness, join(home, 'session'), join(home, 'shop'), { ...size, calls: 200 });
    expect(txcript(home, ['handoff', path]).stdout).toMatch(/Goal \(the first request\)\s+```text\nThe first prompt/);
  });

  test('is read whole for a handoff if its harness has no reader for a part of it', async () => {
    const home = scratchHome();
    const path = writeArchivedSession('grok', join(home, 'session'), home, { ...size, calls: 40 });
    const real = hostAt(home);
    const named = async (id) => ({ ...(await real.harnesses.named(id)), excerpts: undefined });
    const live = await loadSession(real, { harness: 'grok', path }, { fromEnd: true });
    const read = await withGoal({ ...real, harnesses: { named } }, live);
    expect([isFromEnd(live), firstPrompt(read.transcript.messages)]).toEqual([true, 'The first prompt']);
  });

  test('is read after all when a rewind goes far into it', async () => {
    const home = scratchHome();
    const path = writeArchivedSession('pi', home, home, { ...size, calls: 100 });
    const load = (liveOnly) => loadSession(hostAt(home), { harness: 'pi', path }, { liveOnly });
    expect(isFromEnd(await load(true))).toBe(true);
    const again = { type: 'message', id: 'x', parentId: 'e3', message: { role: 'user', content: 'Again' } };
    appendFileSync(path, jsonl(again));
    const rewound = await load(true);
    expect(liveContextOf(rewound)).toEqual(liveContextOf(await load(false)));
    expect(rewound.transcript.messages).toHaveLength(4);
    expect(rewound.transcript.messages.at(-1).origin.end).toBe(statSync(path).size);
  });

  test('is not read to reopen the session in its own agent, and nor is the rest', async () => {
    const home = scratchHome();
    const path = writeArchivedSession('pi', join(home, '.pi/agent/sessions/--x--'), home, { ...size, calls: 10 });
    const [session] = await listSessions(hostAt(home));
    const host = countingHost(home);
    expect(await continueSession(host, session, {})).toMatchObject({ isOriginal: true, path, id: session.id });
    expect(host.bytes).toBeLessThan(100_000);
  });

  test('is skipped inside a ZIP too', async () => {
    const home = scratchHome();
    const path = writeArchivedSession('pi', home, home, { ...size, calls: 40 });
    writeFileSync(join(home, 'a.zip'), zipSync({ 'log.jsonl': readFileSync(path) }, { level: 1 }));
    const load = (path) => loadSession(hostAt(home), { harness: 'pi', path }, { liveOnly: true });
    const zipped = await load(join(home, 'a.zip!/log.jsonl'));
    expect(isFromEnd(zipped)).toBe(true);
    expect(liveContextOf(zipped)).toEqual(liveContextOf(await load(path)));
  });
});

test('a move reads past megabytes of the zeros that a crash leaves, in little memory', () => {
  const home = scratchHome();
  const compacted = { type: 'compacted', payload: { message: 'Sum', replacement_history: [message('user', 'Sum')] } };
  const rest = [item(message('assistant', 'Done. '.repeat(1e5))), compacted, item(message('user', 'Go on'))];
  const log = [jsonl(header, item(message('user', 'Hi'))), '\0'.repeat(8e6), jsonl(...rest)];
  const args = ['convert', writeFile(home, 'log.jsonl', log.join('')), '--to', 'pi'];
  const { status, stdout, stderr } = txcript(home, args, { env: { NODE_OPTIONS: '--max-old-space-size=64' } });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('Go on');
});

test.each([
  ['many outputs', { calls: 600, outputBytes: 100_000 }],
  ['one line', { calls: 1, outputBytes: 40e6 }],
])('a live context of %s that memory cannot hold is refused', (_, size) => {
  const home = scratchHome();
  const path = writeArchivedSession('pi', home, home, size);
  writeFileSync(path, readFileSync(path, 'utf8').replace('"compaction"', '"label"'));
  const env = { NODE_OPTIONS: '--max-old-space-size=48' };
  const { status, stderr } = txcript(home, ['convert', path, '--to', 'codex'], { env });
  expect(stderr).toMatch(/^error: the session does not fit in the 48 MB/);
  expect(status).toBe(1);
});
