import { ignoring } from '../../codecs/kit/contracts/errors';
import { ARRIVAL_HEADING, isArrivalNote, lastArrivalNote } from '../../codecs/kit/model/arrival-note';
import { matchCalls } from '../../codecs/kit/model/pairing';
import { bearsOnPlan, bearsOnTodos, latestPlan, PLAN_TOOL, todoList } from '../../codecs/kit/model/plan';
import { untypeCall } from '../../codecs/kit/model/tools';
import { archive } from '../../codecs/kit/model/transcript';
import type { Block, Message } from '../../schemas';
import { type Excerpted, historyFrom, turnsWith } from './excerpt';

// A search of the archive finds the last plan and todo list, but cannot tell whether a rewind took them back. Reading on
// from there can, since a rewind comes later in the log than what it undoes.

const PLAN_WORDS = ['"ExitPlanMode"', '"exit_plan_mode"', '<proposed_plan>', '/plans/', 'plan.md', 'PLAN.md'];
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

/** Codex's own words. A prompt that only starts so is mostly about a plan that no search would find. */
const approves = (block: Block) =>
  block.type === 'text'
    ? block.text === 'Implement the plan.'
    : block.type === 'tool_use' && PLAN_TOOL.test(untypeCall(block.tool).name);

/** Whether some turns approve a plan, or update a todo list, that they do not hold. */
const refersBack = (messages: readonly Message[]) =>
  (holds(approves, messages) && !latestPlan(messages)) ||
  (holds((block) => block.type === 'tool_use' && bearsOnTodos(block), messages) && !todoList(messages).isWhole);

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

/** The words of what the later turns do not replace. An arrival note may hold a todo list. */
function wordsFor(later: readonly Message[], withNote = false): string[] {
  const hasTodos = todoList(later).isWhole;
  return [
    ...(latestPlan(later)?.isApproved ? [] : PLAN_WORDS),
    ...(hasTodos ? [] : TODO_WORDS),
    ...(hasTodos && (!withNote || lastArrivalNote(later)) ? [] : [ARRIVAL_HEADING]),
  ];
}

/** The work in the end of the archive, and further back for as long as the turns since refer to some. */
async function search(source: Excerpted, live: readonly Message[], later: Message[], { reach, withNote }: WorkWanted) {
  const { logs } = source;
  let found: Message[] = [];
  for (let end = await logs.archiveEnd(live), length = reach; ; length *= 4) {
    const start = end > length ? await logs.lineAfter(end - length - 1, end) : 0;
    const words = wordsFor(found.concat(later), withNote);
    found = only(bearsOnWork, await turnsWith(source, words, start, end)).concat(found);
    if (start === 0 || !refersBack(found.concat(live))) return found;
    end = start;
  }
}

/** The turns before the later ones, from some place on, that were not rewound. */
async function provedFrom(source: Excerpted, later: readonly Message[], words: string[], place: number) {
  const { logs } = source;
  const ending = await historyFrom(source, place, words);
  const laterStart = later.reduce((least, { origin }) => Math.min(least, logs.placeOf(origin) ?? 0), logs.size);
  return ending.filter(({ archived, origin }) => archived || (logs.placeOf(origin) ?? 0) <= laterStart);
}

/** How much of an archive is wanted. */
export interface WorkWanted {
  /** How many bytes before the summary are searched for work that no later turn refers to. */
  reach: number;
  /** The last arrival note is wanted too, and the turns since, which may have ended its plan mode. */
  withNote?: boolean;
}

/** The work that stands before the later of some live turns, as archived messages. */
async function workBefore(source: Excerpted, live: readonly Message[], later: Message[], wanted: WorkWanted) {
  const { reach, withNote } = wanted;
  const found = await search(source, live, later, wanted);
  const laterPlan = latestPlan(later);
  // A plan that the agent repeats after its summary was not taken back.
  const repeated = laterPlan && latestPlan(found)?.text === laterPlan.text ? only(bearsOnPlan, found) : [];
  const enough = enoughFor(found, later, withNote);
  const isEnough = (earlier: Message[]) => enough(repeated.concat(earlier));
  const placeOf = (message?: Message) => source.logs.placeOf(message?.origin) ?? 0;
  // If the last work was taken back, only a reading from further back can tell what stands in its place.
  const places = new Set([placeOf(lastStart(found, isEnough)), source.logs.size <= reach ? 0 : placeOf(found[0])]);
  let proved: Message[] = [];
  for (const place of places) {
    if (isEnough(proved)) break;
    proved = (await provedFrom(source, later, wordsFor(later, withNote), place).catch(ignoring('too_large'))) ?? proved;
  }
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
  const earlier = await workBefore(source, live, later, wanted).catch(ignoring('too_large'));
  return live.slice(0, live.length - later.length).concat(earlier ?? [], later);
}
