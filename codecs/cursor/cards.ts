import type { Tool, ToolResultBlock } from '../../schemas';
import { resultBlock, resultText } from '../kit/model/blocks';
import { interpretCall } from '../kit/model/calls';
import { hunkOf, type Replacement } from '../kit/model/patch';
import type { Exchange } from '../kit/model/steps';
import { rawTool, typeCall } from '../kit/model/tools';
import { defined } from '../kit/values/json';
import { decodeText, lineCount, linesOf } from '../kit/values/text';
import type { Card, EditCard } from './agent.generated';
import type { BlobReader } from './blobs';
import { changeTool } from './tools';

// A card is a call and its result as the screen shows them.

function editCard(path: string, change: Replacement, text: string, failed: boolean): EditCard {
  const { body, added, removed } = hunkOf(change);
  const success = {
    path,
    linesAdded: added,
    linesRemoved: removed,
    diff: `@@ -1,${removed} +1,${added} @@\n${body}`,
    before: change.old_string,
    after: change.new_string,
    message: text,
  };
  return { args: { path }, result: failed ? { error: { path, error: text } } : { success } };
}

/** Undefined for a tool that has no card here. */
export function cardOf({ call: { id, tool }, result }: Exchange): Card | undefined {
  const call = interpretCall(tool);
  const text = resultText(result);
  const failed = result.is_error === true;
  switch (call.name) {
    case 'Bash': {
      const { command, workdir: workingDirectory, description } = call;
      const end = { command, workingDirectory, exitCode: result.exit_code, stdout: text };
      const args = { command, workingDirectory, toolCallId: id, description };
      return { shell: { args, result: failed ? { failure: end } : { success: end } } };
    }
    case 'Read': {
      const { file_path: path, offset, limit } = call;
      const success = { content: text, totalLines: lineCount(text), path };
      return { read: { args: { path, offset, limit }, result: failed ? { error: { text } } : { success } } };
    }
    case 'Write':
      return { edit: editCard(call.file_path, { old_string: '', new_string: call.content }, text, failed) };
    case 'Edit':
      return { edit: editCard(call.file_path, call, text, failed) };
    case 'Glob': {
      const files = linesOf(text);
      const success = { pattern: call.pattern, files, totalFiles: files.length };
      const args = { targetDirectory: call.path, pattern: call.pattern };
      return { glob: { args, result: failed ? { error: { text } } : { success } } };
    }
    default:
      return undefined;
  }
}

/** A card's call and, if it ended, its result. Undefined for a tool that has no card here. */
export function readCard(
  { shell, read, edit, glob }: Card,
  id: string,
  blobs: BlobReader,
): [Tool, ToolResultBlock | undefined] | undefined {
  const ending = (result: { success?: object } | undefined, text = '', exit_code?: number) =>
    result && resultBlock(id, text, { is_error: !result.success, exit_code });
  if (shell) {
    const { command = '', workingDirectory, description } = shell.args ?? {};
    const end = shell.result?.success ?? shell.result?.failure;
    return [
      typeCall('Bash', { command, workdir: workingDirectory || undefined, description }),
      ending(shell.result, (end?.stdout ?? '') + (end?.stderr ?? ''), end?.exitCode),
    ];
  }
  if (read) {
    const { path = '', offset, limit } = read.args ?? {};
    const stored = blobs.bytes(read.result?.success?.contentBlob);
    const text = stored ? decodeText(stored) : (read.result?.success?.content ?? read.result?.error?.text);
    return [typeCall('Read', { file_path: path, offset, limit }), ending(read.result, text)];
  }
  if (edit) {
    const { before = '', after = edit.args?.streamContent ?? '', message } = edit.result?.success ?? {};
    return [
      changeTool(edit.args?.path ?? '', before, after),
      ending(edit.result, message ?? edit.result?.error?.error),
    ];
  }
  return (
    glob && [
      rawTool('Glob', defined({ pattern: glob.args?.pattern, path: glob.args?.targetDirectory })),
      ending(glob.result, glob.result?.success?.files?.join('\n') ?? glob.result?.error?.text),
    ]
  );
}
