import type { Continuation } from '../../../codecs/kit/contracts/codec';
import type { Notes } from '../../../codecs/kit/contracts/notes';
import { ARRIVAL_HEADING, withoutArrivalNotes } from '../../../codecs/kit/model/arrival-note';
import { injectedBlock } from '../../../codecs/kit/model/blocks';
import { escapeMarkers } from '../../../codecs/kit/model/markers';
import { userStep } from '../../../codecs/kit/model/steps';
import { maskSecrets, repeatMasker } from '../../../codecs/kit/secrets';
import { mapStrings } from '../../../codecs/kit/values/json';
import type { Message, Transcript } from '../../../schemas';
import type { System } from '../../read/harness-table';
import { isSamePath } from '../../read/paths';
import { type Family, liveSubagents, nested, rewriteFamily } from '../children';
import type { RewriteOptions } from '../options';
import { maskMarked } from '../passes/redact';
import { blockTokens } from '../passes/tokens';
import { isProjectDirectory, relocate } from '../relocate';
import { type Target, usableDirectory } from '../target';
import { type Advice, advice, branchAdvice, planModeAdvice, rulesAdvice, toolsAdvice } from './advice';
import { hasLeftSomething } from './left-behind';
import { earlierNote, LONGEST_QUOTES, type NoteContent, noteText } from './note';
import { type Journey, type Survey, survey } from './survey';
import { reopensPlanning } from './work';

const MOST_CARRIED = 3;
/** Of the token budget. */
const LARGEST_SHARE = 1 / 3;

/** What the user is to be told of an arrival, and how the target is to be started. */
export interface Briefing {
  advice: Advice[];
  isPlanning: boolean;
}

/** What arriving adds to a rewrite. */
export interface Arrived {
  briefing?: Briefing;
  /** Where the note begins among the messages. The report counts only those before it. */
  noteAt?: number;
}

/** How to arrive. `note` is undefined for a save that is no switch of agents, and so has no briefing. */
export interface ArrivalOptions extends RewriteOptions {
  note?: boolean;
}

/** The directory that the session's paths have to be moved from. A link to the same place is no change. */
async function oldDirectory(system: System, { given: { meta }, cwd }: Journey): Promise<string | undefined> {
  if (!meta.cwd || !isProjectDirectory(meta.cwd) || meta.cwd === cwd || maskSecrets(meta.cwd) === cwd) return undefined;
  const real = await usableDirectory(system, meta.cwd);
  return real && isSamePath(real, cwd) ? undefined : meta.cwd;
}

/** Pickers go by the time of the last message, so that stays. */
function withoutOldNotes(given: Transcript): Transcript {
  const messages = withoutArrivalNotes(given.messages);
  const [last, end] = [messages.pop(), given.messages.at(-1)];
  return { ...given, messages: last && end ? [...messages, { ...last, timestamp: end.timestamp }] : messages };
}

/** By the time it is written, the note has the label of injected text before it. */
const holdsWrittenNote = ({ content: [first] }: Message) =>
  first?.type === 'text' && first.injected === true && first.text.includes(ARRIVAL_HEADING);

const latest = (items: (string | false | undefined)[]) =>
  [...new Set(items.filter((item) => !!item) as string[])].slice(-MOST_CARRIED);

function contentOf(
  found: Survey,
  cwd: string,
  old: string | undefined,
  hasMasks: boolean,
  hasLeft: boolean,
): NoteContent {
  const { earlier, missing, rules, reader, agents, isPlanning, plan, todos } = found;
  return {
    agents,
    isPlanning,
    plan,
    todos,
    cwd,
    oldDirectories: latest([...(earlier?.oldDirectories ?? []), old]).filter((path) => path !== cwd),
    tools: missing.tools,
    servers: missing.servers.map(({ name }) => name),
    hasMasks: hasMasks || earlier?.hasMasks === true,
    readers: latest([...(earlier?.readers ?? []), hasLeft && reader]),
    rules: rules.flatMap(({ name, text }) => (name ? { name, text } : [])),
  };
}

/** The note within its share of a budget. The quotations give way first, and then all but plan mode and the masks. */
function noteWithin(content: NoteContent, budget: number) {
  const blockOf = (text: string | undefined) => (text ? [injectedBlock(escapeMarkers(text))] : []);
  for (let room = LONGEST_QUOTES; room >= 100; room /= 2) {
    const note = blockOf(noteText(content, Math.floor(room)));
    if (blockTokens(note) <= budget * LARGEST_SHARE) return note;
  }
  const bare = { oldDirectories: [], tools: [], servers: [], readers: [], rules: [], plan: undefined, todos: [] };
  return blockOf(noteText({ ...content, ...bare }));
}

