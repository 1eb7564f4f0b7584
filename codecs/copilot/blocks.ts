import type { Block, JsonObject, ToolResultBlock } from '../../schemas';
import { binaryArtifact } from '../kit/artifacts';
import { imageBlock, injectedBlock, isImage, resultBlock, textBlock, thinkingBlock } from '../kit/blocks';
import { asInteger, asObject, asObjects, asString, asText, defined, isObject } from '../kit/json';
import type { Notes } from '../kit/notes';
import { isBlank } from '../kit/text';
import { commonTool } from './tools';

/** Where an event stands, and the binary assets so far by their ids. */
export interface Place {
  notes: Notes;
  line?: number;
  assets: ReadonlyMap<unknown, JsonObject>;
}

const REMINDER_TAGS = ['current_datetime', 'system_reminder', 'reminder'];
const EXITED = /(?:^|\n)<(?:shellId: \S+ completed|exited) with exit code (-?\d{1,10})>\s*$/;
const STILL_RUNNING =
  /<command (?:with \w+: \S+ (?:is still running|moved to background)|started in (?:detached )?background)/;
const LONGEST_FOOTER = 600;

/** A prompt as it was sent, less the date and the reminders that the agent puts around it. */
export function withoutReminders(sent: string): string {
  const without = (text: string, tag: string) =>
    text
      .split(`<${tag}>`)
      .map((piece, index) => {
        const end = piece.indexOf(`</${tag}>`);
        return index === 0 ? piece : end < 0 ? `<${tag}>${piece}` : piece.slice(end + tag.length + 3);
      })
      .join('');
  return REMINDER_TAGS.reduce(without, sent).trim();
}

/** Bytes that are inline, or in an earlier `session.binary_asset`. */
function binaryBlock(item: JsonObject, { assets }: Place): Block | undefined {
  const { data, mimeType } = { ...assets.get(item.assetId), ...item };
  const media_type = asString(mimeType);
  if (typeof data !== 'string') return undefined;
  if (media_type?.startsWith('image/')) return imageBlock(media_type, data);
  const name = asText(item.displayName) ?? media_type ?? 'file';
  return binaryArtifact(name, name, data, media_type);
}

function attachmentBlock(attachment: JsonObject, sent: string, place: Place): Block | [] {
  const binary = binaryBlock(attachment, place);
  if (binary) return binary;
  const { assetId, displayName, text } = attachment;
  const path = asText(attachment.path ?? attachment.filePath ?? attachment.url);
  if (assetId !== undefined || !path) place.notes.add('content_missing');
  if (!path || sent.includes(asText(text) ?? path)) return [];
  const name = asText(displayName) ?? path;
  const source = typeof text === 'string' ? ({ type: 'text', text } as const) : ({ type: 'path', path } as const);
  return { type: 'artifact', artifact: { id: path, name, source } };
}

/** What the user typed, then whatever else the model got with it. */
export function promptBlocks(data: JsonObject, place: Place): Block[] {
  const typed = asString(data.content) ?? '';
  const sent = asString(data.transformedContent) ?? typed;
  const added = withoutReminders(sent.replace(typed, ''));
  const isTyped = !/^(?:skill|agent|system)/.test(asString(data.source) ?? '') && !data.isAutopilotContinuation;
  const said: Block[] = isBlank(typed) ? [] : [isTyped ? textBlock(typed) : injectedBlock(typed)];
  const attached = asObjects(data.attachments).flatMap((attachment) => attachmentBlock(attachment, sent, place));
  return said.concat(added ? injectedBlock(added) : [], attached);
}

/** `earlier` is reasoning that came in events of its own, and that the reply may repeat. */
export function replyBlocks(data: JsonObject, earlier: string | undefined, { line }: Place): Block[] {
  const thought = asText(data.reasoningText) ?? earlier;
  const [signature, encrypted] = [asText(data.reasoningOpaque), asText(data.encryptedContent)];
  const blocks: Block[] = [];
  if (thought || signature || encrypted) blocks.push(thinkingBlock(thought ?? '', signature, encrypted));
  if (asText(data.content)) blocks.push(textBlock(asString(data.content) ?? ''));
  for (const request of asObjects(data.toolRequests))
    blocks.push(defined({ type: 'tool_use', id: asString(request.toolCallId) ?? '', tool: commonTool(request), line }));
  return blocks;
}

/** A non-zero exit is stored as a success, with the code in a field or in the text's last line. */
export function readResult(data: JsonObject, isShell: boolean, place: Place): ToolResultBlock {
  const { content, binaryResultsForLlm } = asObject(data.result);
  const is_error = data.success === false;
  const problem = isObject(data.error) ? asString(data.error.message) : asString(data.error);
  const whole = (is_error ? (problem ?? asString(content)) : asString(content)) ?? '';
  const ending = isShell ? whole.slice(-LONGEST_FOOTER) : '';
  const [footer = '', code] = EXITED.exec(ending) ?? [];
  const exit_code = asInteger(asObject(data.shellExecution).exitCode) ?? (footer ? Number(code) : undefined);
  const status = exit_code === undefined && STILL_RUNNING.test(ending) ? 'running' : undefined;
  const images = asObjects(binaryResultsForLlm).flatMap((item) => {
    const block = binaryBlock(item, place);
    if (block && isImage(block)) return block;
    place.notes.add(block ? 'binary_dropped' : 'content_missing');
    return [];
  });
  const parts = [textBlock(whole.slice(0, whole.length - footer.length)), ...images];
  return resultBlock(asString(data.toolCallId) ?? '', parts, { is_error, exit_code, status, line: place.line });
}
