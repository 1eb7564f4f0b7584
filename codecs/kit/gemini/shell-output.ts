import type { ToolResultBlock } from '../../../schemas';
import { isWrappedIn, tagged } from '../text';

type ShellOutput = Pick<ToolResultBlock, 'is_error' | 'status' | 'exit_code'> & { text: string };

const WRAPPER = 'untrusted_context';
const IN_BACKGROUND =
  /^(?:Command moved to background|Command is running in background|Background shell (?:\S+ )?started)/;
const LAST_FIELD = '\nProcess Group PGID: ';
const FOOTER =
  /(?:\nError: \(none\))?(?:\nExit Code: (\S+))?(?:\nSignal: (\S+))?(?:\nBackground PIDs: (.*))?(?:\nProcess Group PGID: \S+)?$/;
const LONGEST_FOOTER = 500;

const isSet = (field: string | undefined) => field !== undefined && field !== '(none)' && field !== '0';

/** Where the output starts: at once, or after the lines that repeat the command and its directory. */
function outputStart(text: string): number | undefined {
  const directoryAt = text.startsWith('Command: ') ? text.indexOf('\nDirectory: ') : -1;
  const at = directoryAt < 0 ? 0 : text.indexOf('\n', directoryAt + 1) + 1;
  return text.startsWith('Output: ', at) ? at + 'Output: '.length : undefined;
}

/** A shell result without the fields that the agent puts around it, and what those say of the outcome. */
export function parseShellOutput(given: string): ShellOutput {
  const isWrapped = isWrappedIn(given, WRAPPER);
  const text = isWrapped ? (tagged(given, WRAPPER) ?? '').replace(/^\n|\n$/g, '') : given;
  const start = outputStart(text);
  const lastFieldAt = text.lastIndexOf(LAST_FIELD);
  if (start === undefined || (lastFieldAt < 0 && !isWrapped))
    return { text, status: IN_BACKGROUND.test(text) ? 'running' : undefined };
  // The agent may add advice after the last field.
  const adviceAt = lastFieldAt < 0 ? -1 : text.indexOf('\n', lastFieldAt + 1);
  const body = text.slice(start, adviceAt < 0 ? undefined : adviceAt);
  const [footer = '', code, signal, children] = FOOTER.exec(body.slice(-LONGEST_FOOTER)) ?? [];
  const output = body.slice(0, body.length - footer.length);
  const lines = [
    output === '(empty)' ? '' : output,
    isSet(signal) ? `Signal: ${signal}` : '',
    isSet(children) ? `Background PIDs: ${children}` : '',
    adviceAt < 0 ? '' : text.slice(adviceAt + 1),
  ];
  const stated = /^-?\d{1,10}$/.test(code ?? '') ? Number(code) : undefined;
  // Gemini CLI leaves the line out for a success.
  const exit_code = code === undefined && !isSet(signal) ? 0 : stated;
  return { text: lines.filter(Boolean).join('\n'), exit_code, is_error: isSet(signal) };
}
