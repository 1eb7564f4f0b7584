import { ignoring } from '../../codecs/kit/contracts/errors';
import { matchCalls } from '../../codecs/kit/model/pairing';
import { bearsOnPlan, bearsOnTodos, latestPlan, todoList } from '../../codecs/kit/model/plan';
import { archive } from '../../codecs/kit/model/transcript';
import type { Block, Message } from '../../schemas';
import type { System } from '../read/harness-table';
import { type LoadedSession, loadSession } from '../read/load';
import { LogChain } from '../read/log-chain';
import { type Excerpted, firstRequest, historyFrom, turnsWith } from './excerpt';

// A search of the archive finds the last plan and todo list, but cannot tell whether a rewind took them back. Reading on
// from there can, since a rewind comes later in the log than what it undoes.

/** A plan from further back is over a hundred summaries old, and the turns since would not fit in memory. */
const FURTHEST_BACK = 1024 ** 3;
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

const bearsOnWork = (block: Block) => bearsOnPlan(block) || bearsOnTodos(block);

/** Some texts and calls, with their results, as archived messages. */
function only(isWanted: (block: Block) => boolean, messages: readonly Message[]): Message[] {
  const pairings = matchCalls(messages);
  return messages.flatMap(({ role, content, timestamp, origin }) => {
    const kept = content.filter((block) => isWanted(pairings.get(block)?.call ?? block));
    return kept.length > 0 ? archive({ role, content: kept, timestamp, origin }) : [];
  });
}

/** Makes a test of whether some earlier turns are enough to stand before the live ones, where a search has `found` these. */
function enoughFor(found: readonly Message[], live: readonly Message[]) {
  const plan = latestPlan(found.concat(live));
  const hasTodos = found.some(({ content }) => content.some(bearsOnTodos));
  return (earlier: readonly Message[]) => {
    const own = latestPlan(earlier.concat(live));
    const hasPlan = !plan || (own?.text === plan.text && (own.isApproved || !plan.isApproved));
    return hasPlan && (!hasTodos || todoList(earlier.concat(live)).isWhole);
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

/** The plans and todo lists that a search of the archive finds, unless the live turns replace them. */
async function search(source: Excerpted, live: readonly Message[]): Promise<Message[]> {
  const words = [...(latestPlan(live)?.isApproved ? [] : PLAN_WORDS), ...(todoList(live).isWhole ? [] : TODO_WORDS)];
  const end = await source.logs.archiveEnd(live);
  return only(bearsOnWork, await turnsWith(source, words, end - FURTHEST_BACK, end));
}

/** The work in the archive from some message on that was not rewound. */
async function provedFrom(source: Excerpted, live: readonly Message[], first: Message | undefined) {
  const { logs } = source;
  if (!first) return [];
  const ending = await historyFrom(source, logs.placeOf(first.origin) ?? 0);
  const liveStart = live.reduce((least, { origin }) => Math.min(least, logs.placeOf(origin) ?? 0), logs.size);
  const earlier = ending.filter(({ archived, origin }) => archived || (logs.placeOf(origin) ?? 0) < liveStart);
  return only(bearsOnWork, earlier);
}

/**
 * For a session that was read from its last summary: puts before that its first request, and the plan and the todo list
 * that the later turns do not replace. Where only all of its records can tell those, it is read whole.
 */
export async function withEarlierWork(host: System, loaded: LoadedSession, partial?: boolean): Promise<LoadedSession> {
  const { transcript, from, session } = loaded;
  const live = transcript.messages;
  const harness = await host.harnesses.named(from);
  if (!harness.excerpts?.fold && !harness.codec.fold) return loadSession(host, session, { partial });
  const logs = await LogChain.of(host, harness, loaded);
  const source = { logs, now: transcript.meta.timestamp };
  const request = await firstRequest(source);
  const found = await search(source, live);
  const livePlan = latestPlan(live);
  // A plan that the agent repeats after its summary was not taken back.
  const repeated = livePlan && latestPlan(found)?.text === livePlan.text ? only(bearsOnPlan, found) : [];
  const enough = enoughFor(found, live);
  const isEnough = (earlier: Message[]) => enough(repeated.concat(earlier));
  let proved: Message[] = [];
  try {
    if (!isEnough(proved)) proved = await provedFrom(source, live, lastStart(found, isEnough));
    if (!isEnough(proved)) {
      if (logs.size <= FURTHEST_BACK) return await loadSession(host, session, { partial });
      proved = await provedFrom(source, live, found[0]);
    }
  } catch (error) {
    ignoring('too_large')(error);
  }
  const messages = (request ? [archive(request)] : []).concat(repeated, proved, live);
  return { ...loaded, transcript: { ...transcript, messages } };
}