/** The hook that ends a history with the note. Room is kept for what only fitting can tell. */
function ending(content: (hasLeft: boolean) => NoteContent, notes: Notes): RewriteOptions['finish'] {
  return (fit, budget) => {
    const longest = noteWithin(content(true), budget);
    const { meta, steps } = fit(blockTokens(longest));
    const exact = noteWithin(content(hasLeftSomething(notes)), budget);
    const note = blockTokens(exact) <= blockTokens(longest) ? exact : longest;
    const last = steps.at(-1);
    return { meta, steps: last && note.length > 0 ? [...steps, userStep(note, last.answeredAt)] : steps };
  };
}

async function adviceOf(system: System, journey: Journey, found: Survey, note: NoteContent, hasNote: boolean) {
  const { target, given, cwd } = journey;
  const { plan, todos, oldDirectories, readers, hasMasks } = note;
  const restated = [plan && 'the approved plan', todos.length > 0 && 'the open todos'].filter(Boolean).join(' and ');
  return [
    ...(found.isPlanning ? [planModeAdvice(target)] : []),
    ...found.rules.map((file) => rulesAdvice(system, file, target, hasNote)),
    ...toolsAdvice(found.missing, target),
    ...(await branchAdvice(system, given.meta.git_branch, cwd)),
    ...oldDirectories.map((old) => advice('directory', `paths under ${old} are now under ${cwd}`)),
    ...(restated
      ? [advice('plan', hasNote ? `the note repeats ${restated}` : `the model will not see ${restated}`)]
      : []),
    ...(hasMasks ? [advice('masked', 'masked values are placeholders: see that none is written to a file')] : []),
    ...readers.map((command) => advice('left_behind', `what stayed behind can be read with: ${command}`)),
  ];
}

/** For a session that is opened where it lies. */
export async function briefingOfOriginal(
  system: System,
  { source, given, target, cwd }: Omit<Journey, 'isRange'>,
): Promise<Briefing> {
  const isPlanning = reopensPlanning(target, earlierNote(given.messages) ?? source.arrival);
  const branch = await branchAdvice(system, given.meta.git_branch, cwd);
  return { isPlanning, advice: isPlanning ? [planModeAdvice(target), ...branch] : branch };
}

/** For a move whose copy is there already. */
export async function briefingOf(system: System, journey: Journey, hasNote: boolean): Promise<Briefing> {
  const found = await survey(system, journey);
  const content = contentOf(found, journey.cwd, await oldDirectory(system, journey), false, false);
  return { isPlanning: found.isPlanning, advice: await adviceOf(system, journey, found, content, hasNote) };
}

/** Writes the turns of a journey for its target: under its directory, with their subagents, and ending in the note. */
export async function rewriteForArrival(
  system: System,
  journey: Journey & { target: Target },
  options: ArrivalOptions,
  notes: Notes,
  after?: Continuation,
): Promise<Family & Arrived> {
  const { source, target, cwd } = journey;
  const { note, redact } = options;
  const old = await oldDirectory(system, journey);
  const found = note === undefined ? undefined : await survey(system, journey);
  let given = nested(old ? relocate(journey.given, old, cwd) : journey.given);
  if (found || source.from !== target.codec.id) given = withoutOldNotes(given);
  // A subagent may have read the secret that its report repeats.
  const subagents = redact && target.children ? liveSubagents(given) : [];
  const ofSubagents = maskMarked({ meta: given.meta, messages: [], subagents }).secrets;

  // The history is searched a second time only if it is known to hold a secret, or is quoted from beyond what was masked.
  let known: string[] | undefined;
  function secrets(isNeeded = notes.has('secret_masked')): string[] {
    if (!redact || !isNeeded) return known ?? ofSubagents;
    const whole = found?.whole ?? journey.given;
    const searched = new Set(subagents.map(({ call_id }) => call_id));
    const others = whole.subagents?.filter(({ call_id }) => !searched.has(call_id));
    known ??= ofSubagents.concat(found?.secrets ?? [], maskMarked({ ...whole, subagents: others }).secrets);
    return known;
  }
  function content(survey: Survey, hasLeft: boolean): NoteContent {
    const plain = contentOf(survey, cwd, old, notes.has('secret_masked'), hasLeft);
    const maskRepeats = repeatMasker(secrets(survey.plan || survey.todos.length > 0 ? true : undefined), cwd, () => {});
    const masked = mapStrings(plain, (text) => maskSecrets(maskRepeats?.(text) ?? text));
    return { ...masked, hasMasks: plain.hasMasks || JSON.stringify(masked) !== JSON.stringify(plain) };
  }

  const finish = found && note ? ending((hasLeft) => content(found, hasLeft), notes) : undefined;
  const forParent = { ...options, finish, secrets: ofSubagents };
  const family = await rewriteFamily(given, target, forParent, notes, secrets, after);
  if (!found) return family;
  const { isPlanning } = found;
  const parts = (isPlanning && target.agent?.inPlanMode?.(family.parts)) || family.parts;
  const advice = await adviceOf(system, journey, found, content(found, hasLeftSomething(notes)), note === true);
  const at = family.history.messages.findLastIndex(holdsWrittenNote);
  return { ...family, parts, briefing: { isPlanning, advice }, noteAt: note && at >= 0 ? at : undefined };
}
