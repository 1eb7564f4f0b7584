import type { Block } from '../../schemas';
import { OUTPUT_SLOT } from '../kit/formats/jsonl';
import { encode } from '../kit/formats/protobuf';
import { isImage, resultText, textBlock, textOf } from '../kit/model/blocks';
import type { Exchange, History, Step } from '../kit/model/steps';
import { titleToSave } from '../kit/model/transcript';
import { fromBase64, toHex } from '../kit/values/bytes';
import { fileUrl } from '../kit/values/file-url';
import { uuidSequence } from '../kit/values/ids';
import { encodeText, oneLine } from '../kit/values/text';
import { epochMilliseconds } from '../kit/values/time';
import { type AgentTurn, Prompt, State, Turn, TurnStep } from './agent.generated';
import { BlobWriter } from './blob-writer';
import { cardOf } from './cards';
import { nativeCall, shellText } from './tools';
import { wrapPrompt } from './user-text';

const AGENT_MODE = 1;

function promptPart(block: Block): object | [] {
  if (block.type === 'text') return textBlock(wrapPrompt(block.text));
  const bytes = isImage(block) && fromBase64(block.source.data);
  return bytes
    ? { type: 'image', image: { __type: 'Uint8Array', hex: toHex(bytes) }, mimeType: block.source.media_type }
    : [];
}

function addResult({ call, result }: Exchange, blobs: BlobWriter): Uint8Array {
  const output = resultText(result);
  const text = result.exit_code === undefined ? output : shellText(output, result.exit_code);
  const [toolCallId, toolName] = [call.id, nativeCall(call.tool).name];
  const shown = { result: OUTPUT_SLOT, experimental_content: [textBlock(OUTPUT_SLOT)] };
  const message = {
    role: 'tool',
    id: toolCallId,
    content: [{ type: 'tool-result', toolCallId, toolName, ...shown }],
    providerOptions: { cursor: { highLevelToolCallResult: { output: {}, isError: result.is_error === true } } },
  };
  return blobs.json(message, text);
}

function addModelMessages({ role, content, exchanges }: Step, blobs: BlobWriter): Uint8Array[] {
  if (role === 'user') return [blobs.json({ role, content: content.flatMap(promptPart) })];
  const texts = content.flatMap((block) => (block.type === 'text' ? textBlock(block.text) : []));
  const calls = exchanges.map(({ call }) => {
    const { name, input } = nativeCall(call.tool);
    return { type: 'tool-call', toolCallId: call.id, toolName: name, args: input };
  });
  return [
    blobs.json({ id: '1', role, content: [...texts, ...calls] }),
    ...exchanges.map((one) => addResult(one, blobs)),
  ];
}

function screenSteps({ content, exchanges, timestamp, answeredAt }: Step): TurnStep[] {
  const [startedAt, completedAt] = [epochMilliseconds(timestamp), epochMilliseconds(answeredAt)];
  const cards = exchanges.map((exchange): TurnStep => {
    const card = cardOf(exchange);
    if (card) return { card: { ...card, toolCallId: exchange.call.id, startedAt, completedAt } };
    const { name, input } = nativeCall(exchange.call.tool);
    return { reply: { text: `[${name}] ${oneLine(JSON.stringify(input), 200)}`, startedAt } };
  });
  return content.length > 0 ? [{ reply: { text: textOf(content, '\n\n'), startedAt } }, ...cards] : cards;
}

function screenTurns(steps: readonly Step[], blobs: BlobWriter, nextId: () => string): Uint8Array[] {
  const turns: Required<AgentTurn>[] = [];
  for (const step of steps) {
    if (step.role === 'assistant') {
      for (const shown of screenSteps(step)) turns.at(-1)?.steps.push(blobs.node(TurnStep, shown));
      continue;
    }
    const images = step.content
      .filter(isImage)
      .map(({ source }) => ({ mimeType: source.media_type, data: fromBase64(source.data) }));
    const prompt = blobs.node(Prompt, {
      text: textOf(step.content),
      messageId: nextId(),
      context: images.length > 0 ? { images } : undefined,
      mode: AGENT_MODE,
      startedAt: epochMilliseconds(step.timestamp),
    });
    turns.push({ prompt, steps: [] });
  }
  return turns.map((agent) => blobs.node(Turn, { agent }));
}

/** Adds both histories to `blobs`, the model's and the screen's, and returns the root that lists them. */
export function writeState({ meta, steps }: History, blobs: BlobWriter): Uint8Array {
  return encode(State, {
    messages: steps.flatMap((step) => addModelMessages(step, blobs)),
    turns: screenTurns(steps, blobs, uuidSequence(`${meta.id}:prompts`)),
    workspaceUris: meta.cwd ? [fileUrl(meta.cwd)] : [],
    mode: AGENT_MODE,
    branch: meta.git_branch,
    startedAt: epochMilliseconds(meta.timestamp),
  });
}

/** The rows of `store.db`, and `meta.json`. */
export interface CursorParts {
  blobs: { id: string; data: Uint8Array }[];
  meta: { key: string; value: string }[];
  session_meta: object;
}

export function writeCursor(history: History): CursorParts {
  const { meta, messages } = history;
  const blobs = new BlobWriter();
  const root = blobs.add(writeState(history, blobs));
  const [name, createdAt] = [titleToSave(history), epochMilliseconds(meta.timestamp)];
  // `isRunEverything` has to be there, and anything but false runs commands without asking.
  const header = {
    agentId: meta.id,
    latestRootBlobId: toHex(root),
    name,
    mode: 'default',
    isRunEverything: false,
    createdAt,
  };
  return {
    blobs: [...blobs.rows].map(([id, data]) => ({ id, data })),
    meta: [{ key: '0', value: toHex(encodeText(JSON.stringify(header))) }],
    session_meta: {
      schemaVersion: 1,
      createdAtMs: createdAt,
      updatedAtMs: Math.max(createdAt, epochMilliseconds(messages.at(-1)?.timestamp ?? meta.timestamp)),
      hasConversation: true,
      title: name,
      cwd: meta.cwd,
    },
  };
}
