import type { Branch, Json, JsonObject, Message, Meta, Transcript } from '../../schemas';
import type { Fold, ReadContext } from '../codec';
import { withoutCopies } from '../kit/compaction';
import { callId } from '../kit/gemini/parts';
import { asArray, asObject, asObjects, asString, asText, defined, isObject } from '../kit/json';
import { Notes } from '../kit/notes';
import { asTime } from '../kit/time';
import { archive, lastModel, transcriptOf } from '../kit/transcript';
import { type Entry, isSummary, messagesOf, PREAMBLE, textIn } from './messages';
import { directoryWithHash } from './project';

const NOTICES: readonly unknown[] = ['info', 'warning', 'error'];
const WORKSPACE = /\*\*Workspace Directories:\*\*\n +- (.+)/;
const MOST_PATHS_TRIED = 20;

export const isHeader = ({ sessionId, projectHash }: JsonObject) =>
  typeof sessionId === 'string' && typeof projectHash === 'string';

/** Replays a Gemini CLI log, whose later lines rewrite the earlier ones. */
export class GeminiReader implements Fold {
  /** The call that started each subagent, by the subagent's id. */
  readonly subagentCalls = new Map<string, string>();
  /** In the order of the history. */
  private entries = new Map<string, Entry>();
  private readonly header: JsonObject = Object.create(null);
  private archived: Message[] = [];
  private readonly branches: Branch[] = [];
  private readonly summaryIds = new Set<string>();
  private readonly paths = new Set<string>();
  private workspace: string | undefined;
  private time: string | undefined;

  constructor(private readonly context: ReadContext) {}

  add(record: JsonObject, line: number): void {
    if (typeof record.$rewindTo === 'string') this.rewind(record.$rewindTo);
    else if (isObject(record.$patch)) this.patch(record.$patch);
    else if (typeof record.id === 'string') this.put(record, line);
    else if (isObject(record.$set)) this.set(record.$set, line);
    else if (isHeader(record)) this.set(record, undefined);
    else this.context.notes.at('unknown_record', line);
  }

  finish(): Transcript {
    const { header, context } = this;
    const messages = this.archived.concat(messagesOf([...this.entries.values()], context.notes));
    const meta: Meta = {
      id: asString(header.sessionId) ?? '',
      timestamp: asTime(header.startTime) ?? messages[0]?.timestamp ?? context.now,
      cwd: this.workspace ?? directoryWithHash(header.projectHash, this.paths),
      title: asText(header.summary),
      model: lastModel(messages),
    };
    const branches = this.branches.map((branch) => ({ ...branch, fork_at: Math.min(branch.fork_at, messages.length) }));
    return transcriptOf(meta, messages, { branches });
  }

  /** A repeated id replaces the earlier message and keeps its place. */
  private put(given: JsonObject, line: number | undefined): void {
    const { id, type, content, thoughts, tokens, model } = given;
    if (typeof id !== 'string') return void this.context.notes.at('invalid_record', line);
    if (NOTICES.includes(type)) this.context.notes.add('bookkeeping');
    else if (type !== 'user' && type !== 'gemini') this.context.notes.at('unknown_record', line);
    this.time = asTime(given.timestamp) ?? this.time;
    const toolCalls = asObjects(given.toolCalls).map((call) => this.keptOf(call));
    const timestamp = this.time ?? asTime(this.header.startTime) ?? this.context.now;
    const entry = defined({ record: { type, content, thoughts, tokens, model, toolCalls }, timestamp, line });
    this.entries.set(id, entry);
    const text = type === 'user' && !this.workspace ? textIn(entry) : '';
    if (text.startsWith(`<${PREAMBLE}>`)) this.workspace = WORKSPACE.exec(text)?.[1];
  }

  /** A call without its bulk for the screen, which can hold two copies of a file. */
  private keptOf({ id, name, args, status, result, agentId }: JsonObject): JsonObject {
    if (typeof agentId === 'string') this.subagentCalls.set(agentId, callId({ id, name }));
    const { file_path, absolute_path, dir_path } = asObject(args);
    const path = asString(file_path ?? absolute_path ?? dir_path);
    if (path && this.paths.size < MOST_PATHS_TRIED) this.paths.add(path);
    return { id, name, args, status, result };
  }

  private set({ messages, ...fields }: JsonObject, line: number | undefined): void {
    Object.assign(this.header, fields);
    if (!Array.isArray(messages)) return;
    const before = this.entries;
    this.entries = new Map();
    for (const message of asObjects(messages)) this.put(message, before.get(asString(message.id) ?? '')?.line ?? line);
    this.retire([...before].flatMap(([id, entry]) => (this.entries.has(id) ? [] : entry)));
  }

  private patch(patch: JsonObject): void {
    for (const { id, content, toolCalls } of [patch].concat(asObjects(patch.updates))) {
      const record = typeof id === 'string' ? this.entries.get(id)?.record : undefined;
      if (!record) continue;
      if (content !== undefined) record.content = content;
      const results = new Map(asObjects(toolCalls).map((call) => [call.id, call.result]));
      for (const call of asObjects(record.toolCalls)) if (results.has(call.id)) call.result = results.get(call.id);
    }
    const removed = this.take(asArray(patch.removeIds));
    for (const [id, entry] of this.take(asArray(patch.orderIds))) this.entries.set(id, entry);
    this.retire([...removed.values()]);
  }

  private take(ids: readonly Json[]): Map<string, Entry> {
    const taken = new Map<string, Entry>();
    for (const id of ids.filter((value) => typeof value === 'string')) {
      const entry = this.entries.get(id);
      if (entry) taken.set(id, entry);
      this.entries.delete(id);
    }
    return taken;
  }

  /** An id that is not there takes back everything, as in the agent. */
  private rewind(id: string): void {
    const ids = [...this.entries.keys()];
    const messages = messagesOf([...this.take(ids.slice(Math.max(0, ids.indexOf(id)))).values()], new Notes());
    if (messages.length === 0) return;
    if (this.context.liveOnly) return void this.context.notes.add('branches_left');
    const kept = messagesOf([...this.entries.values()], new Notes());
    this.branches.push({ fork_at: this.archived.length + kept.length, messages });
  }

  /** Messages that left the history: for a new summary, or else because the agent withdrew them. */
  private retire(removed: Entry[]): void {
    const { notes, liveOnly } = this.context;
    const old = messagesOf(removed, new Notes());
    if (old.length === 0) return;
    const live = [...this.entries];
    const [summaryId] = live.findLast(([, entry], index) => isSummary(entry, live[index + 1]?.[1])) ?? [];
    if (summaryId === undefined || this.summaryIds.has(summaryId)) return void notes.add('hidden', old.length);
    this.summaryIds.add(summaryId);
    const replaced = withoutCopies(old, messagesOf([...this.entries.values()], new Notes()));
    if (liveOnly) notes.add('archived_left', replaced.length);
    else this.archived = this.archived.concat(replaced.map(archive));
  }
}
