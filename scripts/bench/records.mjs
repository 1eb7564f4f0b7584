// How Claude Code, Codex and pi log a prompt, a step and a compaction, with any second copy that is kept for the screen.
const CWD = '/home/dev/shop';

const marked = (mark, text) => text.replace(/^/gm, mark);

export function claudeCode(content, id, time) {
  let parentUuid = null;
  function chained(type, fields) {
    const envelope = { parentUuid, isSidechain: false, type, ...fields, uuid: content.uuid(), timestamp: time() };
    parentUuid = envelope.uuid;
    return {
      ...envelope,
      userType: 'external',
      entrypoint: 'cli',
      cwd: CWD,
      sessionId: id,
      version: '2.1.358',
      gitBranch: 'main',
    };
  }
  const tools = {
    read: ({ path, text }) => [
      'Read',
      { file_path: path },
      text
        .split('\n')
        .map((line, at) => `${at + 1}\t${line}`)
        .join('\n'),
      { file: { content: text } },
    ],
    run: ({ path, text }) => [
      'Bash',
      { command: `npm test -- ${path}`, description: 'Run the tests' },
      text,
      { stdout: text, stderr: '' },
    ],
    edit: ({ path, before, after, text }) => [
      'Edit',
      { replace_all: false, file_path: path, old_string: before, new_string: after },
      `The file ${path} has been updated successfully.`,
      {
        oldString: before,
        newString: after,
        originalFile: text,
        structuredPatch: [{ lines: marked('+', after).split('\n') }],
      },
    ],
  };
  return {
    path: `.claude/projects/-home-dev-shop/${id}.jsonl`,
    start: (preamble) => [chained('attachment', { attachment: { type: 'prompt_snapshot', systemPrompt: [preamble] } })],
    prompt(text, data) {
      const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data } };
      return [
        chained('user', {
          message: { role: 'user', content: data ? [{ type: 'text', text }, image] : text },
          permissionMode: 'default',
        }),
      ];
    },
    step({ thinking, text, action }) {
      const [name, input, output, toolUseResult] = action ? tools[action.kind](action) : [];
      const callId = `toolu_${content.hex(24)}`;
      const usage = {
        input_tokens: 12,
        cache_creation_input_tokens: 900,
        cache_read_input_tokens: 80_000,
        output_tokens: 400,
        service_tier: 'standard',
      };
      const response = {
        id: `msg_${content.hex(24)}`,
        type: 'message',
        role: 'assistant',
        model: 'claude-opus-5-6',
        stop_reason: 'tool_use',
        usage,
      };
      const blocks = [
        thinking && { type: 'thinking', thinking, signature: content.bytes(200 + thinking.length).toString('base64') },
        text && { type: 'text', text },
        action && { type: 'tool_use', id: callId, name, input },
      ];
      const replies = blocks
        .filter(Boolean)
        .map((block) => chained('assistant', { message: { ...response, content: [block] } }));
      const result = { role: 'user', content: [{ tool_use_id: callId, type: 'tool_result', content: output }] };
      return action ? [...replies, chained('user', { message: result, toolUseResult })] : replies;
    },
    request: (text) => [{ type: 'api-request-blob', sessionId: id, hash: content.hex(64), message: { content: text } }],
    compact: (summary) => [
      chained('system', {
        subtype: 'compact_boundary',
        parentUuid: null,
        logicalParentUuid: parentUuid,
        compactMetadata: {},
      }),
      chained('user', { message: { role: 'user', content: summary }, isCompactSummary: true }),
    ],
  };
}

