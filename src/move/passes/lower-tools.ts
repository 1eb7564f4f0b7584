import type { TargetFacts, ToolFeature } from '../../../codecs/kit/contracts/codec';
import type { Notes } from '../../../codecs/kit/contracts/notes';
import { resultText, withResultText } from '../../../codecs/kit/model/blocks';
import { type Call, interpretCall } from '../../../codecs/kit/model/calls';
import { type FileChange, filesOf } from '../../../codecs/kit/model/patch';
import { commandLine, isForeignPath, operand, shellEquivalent } from '../../../codecs/kit/model/shell';
import type { Exchange } from '../../../codecs/kit/model/steps';
import { commonCall, rawTool } from '../../../codecs/kit/model/tools';
import { fileUrlIn } from '../../../codecs/kit/values/file-url';
import type { Tool } from '../../../schemas';

/** What lowering needs to know. */
export interface Lowering {
  facts: TargetFacts;
  cwd: string | undefined;
  notes: Notes;
  /** Whether the session comes from the target itself, so that its tools need no comment. */
  isNative: boolean;
}

const PART_OF_ONE = '[Made as one change with the next call, whose result covers both.]';
const EVERY_OCCURRENCE = '[This edit applied to every occurrence.]';

const shell = (command: string): Tool => ({ name: 'Bash', command });

function toolsOfChange(change: FileChange): Tool[] {
  const file_path = change.path;
  if (change.kind === 'add') return [{ name: 'Write', file_path, content: change.content }];
  if (change.kind === 'delete') return [shell(commandLine(['rm', operand(file_path)]))];
  const move = change.moveTo ? [shell(commandLine(['mv', operand(file_path), operand(change.moveTo)]))] : [];
  return [...change.edits.map((edit): Tool => ({ name: 'Edit', file_path, ...edit })), ...move];
}

/** Where the directory is unknown, only `.` is known to be it. */
const isSameFolder = (path: string, cwd = '/?') => path === cwd || fileUrlIn(cwd, path) === fileUrlIn(cwd, '');

/** The calls that do the same with the tools that the target has; undefined if this one will do. */
function lower(call: Call, has: (feature: ToolFeature) => boolean, cwd: string | undefined): Tool[] | undefined {
  switch (call.name) {
    case 'Bash': {
      const { workdir, ...rest } = call;
      if (!workdir || has('workdir')) return undefined;
      return [
        isSameFolder(workdir, cwd) || isForeignPath(workdir, cwd)
          ? rest
          : { ...rest, command: `${commandLine(['cd', operand(workdir)])} && ${call.command}` },
      ];
    }
    case 'Read':
    case 'Glob':
    case 'Grep':
    case 'LS':
      return has(call.name) || isForeignPath(call.name === 'Read' ? call.file_path : call.path, cwd)
        ? undefined
        : [shell(shellEquivalent(call))];
    case 'MultiEdit':
      if (has('MultiEdit')) return undefined;
      return call.edits.length > 0
        ? call.edits.map((edit) => ({ name: 'Edit', file_path: call.file_path, ...edit }))
        : [{ name: 'Edit', file_path: call.file_path, old_string: '', new_string: '' }];
    case 'Patch': {
      if (has('Patch') || filesOf(call.changes).some((path) => isForeignPath(path, cwd))) return undefined;
      const tools = call.changes.flatMap(toolsOfChange);
      return tools.length > 0 ? tools : [shell(commandLine(['apply_patch', call.patch]))];
    }
    case 'Raw':
    case 'Command': {
      const { name, input } = commonCall(call);
      return [rawTool(name, input)];
    }
    default:
      return undefined;
  }
}

const replacesAll = (call: Call) =>
  call.name === 'Edit' ? call.replace_all : call.name === 'MultiEdit' && call.edits.some((edit) => edit.replace_all);

const NAMED_ONLY: readonly string[] = ['TodoWrite', 'WebFetch', 'WebSearch', 'Task'] satisfies ToolFeature[];

/** Whether a call goes under its own name, as none of the target's tools does the same. */
export const keepsItsName = ({ name }: Call, tools: readonly string[]) =>
  name === 'Raw' || name === 'Command' || (NAMED_ONLY.includes(name) && !tools.includes(name));

/** One exchange in the target's tools. A call that becomes several shares its outcome, and its result goes last. */
export function lowerExchange({ call, result }: Exchange, { facts, cwd, notes, isNative }: Lowering): Exchange[] {
  const has = (feature: string) => (facts.tools as readonly string[]).includes(feature);
  const understood = interpretCall(call.tool);
  const keepsName = keepsItsName(understood, facts.tools);
  const lowered = lower(understood, has, cwd);
  const made = lowered ? { ...call, tool: lowered.at(-1) as Tool } : call;
  if (!isNative || (lowered && !keepsName)) notes.about(made, keepsName ? 'tool_foreign' : 'tool_translated');

  const needsRemark = replacesAll(understood) && !has('replace_all');
  const whole = needsRemark ? withResultText(result, `${resultText(result)}\n${EVERY_OCCURRENCE}`) : result;
  if (!lowered) return [{ call, result: whole }];
  return lowered.map((tool, index, all) => {
    if (index === all.length - 1) return { call: made, result: whole };
    const id = `${call.id}_${index + 1}`;
    return { call: { ...call, id, tool }, result: { ...result, tool_use_id: id, content: PART_OF_ONE } };
  });
}
