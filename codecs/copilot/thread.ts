import type { Block, JsonObject, Message } from '../../schemas';
import type { ReadContext } from '../codec';
import {
  injectedBlock,
  isRequest,
  requestText,
  resultText,
  textBlock,
  usageOfTotal,
  userShellBlock,
} from '../kit/blocks';
import { withResultsJoined } from '../kit/joining';
import { asObject, asString, asText, defined } from '../kit/json';
import { archive } from '../kit/transcript';
import { type Place, promptBlocks, readResult, replyBlocks } from './blocks';

/** Where and when an event stands. */
export type Moment = Place & { timestamp: string };

const readUsage = ({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: JsonObject) =>
  usageOfTotal(inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens);

/** The conversation of the main agent, or of one subagent. */
export class Thread {
  private readonly archived: Message[][] = [];
  private live: Message[] = [];
  /** How many of the live messages the compaction under way covers. */
  private covered: number | undefined;
  /** The prompts that compactions have replaced. The agent quotes them all beside each summary. */
  private quoted: string[] = [];
  private readonly userCommands = new Map<unknown, string>();
  private readonly shellCalls = new Set<unknown>();
  private reasoning: string | undefined;
  private usage: JsonObject = {};

  constructor(private readonly context: ReadContext) {}

  get messages(): Message[] {
    return this.archived.flat().concat(withResultsJoined(this.live));
  }

  /** False if the event has no bearing on the history. */
  add(type: string, data: JsonObject, moment: Moment): boolean {
    switch (type) {
      case 'user.message':
        this.reasoning = undefined;
        this.live.push(userMessage(promptBlocks(data, moment), moment));
        break;
      case 'system.notification':
        this.live.push(userMessage([injectedBlock(asString(data.content) ?? '')], moment));
        break;
      case 'assistant.reasoning':
        this.reasoning = [this.reasoning, asText(data.content)].filter(Boolean).join('\n\n');
        break;
      case 'session.usage_record':
        this.usage = asObject(data.usage);
        break;
      case 'assistant.message':
        this.reply(data, moment);
        break;
      case 'tool.user_requested':
        this.userCommands.set(data.toolCallId, asString(asObject(data.arguments).command) ?? '');
        break;
      case 'tool.execution_complete':
        this.result(data, moment);
        break;
      case 'session.compaction_start':
        this.covered = this.live.length;
        break;
      case 'session.compaction_complete':
        this.compact(data, moment);
        break;
      case 'session.context_cleared':
        this.clear(data, moment);
        break;
      default:
        return false;
    }
    return true;
  }

  private reply(data: JsonObject, moment: Moment): void {
    const content = replyBlocks(data, this.reasoning, moment);
    for (const block of content) {
      const name = block.type === 'tool_use' && (block.tool.name === 'Raw' ? block.tool.tool_name : block.tool.name);
      if (name && /bash$|powershell$/i.test(name)) this.shellCalls.add(block.id);
    }
    const usage = this.usage.apiCallId === data.apiCallId ? readUsage(this.usage) : undefined;
    const { timestamp, line } = moment;
    this.live.push(defined({ role: 'assistant', content, timestamp, model: asText(data.model), usage, line }));
    [this.reasoning, this.usage] = [undefined, {}];
  }

  private result(data: JsonObject, moment: Moment): void {
    const command = this.userCommands.get(data.toolCallId);
    this.userCommands.delete(data.toolCallId);
    const result = readResult(data, this.shellCalls.delete(data.toolCallId) || command !== undefined, moment);
    const block = command === undefined ? result : userShellBlock(command, resultText(result), result.exit_code);
    this.live.push(userMessage([block], moment));
  }

  /** What was said while the summary was being written stays, after it. */
  private compact({ success, summaryContent }: JsonObject, moment: Moment): void {
    const count = this.covered ?? this.live.length;
    this.covered = undefined;
    if (success !== true || typeof summaryContent !== 'string') return;
    const prompts = this.retire(count).filter(isRequest).map(requestText);
    this.quoted = this.quoted.concat(prompts.filter(Boolean));
    const quotes = this.quoted.map((prompt) => `<user_message>\n${prompt}\n</user_message>\n`).join('');
    const text = quotes ? `The user's requests so far:\n${quotes}\n${summaryContent}` : summaryContent;
    this.live.unshift({ ...userMessage([textBlock(text)], moment), summary: true });
  }

  private clear({ initialMessage }: JsonObject, moment: Moment): void {
    this.retire(this.live.length);
    [this.quoted, this.covered] = [[], undefined];
    const first = asText(initialMessage);
    if (first) this.live.push(userMessage([textBlock(first)], moment));
  }

  private retire(count: number): Message[] {
    const old = withResultsJoined(this.live.slice(0, count));
    this.live = this.live.slice(count);
    if (this.context.liveOnly) this.context.notes.add('archived_left', old.length);
    else this.archived.push(old.map(archive));
    return old;
  }
}

const userMessage = (content: Block[], { timestamp, line }: Moment): Message =>
  defined({ role: 'user', content, timestamp, line });
