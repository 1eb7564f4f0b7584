import type { Block, JsonObject, Message, Tool } from '../../schemas';
import type { Recall } from '../kit/contracts/codec';
import { ArchiveNeeded } from '../kit/contracts/errors';
import { isText, stopOf, thinkingBlock, usageOfTotal } from '../kit/model/blocks';
import { asCount, asObject, asString, asText, defined, isObject } from '../kit/values/json';
import { asTime } from '../kit/values/time';
import { BackgroundWork } from './background';
import { displayPart, displayResult } from './results';
import { commonTool } from './tools';

export const updateIn = (record: unknown) => asObject(asObject(asObject(record).params ?? record).update);

/** Folds `updates.jsonl`, the log that the screen replays, into messages: one for each prompt, reply and result. */
export class DisplayLog {
  readonly messages: Message[] = [];
  /** The runs of messages that a rewind took back. */
  readonly rewound: Message[][] = [];
  readonly background = new BackgroundWork();
  /** All that outlasts a compaction is in the chat log. */
  readonly recall: Recall = {
    words: [],
    add: () => {
      this.hasGap = true;
      return false;
    },
  };
  hasGap = false;
  sessionId: string | undefined;
  /** How many messages there were at each compaction. */
  #compactions: number[] = [];
  /** Where each prompt starts, and the number that Grok gave it. */
  #prompts: { at: number; index: number | undefined }[] = [];
  readonly #tools = new Map<string, Tool>();
  /** The message that further chunks join. */
  #open: Message | undefined;
  #model: string | undefined;
  private line: number | undefined;

  constructor(private time: string) {}

  /** How many of the messages came before the last compaction. */
  get compacted(): number {
    return this.#compactions.at(-1) ?? 0;
  }

  add(record: JsonObject, line?: number): void {
    this.line = line;
    const params = isObject(record.params) ? record.params : record;
    const update = asObject(params.update);
    const seconds = typeof record.timestamp === 'number' ? record.timestamp * 1000 : undefined;
    this.time = asTime(asObject(params._meta).agentTimestampMs ?? seconds) ?? this.time;
    this.sessionId ??= asText(params.sessionId);
    const content = asObject(update.content);
    switch (update.sessionUpdate) {
      case 'user_message_chunk':
        this.#addPrompt(content, asObject(update._meta));
        break;
      case 'agent_message_chunk':
        for (const part of displayPart(content)) this.#append('assistant', part);
        break;
      case 'agent_thought_chunk':
        this.#append('assistant', thinkingBlock(asString(content.text) ?? ''));
        break;
      case 'tool_call':
        this.#addCall(update);
        this.#addResult(update);
        break;
      case 'tool_call_update':
        this.#addResult(update);
        break;
      case 'turn_completed':
        this.#endTurn(update);
        break;
      case 'compaction_checkpoint':
        this.#compactions.push(this.messages.length);
        this.#open = undefined;
        break;
      case 'rewind_marker':
        this.#rewind(asCount(update.target_prompt_index));
        break;
      default:
        this.background.add(update);
    }
  }

  #push(message: Message): void {
    this.messages.push(Object.assign(message, defined({ line: this.line })));
  }

  #append(role: Message['role'], block: Block): void {
    if (this.#open?.role !== role) {
      const model = role === 'assistant' ? this.#model : undefined;
      this.#open = { role, content: [], timestamp: this.time, ...defined({ model }) };
      this.#push(this.#open);
    }
    const last = this.#open.content.at(-1);
    if (last?.type === block.type && 'text' in last && 'text' in block) last.text += block.text;
    else this.#open.content.push(block);
  }

  #addPrompt(content: JsonObject, { promptIndex, hostTurn, hideFromScrollback, modelId }: JsonObject): void {
    const index = asCount(promptIndex);
    if (hostTurn || index !== this.#prompts.at(-1)?.index) this.#open = undefined;
    // A slash command never reaches the model.
    if (hostTurn) return;
    this.#model = asText(modelId) ?? this.#model;
    if (this.#open?.role !== 'user') this.#prompts.push({ at: this.messages.length, index });
    // What Grok wakes its model with is hidden from the screen.
    for (const part of displayPart(content))
      this.#append('user', hideFromScrollback && isText(part) ? { ...part, injected: true } : part);
  }

  #addCall({ toolCallId, title, rawInput = {}, _meta }: JsonObject): void {
    const id = asString(toolCallId) ?? '';
    const tool = commonTool(asString(asObject(asObject(_meta)['x.ai/tool']).name ?? title) ?? '', rawInput);
    this.#tools.set(id, tool);
    this.#append('assistant', { type: 'tool_use', id, tool });
  }

  /** A command in the background reports again when it ends, but the model got only the first result. */
  #addResult(update: JsonObject): void {
    const id = asString(update.toolCallId) ?? '';
    if ((update.status !== 'completed' && update.status !== 'failed') || !this.#tools.has(id)) return;
    const result = displayResult(update, this.#tools.get(id), this.background.tasks.has(id));
    this.#push({ role: 'user', content: [result], timestamp: this.time });
    this.#tools.delete(id);
    this.#open = undefined;
  }

  #endTurn({ stop_reason: reason, usage }: JsonObject): void {
    const reply = this.#open?.role === 'assistant' ? this.#open : undefined;
    this.#open = undefined;
    if (!reply) return;
    const { inputTokens, outputTokens, cachedReadTokens: read, cacheCreationTokens: written } = asObject(usage);
    const stop_reason = stopOf(reason === 'cancelled' ? 'aborted' : reason);
    Object.assign(reply, defined({ stop_reason, usage: usageOfTotal(inputTokens, outputTokens, read, written) }));
  }

  /** Once any prompt has a number, only those that have one count. */
  #rewind(target = -1): void {
    if (this.hasGap) throw new ArchiveNeeded();
    const firstNumbered = this.#prompts.findIndex(({ index }) => index !== undefined);
    const counted = this.#prompts.filter(
      ({ index }, at) => firstNumbered < 0 || at < firstNumbered || index !== undefined,
    );
    const cut = counted[target]?.at;
    this.#open = undefined;
    if (cut === undefined) return;
    this.rewound.push(this.messages.splice(cut));
    this.#prompts = this.#prompts.filter(({ at }) => at < cut);
    this.#compactions = this.#compactions.filter((at) => at <= cut);
  }
}
