import { USUAL_REACH } from '../../codecs/kit/stores/live-end';
import { withEarlierSecretsMasked } from '../move/earlier-secrets';
import type { System } from '../read/harness-table';
import { type LoadedSession, loadSession } from '../read/load';
import type { SessionRef } from '../read/session-ref';
import { withEarlierWork } from './earlier-work';

/** A view gains from the archive, which a move does not, so it skips only one that would take long to read. */
const REACH = { ...USUAL_REACH, leastSkipped: 16 * 1024 * 1024 };

/** Whether only the turns since the last compaction were read. */
export const isFromEnd = ({ notes }: Pick<LoadedSession, 'notes'>) =>
  notes.some(({ code }) => code === 'earlier_turns_left');

/** Options of reading a session for its latest turns. */
export interface RecentOptions {
  partial?: boolean;
  keepSecrets?: boolean;
  /** The first request, the plan and the todo list are wanted too, wherever they lie. */
  withGoal?: boolean;
}

/** Reads a session whole, or if its archive is long, from its last compaction. The caller still has to mask it. */
export async function loadRecent(host: System, session: SessionRef, options: RecentOptions): Promise<LoadedSession> {
  const { partial, keepSecrets } = options;
  const loaded = await loadSession(host, session, { partial, fromEnd: true }, REACH);
  const recent = options.withGoal && isFromEnd(loaded) ? await withEarlierWork(host, loaded, partial) : loaded;
  return keepSecrets || !isFromEnd(recent) ? recent : withEarlierSecretsMasked(host, recent);
}
