import { jsonl } from './build';

type Random = (limit: number) => number;

const timeAt = (index: number) => new Date(Date.UTC(2026, 0, 1, 0, 0, index)).toISOString();

/** Builds a log whose records name their parents, now and then going back to an earlier one or to one never written. */
function treeLog(random: Random, link, turns: ((tree) => void)[]) {
  const records: object[] = [];
  const parents = new Map<string, string | null>();
  const tree = {
    leaf: null as string | null,
    count: () => records.length,
    /** A record up to `most` steps above the leaf. */
    above(most: number) {
      let id = tree.leaf;
      for (let steps = random(most); id && steps > 0; steps--) id = parents.get(id) ?? id;
      return id;
    },
    add(record, id = `r${records.length}`) {
      records.push({ ...link(id, tree.leaf), timestamp: timeAt(records.length), ...record });
      if (!parents.has(id)) parents.set(id, tree.leaf);
      tree.leaf = id;
      return id;
    },
    addUnlinked: (record) => records.push(record),
  };
  for (let left = 5 + random(40); left > 0; left--) {
    const dice = random(40);
    if (dice < 3) tree.leaf = tree.above(6);
    else if (dice === 3 && parents.size > 0) tree.leaf = [...parents.keys()][random(parents.size)];
    else if (dice === 4) tree.leaf = `missing${left}`;
    else if (dice === 5 && random(2)) tree.leaf = null;
    turns[random(turns.length)](tree);
  }
  return records;
}

export function randomPiLog(random: Random): string {
  const said = (tree, role, content, more = {}) => tree.add({ type: 'message', message: { role, content, ...more } });
  const talk = (tree) => {
    said(tree, 'user', `ask ${tree.count()}`);
    said(tree, 'assistant', [{ type: 'text', text: `say ${tree.count()}` }], { model: `m${tree.count()}` });
  };
  const work = (tree) => {
    const ids = [0, 1].slice(random(2)).map((n) => `c${tree.count()}_${n}`);
    const calls = ids.map((id) => ({ type: 'toolCall', id, name: 'bash', arguments: { command: id } }));
    said(tree, 'assistant', calls);
    for (const toolCallId of ids) said(tree, 'toolResult', `out ${toolCallId}`, { toolCallId });
  };
  const records = treeLog(random, (id, parentId) => ({ type: '', id, parentId }), [
    talk,
    talk,
    work,
    work,
    (tree) => tree.add({ type: 'compaction', summary: `summary ${tree.count()}`, firstKeptEntryId: tree.above(6) }),
    (tree) => tree.add({ type: 'branch_summary', summary: `aside ${tree.count()}` }),
    (tree) => tree.add({ type: 'session_info', name: `title ${tree.count()}` }),
    (tree) =>
      tree.add({ type: 'context_edit', targetId: tree.above(9), replacement: random(2) ? { content: 'cut' } : null }),
  ]);
  return jsonl({ type: 'session', version: 3, id: 's', cwd: '/shop', timestamp: timeAt(0) }, ...records);
}

export function randomQwenLog(random: Random): string {
  const sent: object[] = [];
  const said = (tree, type, parts, id?) => {
    const message = { role: type === 'assistant' ? 'model' : 'user', parts };
    sent.push(message);
    return tree.add({ type, message, model: type === 'assistant' ? `m${tree.count()}` : undefined }, id);
  };
  const system = (tree, subtype, systemPayload) => tree.add({ type: 'system', subtype, systemPayload });
  const talk = (tree) => {
    said(tree, 'user', [{ text: `ask ${'!'.repeat(tree.count())}` }]);
    const id = said(tree, 'assistant', [{ text: `say ${'!'.repeat(tree.count())}` }]);
    if (random(4) > 0) return;
    said(tree, 'assistant', [{ text: ' and more' }], id);
    sent.push({ role: 'model', parts: sent.splice(-2).flatMap(({ parts }) => parts) });
  };
  const work = (tree) => {
    const ids = [0, 1].slice(random(2)).map((n) => `c${tree.count()}_${n}`);
    const calls = ids.map((id) => ({ functionCall: { id, name: 'look', args: {} } }));
    said(tree, 'assistant', calls);
    for (const id of ids.toReversed())
      said(tree, 'tool_result', [{ functionResponse: { id, name: 'look', response: { output: `out ${id}` } } }]);
  };
  const records = treeLog(random, (uuid, parentUuid) => ({ uuid, parentUuid, sessionId: 's' }), [
    talk,
    talk,
    work,
    work,
    (tree) => {
      const summary = { role: 'user', parts: [{ text: `<state_snapshot>${tree.count()}</state_snapshot>` }] };
      system(tree, 'chat_compression', { compressedHistory: [summary, ...sent.slice(sent.length - random(6))] });
    },
    (tree) => system(tree, 'custom_title', { customTitle: `title ${tree.count()}` }),
    (tree) => {
      tree.add({ type: 'user', message: { role: 'user', parts: [{ text: '/about' }] } });
      const shown = { phase: 'result', rawCommand: '/about', outputHistoryItems: [{ type: 'assistant' }] };
      system(tree, 'slash_command', shown);
    },
  ]);
  return jsonl(...records);
}

