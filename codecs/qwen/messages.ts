import type { Block, Json, JsonObject, Message } from '../../schemas';
import { partsOf, resultBlock, usageOfTotal } from '../kit/blocks';
import { ACKNOWLEDGEMENT, isJust, markAdded, partList, readParts } from '../kit/gemini/parts';
import { asInteger, asObject, asObjects, asText, defined } from '../kit/json';
import type { Notes } from '../kit/notes';
import { isWrappedIn } from '../kit/text';

/** Where and when a record stands. */
export interface Place {
  notes: Notes;
  line: number;
  timestamp: string;
}

const NOT_TYPED: readonly unknown[] = ['notification', 'cron', 'goal_runtime'];
const ADDED_TAGS = ['qwen:user-prompt-submit-context', 'system-reminder'];
const FAILED: readonly unknown[] = ['error', 'cancelled'];

const isAdded = (text: string) => ADDED_TAGS.some((tag) => isWrappedIn(text, tag));

/** What the record says for the screen is the only sign of some failures. */
function withOutcome(block: Block, { status, resultDisplay }: JsonObject): Block {
  if (block.type !== 'tool_result' || block.status) return block;
  const exit_code = block.exit_code ?? asInteger(asObject(resultDisplay).exitCode);
  const is_error = block.is_error || FAILED.includes(status);
  return resultBlock(block.tool_use_id, partsOf(block), { exit_code, is_error, line: block.line });
}

/** What the model gets from the `message` of a record. */
export function readMessage(record: JsonObject, place: Place): Message {
  const { timestamp, line } = place;
  const { role, parts } = asObject(record.message);
  const blocks = readParts(partList(parts), place);
  if (role === 'model' || record.type === 'assistant') {
    const { promptTokenCount, cachedContentTokenCount, candidatesTokenCount } = asObject(record.usageMetadata);
    const usage = usageOfTotal(promptTokenCount, candidatesTokenCount, cachedContentTokenCount);
    return defined({ role: 'assistant', content: blocks, timestamp, model: asText(record.model), usage, line });
  }
  const isTyped = record.type !== 'tool_result' && !NOT_TYPED.includes(record.subtype);
  const content = markAdded(blocks, (text) => !isTyped || isAdded(text));
  const shown = asObject(record.toolCallResult);
  return { role: 'user', content: content.map((block) => withOutcome(block, shown)), timestamp, line };
}

/** The history that a compaction leaves: its summary, then files that the agent read again, or the turns that it kept. */
export function readCompressed(history: Json | undefined, place: Place): Message[] {
  const messages = asObjects(history).map((message) => {
    const isFile = partList(message.parts).some(({ text }) => asText(text)?.startsWith('Recently accessed file'));
    return readMessage({ message, subtype: isFile ? 'notification' : undefined }, place);
  });
  const at = messages.findIndex(({ content }) => content.some((block) => isJust([block], ACKNOWLEDGEMENT)));
  const [summary, reply] = [messages[Math.max(0, at - 1)], messages[at]];
  if (summary?.role === 'user') summary.summary = true;
  if (reply) {
    reply.content = reply.content.filter((block) => !isJust([block], ACKNOWLEDGEMENT));
    place.notes.add('harness_context');
  }
  return messages;
}
