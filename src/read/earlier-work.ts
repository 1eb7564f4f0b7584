import { ARRIVAL_HEADING, isArrivalNote, lastArrivalNote } from '../../codecs/kit/model/arrival-note';
import { matchCalls } from '../../codecs/kit/model/pairing';
import { bearsOnPlan, bearsOnTodos, lacksPlanFile, latestPlan, todoList } from '../../codecs/kit/model/plan';
import { archive } from '../../codecs/kit/model/transcript';
import type { Block, Message } from '../../schemas';
import { type Excerpted, historyFrom, turnsWith } from './excerpt';

// A search of the archive finds the last plan and todo list, but cannot tell whether a rewind took them back. Reading on
// from there can, since a rewind comes later in the log than what it undoes.

/** Mostly enough for the todo list, whose many updates further back then need not be parsed. */
const FIRST_WINDOW = 32 * 1024 * 1024;

/** A move leaves another agent's plan tool under its own name. */
const PLAN_WORDS = [
  '"ExitPlanMode"',
  '"exit_plan_mode"',
  '"plan_exit"',
  '"CreatePlan"',
  '"create_plan"',
  '<proposed_plan>',
  '## Approved Plan',
  'A plan file exists',
];
/** These are so short that a search with them takes over twice as long. */
const PLAN_FILE_WORDS = ['/plans/', 'plan.md', 'PLAN.md'];
/** Codex may call its tool from a script, where the name has no quotes. */
export const TODO_WORDS = [
  '"TodoWrite"',
  '"TodoList"',
  '"name":"todo"',
  '"todo_write"',
  '"write_todos"',
  '"update_todo"',
  'update_plan',
];
/** A move leaves Claude Code's reminder as text, and oh-my-pi's list is in the result of its call. */
const TODO_LIST_WORDS = ['[Todo list]', '"toolName":"todo"'];
/** Not searched for, since Codex repeats it in every compaction. */
const GO_AHEAD = 'Implement the plan';

const bearsOnWork = (block: Block) => bearsOnPlan(block) || bearsOnTodos(block) || isArrivalNote(block);
const holds = (isWanted: (block: Block) => boolean, messages: readonly Message[]) =>
  messages.some(({ content }) => content.some(isWanted));

/** Some texts and calls, with their results, as archived messages. */
function only(isWanted: (block: Block) => boolean, messages: readonly Message[]): Message[] {
  const pairings = matchCalls(messages);
  return messages.flatMap(({ role, content, timestamp, origin }) => {
    const kept = content.filter((block) => isWanted(pairings.get(block)?.call ?? block));
    return kept.length > 0 ? archive({ role, content: kept, timestamp, origin }) : [];
  });
}

/** Makes a test of whether some earlier turns are enough to stand before the later ones, where a search has `found` these. */
function enoughFor(found: readonly Message[], later: readonly Message[], withNote = false) {
  const plan = latestPlan(found.concat(later));
  const note = lastArrivalNote(found.concat(later));
  const hasTodos = holds(bearsOnTodos, found);
  return (earlier: readonly Message[]) => {
    const all = earlier.concat(later);
    const own = latestPlan(all);
    const hasPlan = !plan || (own?.text === plan.text && (own.isApproved || !plan.isApproved));
    return hasPlan && (!withNote || lastArrivalNote(all) === note) && (!hasTodos || todoList(all).isWhole);
  };
}

/** The last of some messages from which the rest is enough, or else the first. */
function lastStart(messages: readonly Message[], isEnough: (rest: Message[]) => boolean): Message | undefined {
  let [low, high] = [0, messages.length];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (isEnough(messages.slice(middle))) low = middle;
    else high = middle;
  }
  return messages[low];
}

/** What is wanted of an archive besides the plan that was last put to the user, and the todo list. */
export interface WorkWanted {
  /** The last arrival note, and those of the turns since that had to be read. */
  withNote?: boolean;
  /** All of the turns since, even of a harness that has placeholders for them. */
  withTurns?: boolean;
  /** A plan file, even one that was never put to the user. */
  withFiles?: boolean;
}

