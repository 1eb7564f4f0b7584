import type { JsonObject, Message, Meta, Transcript } from '../../schemas';
import type { Fold, ReadContext } from '../codec';
import { ArchiveNeeded } from '../kit/errors';
import { asObject, asString, asText, lookUp } from '../kit/json';
import { asTime } from '../kit/time';
import { archive, lastModel, transcriptOf } from '../kit/transcript';
import { Chain, type LeafMarker } from './chain';
import { messagesOf, splitAtCompaction } from './history';
import { MessageReader } from './messages';
import { CHAIN_TYPES, isBookkeeping, type Link, TITLE_KEYS } from './records';
import { inlineSubagents } from './sidechains';

/** Reads a Claude Code log as Claude Code does on resuming it. */
export class ClaudeReader implements Fold {
  /** The call that started each subagent, by the subagent's id. */
  readonly subagentCalls = new Map<string, string>();
  private main = new Chain();
  private readonly side = new Chain();
  private readonly messages: MessageReader;
  private readonly meta: Partial<Meta> = {};
  private readonly titles: Record<string, string | undefined> = {};
  private marker: LeafMarker | undefined;
  private time: string | undefined;
  /** The boundary before which `liveOnly` let the lines go. */
  private released: Link | undefined;

  constructor(private readonly context: ReadContext) {
    this.messages = new MessageReader(context.notes);
  }

  add(record: JsonObject, line: number): void {
    const type = asString(record.type) ?? '';
    const titleKey = lookUp(TITLE_KEYS, type);
    if (titleKey) this.titles[type] = asText(record[titleKey]);
    else if (type === 'last-prompt') {
      const leafId = record.leafUuid === null ? null : asString(record.leafUuid);
      this.marker = { leafId, explicit: record.explicit === true, line };
    } else if (CHAIN_TYPES.has(type)) this.addToChain(record, line);
    else {
      if (isBookkeeping(type)) this.context.notes.add('bookkeeping');
      else this.context.notes.at('unknown_record', line);
      if (record.uuid && record.parentUuid) this.chainOf(record).add(record, line, undefined);
    }
  }

  finish(): Transcript {
    // A subagent's own file holds nothing but a sidechain.
    const chain = this.main.tree.nodes.length > 0 ? this.main : this.side;
    const { messages, branches } = this.history(chain, chain.leaf(this.marker));
    const meta = {
      ...this.meta,
      id: this.meta.id ?? '',
      timestamp: this.meta.timestamp ?? this.context.now,
      title: Object.keys(TITLE_KEYS).flatMap((type) => this.titles[type] ?? [])[0],
      model: lastModel(messages),
    };
    const subagents = chain === this.main ? inlineSubagents(this.side, meta, messages) : [];
    return transcriptOf(meta, messages, { branches, subagents });
  }

  private chainOf(record: JsonObject): Chain {
    return record.isSidechain === true ? this.side : this.main;
  }

  private addToChain(record: JsonObject, line: number): void {
    const { meta } = this;
    this.time = asTime(record.timestamp) ?? this.time;
    meta.timestamp ??= this.time;
    meta.id = asText(record.sessionId) ?? meta.id;
    meta.cwd ??= asText(record.cwd);
    meta.cli_version = asText(record.version) ?? meta.cli_version;
    if (record.gitBranch !== 'HEAD') meta.git_branch = asText(record.gitBranch) ?? meta.git_branch;

    const message = this.messages.read(record, line, this.time ?? this.context.now);
    const chain = this.chainOf(record);
    const link = chain.add(record, line, message);
    const agentId = asString(asObject(record.toolUseResult).agentId);
    const first = message?.content[0];
    if (agentId && first?.type === 'tool_result') this.subagentCalls.set(agentId, first.tool_use_id);
    if (this.context.liveOnly && message?.summary && chain === this.main) this.releaseArchive(link);
  }

  private history(chain: Chain, leaf: Link | undefined) {
    const gaps: Link[] = [];
    const path = chain.tree.pathTo(leaf, (link) => gaps.push(link));
    if (this.released && (path[0] !== this.released || gaps.length > 0)) throw new ArchiveNeeded();
    for (const { line } of gaps) this.context.notes.at('broken_chain', line);
    const { archived, live } = splitAtCompaction(path);
    const messages: Message[] = messagesOf(archived).map(archive).concat(messagesOf(live));
    const branches = chain.tree.branches(new Set(archived.concat(live)), messages, messagesOf);
    return { live, messages, branches };
  }

  /** Starts the chain afresh at a summary, so that memory follows the live context rather than the file. */
  private releaseArchive(summary: Link): void {
    const boundary = this.main.tree.get(summary.parentId);
    if (!boundary?.compaction) return;
    const { live, messages, branches } = this.history(this.main, summary);
    this.context.notes.add('archived_left', messages.filter(({ archived }) => archived).length);
    this.context.notes.add('branches_left', branches.length);
    boundary.parentId = undefined;
    this.released = boundary;
    this.main = new Chain();
    for (const link of live.sort((a, b) => a.line - b.line)) this.main.adopt(link);
  }
}
