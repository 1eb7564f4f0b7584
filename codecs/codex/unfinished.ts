import type { Tool } from '../../schemas';
import { textOf } from '../kit/blocks';
import { asObject, asString, parseJson } from '../kit/json';
import { PATCH_TOOL, patchTool } from '../kit/patch';
import { chunkOf, type Output, runningOutput } from './outputs';
import type { InnerCall } from './scripts';
import { shellTool } from './tools';

// A call that is still running, was interrupted, or is a refused patch has no item when its script ends. Where the
// script spells it out in plain literals and the output says what became of it, it is a call like the others.

const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
const COMMAND_ARGUMENTS = new RegExp(String.raw`\btools\.exec_command\(\s*(\{(?:${STRING}|[^"{}])*\})\s*\)`, 'g');
const STRING_OR_BARE_KEY = new RegExp(String.raw`${STRING}|(\w+)(?=\s*:)`, 'g');
const STRINGS = new RegExp(STRING, 'g');
const INTERRUPTED = /^aborted by user/;
const PATCH_REFUSED = /^Script error:\n(apply_patch verification failed|patch rejected)/m;

const commandOf = (tool: Tool | undefined) => (tool?.name === 'Bash' ? tool.command : undefined);

/** The commands of a script that have no item, each with its place among the script's commands. */
function commandsWithoutItem(source: string, shown: readonly InnerCall[]): { tool: Tool; place: number }[] {
  const unmatched = shown.map(({ tool }) => commandOf(tool));
  return [...source.matchAll(COMMAND_ARGUMENTS)].flatMap(([, literal = ''], place) => {
    const json = literal.replace(STRING_OR_BARE_KEY, (token, key) => (key ? `"${key}"` : token));
    const tool = shellTool(asObject(parseJson(json)));
    if (!tool) return [];
    const at = unmatched.indexOf(commandOf(tool));
    if (at >= 0) unmatched.splice(at, 1);
    return at >= 0 ? [] : { tool, place };
  });
}

/** The patch that ended a script, if every patch before it has an item. */
function lastPatch(source: string, shown: readonly InnerCall[]): Tool | undefined {
  const patches = (source.match(STRINGS) ?? []).filter((literal) => literal.startsWith('"*** Begin Patch'));
  if (patches.length !== shown.filter(({ name }) => name === PATCH_TOOL).length + 1) return undefined;
  const patch = asString(parseJson(patches.at(-1) ?? ''));
  return patch?.trimEnd().endsWith('*** End Patch') ? patchTool(patch) : undefined;
}

/** Adds a script's unfinished calls to those that have items. `rest` is the output that is still the script's own. */
export function withUnfinishedCalls(
  { id, line, source }: { id: string; line: number; source: string },
  shown: readonly InnerCall[],
  output: Output,
): { calls: InnerCall[]; rest: Output } {
  const calls = [...shown];
  const add = (place: number, name: string, tool: Tool, outcome: Output) =>
    calls.splice(place, 0, { id: `${id}_${calls.length + 1}`, name, tool, output: outcome, line });
  const commands = commandsWithoutItem(source, shown);
  const running = output.parts.filter((part) => chunkOf(part).session_id !== undefined);
  const { is_error, status } = output;
  const ending = is_error || status === 'unknown' ? output.parts.slice(-1) : [];
  const wasCutShort = status === 'unknown' || INTERRUPTED.test(textOf(ending));
  const patch = PATCH_REFUSED.test(textOf(ending)) && lastPatch(source, shown);
  const [only] = commands;

  if (patch) add(calls.length, PATCH_TOOL, patch, { parts: ending, is_error: true });
  else if (only && commands.length === 1 && wasCutShort)
    add(calls.length, 'exec_command', only.tool, { parts: ending, is_error, status });
  else if (commands.length === running.length) {
    commands.forEach(({ tool, place }, index) => {
      add(place, 'exec_command', tool, runningOutput(chunkOf(running[index])));
    });
    return { calls, rest: { ...output, parts: output.parts.filter((part) => !running.includes(part)) } };
  } else return { calls, rest: output };
  return { calls, rest: { parts: output.parts.slice(0, -1) } };
}
