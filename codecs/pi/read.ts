import type { JsonObject, Message, Meta, Transcript } from '../../schemas';
import type { Fold, ReadContext, Recall } from '../kit/contracts/codec';
import { ArchiveNeeded } from '../kit/contracts/errors';
import { textBlock } from '../kit/model/blocks';
import { withoutArchive } from '../kit/model/live-context';
import { archive, lastModel, transcriptOf } from '../kit/model/transcript';
import { Tree, type TreeNode } from '../kit/model/tree';
import { fieldSpellings } from '../kit/stores/word-search';
import { asCount, asObject, asString, asText, isObject } from '../kit/values/json';
import { asTime } from '../kit/values/time';
import { branchSummary, customMessage, type Place, readMessage, userMessage, withContent } from './messages';

/** One record of the tree, as far as the history needs it. */
export interface PiEntry extends TreeNode {
  message?: Message;
  /** On a compaction: the earliest entry that the model still gets. */
  firstKeptId?: string;
  /** It ends the history before it as a compaction does, but has no summary. */
  isReset?: boolean;
  /** A `context_edit`, whole. */
  edit?: JsonObject;
}

const BOOKKEEPING = new Set(['model_change', 'thinking_level_change', 'label', 'custom', 'usage']);

const isResult = (message: Message | undefined) => message?.content[0]?.type === 'tool_result';

/** pi stores an entry for each result; the results of one reply are one message. */
function messagesOf(entries: readonly PiEntry[]): Message[] {
  const messages: Message[] = [];
  for (const { message } of entries) {
    const last = messages.at(-1);
    if (last && message && isResult(last) && isResult(message)) last.content = last.content.concat(message.content);
    else if (message) messages.push({ ...message });
  }
  return messages;
}

/** Reads a pi log as pi does on resuming it. A product that grew out of pi overrides what it spells its own way. */
export class PiReader implements Fold {
  readonly recall: Recall = {
    words: ['"session_info"', '"role":"system"'],
    unrepeated: fieldSpellings('type', 'session_info'),
    add: (record) => {
      this.#hasGap = true;
      if (record.type === 'session') this.#header ??= record;
      if (record.type === 'session_info') this.title = asText(record.name);
      this.#hasSystemPrompt ||= asObject(record.message).role === 'system';
      return !this.#header;
    },
  };
  protected readonly tree = new Tree<PiEntry>();
  #header: JsonObject | undefined;
  protected title: string | undefined;
  #time: string;
  #hasSystemPrompt = false;
  #hasGap = false;

  constructor(protected readonly context: ReadContext) {
    this.#time = context.now;
  }