export function codex(content, id, time) {
  let ordinal = 0;
  const turn_id = content.uuid();
  const line = (type, payload) => ({ timestamp: time(), ordinal: ordinal++, type, payload });
  const item = (type, fields) =>
    line('response_item', { type, ...fields, internal_chat_message_metadata_passthrough: { turn_id } });
  const shown = (type, fields) =>
    line('event_msg', {
      type: 'item_completed',
      thread_id: id,
      turn_id,
      item: { type, id: content.uuid(), ...fields },
    });
  const said = (text) => ({ role: 'user', content: [{ type: 'input_text', text }] });
  function command(cmd, text, call_id) {
    return [
      item('function_call', { name: 'exec_command', arguments: JSON.stringify({ cmd, workdir: CWD }), call_id }),
      shown('CommandExecution', {
        id: call_id,
        command: ['/bin/bash', '-lc', cmd],
        cwd: `file://${CWD}`,
        status: 'completed',
        aggregated_output: text,
        exit_code: 0,
      }),
      item('function_call_output', {
        call_id,
        output: `Chunk ID: 1a2b3c\nWall time: 0.05 seconds\nProcess exited with code 0\nOutput:\n${text}`,
      }),
    ];
  }
  const tools = {
    read: ({ path, text }, callId) => command(`cat ${path}`, text, callId),
    run: ({ path, text }, callId) => command(`npm test -- ${path}`, text, callId),
    edit({ path, before, after }, call_id) {
      const hunk = `@@\n${marked('-', before)}\n${marked('+', after)}\n`;
      return [
        item('custom_tool_call', {
          name: 'apply_patch',
          input: `*** Begin Patch\n*** Update File: ${path}\n${hunk}*** End Patch\n`,
          call_id,
        }),
        shown('FileChange', {
          id: call_id,
          changes: { [path]: { type: 'update', unified_diff: hunk } },
          status: 'completed',
        }),
        item('custom_tool_call_output', {
          call_id,
          output: `Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nM ${path}\n`,
        }),
      ];
    },
  };
  const usage = () => ({
    input_tokens: 90_000,
    cached_input_tokens: 80_000,
    output_tokens: 400,
    total_tokens: ordinal,
  });
  return {
    path: `.codex/sessions/2026/05/01/rollout-2026-05-01T10-00-00-${id}.jsonl`,
    start: (text) => [
      line('session_meta', { id, timestamp: time(), cwd: CWD, cli_version: '0.177.4', base_instructions: { text } }),
    ],
    prompt(text, data) {
      const image = data ? [{ type: 'input_image', image_url: `data:image/png;base64,${data}` }] : [];
      return [
        line('turn_context', { turn_id, cwd: CWD, model: 'gpt-5.5' }),
        item('message', { role: 'user', content: [...image, ...said(text).content] }),
        shown('UserMessage', { content: [{ type: 'text', text }] }),
      ];
    },
    step: ({ thinking, text, action }) =>
      [
        thinking && shown('Reasoning', { summary_text: [thinking] }),
        thinking &&
          item('reasoning', {
            summary: [{ type: 'summary_text', text: thinking }],
            encrypted_content: content.bytes(700 + thinking.length).toString('base64url'),
          }),
        text && shown('AgentMessage', { content: [{ type: 'Text', text }] }),
        text && item('message', { role: 'assistant', content: [{ type: 'output_text', text }] }),
        action && tools[action.kind](action, `call_${content.hex(24)}`),
        line('event_msg', { type: 'token_count', info: { total_token_usage: usage(), last_token_usage: usage() } }),
      ]
        .filter(Boolean)
        .flat(),
    compact: (message) => [
      line('compacted', { message, replacement_history: [{ type: 'message', ...said(message) }] }),
    ],
  };
}

export function pi(content, id, time) {
  let [parentId, promptId] = [null, null];
  function entry(type, fields) {
    const record = { type, id: content.hex(8), parentId, timestamp: time(), ...fields };
    parentId = record.id;
    return record;
  }
  const message = (role, blocks, fields) =>
    entry('message', { message: { role, content: blocks.filter(Boolean), ...fields } });
  const tools = {
    read: ({ path, text }) => ['read', { path }, text],
    run: ({ path, text }) => ['bash', { command: `npm test -- ${path}` }, text],
    edit: ({ path, before, after }) => [
      'edit',
      { path, edits: [{ oldText: before, newText: after }] },
      `Edited ${path}.`,
    ],
  };
  return {
    path: `.pi/agent/sessions/--home-dev-shop--/2026-05-01T10-00-00-000Z_${id}.jsonl`,
    start: () => [{ type: 'session', version: 3, id, timestamp: time(), cwd: CWD }],
    prompt(text, data) {
      const record = message('user', [{ type: 'text', text }, data && { type: 'image', mimeType: 'image/png', data }]);
      promptId = record.id;
      return [record];
    },
    step({ thinking, text, action }) {
      const [toolName, input, output] = action ? tools[action.kind](action) : [];
      const toolCallId = `toolu_${content.hex(24)}`;
      const blocks = [
        thinking && { type: 'thinking', thinking },
        text && { type: 'text', text },
        action && { type: 'toolCall', id: toolCallId, name: toolName, arguments: input },
      ];
      const reply = message('assistant', blocks, { model: 'claude-opus-5-6', stopReason: action ? 'toolUse' : 'stop' });
      return action
        ? [reply, message('toolResult', [{ type: 'text', text: output }], { toolCallId, toolName })]
        : [reply];
    },
    compact: (summary) => [entry('compaction', { summary, firstKeptEntryId: promptId })],
  };
}
