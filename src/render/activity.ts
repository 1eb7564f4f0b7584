import { resolve } from 'pathe';
import { type Call, filesChanged, understand } from '../../codecs/kit/calls';
import { matchCalls, type Pairing } from '../../codecs/kit/pairing';
import type { Message, Transcript } from '../../schemas';
import { outcomeOf } from './calls';

/** Some agents have no tool for reading, and print a file with one of these. */
const PRINTS_FILE =
  /^(?:cat(?: -n)?|nl(?: -ba)?|(?:head|tail)(?: -n)?(?: -?\d+)?|sed -n ['"]?[\d,$]+p['"]?) ([\w./][\w./@+-]*)(?: \|.*)?$/;

function filesRead(call: Call): string[] {
  const path = call.name === 'Bash' ? PRINTS_FILE.exec(call.command)?.[1] : call.name === 'Read' && call.file_path;
  return path ? [path] : [];
}

/** Each call, with its result if it got one, in order. */
export const callsOf = (messages: readonly Message[]): Pairing[] => [...new Set(matchCalls(messages).values())];

const allCalls = ({ messages, subagents = [] }: Transcript): Pairing[] => [
  ...callsOf(messages),
  ...subagents.flatMap(({ transcript }) => allCalls(transcript)),
];

/** The files that a session and its subagents changed, may have changed, or only read. A failed call touched none. */
export function filesTouched(transcript: Transcript): Record<'changed' | 'uncertain' | 'read', string[]> {
  const calls = allCalls(transcript).map(({ call, result }) => ({
    call: understand(call.tool),
    state: outcomeOf(result).state,
  }));
  const listed = new Set<string>();
  const isNew = (path: string, call: Call) => {
    const whole = resolve('/', transcript.meta.cwd ?? '', (call.name === 'Bash' && call.workdir) || '', path);
    return !listed.has(whole) && listed.add(whole);
  };
  const list = (wanted: string, filesOf: (call: Call) => string[]) =>
    calls.flatMap(({ call, state }) => (state === wanted ? filesOf(call).filter((path) => isNew(path, call)) : []));
  return { changed: list('ok', filesChanged), uncertain: list('open', filesChanged), read: list('ok', filesRead) };
}
