import type { JsonObject, Tool } from '../../schemas';
import { imageBlock, isImage, type Part, textBlock, textOf } from '../kit/blocks';
import { pathOfUrl } from '../kit/file-url';
import { asInteger, asObject, asObjects, asString, asText, lookUp } from '../kit/json';
import { type FileChange, formatPatch, parseHunks, patchTool } from '../kit/patch';
import { linesOf } from '../kit/text';
import { rawTool } from '../kit/tools';
import { chunkOf, type Output } from './outputs';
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

/** An `exec`, or the `wait` that collects a slow one, and what it has been seen to run. */
export interface Script {
  source: string;
  calls: InnerCall[];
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

/** Whether there is a call for every use of a tool in the script. Plans, web searches and failed patches leave no item. */
export function accountFor(calls: readonly InnerCall[], script: string): boolean {
  const unmatched = calls.map(({ name }) => name.replaceAll('-', '_'));
  return [...script.matchAll(/\btools\.(\w+)/g)].every(([, name = '']) => {
    const at = unmatched.indexOf(name);
    return at >= 0 && unmatched.splice(at, 1);
  });
}

/** Which of the scripts of one reply made a call. Its item does not say, so the scripts' own words decide. */
export function makerOf(scripts: readonly Script[], { name, tool }: InnerCall): Script | undefined {
  const owing = scripts.filter(({ calls, source }) => !accountFor(calls, source));
  const naming = (words: string) => owing.find(({ source }) => source.includes(words));
  return (tool.name === 'Bash' && naming(JSON.stringify(tool.command))) || naming(`tools.${name}`) || scripts[0];
}

const contentKey = (part: Part) => (part.type === 'image' ? part.source.data : part.text.trim());

const SHORTENED = 'Warning: truncated output';
const TELLING_END = 40;

/** An item holds a long output whole, and the model got it shortened. Returns whether `text` took the whole one's place. */
function replaceWhole(calls: readonly InnerCall[], text: string): boolean {
  if (!text.startsWith(SHORTENED)) return false;
  const end = text.trimEnd().slice(-TELLING_END);
  const call = calls.find(({ output }) => {
    const whole = textOf(output.parts);
    return !whole.startsWith(SHORTENED) && whole.trimEnd().endsWith(end);
  });
  if (call) call.output.parts = [textBlock(text)];
  return call !== undefined;
}

/** Gives viewed images and shortened outputs to their calls, and returns what else the script printed. */
export function shareOutput(calls: readonly InnerCall[], printed: readonly Part[]): Part[] {
  const known = new Set(['', '{}', ...calls.flatMap(({ output }) => output.parts.map(contentKey))]);
  const viewers = calls.filter(({ name }) => name === 'view_image');
  return printed.filter((part) => {
    if (known.has(contentKey(part))) return false;
    if (isImage(part)) return !viewers.shift()?.output.parts.push(part);
    const text = asString(chunkOf(part).output) ?? part.text;
    return !known.has(text.trim()) && !replaceWhole(calls, text);
  });
}

export const labelled = (printed: Part[]): Part[] =>
  printed.length > 0
    ? [textBlock(`[Output of the script that made this call]\n${textOf(printed)}`), ...printed.filter(isImage)]
    : [];
