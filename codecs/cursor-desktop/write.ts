import type { JsonObject } from '../../schemas';
import { Card } from '../cursor/agent.generated';
import { BlobWriter } from '../cursor/blob-writer';
import { cardOf } from '../cursor/cards';
import { nativeCall } from '../cursor/tools';
import { writeState } from '../cursor/write';
import { encode } from '../kit/formats/protobuf';
import { resultText, textOf } from '../kit/model/blocks';
import { interpretCall } from '../kit/model/calls';
import type { Replacement } from '../kit/model/patch';
import type { Exchange, History, Step } from '../kit/model/steps';
import { titleToSave } from '../kit/model/transcript';
import { toBase64 } from '../kit/values/bytes';
import { fileUrl, pathOfUrl } from '../kit/values/file-url';
import { uuidSequence } from '../kit/values/ids';
import { lineCount, linesOf, oneLine } from '../kit/values/text';
import { epochMilliseconds, millisecondTime } from '../kit/values/time';
import { bubbleSpeller, emptyComposer, emptyContext } from './defaults';
import { BLOB, bubblePrefix, type ComposerParts } from './rows';

const TOOL_CAPABILITY = 15;
const TOOL_NUMBERS: Record<string, number> = { Bash: 15, Read: 40, Write: 38, Edit: 38 };

/** The app parses the `params` and `result` of a numbered tool as that tool's own messages. */
const numbered = (name: string, params: object, result: object, additionalData = {}): JsonObject => ({
  name,
  params: JSON.stringify(params),
  result: JSON.stringify(result),
  additionalData,
});

function editFields(path: string, { old_string, new_string }: Replacement, resultForModel: string): JsonObject {
  const lines = [
    ...linesOf(old_string).map((content, at) => ({ type: 'removed', content, originalLineNumber: at + 1 })),
    ...linesOf(new_string).map((content, at) => ({ type: 'added', content, modifiedLineNumber: at + 1 })),
  ];
  const params = { relativeWorkspacePath: path, noCodeblock: true };
  return numbered('edit_file_v2', params, { resultForModel }, { precomputedDiff: { lines, hasChanges: true } });
}

function numberedFields({ call: { tool }, result }: Exchange): JsonObject | undefined {
  const call = interpretCall(tool);
  const text = resultText(result);
  switch (call.name) {
    case 'Bash': {
      const params = { command: call.command, cwd: call.workdir ?? '', commandDescription: call.description };
      const output = { output: text, exitCode: result.exit_code, rejected: false, notInterrupted: true };
      return numbered('run_terminal_command_v2', params, output);
    }
    case 'Read': {
      const params = { targetFile: call.file_path, offset: call.offset, limit: call.limit };
      return numbered('read_file_v2', params, { contents: text, totalLinesInFile: lineCount(text) });
    }
    case 'Write':
      return editFields(call.file_path, { old_string: '', new_string: call.content }, text);
    case 'Edit':
      return editFields(call.file_path, call, text);
    default:
      return undefined;
  }
}

/** A bubble's type, what the composer's list says of it, and its other fields, which repeat an output several times. */
type Shown = [type: number, grouping: JsonObject, fields: () => JsonObject];

function toolBubble(exchange: Exchange): Shown {
  const { call, result } = exchange;
  const tool = TOOL_NUMBERS[interpretCall(call.tool).name];
  // A command that ran and failed counts as completed.
  const status = result.is_error && !result.exit_code ? 'error' : 'completed';
  function fields(): JsonObject {
    const { name, input } = nativeCall(call.tool);
    const card = cardOf(exchange);
    const toolFormerData: JsonObject = {
      toolCallId: call.id,
      toolIndex: 0,
      modelCallId: '',
      status,
      rawArgs: JSON.stringify(input),
      toolCallBinary: card && toBase64(encode(Card, { ...card, toolCallId: call.id })),
      tool,
      ...(numberedFields(exchange) ?? {
        name,
        params: JSON.stringify(input),
        result: resultText(result),
        additionalData: {},
      }),
    };
    return { type: 2, capabilityType: TOOL_CAPABILITY, toolFormerData };
  }
  const grouping = {
    capabilityType: TOOL_CAPABILITY,
    isToolGroupable: true,
    toolFormerTool: tool,
    toolFormerStatus: status,
    toolCallId: call.id,
  };
  return [2, grouping, fields];
}

