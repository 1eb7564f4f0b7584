import { ignoring } from '../../../codecs/kit/contracts/errors';
import type { Harness } from '../../../codecs/kit/contracts/harness';
import type { Message, Transcript } from '../../../schemas';
import { withEarlierWork } from '../../read/earlier-work';
import { excerptsOf } from '../../read/excerpt';
import type { System } from '../../read/harness-table';
import { isFromEnd, type LoadedSession, leftArchive, loadSession } from '../../read/load';
import type { ReadResult } from '../../read/read-text';
import { recalledSecrets } from '../earlier-secrets';
import { usableDirectory } from '../target';
import { viewCommand } from './left-behind';
import { type EarlierNote, earlierNote, type NoteContent } from './note';
import { type MissingRules, missingRules } from './rules';
import { type MissingTools, missingTools } from './tools';
import { type Arrival, endsPlanning, hasTurnsSince, workOutOfView } from './work';

/** A move, as far as arriving goes. */
export interface Journey {
  source: ReadResult & Partial<LoadedSession> & { arrival?: Arrival };
  /** The turns that are to be written. */
  given: Transcript;
  /** The user chose those by a range, so nothing else is brought in or pointed to. */
  isRange: boolean;
  target: Harness;
  cwd: string;
  /** The ids of ancestors that there is no use in pointing to: they are gone, or their records come back. */
  spent?: string[];
}

/** What is different in the target, and where the work stands. */
export interface Survey extends Pick<NoteContent, 'agents' | 'isPlanning' | 'plan' | 'todos'> {
  earlier?: EarlierNote;
  rules: MissingRules[];
  missing: MissingTools;
  /** The command that shows the source. */
  reader?: string;
  /** The source with all of it that was looked at. */
  whole: Transcript;
  /** Those that its plan or todos may repeat, of the turns that were not looked at. */
  secrets?: string[];
}

/** The history with the work that a summary replaced, which a move does not otherwise keep. */
async function withArchive(
  system: System,
  { source, given, isRange }: Journey,
  harness: Harness,
): Promise<Pick<Survey, 'whole' | 'secrets'>> {
  const { session, parts, notes, transcript } = source;
  if (isRange || !session || !leftArchive(notes) || harness.agent?.restatesPlan) return { whole: given };
  const readWhole = async () => ({ whole: (await loadSession(system, session, { partial: true })).transcript });
  const read = !isFromEnd(source) && (await readWhole().catch(ignoring('too_large')));
  if (read) return read;
  const excerpts = parts && (await excerptsOf(system, { ...source, session, parts }));
  if (!excerpts) return readWhole();
  const withWork = (withTurns: boolean) =>
    withEarlierWork(excerpts, transcript.messages, { withNote: true, withTurns });
  const found = await withWork(false);
  // Only the turns since can tell whether the plan mode that it arrived in has ended.
  const needsTurns = harness.excerpts?.placeholder && earlierNote(found)?.isPlanning;
  const whole = { ...transcript, messages: needsTurns ? await withWork(true) : found };
  return { whole, secrets: [...(await recalledSecrets(excerpts.logs, whole))] };
}

function agentsSoFar({ codec }: Harness, earlier: EarlierNote | undefined): string[] {
  const before = earlier?.agents ?? [];
  if (earlier && before.length > 0 && !hasTurnsSince(earlier)) return before;
  return [...before.filter((name) => name !== codec.name).slice(-3), codec.name];
}

/** A document names the agent that it was first read from. */
async function agentOf({ harnesses }: System, { from, transcript }: ReadResult): Promise<Harness> {
  const format = await harnesses.named(from);
  return format.store ? format : harnesses.named(transcript.meta.harness ?? from).catch(() => format);
}

const lastLine = (messages: readonly Message[]) => messages.at(-1)?.line ?? messages.at(-1)?.timestamp;

export async function survey(system: System, journey: Journey): Promise<Survey> {
  const { source, given, isRange, target, cwd } = journey;
  const harness = await agentOf(system, source);
  const { whole, secrets } = await withArchive(system, journey, harness);
  const history = isRange ? given.messages : source.transcript.messages;
  const note = earlierNote(whole === given ? history : whole.messages);
  const isOfUse = (command: string) => !command.split(' ').some((word) => journey.spent?.includes(word));
  const earlier = note && { ...note, readers: note.readers.filter(isOfUse) };
  const live = given.messages.filter(({ archived }) => !archived);
  const from = { harness, agent: harness.agent, cwd: (await usableDirectory(system, given.meta.cwd)) ?? cwd };
  const to = { harness: target, agent: target.agent, cwd };
  const isHome = harness.codec.id === target.codec.id;
  // A session's records tell only the mode that it ended in.
  const reachesEnd = lastLine(history) === lastLine(source.transcript.messages);
  return {
    earlier,
    whole,
    secrets,
    agents: isHome && !earlier ? [] : harness.store ? agentsSoFar(harness, earlier) : ['another agent'],
    isPlanning: await endsPlanning(
      system,
      harness,
      reachesEnd ? source.session : undefined,
      history,
      earlier ?? source.arrival,
    ),
    ...workOutOfView(whole.messages, earlier, harness.codec.checkpoint?.isEncrypted !== undefined),
    rules: await missingRules(system, from, to, earlier?.ruleNames ?? []),
    missing: isHome ? { tools: [], servers: [] } : await missingTools(system, live, from, to),
    reader: isRange ? undefined : viewCommand(source.session),
  };
}
