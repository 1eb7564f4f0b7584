import type { Harness } from '../../../codecs/kit/contracts/harness';
import type { Host } from '../../../codecs/kit/contracts/host';
import { isArrivalNote, withoutArrivalNotes } from '../../../codecs/kit/model/arrival-note';
import { filesChanged, interpretCall } from '../../../codecs/kit/model/calls';
import { outcomeOf } from '../../../codecs/kit/model/outcome';
import { matchCalls } from '../../../codecs/kit/model/pairing';
import { latestPlan, openTodos, PLAN_FILE, PLAN_TOOL } from '../../../codecs/kit/model/plan';
import { untypeCall } from '../../../codecs/kit/model/tools';
import type { Message } from '../../../schemas';
import type { SessionRef } from '../../read/session-ref';
import type { EarlierNote, NoteContent } from './note';

// Where the work stands: whether it is still being planned, and what was agreed.

const ENTERS_PLAN_MODE = /enter_?plan|plan_?enter/i;

/** How a copy arrived, by its note or else by the lineage. */
export type Arrival = Pick<EarlierNote, 'isPlanning' | 'since'>;

export const hasTurnsSince = ({ since }: Arrival) => since.some(({ content }) => !content.every(isArrivalNote));

/** For an agent that records no mode: its own tools enter and leave it, and a change to a file shows that it was left. */
function isPlanningByCalls(messages: readonly Message[], wasPlanning: boolean): boolean {
  const calls = messages.flatMap(({ content }) => content.filter((block) => block.type === 'tool_use'));
  if (!wasPlanning && !calls.some(({ tool }) => tool.name === 'Raw' && ENTERS_PLAN_MODE.test(tool.tool_name)))
    return false;
  const pairings = matchCalls(messages);
  for (const call of calls.reverse()) {
    if (outcomeOf(pairings.get(call)?.result) !== 'ok') continue;
    const { name } = untypeCall(call.tool);
    if (ENTERS_PLAN_MODE.test(name)) return true;
    if (PLAN_TOOL.test(name) || filesChanged(interpretCall(call.tool)).some((path) => !PLAN_FILE.test(path)))
      return false;
  }
  return wasPlanning;
}

/** Whether a session ends in plan mode. Read-only counts only where a move put it in plan mode's place. */
export async function endsPlanning(
  host: Host,
  { agent }: Harness,
  session: SessionRef | undefined,
  messages: readonly Message[],
  earlier: Arrival | undefined,
): Promise<boolean> {
  // Any mode in its records is then from before it was last away.
  if (earlier && !hasTurnsSince(earlier)) return earlier.isPlanning;
  const mode = session && (await agent?.modeOf?.(host, session).catch(() => undefined));
  if (mode === 'plan' || mode === 'normal') return mode === 'plan';
  return isPlanningByCalls(earlier?.since ?? messages, earlier?.isPlanning ?? false);
}

/** Whether a copy that is opened again needs its plan flags again. An agent that records its mode restores it. */
export function reopensPlanning({ agent }: Harness, earlier: Arrival | undefined): boolean {
  if (!earlier?.isPlanning) return false;
  return !hasTurnsSince(earlier) || (!agent?.modeOf && isPlanningByCalls(earlier.since, true));
}

/** The approved plan and the open todos of a whole history, unless its live part shows them. */
export function workOutOfView(
  whole: readonly Message[],
  earlier?: EarlierNote,
  mayHideSummary = false,
): Pick<NoteContent, 'plan' | 'todos'> {
  const live = whole.filter(({ archived }) => !archived);
  // What the user cleared stays cleared: only a summary stands for older turns.
  const standing = mayHideSummary || live.some(({ summary }) => summary) ? whole : live;
  if (standing.length === live.length && !earlier) return { todos: [] };
  const shown = withoutArrivalNotes(live);
  const plan = latestPlan(standing);
  return {
    plan: latestPlan(shown) ? undefined : plan?.isApproved ? plan.text : earlier?.plan,
    todos: openTodos(shown).length > 0 ? [] : openTodos(standing),
  };
}
