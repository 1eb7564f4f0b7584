import type { Branch, JsonObject, Message, Transcript, Usage } from '../../schemas';
import type { Fold, ReadContext } from '../kit/contracts/codec';
import { ArchiveNeeded, TxcriptError } from '../kit/contracts/errors';
import { usageOf } from '../kit/model/blocks';
import { withoutArchive } from '../kit/model/live-context';
import { transcriptOf } from '../kit/model/transcript';
import { asCount, asObject, asString, asText, isObject, lookUp } from '../kit/values/json';
import { asTime } from '../kit/values/time';
import { ItemReader } from './items';
import { directoryIn, headerOf, historyBase, isBareHeader, isBulkyScreenCopy, placeOf } from './records';
import { isEncrypted, listsHistory, reconcile, replacementOf, rollbackPoint } from './rewrites';

const BOOKKEEPING = new Set([
  'world_state',
  'inter_agent_communication_metadata',
  'dynamic_tools_updated',
  'security_risk_score',
  'realtime_item',
  'retained_context',
  'id_allocation',
]);

/** The events that hold a display item, and those that legacy mode has in its place. */
const DISPLAY_ITEMS: Record<string, (event: JsonObject) => JsonObject> = {
  item_completed: ({ item }) => asObject(item),
  exec_command_end: (event) => ({ ...event, type: 'CommandExecution', id: event.call_id }),
  sub_agent_activity: (event) => ({ ...event, id: event.event_id }),
  mcp_tool_call_end({ call_id, invocation, result }) {
    const { Ok: success, Err: message } = asObject(result);
    const status = message || asObject(success).isError ? 'failed' : 'completed';
    return { ...asObject(invocation), type: 'McpToolCall', id: call_id, status, result: success, error: { message } };
  },
};

const isLive = ({ archived }: Message) => !archived;

/** Codex counts the cached tokens within the input. */
function readUsage({
  input_tokens,
  cached_input_tokens,
  cache_write_input_tokens,
  output_tokens,
}: JsonObject): Usage | undefined {
  const input = asCount(input_tokens);
  const fresh =
    input && Math.max(0, input - (asCount(cached_input_tokens) ?? 0) - (asCount(cache_write_input_tokens) ?? 0));
  return usageOf(fresh, output_tokens, cached_input_tokens, cache_write_input_tokens);
}

/** Reads a rollout as Codex does on resuming it. */
export class RolloutReader implements Fold {
  /** Set by whoever supplies the lines that a fork's history starts with. */
  hasBase = false;
  /** Set by whoever loads the subagents' own rollouts. */
  loadsSubagents = false;
  /** The directory of the latest turn or settings. */
  cwd: string | undefined;
  /** Set by whoever skips lines. It is `open` until a compaction has replaced them. */
  gap: 'open' | 'closed' | undefined;
  private readonly items: ItemReader;
  readonly #branches: Branch[] = [];
  /** What each summary replaced and brought, in case a rollback takes the summary back. */
  readonly #compactions = new Map<Message | undefined, { replaced: Message[]; inserted: Set<Message> }>();
  /** So many of the first messages are archived, and no compaction need look at them again. */
  #settled = 0;
  #header: JsonObject | undefined;
  #title: string | undefined;
  #hasUsageRecords = false;
  #tokensSoFar: unknown;

  constructor(private readonly context: ReadContext) {
    this.items = new ItemReader(context.notes, context.now);
  }

  /** The thread id of each subagent, by the call that started it. */
  get subagentThreads(): ReadonlyMap<string, string | undefined> {
    return this.items.background.threads;
  }

  /** Such copies are half of a rollout, and say nothing new unless a script made them or they come late. */
  readonly skips = (line: string): boolean => {
    const isSkipped =
      this.items.scripts.running.size === 0 && isBulkyScreenCopy(line) && !this.items.background.mayEndIn(line);
    if (isSkipped) this.context.notes.add('bookkeeping');
    return isSkipped;
  };

