import type { Branch, Json, JsonObject, Message, Meta, Transcript } from '../../schemas';
import type { Checkpoint, Fold, ReadContext, Recall } from '../kit/contracts/codec';
import { ArchiveNeeded } from '../kit/contracts/errors';
import { Notes } from '../kit/contracts/notes';
import { applyEnds } from '../kit/formats/gemini/background';
import { Outputs } from '../kit/formats/gemini/output';
import { ACKNOWLEDGEMENT, callId } from '../kit/formats/gemini/parts';
import { withoutCopies } from '../kit/model/compaction';
import { withoutArchive } from '../kit/model/live-context';
import { originOf } from '../kit/model/origins';
import { archive, lastModel, transcriptOf } from '../kit/model/transcript';
import { asArray, asObject, asObjects, asString, asText, defined, isObject } from '../kit/values/json';
import { asTime } from '../kit/values/time';
import { type Entry, isReply, isSpoken, isSummary, messagesOf, textIn } from './messages';
import { directoryWithHash } from './project';
import { isPreamble, PREAMBLE } from './prompt';

const NOTICES: readonly unknown[] = ['info', 'warning', 'error'];
const WORKSPACE = /\*\*Workspace Directories:\*\*\n +- (.+)/;
const SNAPSHOT = /<\/state_snapshot>\s*$/;
const MOST_PATHS_TRIED = 20;

const opensWithPreamble = (entry: Pick<Entry, 'record'>) => textIn(entry).startsWith(`<${PREAMBLE}>`);

export const isHeader = ({ sessionId, projectHash }: JsonObject) =>
  typeof sessionId === 'string' && typeof projectHash === 'string';

/** The agent writes this reply just after each summary. */
export const checkpoint: Checkpoint = {
  word: ACKNOWLEDGEMENT,
  is: ({ type, model, $set }) => (type === 'gemini' && model === undefined) || $set !== undefined,
};

/** Replays a Gemini CLI log, whose later lines rewrite the earlier ones. */
export class GeminiReader implements Fold {
  /** The call that started each subagent, by the subagent's id. */
  readonly subagentCalls = new Map<string, string>();
  readonly outputs = new Outputs();
  readonly recall: Recall = {
    words: ['"sessionId"', '"summary":', '"verbatim"', '"messages"', '"removeIds"', `<${PREAMBLE}>`],
    unrepeated: ['{"$set":{"summary":'],
    add: (record) => this.#recall(record),
  };
  #hasGap = false;
  /** In the order of the history. */
  #entries = new Map<string, Entry>();
  private readonly header: JsonObject = Object.create(null);
  #archived: Message[] = [];
  readonly #branches: Branch[] = [];
  readonly #summaryIds = new Set<string>();
  /** The messages that the agent overwrote with its preamble. They stay in `entries` unless it goes on without them. */
  #overwritten = new Set<string>();
  #earlierSession = new Set<string>();
  readonly #paths = new Set<string>();
  #workspace: string | undefined;
  #time: string | undefined;

  /** With `hasStore`, the caller accounts for subagents and side files. */
  constructor(
    private readonly context: ReadContext,
    private readonly hasStore = false,
  ) {}

  add(record: JsonObject, line: number): void {
    if (typeof record.$rewindTo === 'string') this.#rewind(record.$rewindTo);
    else if (isObject(record.$patch)) this.#patch(record.$patch);
    else if (typeof record.id === 'string') this.#put(record, line);
    else if (isObject(record.$set)) this.#set(record.$set, line);
    else if (isHeader(record)) this.#set(record, undefined);
    else this.context.notes.at('unknown_record', line);
  }

  finish(): Transcript {
    const { header, context } = this;
    if (this.#hasGap && !this.#startsAtSummary()) throw new ArchiveNeeded();
    const entries = context.isGrowing ? this.#beforeUnfinishedCompaction() : this.#entries.values();
    const messages = this.#archived.concat(this.#read(entries, context.notes));
    applyEnds(messages);
    if (this.#overwritten.size > 0) context.notes.add('history_recovered');
    const meta: Meta = {
      id: asString(header.sessionId) ?? '',
      timestamp: asTime(header.startTime) ?? messages[0]?.timestamp ?? context.now,
      cwd: this.#workspace ?? directoryWithHash(header.projectHash, this.#paths),
      title: asText(header.summary),
      model: lastModel(messages),
    };
    const branches = this.#branches.map((branch) => ({
      ...branch,
      fork_at: Math.min(branch.fork_at, messages.length),
    }));
    const transcript = withoutArchive(transcriptOf(meta, messages, { branches }), context, this.#hasGap);
    if (!this.hasStore) {
      context.notes.add('subagents_left', this.subagentCalls.size);
      context.notes.add('side_files_left', this.outputs.spilledIn(transcript).length);
    }
    return transcript;
  }

