import type { ImageBlock, Json, JsonObject, Message, Meta, Transcript } from '../../schemas';
import type { Checkpoint, Fold, ReadContext, Recall } from '../kit/contracts/codec';
import { ArchiveNeeded } from '../kit/contracts/errors';
import { Notes } from '../kit/contracts/notes';
import { stopOf, textBlock, usageOf } from '../kit/model/blocks';
import { withoutArchive } from '../kit/model/live-context';
import { lastModel, transcriptOf } from '../kit/model/transcript';
import { Tree } from '../kit/model/tree';
import { asCount, asObject, asObjects, asString, asText, defined, isObject } from '../kit/values/json';
import { asTime } from '../kit/values/time';
import { type Entry, messagesOf } from './context';
import { referencesIn, withMedia } from './media';
import {
  callBlock,
  isPrompt,
  type Place,
  readParts,
  readResult,
  summaryIn,
  userContent,
  withoutBlanks,
} from './messages';
import { spillsIn } from './spills';

export const isBundle = ({ state, wire }: JsonObject) => isObject(state) && Array.isArray(wire);

export const isWireRecord = ({ type, protocol_version, created_at }: JsonObject) =>
  type === 'metadata'
    ? typeof protocol_version === 'string' && created_at !== undefined
    : type === 'context.append_message' || type === 'context.append_loop_event';

/** What a session's `state.json` says of it. A title that the agent may replace is only its first prompt. */
export const metaOf = ({ id, cwd, workDir, createdAt, title, titleKind }: JsonObject): Partial<Meta> =>
  defined({
    id: asText(id),
    cwd: asText(cwd ?? workDir),
    timestamp: asTime(createdAt),
    title: titleKind === 'replaceable' || title === 'New Session' ? undefined : asText(title),
  });

export const checkpoint: Checkpoint = {
  word: '"context.apply_compaction"',
  is: ({ type }) => type === 'context.apply_compaction',
};

/** Reads one agent's records as Kimi Code does on resuming them. */
export class KimiReader implements Fold {
  /** A compaction keeps prompts from anywhere before it. */
  readonly recall: Recall = {
    words: [
      '"context.append_message"',
      '"context.apply_compaction"',
      '"context.undo"',
      '"context.clear"',
      '"agent.switched"',
    ],
    add: (record) => {
      this.#hasGap = true;
      if (record.type !== 'context.append_message' || isPrompt(asObject(record.message)))
        this.#read(record, { notes: new Notes() });
      return false;
    },
    isIncomplete: () => true,
  };
  /** The call that started each subagent, by the subagent's name. */
  readonly subagents = new Map<string, string | undefined>();
  readonly #tree = new Tree<Entry>();
  /** Where each branch ended when it was left. */
  readonly #ends = new Map<unknown, Entry | undefined>();
  /** The tools of the calls that await their results. */
  readonly #due = new Map<unknown, Json | undefined>();
  #branch: unknown = 'main';
  #leaf: Entry | undefined;
  #step: { id: Json | undefined; reply?: Message } | undefined;
  /** The line of an undo that a switch of branches has carried out. */
  #undoneAt: number | undefined;
  #meta: Partial<Meta> = {};
  #model: string | undefined;
  #time: string;
  #hasGap = false;
  #needsArchive = false;

  constructor(private readonly context: ReadContext) {
    this.#time = context.now;
  }

  /** Its copies of messages and its lists of tools are most of a log. */
  readonly skips = (text: string) => {
    const isBulk = text.startsWith('{"message":{"message":') || text.startsWith('{"type":"llm.tools_snapshot"');
    return isBulk && text.endsWith('}');
  };

  add(record: JsonObject, line: number): void {
    if (!isBundle(record)) return void this.#read(record, { notes: this.context.notes, line });
    this.#meta = metaOf(asObject(record.state));
    for (const [index, inner] of asObjects(record.wire).entries()) this.add(inner, index + 1);
  }

  finish(): Transcript {
    this.context.notes.add('subagents_left', this.subagents.size);
    const transcript = this.transcript(new Map());
    this.context.notes.add('side_files_left', spillsIn(transcript).length);
    return transcript;
  }