  add(record: JsonObject, line: number): void {
    const { items, context } = this;
    const { type, payload } = record;
    items.timestamp = asTime(record.timestamp) ?? items.timestamp;
    this.cwd = directoryIn(record, this.#header?.id) ?? this.cwd;
    if (type === 'session_meta' || isBareHeader(record)) this.#header ??= headerOf(record);
    else if (record.record_type !== undefined || BOOKKEEPING.has(asString(type) ?? ''))
      context.notes.add('bookkeeping');
    // Version 0.20 writes its items with no envelope.
    else if (!isObject(payload)) items.add(record, line, true);
    else if (type === 'response_item') items.add(payload, line);
    else if (type === 'inter_agent_communication') items.addCommunication(payload, line);
    else if (type === 'event_msg') this.#addEvent(payload, line);
    else if (type === 'turn_context') items.model = asText(payload.model) ?? items.model;
    else if (type === 'compacted') this.#compact(payload, line);
    else if (type === 'token_usage_record') {
      this.#hasUsageRecords = true;
      items.addUsage(readUsage(asObject(payload.usage)));
    } else context.notes.at('unknown_record', line);
  }

  finish(): Transcript {
    const { context } = this;
    const header = this.#header ?? {};
    if (this.gap === 'open') throw new ArchiveNeeded();
    if (!context.isGrowing) this.items.endTurn();
    if (!this.loadsSubagents) context.notes.add('subagents_left', this.subagentThreads.size);
    const { messages, model } = this.items;
    if (historyBase(header) && !this.hasBase) {
      const problem = 'this Codex thread was forked or reverted, and its history starts in another rollout';
      if (!context.partial)
        throw new TxcriptError('incomplete_session', `${problem}: load it from its store, or accept a partial history`);
      context.notes.add('partial_history');
    }
    const meta = {
      id: asString(header.id) ?? '',
      timestamp: asTime(header.timestamp) ?? messages[0]?.timestamp ?? context.now,
      ...placeOf({ cwd: asText(header.cwd), git_branch: asText(asObject(header.git).branch) }, this.cwd),
      title: this.#title,
      cli_version: asText(header.cli_version),
      model,
    };
    const transcript = transcriptOf(meta, messages, { branches: this.#branches });
    return this.gap ? withoutArchive(transcript, context, true) : transcript;
  }

  /** Events are what the screen shows. They only add to the items, never repeat them. */
  #addEvent(event: JsonObject, line: number): void {
    const { type } = event;
    const item = lookUp(DISPLAY_ITEMS, type)?.(event);
    if (item) {
      this.items.addDisplayItem(item, line, asCount(event.started_at_ms));
      this.context.notes.add('bookkeeping');
    } else if (type === 'token_count') this.#countTokens(asObject(event.info));
    else if (type === 'task_started') {
      this.items.scripts.abandon(line);
      this.context.notes.add('bookkeeping');
    } else if (type === 'task_complete' || type === 'turn_aborted') this.items.endTurn(type === 'turn_aborted');
    else if (type === 'thread_rolled_back') this.#rollBack(asCount(event.num_turns), line);
    else if (type === 'thread_name_updated') this.#title = asText(event.thread_name);
    else this.context.notes.add('bookkeeping');
  }

  #countTokens({ last_token_usage, total_token_usage }: JsonObject): void {
    const total = asObject(total_token_usage).total_tokens;
    const isRepeat = this.#hasUsageRecords || (total !== undefined && total === this.#tokensSoFar);
    if (isRepeat || !isObject(last_token_usage)) return;
    this.#tokensSoFar = total;
    this.items.addUsage(readUsage(last_token_usage));
  }

  #compact(payload: JsonObject, line: number): void {
    const { items, context } = this;
    const encrypted = isEncrypted(payload);
    const closesGap = this.gap === 'open' && listsHistory(payload);
    if (encrypted && items.messages.length > 0 && !closesGap) {
      context.notes.add('summary_encrypted');
      return;
    }
    if (encrypted) context.notes.add('content_encrypted');
    items.endTurn();
    const history = items.messages;
    while (history[this.#settled]?.archived) this.#settled++;
    const recent = history.splice(this.#settled);
    const { messages, replaced, inserted } = reconcile(
      recent,
      replacementOf(payload, recent.filter(isLive), items.timestamp, line),
    );
    for (const message of replaced) message.archived = true;
    if (closesGap) this.gap = 'closed';
    const letsGo = context.liveOnly || this.gap;
    const last = messages.at(-1);
    if (last?.line === line) this.#compactions.set(last, { replaced: letsGo ? [] : replaced, inserted });
    if (letsGo && !this.gap) context.notes.add('archived_left', replaced.length);
    for (const message of messages) if (!letsGo || isLive(message)) history.push(message);
    items.restart(history);
  }

  #rollBack(turns: number | undefined, line: number): void {
    if (turns === undefined) {
      this.context.notes.at('invalid_record', line);
      return;
    }
    this.items.endTurn();
    let { messages } = this.items;
    const pointOf = (count: number) => rollbackPoint(messages, count, this.items.fromAgents);
    // The turns that it is short of may lie in the gap.
    if (this.gap === 'closed' && pointOf(turns) === pointOf(turns - 1)) throw new ArchiveNeeded();
    let undone = messages.splice(pointOf(turns));
    for (const message of undone.toReversed()) {
      const compaction = this.#compactions.get(message);
      if (!compaction) continue;
      if (this.context.liveOnly || this.gap) throw new ArchiveNeeded();
      this.#settled = 0;
      for (const replaced of compaction.replaced) delete replaced.archived;
      const isOriginal = (other: Message) => !compaction.inserted.has(other);
      [messages, undone] = [messages.filter(isOriginal), undone.filter(isOriginal)];
    }
    if (undone.length > 0) this.#branches.push({ fork_at: messages.length, messages: undone });
    this.items.restart(messages);
  }
}
