import type { Codec, Recall } from '../../codecs/kit/contracts/codec';
import { ignoring } from '../../codecs/kit/contracts/errors';
import { Notes } from '../../codecs/kit/contracts/notes';
import { restoreMarkers } from '../../codecs/kit/model/markers';
import { matchCalls } from '../../codecs/kit/model/pairing';
import { latestPlan, PLAN_TOOL, todoList } from '../../codecs/kit/model/plan';
import { requestsIn } from '../../codecs/kit/model/requests';
import { untypeCall } from '../../codecs/kit/model/tools';
import { archive } from '../../codecs/kit/model/transcript';
import { LONGEST_SEARCH, skipArchive, USUAL_REACH } from '../../codecs/kit/stores/live-end';
import type { Block, Message } from '../../schemas';
import { withEarlierSecretsMasked } from '../move/earlier-secrets';
import type { System } from '../read/harness-table';
import { type LoadedSession, loadSession } from '../read/load';
import type { SessionRef } from '../read/session-ref';

/** A view gains from the archive, which a move does not, so it skips only one that would take long to read. */
const REACH = { ...USUAL_REACH, leastSkipped: 16 * 1024 * 1024 };
/** Enough for the first request, after an agent's set-up notes. */
const OPENING_RECORDS = 60;
/** Enough for a call's result, after the events around it. */
const RECORDS_AFTER_CALL = 4;
const PLAN_WORDS = ['"ExitPlanMode"', '"exit_plan_mode"', '<proposed_plan>', '/plans/', 'plan.md', 'PLAN.md'];
const TODO_WORDS = ['"TodoWrite"', '"todo_write"', '"write_todos"', '"update_plan"'];

/** Whether only the turns since the last compaction were read. */
export const isFromEnd = ({ notes }: Pick<LoadedSession, 'notes'>) =>
  notes.some(({ code }) => code === 'earlier_turns_left');

/** The first request of the part of a log that was skipped, and the turns around the lines that hold some words. */
async function sampleOfArchive(host: System, path: string, { fold, checkpoint }: Codec, words: string[], now: string) {
  if (!fold || !checkpoint) return [];
  const reader = fold({ notes: new Notes(), now, partial: true });
  let [wanted, line] = [OPENING_RECORDS, 0];
  const recall: Recall = {
    words,
    unrepeated: words,
    add(record) {
      reader.add(record, ++line);
      const text = JSON.stringify(record);
      wanted = Math.max(wanted - 1, words.some((word) => text.includes(word)) ? RECORDS_AFTER_CALL : 0);
      return wanted > 0;
    },
  };
  await skipArchive(host, path, recall, { ...USUAL_REACH, lookBack: 0, checkpoint });
  const { messages, branches = [] } = reader.finish();
  // With most records missing, any of them may seem to be on a branch.
  return restoreMarkers([messages, ...branches.map((branch) => branch.messages)].flat());
}

/** Options of reading a session for its latest turns. */
export interface RecentOptions {
  partial?: boolean;
  keepSecrets?: boolean;
  /** The first request, the plan and the todo list are wanted too, wherever they lie. */
  withGoal?: boolean;
}

/** The first request among some messages, and if wanted, the calls that put a plan to the user, with their answers. */
function goalIn(messages: readonly Message[], withPlans: boolean): Message[] {
  const [first] = requestsIn(messages);
  const pairings = matchCalls(withPlans ? messages : []);
  function offersPlan(block: Block): boolean {
    const call = pairings.get(block)?.call;
    return call !== undefined && PLAN_TOOL.test(untypeCall(call.tool).name);
  }
  return messages.flatMap(({ role, content, timestamp }, index) => {
    const kept = index === first?.index ? content : content.filter(offersPlan);
    return kept.length > 0 ? archive({ role, content: kept, timestamp }) : [];
  });
}

/** The live end after the first request, or the whole session if its plan or its todo list lies in the archive. */
async function withGoal(host: System, loaded: LoadedSession, partial?: boolean): Promise<LoadedSession> {
  const { transcript, parts, from, session } = loaded;
  const { meta, messages } = transcript;
  const { codec } = await host.harnesses.named(from);
  const sizes = await Promise.all(parts.map(async (path) => (await host.stat(path))?.size ?? 0));
  const canBeRead = sizes.reduce((sum, size) => sum + size, 0) <= LONGEST_SEARCH;
  const livePlan = latestPlan(messages);
  const [lacksPlan, lacksTodos] = [canBeRead && !livePlan?.isApproved, canBeRead && !todoList(messages).isWhole];
  const words = [...(lacksPlan ? PLAN_WORDS : []), ...(lacksTodos ? TODO_WORDS : [])];
  let earlier: Message[] = [];
  for (const path of parts) earlier = earlier.concat(await sampleOfArchive(host, path, codec, words, meta.timestamp));
  const plan = lacksPlan ? latestPlan(earlier) : undefined;
  // A plan that the agent repeats after its summary was not taken back. Of any other, only all the records can tell.
  const isRepeated = livePlan !== undefined && latestPlan(goalIn(earlier, lacksPlan))?.text === livePlan.text;
  const needsAll =
    (plan && !isRepeated) || (lacksTodos && earlier.some((message) => todoList([message]).items.length > 0));
  const whole = needsAll && (await loadSession(host, session, { partial }).catch(ignoring('too_large')));
  return whole || { ...loaded, transcript: { ...transcript, messages: goalIn(earlier, isRepeated).concat(messages) } };
}

/** Reads a session whole, or if its archive is long, from its last compaction. The caller still has to mask it. */
export async function loadRecent(host: System, session: SessionRef, options: RecentOptions): Promise<LoadedSession> {
  const { partial, keepSecrets } = options;
  const loaded = await loadSession(host, session, { partial, fromEnd: true }, REACH);
  const recent = options.withGoal && isFromEnd(loaded) ? await withGoal(host, loaded, partial) : loaded;
  return keepSecrets || !isFromEnd(recent) ? recent : withEarlierSecretsMasked(host, recent);
}
