import type { Block, JsonObject, Message, Tool, ToolResultBlock } from '../../../schemas';
import { asObject, asObjects, asText } from '../values/json';
import { tagged } from '../values/text';
import { resultText } from './blocks';
import { interpretCall, type Todo } from './calls';
import { outcomeOf } from './outcome';
import { matchCalls } from './pairing';
import { untypeCall } from './tools';

// The plan and the todo list as they stand at the end of a history, however its agent records them.

/** The tools by which an agent puts a plan to the user. */
export const PLAN_TOOL = /exit_?plan|plan_?exit|create_?plan/i;
export const PLAN_FILE = /(?:^|[/\\])(?:plans[/\\][^/\\]+|(?:implementation_)?plan)\.md$/i;

/** Not every agent records the user's refusal as an error. */
const REFUSED = /^[^\n]{0,80}\b(?:rejected|not approved?|cancell?ed|declined)\b/i;
/** The user may have edited the plan while approving it. */
const AS_APPROVED = /^## Approved Plan[^\n]*\n([\s\S]+)/m;
const PUT_IN_AGAIN = /^(?:A plan file exists from plan mode|\[Plan\b)[^\n]*\n+(?:Plan contents:\n+)?([\s\S]+)/;
const GO_AHEAD = /^Implement the plan\b/;
const TODO_TOOL = /todo_?write/i;
const TELLS_TODOS = /todo list|existing tasks/i;
const LISTED_TODO = /^\[?(?:#?\d+\. )?\[(pending|in_progress|completed)\] (.+)$/gm;

/** What an agent set out to do. */
export interface Plan {
  text: string;
  /** False where the record shows no approval, as for a plan that still waits for an answer. */
  isApproved: boolean;
}

const hasFailed = (result: ToolResultBlock | undefined) => outcomeOf(result) === 'failed';

class PlanTracker {
  /** The plan that was last put to the user and not refused. */
  offered: Plan | undefined;
  /** A plan file that has not been put to the user since. Some agents offer a plan by the name of its file. */
  draft: string | undefined;
  /** The last offer was of a file whose text lies before the first message. */
  lacksFile = false;
  #file: { path: string; text: string } | undefined;

  addText({ text, injected }: Extract<Block, { type: 'text' }>, role: Message['role']): void {
    const proposed = role === 'assistant' && tagged(text, 'proposed_plan');
    const repeated = injected && !this.offered && PUT_IN_AGAIN.exec(text)?.[1];
    if (proposed || repeated) this.offered = { text: proposed || repeated || '', isApproved: false };
    else if (this.offered && role === 'user' && !injected && GO_AHEAD.test(text)) this.offered.isApproved = true;
  }

  addCall(tool: Tool, result: ToolResultBlock | undefined): void {
    const { name, input } = untypeCall(tool);
    if (PLAN_TOOL.test(name)) this.#offer(name, asObject(input), result);
    else if (!hasFailed(result)) this.#changeFile(tool);
  }

  #offer(name: string, input: JsonObject, result: ToolResultBlock | undefined): void {
    const answer = result ? resultText(result) : '';
    const whole = AS_APPROVED.exec(answer)?.[1] ?? asText(input.plan) ?? this.#file?.text;
    const text = whole ?? asText(input.summary);
    this.draft = undefined;
    if (hasFailed(result) || REFUSED.test(answer)) return;
    this.lacksFile = !whole;
    if (text) this.offered = { text, isApproved: outcomeOf(result) === 'ok' && /exit/i.test(name) };
  }

  #changeFile(tool: Tool): void {
    const call = interpretCall(tool);
    const before = this.#file;
    if (call.name === 'Write' && PLAN_FILE.test(call.file_path))
      this.#file = { path: call.file_path, text: call.content };
    else if (call.name === 'Edit' && call.file_path === before?.path)
      this.#file = { ...before, text: before.text.replace(call.old_string, () => call.new_string) };
    if (this.#file !== before) this.draft = this.#file?.text;
  }
}

function tracked(messages: readonly Pick<Message, 'role' | 'content'>[]): PlanTracker {
  const pairings = matchCalls(messages);
  const tracker = new PlanTracker();
  for (const { role, content } of messages) {
    for (const block of content) {
      if (block.type === 'text') tracker.addText(block, role);
      else if (block.type === 'tool_use' && role === 'assistant')
        tracker.addCall(block.tool, pairings.get(block)?.result);
    }
  }
  return tracker;
}

/** Whether the plan that some messages offer is in a file that earlier ones wrote. */
export const lacksPlanFile = (messages: readonly Message[]) => tracked(messages).lacksFile;

/** The latest plan that the user did not refuse. A plan file counts only where no plan was put to the user. */
export function latestPlan(messages: readonly Pick<Message, 'role' | 'content'>[]): Plan | undefined {
  const { offered, draft } = tracked(messages);
  const { text = '', isApproved = false } = offered ?? { text: draft };
  return text.trim() === '' ? undefined : { text: text.trim(), isApproved };
}

/** The todo list that some messages leave. `isWhole` if one of them replaced it, so that no earlier message matters. */
export function todoList(messages: readonly Pick<Message, 'content'>[]): { items: Todo[]; isWhole: boolean } {
  const pairings = matchCalls(messages);
  const inherited = new Map<unknown, Todo>();
  let todos = inherited;
  for (const block of messages.flatMap(({ content }) => content)) {
    if (block.type === 'text' && block.injected && TELLS_TODOS.test(block.text)) {
      const listed = [...block.text.matchAll(LISTED_TODO)].map(([, status = '', content = '']) => ({
        content,
        status,
      }));
      if (listed.length > 0) todos = new Map(listed.entries());
    } else if (block.type === 'tool_use' && !hasFailed(pairings.get(block)?.result)) {
      const { name, input } = untypeCall(block.tool);
      const { todos: given, merge } = asObject(input);
      if (!TODO_TOOL.test(name) || !Array.isArray(given)) continue;
      // Some agents update a few items by their ids, and leave the rest as they were.
      const earlier = todos;
      if (merge !== true && asObjects(given).every(({ content }) => content !== undefined)) todos = new Map();
      for (const [index, { id = index, content, status }] of asObjects(given).entries()) {
        const before = earlier.get(id) ?? { content: '', status: 'pending' };
        todos.set(id, { content: asText(content) ?? before.content, status: asText(status) ?? before.status });
      }
    }
  }
  return { items: [...todos.values()], isWhole: todos !== inherited };
}

/** Whether `latestPlan` may heed a text or a call. */
export function bearsOnPlan(block: Block): boolean {
  if (block.type === 'text')
    return block.text.includes('<proposed_plan>') || (block.injected ? PUT_IN_AGAIN : GO_AHEAD).test(block.text);
  if (block.type !== 'tool_use') return false;
  const call = interpretCall(block.tool);
  const isChange = call.name === 'Write' || call.name === 'Edit';
  return isChange ? PLAN_FILE.test(call.file_path) : PLAN_TOOL.test(untypeCall(block.tool).name);
}

/** Whether `todoList` may heed a text or a call. */
export const bearsOnTodos = (block: Block): boolean =>
  block.type === 'text'
    ? block.injected === true && TELLS_TODOS.test(block.text)
    : block.type === 'tool_use' && TODO_TOOL.test(untypeCall(block.tool).name);

/** The items of the latest todo list that are neither done nor given up. */
export const openTodos = (messages: readonly Pick<Message, 'content'>[]): Todo[] =>
  todoList(messages).items.filter(({ content, status }) => content && !/^(?:completed|done|cancell?ed)$/.test(status));