export function randomClaudeLog(random: Random): string {
  const said = (tree, role, content, more = {}, id?) =>
    tree.add({ type: role, message: { role, content, id }, ...more });
  const talk = (tree) => {
    said(tree, 'user', `ask ${tree.count()}`);
    said(tree, 'assistant', [{ type: 'text', text: `say ${tree.count()}` }]);
  };
  const work = (tree) => {
    const ids = [0, 1].slice(random(2)).map((n) => `c${tree.count()}_${n}`);
    for (const id of ids) said(tree, 'assistant', [{ type: 'tool_use', id, name: 'Look', input: {} }], {}, ids[0]);
    for (const id of ids) said(tree, 'user', [{ type: 'tool_result', tool_use_id: id, content: `out ${id}` }]);
  };
  const records = treeLog(random, (uuid, parentUuid) => ({ uuid, parentUuid, sessionId: 's', cwd: '/shop' }), [
    talk,
    talk,
    work,
    work,
    (tree) => {
      const kept = { headUuid: tree.above(6), tailUuid: tree.leaf, anchorUuid: `r${tree.count() + 1}` };
      const listed = { uuids: [...new Set([kept.headUuid, kept.tailUuid])], anchorUuid: kept.anchorUuid };
      const compactMetadata = [{}, { preservedSegment: kept }, { preservedMessages: listed }][random(3)];
      const boundary = { parentUuid: null, logicalParentUuid: tree.leaf, compactMetadata };
      tree.add({ type: 'system', subtype: 'compact_boundary', ...boundary });
      said(tree, 'user', `summary ${tree.count()}`, { isCompactSummary: true });
    },
    (tree) =>
      tree.addUnlinked({ type: 'summary', summary: `title ${tree.count()}`, leafUuid: tree.above(random(4) ? 2 : 20) }),
    (tree) => tree.addUnlinked({ type: 'custom-title', customTitle: `name ${tree.count()}` }),
    (tree) => tree.addUnlinked({ type: 'relocated', relocatedCwd: `/moved/${tree.count()}` }),
  ]);
  if (!records.some(({ uuid }) => uuid)) return randomClaudeLog(random);
  const rewind = { type: 'last-prompt', leafUuid: `r${random(records.length)}`, explicit: true };
  return jsonl(...records, ...(random(4) ? [] : [rewind]));
}

/** Copilot's log is a list: a rewind cuts the file. */
export function randomCopilotLog(random: Random): string {
  const event = (tree, type, data) => tree.add({ type, data });
  const work = (tree) => {
    const toolCallId = `c${tree.count()}`;
    event(tree, 'assistant.message', { toolRequests: [{ toolCallId, name: 'look', arguments: {} }] });
    event(tree, 'tool.execution_complete', { toolCallId, success: true, result: { content: `out ${toolCallId}` } });
  };
  const records = treeLog(random, (id) => ({ id }), [
    work,
    work,
    (tree) => event(tree, 'user.message', { content: `ask ${tree.count()}` }),
    (tree) => event(tree, 'session.binary_asset', { assetId: random(3), mimeType: 'image/png', data: 'AAAA' }),
    (tree) =>
      event(tree, 'user.message', {
        content: 'see',
        attachments: [{ type: 'blob', assetId: random(9) }].slice(random(4)),
      }),
    (tree) => event(tree, 'session.context_changed', { cwd: `/moved/${tree.count()}` }),
    (tree) => event(tree, 'skill.invoked', { name: `s${random(3)}`, path: 'p', content: `skill ${tree.count()}` }),
    (tree) => event(tree, 'session.compaction_start', {}),
    (tree) => event(tree, 'session.compaction_complete', { success: random(6) > 0, summaryContent: 'summary' }),
  ]);
  return jsonl({ type: 'session.start', data: { sessionId: 's' } }, ...records);
}

