import type { JsonObject, Tool, ToolResultBlock } from '../../schemas';
import { imageBlock, isImage, type Part, resultBlock, textBlock, textBlocks, textOf } from '../kit/blocks';
import { understand } from '../kit/calls';
import { asInteger, asObject, asObjects, asString, isObject } from '../kit/json';
import { decodeText } from '../kit/text';

const EXIT_HEADER = /^exit: (-?\d{1,10})(?:\n|$| (?=\[))/;
const SUBAGENT_FOOTER = /\n\n<subagent_(meta>id=|result>\nsubagent_id: )/;

export const exitHeader = (code: number) => `exit: ${code}\n`;

type Outcome = Pick<ToolResultBlock, 'is_error' | 'status' | 'exit_code'>;

/** A result without the lines that Grok puts around a command's output and a subagent's report. */
export function bareResult(id: string, tool: Tool | undefined, parts: Part[], outcome: Outcome = {}): ToolResultBlock {
  const kind = tool && understand(tool).name;
  const whole = textOf(parts);
  const [header = '', code] = (kind === 'Bash' && EXIT_HEADER.exec(whole)) || [];
  const text = whole.slice(header.length, kind === 'Task' ? SUBAGENT_FOOTER.exec(whole)?.index : undefined);
  const content = [...textBlocks(text), ...parts.filter(isImage)];
  return resultBlock(id, content, { ...outcome, exit_code: code ? Number(code) : outcome.exit_code });
}

/** A text or an image of the display log. */
export function displayPart({ type, text, data, mimeType }: JsonObject): Part[] {
  if (type === 'text' && typeof text === 'string') return [textBlock(text)];
  return type === 'image' && typeof data === 'string' ? [imageBlock(asString(mimeType) ?? '', data)] : [];
}

/** What the model was sent, which each tool's raw output keeps in a place of its own. */
function promptText(raw: JsonObject): string | undefined {
  if (raw.type === 'GrepSearch' && Array.isArray(raw.stdout)) return decodeText(Uint8Array.from(raw.stdout, Number));
  const variant = Object.values(raw).find(isObject);
  return asString(raw.output_for_prompt ?? variant?.tool_output_for_prompt ?? asObject(raw.Content).content);
}

/** The result in the update that ends a call. A command that fails is `completed` all the same. */
export function displayResult(update: JsonObject, tool: Tool | undefined): ToolResultBlock {
  const raw = asObject(update.rawOutput);
  const shown = asObjects(update.content).flatMap((item) => displayPart(asObject(item.content)));
  const { type, ...details } = raw;
  const asJson = shown.length === 0 && Object.keys(details).length > 0 ? () => JSON.stringify(details) : undefined;
  const text = promptText(raw) ?? asJson?.() ?? textOf(shown);
  const isCommand = type === 'Bash';
  return bareResult(asString(update.toolCallId) ?? '', tool, [textBlock(text), ...shown.filter(isImage)], {
    is_error: update.status === 'failed' || (isCommand && Boolean(raw.timed_out || raw.signal)),
    exit_code: isCommand ? asInteger(raw.exit_code) : undefined,
    status: type === 'BackgroundTaskStarted' ? 'running' : undefined,
  });
}
