import type { JsonObject, Message } from '../../schemas';
import { Notes } from '../kit/contracts/notes';
import { injectedBlock, isText, textBlock, textOf } from '../kit/model/blocks';
import { isRequest } from '../kit/model/requests';
import { asObjects, asText } from '../kit/values/json';
import { ItemReader } from './items';
import { editorContextOf } from './markup';

// The two records that change the history before them.

const SUMMARY_OPENING = 'Another language model started to solve this problem';
const SHORTENED = /\d (?:tokens|chars) truncated…/;

const identity = ({ role, content }: Message) =>
  role + content.map((block) => ('text' in block ? block.text : 'id' in block ? block.id : block.type)).join('\n');

/** Whether the summary is ciphertext, which leaves the earlier turns as the only readable record. */
export const isEncrypted = ({ replacement_history, message }: JsonObject) =>
  Array.isArray(replacement_history)
    ? asObjects(replacement_history).some(({ encrypted_content, type }) => encrypted_content && type !== 'reasoning')
    : !asText(message);

/** Whether a `compacted` record holds all that is live after it. */
export const listsHistory = (payload: JsonObject) => Array.isArray(payload.replacement_history);

/** The same, in a form that can be read. */
export const standsAlone = (payload: JsonObject) => listsHistory(payload) && !isEncrypted(payload);

/** The history that a `compacted` record puts in place of `live`. */
export function replacementOf(
  payload: JsonObject,
  live: readonly Message[],
  timestamp: string,
  line: number,
): Message[] {
  const summaryText = asText(payload.message);
  const summary: Message = { role: 'user', content: [textBlock(summaryText ?? '')], timestamp, summary: true, line };
  if (!Array.isArray(payload.replacement_history)) return [...live.filter(isRequest), summary];
  const reader = new ItemReader(new Notes(), timestamp);
  for (const item of asObjects(payload.replacement_history)) reader.add(item, line);
  reader.endTurn();
  return reader.messages.map((message) => {
    const text = textOf(message.content);
    const isSummary =
      message.role === 'user' && (text.startsWith(SUMMARY_OPENING) || (summaryText && text.endsWith(summaryText)));
    return isSummary ? { ...summary, content: [textBlock(text)] } : message;
  });
}

const isContext = (message: Message) =>
  message.role === 'user' && !isRequest(message) && message.content[0]?.type !== 'tool_result';

/**
 * Codex copies the user's messages into the replacement. Those that the history still has stay where they are, so
 * that each is there once. The live messages are the same whether it has them or not. Returns the new history, the
 * messages that were replaced, and the copies that were put in among the old ones.
 */
export function reconcile(history: readonly Message[], replacement: readonly Message[]) {
  const summaryAt = replacement.findIndex(({ summary }) => summary);
  const given = replacement.slice(0, summaryAt < 0 ? undefined : summaryAt);
  // Context that the thread began with is put in afresh, at any place among the copies.
  const copies = summaryAt < 0 ? given : given.filter(isContext).concat(given.filter((copy) => !isContext(copy)));
  const identities = history.map((message) => !message.archived && identity(message));
  const [kept, inserted] = [new Set<Message | undefined>(), new Set<Message>()];
  const messages = history.concat(replacement.slice(given.length));
  let before = history.length;
  for (const copy of copies.toReversed()) {
    const found = before > 0 ? identities.lastIndexOf(identity(copy), before - 1) : -1;
    if (found >= 0) {
      kept.add(history[found]);
      before = found;
    } else {
      const { timestamp } = messages[before] ?? copy;
      const added = { ...(SHORTENED.test(textOf(copy.content)) ? asInjected(copy) : copy), timestamp };
      inserted.add(added);
      messages.splice(before, 0, added);
    }
  }
  return { messages, replaced: history.filter((message) => !message.archived && !kept.has(message)), inserted };
}

/** A copy that Codex shortened is not a new request. */
const asInjected = (message: Message): Message => ({
  ...message,
  content: message.content.map((block) =>
    isText(block) && message.role === 'user' ? injectedBlock(block.text) : block,
  ),
});

/** A prompt can be attachments alone, with nothing typed. */
export const startsTurn = (message: Message) =>
  isRequest(message) || (message.role === 'user' && editorContextOf(textOf(message.content)) !== undefined);

/** Where the last `turns` user turns begin. */
export function rollbackPoint(messages: readonly Message[], turns: number, fromAgents: WeakSet<Message>): number {
  let point = messages.length;
  for (let index = messages.length - 1, left = turns; index >= 0 && left > 0; index--) {
    const message = messages[index] as Message;
    if (message.archived || !(startsTurn(message) || fromAgents.has(message))) continue;
    point = index;
    left--;
  }
  return point;
}
