import type { Json, JsonObject } from '../../schemas';
import { imageFromUrl, injectedBlock, type Part, textBlock } from '../kit/blocks';
import { asArray, asObject, asObjects, asString } from '../kit/json';
import type { Notes } from '../kit/notes';

/** Set-up that Codex tells its own model, and that would be untrue of another agent. */
const SCAFFOLDING = new Set([
  'environment_context',
  'user_instructions',
  'turn_aborted',
  'recommended_plugins',
  'INSTRUCTIONS',
]);
/** Part of the conversation, though the user did not type it. */
const CONTEXT = new Set(['user_shell_command', 'skill', 'subagent_notification', 'user_action']);
const IMAGE_WRAPPER = /^(<image( [^\n]*)?>|<\/image>)$/;

/** The text and images of a message or an output. */
export function readParts(content: Json | undefined, notes: Notes, line?: number): Part[] {
  if (typeof content === 'string') return [textBlock(content)];
  return asObjects(content).flatMap((part) => readPart(part, notes, line) ?? []);
}

function readPart({ type, text, refusal, image_url }: JsonObject, notes: Notes, line?: number): Part | undefined {
  const words = asString(text ?? refusal);
  if (words !== undefined) return textBlock(words);
  if (typeof image_url === 'string') return imageFromUrl(image_url);
  if (type === 'encrypted_content') notes.add('content_encrypted');
  else notes.at('unknown_block', line);
  return undefined;
}

/** The tag that the whole text stands in. A prompt that only mentions a tag has none. */
function wrapperOf(text: string): string {
  const trimmed = text.trim();
  const tag = /^# AGENTS\.md instructions\b/.test(trimmed) ? 'INSTRUCTIONS' : /^<(\w+)>/.exec(trimmed)?.[1];
  return tag && (tag === 'INSTRUCTIONS' || trimmed.endsWith(`</${tag}>`)) ? tag : '';
}

/** A user message without Codex's scaffolding. Recent versions label each part; older ones go by its tags. */
export function readUserParts(item: JsonObject, notes: Notes, line: number): Part[] {
  const kinds = asArray(asObject(item.internal_chat_message_metadata_passthrough).content_item_kinds);
  if (typeof item.content === 'string') return readUserParts({ content: [{ text: item.content }] }, notes, line);
  const given = asObjects(item.content);
  const hasImage = given.some(({ image_url }) => image_url);
  return given.flatMap((value, index) => {
    const part = readPart(value, notes, line);
    if (part?.type !== 'text') return part ?? [];
    if (hasImage && IMAGE_WRAPPER.test(part.text)) return [];
    const kind = asString(kinds[index]) ?? 'unknown';
    if (kind === 'user.text') return part;
    const wrapper = wrapperOf(part.text);
    if (!SCAFFOLDING.has(wrapper)) return CONTEXT.has(wrapper) || kind !== 'unknown' ? injectedBlock(part.text) : part;
    notes.add('harness_context');
    return [];
  });
}
