import type { Block, JsonObject, Message, Stop, ToolResultBlock } from '../../schemas';
import { binaryArtifact } from '../kit/artifacts';
import {
  imageBlock,
  injectedBlock,
  isImage,
  type Part,
  resultBlock,
  stopOf,
  textBlock,
  thinkingBlock,
  usageOf,
} from '../kit/blocks';
import { asCount, asInteger, asObject, asString, asText, defined, isObject, lookUp } from '../kit/json';
import type { Notes } from '../kit/notes';
import { isWrappedIn, oneLine } from '../kit/text';
import { asTime } from '../kit/time';
import { commonTool, isShell } from './tools';

// What the readers of both generations share.

/** What the model gets from one stored message. */
export interface Turn {
  id: string | undefined;
  messages: Message[];
  /** On a compaction: the earliest stored message that the model still gets. */
  keepFrom?: string;
}

/** The state of reading one session. */
export interface Reading {
  notes: Notes;
  /** The time of the message in hand. */
  timestamp: string;
  /** The call that started each child session. */
  childCalls: Map<string, string>;
}

/** The provider of a reply that another harness's model wrote. */
export const FOREIGN_PROVIDER = 'txcript';

export const exitFooter = (code: number) => `Exited with code ${code}`;

const STOPS: Record<string, Stop> = { stop: 'end_turn', length: 'max_tokens', 'tool-calls': 'tool_use' };
const SUBAGENT_REPORT = /^<(task|subagent) [^\n]*state="completed">\n(?:<task_result>\n)?/;
const END_OF_REPORT = /\n(<\/task_result>\n<\/task>|<\/subagent>)$/;

export const userMessages = (content: Block[], { timestamp }: Reading): Message[] =>
  content.length > 0 ? [{ role: 'user', content, timestamp }] : [];

export const summaryMessage = (text: string, { timestamp }: Reading): Message => ({
  role: 'user',
  content: [textBlock(text)],
  timestamp,
  summary: true,
});

/** Text that OpenCode put before the model. Its reminders about modes and permissions hold for no other agent. */
export function syntheticText(text: string, { notes }: Reading): Block[] {
  if (!isWrappedIn(text, 'system-reminder')) return [injectedBlock(text)];
  notes.add('harness_context');
  return [];
}

/** A file by its URL: an image, or else a document. */
export function attachment(url: unknown, mime: unknown, name: unknown, { notes }: Reading): Block {
  const media_type = asString(mime) ?? '';
  const [prefix] = /^data:[^,]{0,200};base64,/.exec(asString(url) ?? '') ?? [];
  const label = asText(name) ?? (media_type || 'file');
  if (typeof url !== 'string' || !prefix) {
    notes.add('content_missing');
    return injectedBlock(`[attachment: ${oneLine(label, 500)}]`);
  }
  const data = url.slice(prefix.length);
  if (media_type.startsWith('image/')) return imageBlock(media_type, data);
  return binaryArtifact(label, label, data, media_type);
}

/** A call as either generation stores it, with its result inside. */
export interface StoredCall {
  id: string;
  name: string;
  state: JsonObject;
  output: string;
  files: Block[];
}

function withoutWrapping(output: string, exit: number | undefined): string {
  const footer = exit ? exitFooter(exit) : undefined;
  if (footer && output.endsWith(footer)) return output.slice(0, -footer.length).replace(/\n$/, '');
  const [opening] = SUBAGENT_REPORT.exec(output.slice(0, 300)) ?? [];
  return opening ? output.slice(opening.length).replace(END_OF_REPORT, '') : output;
}

/** A command that failed, timed out or was aborted is stored as `completed` all the same. */
function outcomeOf({ name, state }: StoredCall): Pick<ToolResultBlock, 'is_error' | 'status' | 'exit_code'> {
  const { exit, timeout, signal, interrupted, status, background } = asObject(state.metadata);
  if (state.status === 'error') return interrupted ? { status: 'unknown' } : { is_error: true };
  if (state.status !== 'completed') return { status: 'unknown' };
  if (status === 'running' || (background === true && status === undefined)) return { status: 'running' };
  if (!isShell(name)) return { is_error: name === 'invalid' };
  return { is_error: exit === null || timeout === true || Boolean(signal), exit_code: asInteger(exit) };
}

function resultOf(call: StoredCall, { notes }: Reading): ToolResultBlock {
  const outcome = outcomeOf(call);
  const files = call.files.map((file): Part => {
    if (file.type !== 'artifact') return file as Part;
    notes.add('binary_dropped');
    return textBlock(`[artifact: ${file.artifact.name}]`);
  });
  const text = withoutWrapping(call.output, outcome.exit_code);
  return resultBlock(call.id, text === '' && files.some(isImage) ? files : [textBlock(text), ...files], outcome);
}

/** One model response, and then the results of its calls. */
export function replyMessages(info: JsonObject, items: (Block | StoredCall)[], reading: Reading): Message[] {
  if (items.length === 0) return [];
  const results: Block[] = [];
  const content = items.map((item): Block => {
    if ('type' in item) return item;
    const { input, metadata } = item.state;
    const child = asText(asObject(metadata).sessionId ?? asObject(metadata).sessionID);
    if (child && !reading.childCalls.has(child)) reading.childCalls.set(child, item.id);
    results.push(resultOf(item, reading));
    return { type: 'tool_use', id: item.id, tool: commonTool(item.name, asObject(input)) };
  });
  const reply: Message = defined({ role: 'assistant', content, timestamp: reading.timestamp, ...responseFacts(info) });
  const answeredAt = asTime(asObject(info.time).completed) ?? reading.timestamp;
  return [reply, ...userMessages(results, { ...reading, timestamp: answeredAt })];
}

export const isAbort = (error: unknown) =>
  asObject(error).name === 'MessageAbortedError' || asObject(error).type === 'aborted';

function responseFacts({ model, modelID, providerID, finish, error, tokens }: JsonObject): Partial<Message> {
  const { input, output, reasoning, cache } = asObject(tokens);
  const failure = isAbort(error) ? 'aborted' : 'error';
  const stop_reason = isObject(error) ? failure : (lookUp(STOPS, finish) ?? stopOf(finish));
  if ((providerID ?? asObject(model).providerID) === FOREIGN_PROVIDER) return { stop_reason };
  // Reasoning is counted apart from the rest of the output.
  const generated = (asCount(output) ?? 0) + (asCount(reasoning) ?? 0);
  return {
    model: asText(modelID ?? asObject(model).id),
    stop_reason,
    usage: tokens ? usageOf(input, generated, asObject(cache).read, asObject(cache).write) : undefined,
  };
}

/** Reasoning, with the seal that one provider or another left in its metadata. */
export function sealedThinking(text: unknown, metadata: unknown): Block {
  const seals = [asObject(metadata), ...Object.values(asObject(metadata)).filter(isObject)];
  const sealed = (key: string) => seals.map((seal) => asText(seal[key])).find(Boolean);
  return thinkingBlock(
    asString(text) ?? '',
    sealed('signature'),
    sealed('reasoningEncryptedContent') ?? sealed('redactedData'),
  );
}
