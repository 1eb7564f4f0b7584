import type { JsonObject, Message, Meta, ToolResultBlock, Transcript } from '../../schemas';
import type { Fold, ReadContext } from '../kit/contracts/codec';
import { withoutArchive } from '../kit/model/live-context';
import { archive, lastModel, transcriptOf } from '../kit/model/transcript';
import { asObject, asString, asText } from '../kit/values/json';
import { asTime } from '../kit/values/time';
import { isBulkyBookkeeping } from './bulk';
import { Chain, type LeafMarker } from './chain';
import { messagesOf, splitAtCompaction, withWholeResponses } from './history';
import { MessageReader } from './messages';
import { Place } from './place';
import { CHAIN_TYPES, isBookkeeping, type Link } from './records';
import { inlineSubagents } from './sidechains';
import { TaskList, taskCall } from './tasks';
import { Titles } from './titles';

/** What stands for the skipped start of a log. */
export interface Gap {
  /** Throws `ArchiveNeeded` unless these are surely all the live lines. `breaks` are those whose parent is missing. */
  check(live: readonly Link[], breaks: readonly Link[], marker: LeafMarker | undefined): void;
  /** The calls of task tools in it, each followed by its result. */
  taskCalls(): Message[];
}

/** Reads a Claude Code log as Claude Code does on resuming it. */
export class ClaudeReader implements Fold {
  readonly place = new Place();
  readonly titles = new Titles();
  /** The call that started each subagent that has a log of its own, by the subagent's id. */
  readonly subagentCalls = new Map<string, string>();
  /** Set by whoever skips lines. */
  gap: Gap | undefined;
  readonly main = new Chain();
  readonly #side = new Chain();
  readonly #messages: MessageReader;
  private readonly meta: Partial<Meta> = {};
  readonly #inlineAgents = new Set<string | undefined>();
  #marker: LeafMarker | undefined;
  #time: string | undefined;

  constructor(readonly context: ReadContext) {
    this.#messages = new MessageReader(context.notes);
  }

  readonly skips = (line: string): boolean => {
    const isSkipped = isBulkyBookkeeping(line);
    if (isSkipped) this.context.notes.add('bookkeeping');
    return isSkipped;
  };

  add(record: JsonObject, line: number): void {
    const type = asString(record.type) ?? '';
    if (this.titles.add(record, (id) => this.main.tree.get(id))) return;
    if (type === 'last-prompt') {
      const leafId = record.leafUuid === null ? null : asString(record.leafUuid);
      this.#marker = { leafId, explicit: record.explicit === true, line };
    } else if (CHAIN_TYPES.has(type)) this.#addToChain(record, line);
    else {
      this.place.add(record);
      // A session can end with the notice still in the queue.
      if (type === 'queue-operation') this.#messages.background.addNotices(asString(record.content) ?? '');
      if (isBookkeeping(type)) this.context.notes.add('bookkeeping');
      else this.context.notes.at('unknown_record', line);
      if (record.uuid && record.parentUuid) this.#chainOf(record).add(record, line, undefined);
    }
  }

  /** For a lone text, whose side files are out of reach. */
  finish(): Transcript {
    const transcript = this.transcript();
    this.context.notes.add('subagents_left', this.subagentCalls.size);
    this.context.notes.add('side_files_left', this.spillsIn(transcript).length);
    return transcript;
  }

  /** The results that are only a preview, each with the path that it names. */
  spillsIn({ messages, branches = [], subagents = [] }: Transcript): [ToolResultBlock, string][] {
    const threads = [{ messages }, ...branches, ...subagents.map(({ transcript }) => transcript)];
    const spills = new Map<ToolResultBlock, string>();
    for (const { content } of threads.flatMap((thread) => thread.messages)) {
      for (const block of content) {
        const path = this.#messages.spills.get(block);
        if (path && block.type === 'tool_result') spills.set(block, path);
      }
    }
    return [...spills];
  }

  transcript(): Transcript {
    // A subagent's own file holds nothing but a sidechain.
    const chain = this.main.tree.nodes.length > 0 ? this.main : this.#side;
    const { messages, branches } = this.#history(chain, chain.leaf(this.#marker));
    const meta = {
      ...this.meta,
      ...this.place.current(),
      id: this.meta.id ?? '',
      timestamp: this.meta.timestamp ?? this.context.now,
      title: this.titles.best(),
      model: lastModel(messages),
    };
    const subagents = chain === this.main ? inlineSubagents(this.#side, meta, messages) : [];
    return withoutArchive(transcriptOf(meta, messages, { branches, subagents }), this.context, !!this.gap);
  }

  /** Takes what a line of the chain says of the session. An inline subagent can work elsewhere. */
  follow(record: JsonObject): void {
    const { meta } = this;
    this.#time = asTime(record.timestamp) ?? this.#time;
    meta.timestamp ??= this.#time;
    meta.id = asText(record.sessionId) ?? meta.id;
    meta.cli_version = asText(record.version) ?? meta.cli_version;
    if (record.isSidechain !== true || (this.main.tree.nodes.length === 0 && !this.gap)) this.place.addLine(record);
  }

  #chainOf(record: JsonObject): Chain {
    return record.isSidechain === true ? this.#side : this.main;
  }

  #addToChain(record: JsonObject, line: number): void {
    this.follow(record);
    const message = this.#messages.read(record, line, this.#time ?? this.context.now);
    const chain = this.#chainOf(record);
    const link = chain.add(record, line, message);
    if (record.type === 'user') chain.directory = asText(record.cwd);
    else if (message && 'parts' in this.context) message.origin = { part: '', cwd: chain.directory };
    if (chain === this.#side) this.#inlineAgents.add(asString(record.agentId));
    this.titles.claim(link.id);
    const agentId = asString(asObject(record.toolUseResult).agentId);
    const first = message?.content[0];
    if (agentId && !this.#inlineAgents.has(agentId) && first?.type === 'tool_result')
      this.subagentCalls.set(agentId, first.tool_use_id);
  }

  #history(chain: Chain, leaf: Link | undefined) {
    const breaks: Link[] = [];
    const { archived, live } = splitAtCompaction(chain.tree.pathTo(leaf, (link) => breaks.push(link)));
    if (this.gap) this.gap.check(live, breaks, this.#marker);
    else for (const { line } of breaks) this.context.notes.at('broken_chain', line);
    const before = new TaskList().asTodos(messagesOf(archived)).map(archive);
    // A rewind does not undo a task, so the list at a summary is what every call before it made.
    const tasks = new TaskList();
    const end = live[0]?.compaction ? live[0].line : 0;
    const earlier = chain.tree.nodes.filter(
      (link) => link.line < end && link.message?.content.some(taskCall) && !live.includes(link),
    );
    tasks.asTodos([...(this.gap?.taskCalls() ?? []), ...messagesOf(withWholeResponses(earlier))]);
    const messages = before.concat(tasks.afterSummary(messagesOf(live)));
    return { messages, branches: chain.tree.branches(new Set(archived.concat(live)), messages, messagesOf) };
  }
}
