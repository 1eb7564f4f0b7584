import type { JsonObject, Tool } from '../../schemas';
import { imageBlock, isImage, type Part, textBlock, textOf } from '../kit/blocks';
import { pathOfUrl } from '../kit/file-url';
import { asInteger, asObject, asObjects, asString, asText, lookUp, parseJson } from '../kit/json';
import { type FileChange, formatPatch, parseHunks, patchTool } from '../kit/patch';
import { linesOf } from '../kit/text';
import { rawTool } from '../kit/tools';
import type { Output } from './outputs';
import { shellTool } from './tools';

// In code mode the model calls one tool, `exec`, with JavaScript. What really ran is in the display items.

/** A call that a script made. */
export interface InnerCall {
  id: string;
  /** Its name inside the script. */
  name: string;
  tool: Tool;
  output: Output;
  line: number;
}

function fileChange([path, change]: [string, unknown]): FileChange {
  const { type, content, unified_diff, move_path } = asObject(change);
  if (type === 'add') return { kind: 'add', path, content: asString(content) ?? '' };
  if (type === 'delete') return { kind: 'delete', path };
  const diff = asString(unified_diff) ?? '';
  const edits = parseHunks(linesOf(diff.slice(Math.max(0, diff.indexOf('@@')))));
  return { kind: 'update', path, moveTo: asText(move_path), edits };
}

const mcpPart = (part: JsonObject): Part =>
  part.type === 'image' && typeof part.data === 'string'
    ? imageBlock(asString(part.mimeType) ?? '', part.data)
    : textBlock(asString(part.text) ?? JSON.stringify(part));

const textParts = (...texts: unknown[]) => texts.flatMap((text) => (asText(text) ? textBlock(text as string) : []));

type Ran = [name: string, tool: Tool | undefined, parts: Part[]];

const ITEMS: Record<string, (item: JsonObject) => Ran> = {
  CommandExecution: ({ command, cwd, aggregated_output }) => [
    'exec_command',
    shellTool({ command, workdir: pathOfUrl(asString(cwd) ?? '') }),
    textParts(aggregated_output),
  ],
  FileChange({ changes, stdout, stderr }) {
    const files = Object.entries(asObject(changes)).map(fileChange);
    return ['apply_patch', patchTool(formatPatch(files), files), textParts(stdout, stderr)];
  },
  McpToolCall({ server, tool, arguments: input = null, result, error }) {
    const name = `mcp__${asString(server)}__${asString(tool)}`;
    return [
      name,
      rawTool(name, input),
      [...asObjects(asObject(result).content).map(mcpPart), ...textParts(asObject(error).message)],
    ];
  },
  ImageView: ({ path }) => ['view_image', { name: 'Read', file_path: pathOfUrl(asString(path) ?? '') }, []],
};

export const hasFailed = ({ status }: JsonObject) => status === 'failed' || status === 'declined';

/** The call that a display item records, if it records one. */
export function innerCall(item: JsonObject, line: number): InnerCall | undefined {
  const [name = '', tool, parts = []] = lookUp(ITEMS, item.type)?.(item) ?? [];
  const output = { parts, is_error: hasFailed(item), exit_code: asInteger(item.exit_code) };
  return tool && { id: asString(item.id) ?? '', name, tool, output, line };
}

/** Whether the items show every tool that the script uses. Plans, web searches and failed patches leave none. */
export function accountFor(calls: readonly InnerCall[], script: string): boolean {
  const shown = new Set(calls.map(({ name }) => name.replaceAll('-', '_')));
  return [...script.matchAll(/\btools\.(\w+)/g)].every(([, name = '']) => shown.has(name));
}

const contentKey = (part: Part) => (part.type === 'image' ? part.source.data : part.text.trim());

/** Gives viewed images to their calls, and returns what the script printed beyond the outputs of its calls. */
export function shareOutput(calls: readonly InnerCall[], printed: readonly Part[]): Part[] {
  const known = new Set(['', '{}', ...calls.flatMap(({ output }) => output.parts.map(contentKey))]);
  const viewers = calls.filter(({ name }) => name === 'view_image');
  return printed.filter((part) => {
    if (known.has(contentKey(part))) return false;
    if (isImage(part)) return !viewers.shift()?.output.parts.push(part);
    const wrapped = part.text.startsWith('{"chunk_id"') && asString(asObject(parseJson(part.text)).output);
    return typeof wrapped !== 'string' || !known.has(wrapped.trim());
  });
}

export const labelled = (printed: Part[]): Part[] =>
  printed.length > 0
    ? [textBlock(`[Output of the script that made this call]\n${textOf(printed)}`), ...printed.filter(isImage)]
    : [];
