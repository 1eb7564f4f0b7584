import type { Block, JsonObject, ToolResultBlock } from '../../schemas';
import { injectedBlock, resultBlock, textBlock, userShellBlock } from '../kit/blocks';
import { asObject, asString } from '../kit/json';
import { isWrappedIn, tagged } from '../kit/text';
import { typeCall } from '../kit/tools';

const COMMAND_TAGS = ['command-name', 'command-message', 'command-args', 'command-contents'];
const CONTEXT_TAGS = ['task-notification', 'ide_opened_file', 'ide_selection', 'user-memory-input'];
const INTERRUPTION = /^\[Request interrupted by user[^\]\n]*\]$/;
const BOILERPLATE = /^(\[Image: [^\n]*\]$|Caveat: The messages below)/;

/** Whether nothing stands outside these tags. A prompt that only quotes them has words of its own. */
function isOnlyTags(text: string, tags: string[]): boolean {
  let rest = text.trim();
  while (rest.startsWith('<')) {
    const tag = tags.find((name) => rest.startsWith(`<${name}>`));
    const end = tag ? rest.indexOf(`</${tag}>`) : -1;
    if (!tag || end < 0) return false;
    rest = rest.slice(end + tag.length + 3).trimStart();
  }
  return rest === '' && text.includes('<');
}

const outputOf = (text: string, prefix: string) =>
  [tagged(text, `${prefix}-stdout`), tagged(text, `${prefix}-stderr`)].filter(Boolean).join('\n');

/** Reads the text of user lines, much of which is markup that the user never typed. */
export class UserTextReader {
  private lastCommandId: string | undefined;

  /** Undefined for a note that is only true of Claude Code. */
  read(text: string, record: JsonObject, line: number): Block | undefined {
    const markup = text.trimStart().startsWith('<') ? this.markup(text, record, line) : false;
    if (markup !== false) return markup;
    if (record.isMeta === true) return BOILERPLATE.test(text) ? undefined : injectedBlock(text);
    const origin = asString(asObject(record.origin).kind) ?? 'human';
    return origin === 'human' && !INTERRUPTION.test(text) ? textBlock(text) : injectedBlock(text);
  }

  private markup(text: string, record: JsonObject, line: number): Block | undefined | false {
    const name = isOnlyTags(text, COMMAND_TAGS) && tagged(text, 'command-name')?.trim();
    if (name) {
      this.lastCommandId = asString(record.uuid) ?? `command-${line}`;
      const args = tagged(text, 'command-args')?.trim() || undefined;
      return { type: 'tool_use', id: this.lastCommandId, tool: typeCall(name.replace(/^\/?/, '/'), { args }), line };
    }
    if (isOnlyTags(text, ['local-command-stdout', 'local-command-stderr'])) return this.commandOutput(text, line);
    if (isWrappedIn(text, 'bash-input')) return userShellBlock(tagged(text, 'bash-input') ?? '', '');
    if (isOnlyTags(text, ['bash-stdout', 'bash-stderr'])) return injectedBlock(outputOf(text, 'bash'));
    if (CONTEXT_TAGS.some((tag) => isWrappedIn(text, tag))) return injectedBlock(text);
    const isPrompt = record.promptSource === 'typed' || record.promptSource === 'sdk';
    const isTyped = isPrompt && typeof asObject(record.message).content === 'string';
    return !isTyped && isOnlyTags(text, ['system-reminder', 'local-command-caveat']) ? undefined : false;
  }

  private commandOutput(text: string, line: number): ToolResultBlock | Block {
    const [id, output] = [this.lastCommandId, outputOf(text, 'local-command')];
    this.lastCommandId = undefined;
    return id === undefined ? injectedBlock(output) : resultBlock(id, output, { line });
  }
}