/** The words of what the later turns do not replace. An arrival note may hold a todo list. */
function wordsFor(later: readonly Message[], { withNote, withFiles }: WorkWanted): string[] {
  const hasPlan = latestPlan(later)?.isApproved && !lacksPlanFile(later);
  const hasTodos = todoList(later).isWhole;
  return [
    ...(hasPlan ? [] : PLAN_WORDS.concat(withFiles ? PLAN_FILE_WORDS : [])),
    ...(hasTodos ? [] : TODO_WORDS.concat(TODO_LIST_WORDS)),
    ...(hasTodos && (!withNote || lastArrivalNote(later)) ? [] : [ARRIVAL_HEADING]),
  ];
}

/** The work in the archive, from its end back to where the turns since replace all that is earlier. */
async function search(source: Excerpted, archiveEnd: number, later: readonly Message[], wanted: WorkWanted) {
  let found: Message[] = [];
  for (let end = archiveEnd, length = FIRST_WINDOW; end > 0; length *= 4) {
    const seen = found.concat(later);
    if (!wanted.withFiles && lacksPlanFile(seen)) break;
    const start = end > length ? await source.logs.lineNear(end - length) : 0;
    if (start === undefined) continue;
    const work = await turnsWith(source, wordsFor(seen, wanted), start, end, (run) => only(bearsOnWork, run));
    found = work.concat(found);
    end = start;
  }
  return found;
}

/** The turns before the later ones, from some place on, that were not rewound. */
async function provedFrom(source: Excerpted, later: readonly Message[], wanted: WorkWanted, place: number) {
  const { logs } = source;
  const ending = await historyFrom(source, place, wordsFor(later, wanted).concat(GO_AHEAD), wanted.withTurns);
  const laterStart = later.reduce((least, { origin }) => Math.min(least, logs.placeOf(origin) ?? 0), logs.size);
  return ending.filter(({ archived, origin }) => archived || (logs.placeOf(origin) ?? 0) <= laterStart);
}

/** The work that stands before the later of some live turns, as archived messages. */
async function workBefore(
  source: Excerpted,
  archiveEnd: number,
  later: Message[],
  wanted: WorkWanted,
): Promise<Message[]> {
  const { withNote, withFiles } = wanted;
  const found = await search(source, archiveEnd, later, wanted);
  const lacksFile = (earlier: Message[]) => !withFiles && lacksPlanFile(earlier.concat(later));
  const again = () => workBefore(source, archiveEnd, later, { ...wanted, withFiles: true });
  if (lacksFile(found)) return again();
  const [plan, laterPlan] = [latestPlan(found.concat(later)), latestPlan(later)];
  // A plan that the agent repeats after its summary was not taken back, but only the archive shows its approval.
  const isRepeated = plan?.text === laterPlan?.text && plan?.isApproved !== laterPlan?.isApproved;
  const repeated = isRepeated ? only(bearsOnPlan, found) : [];
  const enough = enoughFor(found, later, withNote);
  const isEnough = (earlier: Message[]) => enough(repeated.concat(earlier));
  let proved: Message[] = [];
  // If the last work was taken back, only a reading from the start can tell what stands in its place.
  for (const place of new Set([source.logs.placeOf(lastStart(found, isEnough)?.origin) ?? 0, 0]))
    if (!isEnough(proved)) proved = await provedFrom(source, later, wanted, place);
  if (lacksFile(proved)) return again();
  return repeated.concat(withNote ? proved.map(archive) : only(bearsOnWork, proved));
}

/**
 * The turns of a session that was read from its last summary, and among them, archived, the plan and the todo list
 * that they do not replace.
 */
export async function withEarlierWork(source: Excerpted, live: readonly Message[], wanted: WorkWanted) {
  // Prompts that an agent keeps before its summary may be older than any of the archive's work.
  const at = live.findIndex(({ summary, role }) => summary || role === 'assistant');
  const later = at < 0 ? [] : live.slice(at);
  const earlier = await workBefore(source, await source.logs.archiveEnd(live), later, wanted);
  return live.slice(0, live.length - later.length).concat(earlier, later);
}