/** A compaction copies the latest prompts, the oldest of them perhaps shortened, and a rollback takes turns back. */
export function randomCodexLog(random: Random): string {
  const prompts: string[] = [];
  const add = (tree, type, payload) => tree.add({ type, payload, ordinal: tree.count() + 1 });
  const said = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
  const talk = (tree) => {
    prompts.push(`ask ${tree.count()}`);
    add(tree, 'turn_context', { cwd: `/shop/${random(2)}`, model: `m${random(2)}` });
    add(tree, 'response_item', said('user', prompts.at(-1)));
    add(tree, 'response_item', said('assistant', `say ${tree.count()}`));
  };
  const work = (tree) => {
    const call_id = `c${tree.count()}`;
    add(tree, 'response_item', { type: 'function_call', call_id, name: 'look', arguments: '{}' });
    add(tree, 'response_item', { type: 'function_call_output', call_id, output: `out ${call_id}` });
  };
  const compact = (tree) => {
    const copies = prompts.slice(-1 - random(4));
    if (copies.length > 0 && random(2)) copies[0] += '…9 tokens truncated…';
    const message = `summary ${tree.count()}`;
    const plain = { message, replacement_history: [...copies, message].map((text) => said('user', text)) };
    const encrypted = { message: '', replacement_history: [{ type: 'compaction', encrypted_content: 'AAAA' }] };
    add(tree, 'compacted', [plain, plain, plain, encrypted, { message }][random(5)]);
  };
  const records = treeLog(random, () => ({}), [
    talk,
    talk,
    talk,
    work,
    work,
    compact,
    (tree) => add(tree, 'event_msg', { type: 'thread_name_updated', thread_name: `title ${tree.count()}` }),
    (tree) => random(2) && add(tree, 'event_msg', { type: 'thread_rolled_back', num_turns: 1 + random(2) }),
  ]);
  return jsonl(
    { type: 'session_meta', ordinal: 0, payload: { id: 's', cwd: '/shop', timestamp: timeAt(0) } },
    ...records,
  );
}

/** A compaction appends its summary and copies of the last turns, and then removes all that came before them. */
export function randomGeminiLog(random: Random): string {
  let ids: string[] = [];
  const message = (tree, type, content, more = {}) => ({ id: `m${tree.count()}${type}`, type, content, ...more });
  const said = (tree, ...fields) => {
    const record = message(tree, ...fields);
    ids.push(record.id);
    tree.add(record);
  };
  const talk = (tree) => {
    said(tree, 'user', `ask ${tree.count()}`);
    said(tree, 'gemini', `say ${tree.count()}`, { model: `m${random(2)}` });
  };
  const acknowledgement = 'Got it. Thanks for the additional context!';
  const records = treeLog(random, () => ({}), [
    talk,
    talk,
    talk,
    (tree) =>
      said(tree, 'gemini', '', { model: 'm', toolCalls: [{ id: `c${tree.count()}`, name: 'look', result: 'out' }] }),
    (tree) => {
      const removeIds = ids.splice(0);
      said(tree, 'user', `<state_snapshot>${tree.count()}</state_snapshot>`);
      said(tree, 'gemini', acknowledgement);
      if (random(2)) talk(tree);
      tree.add({ $patch: { removeIds } });
    },
    (tree) => {
      if (random(3) > 0) return;
      const messages = [message(tree, 'user', `summary ${tree.count()}`), message(tree, 'gemini', acknowledgement)];
      ids = messages.map(({ id }) => id);
      tree.add({ $set: { messages } });
    },
    (tree) => tree.add({ $set: { summary: `title ${tree.count()}` } }),
    (tree) => ids.length > 0 && tree.add({ $rewindTo: ids.splice(-1 - random(3))[0] }),
    (tree) =>
      tree.add({ $patch: { updates: [{ id: 'start', content: [preamble, { text: `ask ${tree.count()}` }] }] } }),
  ]);
  const header = { sessionId: 's', projectHash: 'hash', startTime: timeAt(0) };
  return jsonl(header, { id: 'start', timestamp: timeAt(0), type: 'user', content: [preamble] }, ...records);
}

const preamble = { text: '<session_context>\n- **Workspace Directories:**\n  - /shop\n</session_context>' };