function promptFields(text: string): JsonObject {
  const paragraphs = text
    .split('\n')
    .map((line) => ({ type: 'paragraph', content: line ? [{ type: 'text', text: line }] : undefined }));
  return {
    type: 1,
    richText: JSON.stringify({ type: 'doc', content: paragraphs }),
    context: { ...emptyContext(), terminalFiles: [] },
    modelInfo: { modelName: 'default' },
  };
}

function bubblesOf({ role, content, exchanges }: Step): Shown[] {
  const text = content.map((block) => textOf([block]) || '[Image]').join('\n\n');
  const fields = () => ({ text, ...(role === 'user' ? promptFields(text) : { type: 2 }) });
  const said: Shown = [role === 'user' ? 1 : 2, { hasText: true, textPreview: oneLine(text, 120) }, fields];
  return [...(text ? [said] : []), ...exchanges.map(toolBubble)];
}

/** A folder as the editor identifies it. The id is the installation's own, and is filled in on saving. */
export function workspaceOf(cwd: string, id = ''): JsonObject {
  const external = fileUrl(cwd);
  const path = pathOfUrl(external).replace(/^\/?/, '/');
  return { id, uri: { $mid: 1, fsPath: cwd, external, path, scheme: 'file' } };
}

export function writeCursorDesktop(history: History): ComposerParts {
  const { meta, messages, steps } = history;
  const [nextId, spelt] = [uuidSequence(`${meta.id}:bubbles`), bubbleSpeller()];
  const bubbles: ComposerParts['bubbles'] = [];
  const listed: JsonObject[] = [];
  for (const step of steps) {
    for (const [type, grouping, fields] of bubblesOf(step)) {
      const entry = { bubbleId: nextId(), type, createdAt: millisecondTime(step.timestamp) };
      bubbles.push({
        key: bubblePrefix(meta.id) + entry.bubbleId,
        // Made when it is taken, so that session text holds one at a time.
        get value() {
          return spelt(Object.assign(fields(), entry));
        },
      });
      listed.push({ ...entry, grouping: { isRenderable: true, toolDisplayComputed: true, ...grouping } });
    }
  }
  const createdAt = epochMilliseconds(meta.timestamp);
  const lastUpdatedAt = Math.max(createdAt, epochMilliseconds(messages.at(-1)?.timestamp ?? meta.timestamp));
  const workspaceIdentifier = meta.cwd ? workspaceOf(meta.cwd) : undefined;
  const shared = { composerId: meta.id, name: titleToSave(history), createdAt, lastUpdatedAt, workspaceIdentifier };
  const blobs = new BlobWriter();
  const conversationState = `~${toBase64(writeState(history, blobs))}`;
  return {
    header: JSON.stringify({
      type: 'head',
      ...shared,
      unifiedMode: 'agent',
      forceMode: 'edit',
      isDraft: false,
      isArchived: false,
      trackedGitRepos: meta.cwd ? [{ repoPath: meta.cwd, branches: [] }] : [],
    }),
    created_at: createdAt,
    last_updated_at: lastUpdatedAt,
    recency: lastUpdatedAt,
    composer_data: JSON.stringify({
      ...emptyComposer(),
      ...shared,
      fullConversationHeadersOnly: listed,
      conversationState,
    }),
    bubbles,
    aux: [...blobs.rows].map(([id, data]) => ({ key: BLOB + id, value: data })),
  };
}