  add(record: JsonObject, line: number): void {
    this.#time = asTime(record.timestamp) ?? this.#time;
    if (record.type === 'session') {
      this.#header ??= record;
      return;
    }
    const { nodes } = this.tree;
    const entry = this.readEntry(record, { notes: this.context.notes, line, timestamp: this.#time });
    // Version 1 has no ids: the file's order is the history.
    const parentId = record.parentId === undefined ? nodes.at(-1)?.id : asString(record.parentId);
    this.tree.add({ id: asString(record.id) ?? `line ${line}`, parentId, line, ...entry });
  }

  finish(): Transcript {
    const breaks: number[] = [];
    const stored = this.tree.pathTo(this.leaf(), ({ line }) => breaks.push(line));
    const edited = this.#edited(stored);
    const path = stored.map((entry) => edited.get(entry) ?? entry);
    if (!this.#hasGap) for (const line of breaks) this.context.notes.at('broken_chain', line);
    else if (!this.#holdsLive(path, breaks)) throw new ArchiveNeeded();
    const messages = this.asSent(history(path));
    const meta: Meta = {
      id: asString(this.#header?.id) ?? '',
      timestamp: asTime(this.#header?.timestamp) ?? messages[0]?.timestamp ?? this.context.now,
      cwd: asText(this.#header?.cwd),
      title: this.title ?? asText(this.#header?.title),
      model: lastModel(messages),
    };
    const branches = this.tree.branches(new Set(stored), messages, (entries) =>
      this.asSent(messagesOf(entries.map((entry) => edited.get(entry) ?? entry)), true),
    );
    return withoutArchive(transcriptOf(meta, messages, { branches }), this.context, this.#hasGap);
  }

  /** The entry that the session resumes from. */
  protected leaf(): PiEntry | undefined {
    return this.tree.nodes.at(-1);
  }

  /** The messages of one path, with what only the whole of it decides. It must not change those that it is given. */
  protected asSent(messages: Message[], _isBranch = false): Message[] {
    return messages;
  }

  /** Whether a path runs unbroken from all that its last compaction keeps. */
  #holdsLive(path: readonly PiEntry[], breaks: readonly number[]): boolean {
    const compaction = path.findLast(({ message }) => message?.summary);
    const first = compaction && this.tree.get(compaction.firstKeptId ?? compaction.id);
    return first !== undefined && breaks.every((line) => line <= Math.min(first.line, (compaction as PiEntry).line));
  }

  protected readEntry(record: JsonObject, place: Place): Partial<PiEntry> {
    switch (record.type) {
      case 'message':
        return { message: this.#readMessage(asObject(record.message), place) };
      case 'custom_message':
        return { message: customMessage(record, place) };
      case 'branch_summary':
        return { message: branchSummary(record, place) };
      case 'compaction': {
        // Version 1 counts lines instead, with the header as 0.
        const byIndex = this.tree.nodes[(asCount(record.firstKeptEntryIndex) ?? 0) - 1]?.id;
        const message = { ...userMessage([textBlock(asString(record.summary) ?? '')], place), summary: true };
        return { message, firstKeptId: asString(record.firstKeptEntryId) ?? byIndex };
      }
      case 'context_edit':
        return { edit: record };
      case 'session_info':
        this.title = asText(record.name);
        return {};
      default:
        if (BOOKKEEPING.has(asString(record.type) ?? '')) place.notes.add('bookkeeping');
        else place.notes.at('unknown_record', place.line);
        return {};
    }
  }

  /** The first system message is pi's own prompt, whatever its form. */
  #readMessage(message: JsonObject, place: Place): Message | undefined {
    if (message.role !== 'system' || this.#hasSystemPrompt) return readMessage(message, place);
    this.#hasSystemPrompt = true;
    return void place.notes.add('harness_context');
  }

  /** The entries as the edits on a path leave them. The tree keeps the originals, since a rewind can undo an edit. */
  #edited(path: readonly PiEntry[]): Map<PiEntry, PiEntry> {
    const edited = new Map<PiEntry, PiEntry>();
    const edits = path.flatMap(({ edit }) => (edit ? [edit] : []));
    const lastEdits = new Map(edits.map((edit) => [this.tree.get(asString(edit.targetId)), edit.replacement]));
    const { notes } = this.context;
    for (const [target, replacement] of lastEdits) {
      if (!target?.message) continue;
      const place = { notes, line: target.line, timestamp: target.message.timestamp };
      if (!isObject(replacement)) edited.set(target, { ...target, message: undefined });
      else edited.set(target, { ...target, message: withContent(target.message, replacement.content, place) });
      notes.add('hidden');
    }
    return edited;
  }
}

/** After a compaction the model gets its summary, then the turns kept from before it, then the rest. */
function history(path: readonly PiEntry[]): Message[] {
  const at = path.findLastIndex(({ message, isReset }) => message?.summary || isReset);
  const compaction = path[at];
  if (!compaction) return messagesOf(path);
  const before = path.slice(0, at);
  const keptAt = before.findIndex(({ id }) => id === compaction.firstKeptId);
  const kept = keptAt < 0 ? [] : before.splice(keptAt);
  const isSummary = ({ message }: PiEntry) => message?.summary;
  const live = [compaction].concat(
    kept.filter((entry) => !isSummary(entry)),
    path.slice(at + 1),
  );
  return messagesOf(before.concat(kept.filter(isSummary)))
    .map(archive)
    .concat(messagesOf(live));
}