/** An undo comes alone or after a switch of branches, which names lines. A switch may also come alone. */
export function randomKimiLog(random: Random): string {
  const records: object[] = [{ type: 'metadata', protocol_version: '1.5', created_at: 0 }];
  let branch = 'main';
  /** The line of each prompt that is still there, and 0 for each compaction. */
  let turns: number[] = [];
  const event = (event) => records.push({ type: 'context.append_loop_event', event });
  const step = (first) => {
    const uuid = `s${records.length}`;
    event({ type: 'step.begin', uuid });
    event({ ...first, stepUuid: uuid });
    records.push({ message: { message: 'a copy' } });
  };
  const talk = () => {
    const message = {
      role: 'user',
      content: [{ type: 'text', text: `ask ${records.length}` }],
      origin: { kind: 'user' },
    };
    turns.push(records.push({ type: 'context.append_message', message }));
    step({ type: 'content.part', part: { type: 'text', text: `say ${records.length}` } });
  };
  const work = () => {
    const toolCallId = `c${records.length}`;
    step({ type: 'tool.call', toolCallId, name: 'look', args: {} });
    event({ type: 'tool.result', toolCallId, result: { output: `out ${toolCallId}` } });
  };
  const compact = () => {
    const summary = `summary ${records.length}`;
    records.push({
      type: 'context.apply_compaction',
      summary,
      contextSummary: summary,
      keptUserMessageCount: random(3),
    });
    turns.push(0);
  };
  const undo = () => {
    const [count, form] = [1 + random(2), random(8)];
    const undone = turns.slice(-count);
    if (undone.length < count || (form > 0 && undone.includes(0)) || undone[0] === 0) return;
    turns = turns.slice(0, -count);
    if (form < 5) {
      const base = { branch, line: undone[0] - 1 };
      branch = `b${records.length}`;
      records.push({ type: 'agent.switched', branch, base, legacyUndoLine: form ? records.length + 2 : undefined });
    }
    if (form > 0) records.push({ type: 'context.undo', count });
  };
  const turnKinds = [talk, talk, talk, work, work, work, compact, undo, undo];
  for (let left = 5 + random(40); left > 0; left--) turnKinds[random(turnKinds.length)]();
  talk();
  return jsonl(...records);
}

/** A session's files. Compactions and rewinds are added to the screen's log, and rewrite the chat log. */
export function randomGrokSession(random: Random): Record<string, string> {
  const updates: object[] = [];
  const chat: object[] = [];
  const prompts: number[] = [];
  const update = (sessionUpdate, more = {}) => updates.push({ params: { update: { sessionUpdate, ...more } } });
  const talk = () => {
    const [ask, say] = [`ask ${updates.length}`, `say ${updates.length}`];
    update('user_message_chunk', { content: { type: 'text', text: ask }, _meta: { promptIndex: prompts.length } });
    update('agent_message_chunk', { content: { type: 'text', text: say } });
    prompts.push(chat.length);
    chat.push({ type: 'user', content: ask }, { type: 'assistant', content: say });
  };
  const work = () => {
    const id = `c${updates.length}`;
    const todos = [{ id: '1', content: `todo ${id}`, status: 'pending' }];
    const [name, input] = [
      ['todo_write', { todos }],
      ['exit_plan_mode', { plan: `plan ${id}` }],
      ['look', {}],
    ][random(3)];
    update('tool_call', { toolCallId: id, title: name, rawInput: input });
    const content = [{ type: 'content', content: { type: 'text', text: 'Done' } }];
    update('tool_call_update', { toolCallId: id, status: 'completed', content });
    const call = { type: 'assistant', content: '', tool_calls: [{ id, name, arguments: JSON.stringify(input) }] };
    chat.push(call, { type: 'tool_result', tool_call_id: id, content: 'Done' });
  };
  const compact = () => {
    update('compaction_checkpoint');
    const content = 'This session is being continued from a previous conversation.';
    chat.push({ type: 'user', content, synthetic_reason: 'compaction_meta' });
  };
  const rewind = () => {
    if (prompts.length === 0) return;
    const target = Math.max(0, prompts.length - 1 - random(3));
    update('rewind_marker', { target_prompt_index: target });
    chat.splice(prompts.splice(target)[0]);
  };
  talk();
  for (let left = 60; left > 0; left--) update('available_commands_update');
  const turnKinds = [talk, talk, talk, work, work, work, compact, compact, rewind];
  for (let left = 5 + random(40); left > 0; left--) turnKinds[random(turnKinds.length)]();
  talk();
  const summaryAt = chat.findLastIndex((line) => 'synthetic_reason' in line);
  return { 'updates.jsonl': jsonl(...updates), 'chat_history.jsonl': jsonl(...chat.slice(Math.max(0, summaryAt))) };
}
