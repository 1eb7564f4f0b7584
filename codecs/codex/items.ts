import type { Block, Json, JsonObject, Message, Tool, ToolResultBlock, ToolUseBlock, Usage } from '../../schemas';
import {
  contentOf,
  imageBlock,
  injectedBlock,
  type Part,
  partsOf,
  resultBlock,
  textBlock,
  textOf,
} from '../kit/blocks';
import { asObject, asString, asText, defined, lookUp } from '../kit/json';
import type { Notes } from '../kit/notes';
import { rawTool } from '../kit/tools';
import { type Output, parseOutput } from './outputs';
import { readParts, readUserParts } from './parts';
import { accountFor, hasFailed, innerCall, labelled, makerOf, type Script, shareOutput } from './scripts';
import { commonTool, shellTool, webSearchTool } from './tools';
import { withUnfinishedCalls } from './unfinished';

interface OpenCall {
  block: ToolUseBlock;
  message: Message;
  failed?: boolean;
  result?: ToolResultBlock;
  script?: Script;
}

const SEARCH_NOT_RECORDED = "[This ran on the provider's server, and Codex did not record what it found.]";

/** Builds messages from the items that Codex sends its model. */
export class ItemReader {
  messages: Message[] = [];
  timestamp: string;
  model: string | undefined;
  private readonly calls = new Map<string, OpenCall>();
  private readonly runningScripts = new Map<OpenCall, Script>();
  /** When the last script ended. A command that began before then is that script's, and went on in the background. */
  private scriptEndedAt = 0;
  /** The reply that further items of the same response join. */
  private reply: Message | undefined;
  private earlyUsage: Usage | undefined;
  private line = 0;

  constructor(
    private readonly notes: Notes,
    now: string,
  ) {
    this.timestamp = now;
  }

  private readonly readers: Record<string, (item: JsonObject, id: string) => void> = {
    message: (item) => this.addMessage(item),
    agent_message: ({ content }) => this.addUser([injectedBlock(textOf(this.parts(content)))]),
    reasoning: (item) => this.addReasoning(item),
    function_call: (item, id) => this.addCall(id, commonTool(item, this.notes)),
    custom_tool_call: (item, id) => this.addCall(id, commonTool(item, this.notes)),
    local_shell_call: ({ action = null }, id) =>
      this.addCall(id, shellTool(asObject(action)) ?? rawTool('local_shell', action)),
    tool_search_call: (item, id) => this.addCall(id, rawTool('tool_search', item.arguments ?? null)),
    function_call_output: ({ output }, id) =>
      this.addOutput(id, parseOutput(this.parts(asObject(output).content ?? output))),
    custom_tool_call_output: ({ output }, id) => this.addOutput(id, parseOutput(this.parts(output))),
    tool_search_output: ({ tools = [] }, id) => this.addOutput(id, { parts: [textBlock(JSON.stringify(tools))] }),
    web_search_call: (item) => {
      this.notes.add('content_missing');
      this.addServerCall(item, webSearchTool(asObject(item.action)), textBlock(SEARCH_NOT_RECORDED));
    },
    image_generation_call: (item) => {
      const tool = rawTool('image_generation', defined({ prompt: item.revised_prompt }));
      this.addServerCall(item, tool, imageBlock('image/png', asString(item.result) ?? ''));
    },
    compaction: () => this.notes.add('summary_encrypted'),
    additional_tools: () => this.notes.add('bookkeeping'),
    ghost_snapshot: () => this.notes.add('bookkeeping'),
  };

  get isInScript(): boolean {
    return this.runningScripts.size > 0;
  }

  add(item: JsonObject, line: number): void {
    this.line = line;
    const read = lookUp(this.readers, item.type ?? 'message');
    if (read) read(item, asString(item.call_id ?? item.id) ?? '');
    else this.notes.at('unknown_record', line);
  }

  /** A display item. It is the only record that an MCP call failed, and of what a script ran. */
  addDisplayItem(item: JsonObject, line: number, startedAt = Infinity): void {
    const direct = this.calls.get(asString(item.id) ?? '');
    if (direct) direct.failed = hasFailed(item);
    const inner = !direct && this.isInScript && startedAt >= this.scriptEndedAt && innerCall(item, line);
    if (inner) makerOf([...this.runningScripts.values()], inner)?.calls.push(inner);
  }

  /** Old versions count a response before its items, and newer ones after. */
  addUsage(usage: Usage | undefined): void {
    const reply = this.messages.slice(-2).findLast(({ role }) => role === 'assistant');
    const isOpen =
      reply && !reply.usage && (reply === this.reply || this.messages.at(-1)?.content[0]?.type === 'tool_result');
    if (isOpen && usage) reply.usage = usage;
    else this.earlyUsage = usage;
    this.reply = undefined;
  }