  /** The URLs of the side files that `transcript` can use. */
  references(): Set<string> {
    const isLiveOnly = this.context.liveOnly || this.#hasGap;
    const messages = isLiveOnly
      ? messagesOf(this.#tree.pathTo(this.#leaf)).filter(({ archived }) => !archived)
      : this.#tree.nodes.flatMap(({ message }) => message ?? []);
    return new Set(referencesIn(messages));
  }

  transcript(media: ReadonlyMap<string, ImageBlock>): Transcript {
    const { context } = this;
    const path = this.#tree.pathTo(this.#leaf);
    // The older form of compaction counts messages, and a gap hides some.
    if (this.#hasGap && (this.#needsArchive || path.some(({ keeps }) => keeps && 'from' in keeps)))
      throw new ArchiveNeeded();
    const all = messagesOf(path);
    const branches = this.#tree
      .branches(new Set(path), all, messagesOf)
      .map((branch) => ({ ...branch, messages: withMedia(branch.messages, media, new Notes()) }));
    const meta = { id: '', timestamp: context.now, ...this.#meta, model: lastModel(all) };
    const transcript = withoutArchive(transcriptOf(meta, all, { branches }), context, this.#hasGap);
    return { ...transcript, messages: withMedia(transcript.messages, media, context.notes) };
  }

  #read(record: JsonObject, place: Place): void {
    const { type } = record;
    this.#time = asTime(record.time ?? record.created_at) ?? this.#time;
    if (type === 'context.append_message') this.#addMessage(asObject(record.message), place);
    else if (type === 'context.append_loop_event') this.#addEvent(asObject(record.event), place);
    else if (type === 'context.apply_compaction') this.#compact(record, place);
    else if (type === 'context.clear') this.#append({ keeps: { first: 0, last: 0 } }, place);
    else if (type === 'agent.switched') this.#switchBranch(record);
    else if (type === 'context.undo') this.#undo(asCount(record.count) ?? 0, place);
    else if (typeof type !== 'string') place.notes.at('invalid_record', place.line);
    else {
      if (type === 'metadata') this.#meta.timestamp ??= this.#time;
      if (type === 'profile.bind') this.#meta.cwd ??= asText(asObject(record.environmentDisclosure).cwd);
      if (type === 'llm.request') this.#model = asText(record.model);
      const child = type === 'subagent.spawned' && asText(record.subagentId);
      if (child && !this.subagents.has(child)) this.subagents.set(child, asText(record.parentToolCallId));
      place.notes.add('bookkeeping');
    }
  }

  #append(fields: Partial<Entry>, { line = 0 }: Place): void {
    this.#leaf = { id: String(this.#tree.nodes.length), parentId: this.#leaf?.id, line, ...fields };
    this.#tree.add(this.#leaf);
  }

  #say(role: Message['role'], content: Message['content'], place: Place, fields: Partial<Entry> = {}): Message {
    const message: Message = defined({ role, content, timestamp: this.#time, line: place.line });
    this.#append({ message, ...fields }, place);
    return message;
  }

  #addMessage(message: JsonObject, place: Place): void {
    const { role, content, toolCalls, toolCallId, origin } = message;
    if (role === 'tool') {
      this.#say('user', [readResult(asString(toolCallId) ?? '', { ...message, output: content }, place)], place);
    } else if (role === 'assistant' && asObject(origin).kind !== 'hook_result') {
      // Before version 1.1, a call's name and arguments lay under `function`.
      const calls = asObjects(toolCalls).map((call) => {
        const { name, arguments: input } = asObject(call.function ?? call);
        return callBlock(call.id, name, input, place.line);
      });
      this.#say(role, [...withoutBlanks(readParts(content, place)), ...calls], place);
    } else {
      const asked = isPrompt(message);
      const given = role === 'user' || origin ? message : { ...message, origin: { kind: 'injection' } };
      const fields = { isPrompt: asked, startsTurn: asked && asObject(origin).inTurn !== true };
      const said = this.#say('user', userContent(given, place), place, fields);
      if (asObject(origin).kind === 'compaction_summary') {
        said.summary = true;
        said.content = [textBlock(summaryIn({ summary: message }, place))];
      }
    }
  }

  #addEvent(event: JsonObject, place: Place): void {
    const { type, toolCallId: id } = event;
    const step = this.#step;
    if (type === 'step.begin') this.#step = { id: event.uuid };
    else if (type === 'step.end' && step?.reply) {
      const { inputOther, output, inputCacheRead, inputCacheCreation } = asObject(event.usage);
      const usage = usageOf(inputOther, output, inputCacheRead, inputCacheCreation);
      const stop_reason = event.finishReason === 'interrupted' ? 'aborted' : stopOf(event.finishReason);
      Object.assign(step.reply, defined({ usage, stop_reason }));
    } else if (type === 'tool.result' && this.#due.has(id)) {
      const isShell = this.#due.get(id) === 'Bash';
      this.#due.delete(id);
      this.#say('user', [readResult(asString(id) ?? '', asObject(event.result), place, isShell)], place);
    } else if ((type === 'content.part' || type === 'tool.call') && step && step.id === event.stepUuid) {
      const blocks =
        type === 'tool.call'
          ? [callBlock(id, event.name, event.args, place.line)]
          : withoutBlanks(readParts([event.part ?? null], place));
      if (type === 'tool.call') this.#due.set(id, event.name);
      step.reply ??= Object.assign(this.#say('assistant', [], place), defined({ model: this.#model }));
      step.reply.content.push(...blocks);
    } else place.notes.add('bookkeeping');
  }

  #compact(record: JsonObject, place: Place): void {
    const [count, first = 0] = [asCount(record.keptUserMessageCount), asCount(record.keptHeadUserMessageCount)];
    const keeps =
      count === undefined || record.legacyTail === true
        ? { from: asCount(record.compactedCount ?? record.count) ?? Infinity }
        : { first, last: count - first };
    this.#say('user', [textBlock(summaryIn(record, place))], place, { keeps }).summary = true;
  }

  /** After a gap, lines have lost their numbers. The undo that follows a switch then does the same by its count. */
  #switchBranch({ branch, base, legacyUndoLine }: JsonObject): void {
    if (this.#hasGap) {
      this.#needsArchive ||= legacyUndoLine === undefined;
      return;
    }
    const { branch: from, line } = asObject(base);
    this.#ends.set(this.#branch, this.#leaf);
    if (typeof line !== 'number' || !this.#ends.has(from)) return;
    this.#leaf = this.#ends.get(from);
    while (this.#leaf && this.#leaf.line > line) this.#leaf = this.#tree.parentOf(this.#leaf);
    [this.#branch, this.#undoneAt, this.#step] = [branch, asCount(legacyUndoLine), undefined];
  }

  /** An undo that would cross a compaction does nothing. */
  #undo(count: number, { line }: Place): void {
    if (line !== undefined && line === this.#undoneAt) return;
    let left = count;
    for (let entry = this.#leaf; entry && !entry.keeps && left > 0; entry = this.#tree.parentOf(entry)) {
      if (entry.startsTurn && --left === 0) [this.#leaf, this.#step] = [this.#tree.parentOf(entry), undefined];
    }
    this.#needsArchive ||= left > 0;
  }
}