  /** The header outlasts a compaction, and so does the preamble, into which the agent may patch the first prompt. */
  #recall(record: JsonObject): boolean {
    this.#hasGap = true;
    const { messages, ...fields } = isHeader(record) ? record : asObject(record.$set);
    Object.assign(this.header, fields);
    if (Array.isArray(messages)) this.#entries.clear();
    for (const message of [record, ...asObjects(messages)]) {
      for (const call of asObjects(message.toolCalls)) this.#keptOf(call);
      if (typeof message.id === 'string' && opensWithPreamble({ record: message })) this.#put(message, undefined);
    }
    const { removeIds, ...changes } = asObject(record.$patch);
    this.#patch(changes);
    this.#take(asArray(removeIds));
    return !isHeader(this.header);
  }

  /** Whether a summary has taken the place of the messages before it, and so of those in the gap. */
  #startsAtSummary(): boolean {
    const [first, second] = [...this.#entries.values()].filter((entry) => isSpoken(entry) && !opensWithPreamble(entry));
    return this.#summaryIds.size > 0 && first !== undefined && isSummary(first, second);
  }

  /** A compaction adds its summary and copies of the turns that it keeps, and only then removes the old turns. */
  #beforeUnfinishedCompaction(): Entry[] {
    const all = [...this.#entries];
    const lastReply = all.findLastIndex(([, { record }]) => record.model !== undefined);
    const summary = all.findIndex(
      ([id, entry], index) =>
        index > lastReply &&
        !this.#summaryIds.has(id) &&
        (SNAPSHOT.test(textIn(entry)) || isSummary(entry, all[index + 1]?.[1])),
    );
    return all.slice(0, lastReply >= 0 && summary >= 0 ? summary : undefined).map(([, entry]) => entry);
  }

  #read(entries: Iterable<Entry>, notes = new Notes()): Message[] {
    return messagesOf([...entries], { notes, outputs: this.outputs });
  }

  /** A repeated id replaces the earlier message and keeps its place. */
  #put(given: JsonObject, line: number | undefined): void {
    const { id, type, content, displayContent, thoughts, tokens, model } = given;
    if (typeof id !== 'string') return void this.context.notes.at('invalid_record', line);
    if (NOTICES.includes(type)) this.context.notes.add('bookkeeping');
    else if (type !== 'user' && type !== 'gemini') this.context.notes.at('unknown_record', line);
    this.#time = asTime(given.timestamp) ?? this.#time;
    const toolCalls = asObjects(given.toolCalls).map((call) => this.#keptOf(call));
    const timestamp = this.#time ?? asTime(this.header.startTime) ?? this.context.now;
    const entry = defined({
      record: { type, content, displayContent, thoughts, tokens, model, toolCalls },
      timestamp,
      line,
      origin: originOf(id, this.context),
    });
    if (!this.#overwritten.delete(id) && type === 'gemini') this.#leaveOverwritten();
    this.#entries.set(id, entry);
    if (type === 'user' && !this.#workspace && opensWithPreamble(entry))
      this.#workspace = WORKSPACE.exec(textIn(entry))?.[1];
  }

  /** A call without its bulk for the screen, which can hold two copies of a file. */
  #keptOf(call: JsonObject): JsonObject {
    const { id, name, args, status, result, agentId } = call;
    this.outputs.learn(callId(call), call);
    if (typeof agentId === 'string') this.subagentCalls.set(agentId, callId({ id, name }));
    const { file_path, absolute_path, dir_path } = asObject(args);
    const path = asString(file_path ?? absolute_path ?? dir_path);
    if (path && this.#paths.size < MOST_PATHS_TRIED) this.#paths.add(path);
    return { id, name, args, status, result };
  }

  #set({ messages, ...fields }: JsonObject, line: number | undefined): void {
    // `/clear` starts a session with a new id.
    if (fields.sessionId !== undefined && fields.sessionId !== (this.header.sessionId ?? fields.sessionId))
      this.#earlierSession = new Set(this.#entries.keys());
    Object.assign(this.header, fields);
    if (!Array.isArray(messages)) return;
    const [before, overwritten] = [this.#entries, this.#overwritten];
    [this.#entries, this.#overwritten] = [new Map(), new Set()];
    for (const message of asObjects(messages)) this.#put(message, before.get(asString(message.id) ?? '')?.line ?? line);
    const removed = new Map([...before].filter(([id]) => !this.#entries.has(id)));
    if ([...removed.values()].some(isReply) && this.#recover(removed)) return;
    // Those that are still missing were not withdrawn.
    this.#archive(this.#read([...removed].flatMap(([id, entry]) => (overwritten.has(id) ? entry : []))));
    this.#retire([...removed].flatMap(([id, entry]) => (overwritten.has(id) ? [] : entry)));
  }

  #patch(patch: JsonObject): void {
    for (const { id, content, toolCalls } of [patch].concat(asObjects(patch.updates))) {
      const record = typeof id === 'string' ? this.#entries.get(id)?.record : undefined;
      if (!record) continue;
      if (content !== undefined) record.content = content;
      const results = new Map(asObjects(toolCalls).map((call) => [call.id, call.result]));
      for (const call of asObjects(record.toolCalls)) if (results.has(call.id)) call.result = results.get(call.id);
    }
    const removed = this.#take(asArray(patch.removeIds));
    for (const [id, entry] of this.#take(asArray(patch.orderIds))) this.#entries.set(id, entry);
    // Cancelling a first prompt also leaves only the preamble, but never after the turn has had its last reply.
    const hasEnded = (entry: Entry) => isReply(entry) && asObjects(entry.record.toolCalls).length === 0;
    if (![...removed.values()].some(hasEnded) || !this.#recover(removed)) this.#retire([...removed.values()]);
  }

  /** Puts these messages back if nothing but the preamble took their place, which happens when a session is loaded. */
  #recover(removed: Map<string, Entry>): boolean {
    const left = [...this.#entries.values()].filter(isSpoken);
    const isOverwritten = left.length > 0 && left.every((entry) => isPreamble(textIn(entry)));
    const lastText = textIn([...removed.values()].findLast(isSpoken)).trim();
    if (!isOverwritten || lastText === '/clear' || [...removed.keys()].some((id) => this.#earlierSession.has(id)))
      return false;
    for (const [id, entry] of removed) this.#entries.set(id, entry);
    this.#overwritten = new Set([...removed].flatMap(([id, entry]) => (isPreamble(textIn(entry)) ? [] : id)));
    return true;
  }

  /** The model has replied without the overwritten turns, and the agent resumes without them. */
  #leaveOverwritten(): void {
    if (this.#overwritten.size > 0) this.#archive(this.#read(this.#take([...this.#overwritten]).values()));
  }

  #take(ids: readonly Json[]): Map<string, Entry> {
    const taken = new Map<string, Entry>();
    for (const id of ids.filter((value) => typeof value === 'string')) {
      const entry = this.#entries.get(id);
      if (entry) taken.set(id, entry);
      this.#entries.delete(id);
      this.#overwritten.delete(id);
    }
    return taken;
  }

  /** An id that is not there takes back everything, as in the agent. */
  #rewind(id: string): void {
    const ids = [...this.#entries.keys()];
    // After a gap it may lie there, and so after the preamble.
    const first = this.#hasGap ? [...this.#entries.values()].filter(opensWithPreamble).length : 0;
    const messages = this.#read(this.#take(ids.slice(ids.includes(id) ? ids.indexOf(id) : first)).values());
    if (messages.length === 0) return;
    if (this.context.liveOnly) return void this.context.notes.add('branches_left');
    const kept = this.#read(this.#entries.values());
    this.#branches.push({ fork_at: this.#archived.length + kept.length, messages });
  }

  /** Messages that left the history: for a new summary, or else because the agent withdrew them. */
  #retire(removed: Entry[]): void {
    const { notes } = this.context;
    const old = this.#read(removed);
    if (old.length === 0) return;
    const live = [...this.#entries];
    const [summaryId] = live.findLast(([, entry], index) => isSummary(entry, live[index + 1]?.[1])) ?? [];
    if (summaryId === undefined || this.#summaryIds.has(summaryId)) return void notes.add('hidden', old.length);
    this.#summaryIds.add(summaryId);
    this.#archive(withoutCopies(old, this.#read(this.#entries.values())));
  }

  #archive(messages: Message[]): void {
    if (this.context.liveOnly) this.context.notes.add('archived_left', this.#hasGap ? 0 : messages.length);
    else if (messages.length > 0) this.#archived = this.#archived.concat(messages.map(archive));
  }
}