  /** Ends the turn: nothing that comes later belongs to its calls or its reply. */
  endTurn(wasAborted = false): void {
    const reply = wasAborted && this.messages.slice(-2).findLast(({ role }) => role === 'assistant');
    if (reply) reply.stop_reason = 'aborted';
    this.reply = undefined;
    this.runningScripts.clear();
  }

  /** Closes the scripts whose output never came, as when Codex was killed. */
  abandonScripts(): void {
    for (const [call, script] of this.runningScripts) {
      this.notes.at('missing_result', call.block.line);
      this.endScript(call, script, { parts: [], status: 'unknown' });
    }
  }

  /** Goes on from another history, after a compaction or a rollback. */
  restart(messages: Message[]): void {
    this.messages = messages;
    this.calls.clear();
    this.endTurn();
  }

  private parts(content: Json | undefined): Part[] {
    return readParts(content, this.notes, this.line);
  }

  private addMessage(item: JsonObject): void {
    if (item.role === 'user') this.addUser(readUserParts(item, this.notes, this.line));
    else if (item.role === 'assistant') for (const part of this.parts(item.content)) this.addToReply(part);
    else if (item.role) this.notes.add('harness_context');
    else this.notes.at('invalid_record', this.line);
  }

  private addUser(content: Block[]): void {
    if (content.length === 0) return;
    this.messages.push({ role: 'user', content, timestamp: this.timestamp, line: this.line });
    this.reply = undefined;
  }

  private addReasoning({ summary, content, encrypted_content }: JsonObject): void {
    const parts = [summary, content].flatMap((given) => this.parts(given));
    this.addToReply(defined({ type: 'thinking', text: textOf(parts, '\n\n'), encrypted: asText(encrypted_content) }));
  }

  private addToReply(block: Block): Message {
    if (!this.reply) {
      const { timestamp, model, earlyUsage: usage, line } = this;
      this.reply = defined<Message>({ role: 'assistant', content: [], timestamp, model, usage, line });
      this.earlyUsage = undefined;
      this.messages.push(this.reply);
    }
    this.reply.content.push(block);
    return this.reply;
  }

  private addCall(id: string, tool: Tool): void {
    const block: ToolUseBlock = { type: 'tool_use', id, tool, line: this.line };
    const call: OpenCall = { block, message: this.addToReply(block) };
    this.calls.set(id, call);
    if (tool.name !== 'Raw' || (tool.tool_name !== 'exec' && tool.tool_name !== 'wait')) return;
    call.script = { source: asString(tool.input) ?? '', calls: [] };
    this.runningScripts.set(call, call.script);
  }

  private addServerCall(item: JsonObject, tool: Tool, found: Part): void {
    const id = asString(item.id) ?? `call_line_${this.line}`;
    this.addCall(id, tool);
    this.addOutput(id, { parts: [found], is_error: hasFailed(item) });
  }

  private addOutput(id: string, output: Output): void {
    const call = this.calls.get(id);
    // A script's `notify()` adds a second output.
    if (call?.script && call.result) call.result.content = contentOf([...partsOf(call.result), ...output.parts]);
    else if (call?.script) this.endScript(call, call.script, output);
    else this.addResult(id, { ...output, is_error: output.is_error || (call?.failed && !output.status) }, this.line);
  }

  /** Puts the calls that a script made in its place. The script stays too if they do not tell its whole story. */
  private endScript(call: OpenCall, { source, calls: shown }: Script, whole: Output): void {
    this.runningScripts.delete(call);
    if (!this.isInScript && whole.status !== 'running') this.scriptEndedAt = Date.parse(this.timestamp);
    const { calls, rest: output } = withUnfinishedCalls({ id: call.block.id, line: this.line, source }, shown, whole);
    if (calls.length === 0) {
      call.result = this.addResult(call.block.id, whole, this.line);
      return;
    }
    const printed = shareOutput(calls, output.parts);
    const keepsScript = output.is_error || output.status !== undefined || !accountFor(calls, source);
    if (!keepsScript) calls.at(-1)?.output.parts.push(...labelled(printed));
    const blocks = calls.map(({ id, tool }) => ({ ...call.block, id, tool }));
    call.message.content = call.message.content.flatMap((block) =>
      block === call.block ? [...blocks, ...(keepsScript ? [block] : [])] : block,
    );
    for (const inner of calls) call.result = this.addResult(inner.id, inner.output, inner.line);
    if (keepsScript) call.result = this.addResult(call.block.id, { ...whole, parts: printed }, this.line);
    this.notes.add('script_unpacked');
  }

  private addResult(id: string, { parts, is_error, status, exit_code }: Output, line: number): ToolResultBlock {
    const result = resultBlock(id, parts, { is_error, status, exit_code, line });
    const last = this.messages.at(-1);
    if (last?.content[0]?.type === 'tool_result') last.content.push(result);
    else this.addUser([result]);
    return result;
  }
}
