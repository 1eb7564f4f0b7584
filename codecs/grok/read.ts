import type { Branch, Json, JsonObject, Message, Meta, Transcript } from '../../schemas';
import type { ReadContext } from '../kit/contracts/codec';
import { ArchiveNeeded, malformed } from '../kit/contracts/errors';
import { resultText } from '../kit/model/blocks';
import { withoutArchive } from '../kit/model/live-context';
import { lastModel, transcriptOf } from '../kit/model/transcript';
import type { Spill } from '../kit/stores/spills';
import { asArray, asObject, asString, asText, isObject } from '../kit/values/json';
import { asTime } from '../kit/values/time';
import { ChatLog } from './chat';
import { joinLogs, showsLive } from './join';
import { DisplayLog, updateIn } from './updates';

export const isSummaryFile = (summary: unknown) =>
  isObject(summary) && isObject(summary.info) && typeof summary.session_summary === 'string';

export const isUpdate = (record: unknown) => typeof updateIn(record).sessionUpdate === 'string';

const CHAT_TYPES = new Set<unknown>(['system', 'user', 'reasoning', 'assistant', 'tool_result']);

export const isChatLine = (record: unknown) => CHAT_TYPES.has(asObject(record).type) && 'content' in asObject(record);

export function isBundle(document: Json | undefined): boolean {
  const { summary, chat_history, updates } = asObject(document);
  return isSummaryFile(summary) || asArray(chat_history).some(isChatLine) || asArray(updates).some(isUpdate);
}

/** What `summary.json` says of a session. */
export const metaOf = (summary: JsonObject, now: string): Meta => ({
  id: asString(asObject(summary.info).id) ?? '',
  timestamp: asTime(summary.created_at) ?? now,
  cwd: asText(asObject(summary.info).cwd),
  git_branch: asText(summary.head_branch),
  title: asText(summary.generated_title) ?? asText(summary.session_summary),
  model: asText(summary.current_model_id),
});

const SUBAGENT_ID = /(?:^Subagent started in background\.|\n<subagent_result>)\nsubagent_id: (\S+)/;
/** A command's output that was cut short, or that went on in the background. */
const LOGGED =
  /^(\[truncated: showing [^\n]* - full output at: |<task-id>.*\n.*\n<output-file>|\[Command moved to background\]\n)/;
const MCP_CUT = /\n\[MCP output truncated: [^\n]* Full output written to: [^\n]*?(\.txt|\.jsonl?)\b/;

const resultsIn = (messages: readonly Message[]) =>
  messages.flatMap(({ content }) => content.filter((block) => block.type === 'tool_result'));

const isResult = (message: Message | undefined) => message?.content[0]?.type === 'tool_result';

/** Gives a message without a time that of the one before it, and makes one message of a reply's results. */
function settled(messages: readonly Message[], start: string): Message[] {
  const kept: Message[] = [];
  for (const message of messages) {
    const last = kept.at(-1);
    const joins = isResult(last) && isResult(message) && last?.archived === message.archived;
    if (last && joins) for (const block of message.content) last.content.push(block);
    else
      kept.push({
        ...message,
        content: [...message.content],
        timestamp: message.timestamp || (last?.timestamp ?? start),
      });
  }
  return kept;
}

function branchOf(rewound: readonly Message[], main: readonly Message[]): Branch[] {
  const start = rewound[0]?.timestamp;
  if (!start) return [];
  const later = main.findIndex(({ timestamp }) => Date.parse(timestamp) >= Date.parse(start));
  return [{ fork_at: later < 0 ? main.length : later, messages: settled(rewound, start) }];
}

/** Reads the two logs of a session, a record at a time. */
export class GrokReader {
  readonly chat: ChatLog;
  readonly display: DisplayLog;

  constructor(
    private readonly summary: JsonObject,
    private readonly context: ReadContext,
  ) {
    this.chat = new ChatLog(context.notes);
    this.display = new DisplayLog(metaOf(summary, context.now).timestamp);
  }

  /** How many subagents the session started. The chat log names each in a result, unless it was compacted or pruned. */
  get subagentCount(): number {
    const { chat, display } = this;
    if (display.messages.length > 0) return display.background.subagents.size;
    return new Set(resultsIn(chat.messages).flatMap((one) => SUBAGENT_ID.exec(resultText(one))?.[1] ?? [])).size;
  }

  /** The results whose whole output is in a file of the session's folder. */
  spillsIn({ messages, branches = [] }: Transcript): Spill[] {
    return resultsIn(messages.concat(branches.flatMap((branch) => branch.messages))).flatMap((result): Spill[] => {
      const [id, text] = [result.tool_use_id, resultText(result)];
      if (LOGGED.test(text) || this.display.background.tasks.has(id)) return [[result, ['terminal', `${id}.log`]]];
      const [, ending] = MCP_CUT.exec(text.slice(-2000)) ?? [];
      return ending ? [[result, ['mcp', id + ending]]] : [];
    });
  }

  finish(): Transcript {
    const { chat, display } = this;
    if (display.hasGap && !showsLive(chat, display)) throw new ArchiveNeeded();
    const given = metaOf(this.summary, display.messages[0]?.timestamp ?? this.context.now);
    // Without a chat log, Grok too falls back on the updates.
    const history = chat.messages.length > 0 ? joinLogs(chat, display, this.context.notes) : display.messages;
    display.background.settle(history);
    const messages = settled(history, given.timestamp);
    const meta = {
      ...given,
      id: given.id || (display.sessionId ?? ''),
      cwd: given.cwd ?? chat.cwd,
      model: lastModel(messages) ?? given.model,
    };
    const branches = display.rewound.flatMap((run) => branchOf(run, messages));
    return withoutArchive(transcriptOf(meta, messages, { branches }), this.context, display.hasGap);
  }
}

export function readBundle(document: Json | undefined, context: ReadContext): Transcript {
  if (!isObject(document)) throw malformed('grok', 'it is not one JSON object');
  const reader = new GrokReader(asObject(document.summary), context);
  for (const [index, record] of asArray(document.chat_history).entries()) reader.chat.add(asObject(record), index + 1);
  for (const record of asArray(document.updates)) reader.display.add(asObject(record));
  const transcript = reader.finish();
  context.notes.add('subagents_left', reader.subagentCount);
  context.notes.add('side_files_left', reader.spillsIn(transcript).length);
  return transcript;
}
