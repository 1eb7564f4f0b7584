import { isAbsolute, join } from 'pathe';
import { split } from 'shlex';
import { type Call, filesChanged, understand } from '../../codecs/kit/calls';
import { lookUp } from '../../codecs/kit/json';
import type { Transcript } from '../../schemas';
import { type CallStatus, judgeCalls } from './calls';
import { type Thread, threadsOf } from './threads';

/** One call's dealings with one file. */
export interface FileTouch {
  /** Absolute, where the session's directory is known. */
  path: string;
  /** `tried` is a change whose result is a failure, or is unknown. */
  action: 'read' | 'changed' | 'tried';
  status: CallStatus;
  thread: Thread['kind'];
  timestamp: string;
}

type Use = [action: 'read' | 'changed', paths: string[]];

const SHELL_USES: Record<string, Use[0]> = {
  cat: 'read',
  head: 'read',
  tail: 'read',
  nl: 'read',
  sed: 'read',
  rm: 'changed',
  mv: 'changed',
  touch: 'changed',
};

/** Some agents read every file through the shell. Only a plain command is understood; a script could do anything. */
function shellUse(command: string): Use | undefined {
  const [first = ''] = command.split('|');
  if (/[;&<>`\n]|\$[({\w]/.test(first) || first.length > 4096) return undefined;
  try {
    const [program = '', ...words] = split(first);
    const operands = words.filter((word) => !/^(-|\d+$)/.test(word)).slice(program === 'sed' ? 1 : 0);
    const action =
      program === 'sed' && words.some((word) => word.startsWith('-i')) ? 'changed' : lookUp(SHELL_USES, program);
    return action && [action, operands];
  } catch {
    return undefined;
  }
}

function useOf(call: Call): Use | undefined {
  if (call.name === 'Read') return ['read', [call.file_path]];
  return call.name === 'Bash' ? shellUse(call.command) : ['changed', filesChanged(call)];
}

const under = (folder: string | undefined, path: string) => (folder && !isAbsolute(path) ? join(folder, path) : path);

/** Every file that a session read, changed or tried to change. A read that did not succeed is none. */
export const filesTouched = (transcript: Transcript): FileTouch[] =>
  threadsOf(transcript).flatMap(({ kind: thread, messages, cwd }) =>
    [...judgeCalls(messages).values()].flatMap(({ call: { tool }, callAt, status }) => {
      const call = understand(tool);
      const [use, paths = []] = useOf(call) ?? [];
      if (!use || (use === 'read' && status !== 'ok')) return [];
      const folder = call.name === 'Bash' && call.workdir ? under(cwd, call.workdir) : cwd;
      const timestamp = messages[callAt]?.timestamp ?? '';
      return paths.map(
        (path): FileTouch => ({
          path: under(folder, path),
          action: status === 'ok' ? use : 'tried',
          status,
          thread,
          timestamp,
        }),
      );
    }),
  );
