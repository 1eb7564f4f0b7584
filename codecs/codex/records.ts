import type { JsonObject } from '../../schemas';
import { asCount, asObject, asString, asText, isObject } from '../kit/values/json';

const ENVELOPES = new Set(['session_meta', 'response_item', 'event_msg', 'turn_context', 'compacted']);

/** The first line of version 0.20, which has no envelope. */
export const isBareHeader = (record: JsonObject) =>
  record.type === undefined && typeof record.id === 'string' && 'timestamp' in record && 'instructions' in record;

export const isRolloutRecord = (record: JsonObject) =>
  (ENVELOPES.has(asString(record.type) ?? '') && isObject(record.payload)) ||
  record.record_type === 'state' ||
  isBareHeader(record);

export const RECORD_START = '{"timestamp":"';
export const SCREEN_COPY =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"event_msg","payload":\{"type":"item_completed",[^{]{0,200}"item":\{"type":"(?:CommandExecution|Reasoning|AgentMessage|UserMessage)"/;
const SHORTEST_BULK = 1500;

/** Whether a line is the screen's long copy of an item, and whole: a torn one may have another record after it. */
export const isBulkyScreenCopy = (line: string) =>
  line.length > SHORTEST_BULK && SCREEN_COPY.test(line) && line.endsWith('}}') && !line.includes(RECORD_START, 1);

/** What a rollout's first line says, in any generation. */
export const headerOf = (record: JsonObject | undefined): JsonObject =>
  record && isBareHeader(record) ? record : asObject(record?.type === 'session_meta' && record.payload);

/** The thread that started this one, if it is a subagent's. */
export const parentThread = (header: JsonObject) =>
  asText(header.parent_thread_id) ??
  asText(asObject(asObject(asObject(header.source).subagent).thread_spawn).parent_thread_id);

export const isSubagent = (header: JsonObject) =>
  parentThread(header) !== undefined || asObject(header.source).subagent !== undefined;

/** Where the history of a fork or a reverted thread begins: the lines of another rollout, before an ordinal. */
export function historyBase({ history_base }: JsonObject): { rolloutId: string; end: number } | undefined {
  if (!isObject(history_base)) return undefined;
  return { rolloutId: asString(history_base.thread_id) ?? '', end: asCount(history_base.end_ordinal_exclusive) ?? 0 };
}

/** The directory that a record moves a thread to. A copy of a parent's history has the parent's settings too. */
export function directoryIn({ type, payload }: JsonObject, threadId: unknown): string | undefined {
  const { cwd, thread_id = threadId, thread_settings } = asObject(payload);
  if (type === 'turn_context') return asText(cwd);
  return thread_id === threadId ? asText(asObject(thread_settings).cwd) : undefined;
}

/** Where a thread resumes. The header's branch is known only of the directory that it began in. */
export const placeOf = (began: { cwd?: string; git_branch?: string }, cwd = began.cwd) => ({
  cwd,
  git_branch: cwd === began.cwd ? began.git_branch : undefined,
});
