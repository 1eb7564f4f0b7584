import type { JsonObject, ToolResultBlock } from '../../schemas';
import { resultBlock, resultText, withResultText } from '../kit/blocks';
import { asObjects, asString } from '../kit/json';

const EXIT_CODE = /^Exit code (-?\d{1,10})(?:\n|$)/;
const NEVER_RECORDED = /^\[Tool (call interrupted|result missing|use interrupted)/;
const REMINDER = '\n\n<system-reminder>';

/** Older versions append a reminder to what a Read returned. */
function withoutReminder(text: string): string {
  const start = text.slice(-40).trimEnd().endsWith('</system-reminder>') ? text.lastIndexOf(REMINDER) : -1;
  return start > 0 ? text.slice(0, start) : text;
}

/** A result with Claude Code's own wording parsed off. `display` is the line's `toolUseResult`. */
export function refineResult(result: ToolResultBlock, display: JsonObject): ToolResultBlock {
  const { tool_use_id: id, content, line } = result;
  if (display.status === 'async_launched' || display.backgroundTaskId) return { ...result, status: 'running' };
  if (display.agentId && Array.isArray(display.content)) {
    const report = asObjects(display.content).flatMap(({ text }) => asString(text) ?? []);
    return withResultText(result, report.join('\n') || resultText(result));
  }
  if (typeof content !== 'string') return result;
  if (!result.is_error) {
    const is_error = display.interrupted === true;
    return resultBlock(id, withoutReminder(content), { is_error, line });
  }
  if (NEVER_RECORDED.test(content)) return resultBlock(id, content, { status: 'unknown', line });
  const [header, code] = EXIT_CODE.exec(content) ?? [];
  return header
    ? resultBlock(id, content.slice(header.length), { is_error: true, exit_code: Number(code), line })
    : result;
}
