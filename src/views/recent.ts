import { archive } from '../../codecs/kit/model/transcript';
import { USUAL_REACH } from '../../codecs/kit/stores/live-end';
import { withEarlierSecretsMasked } from '../move/earlier-secrets';
import { withEarlierWork } from '../read/earlier-work';
import { excerptsOf, firstRequest } from '../read/excerpt';
import type { System } from '../read/harness-table';
import { isFromEnd, type LoadedSession, loadSession } from '../read/load';
import type { SessionRef } from '../read/session-ref';

/** A view gains from the archive, which a move does not, so it skips only one that would take long to read. */
const REACH = { ...USUAL_REACH, leastSkipped: 16 * 1024 * 1024 };

/** Options of reading a session for its latest turns. */
export interface RecentOptions {
  partial?: boolean;
  keepSecrets?: boolean;
  /** The first request, the plan and the todo list are wanted too, wherever they lie. */
  withGoal?: boolean;
}

/** Adds the first request, the plan and the todos of the archive. A log that cannot be read in parts is read whole. */
export async function withGoal(host: System, loaded: LoadedSession, partial?: boolean): Promise<LoadedSession> {
  const { transcript, session } = loaded;
  const source = await excerptsOf(host, loaded);
  if (!source) return loadSession(host, session, { partial });
  const request = await firstRequest(source);
  const messages = await withEarlierWork(source, transcript.messages, { withFiles: true });
  return { ...loaded, transcript: { ...transcript, messages: (request ? [archive(request)] : []).concat(messages) } };
}

/** Reads a session whole, or if its archive is long, from its last compaction. The caller still has to mask it. */
export async function loadRecent(host: System, session: SessionRef, options: RecentOptions): Promise<LoadedSession> {
  const { partial, keepSecrets } = options;
  const loaded = await loadSession(host, session, { partial, fromEnd: true }, REACH);
  const recent = options.withGoal && isFromEnd(loaded) ? await withGoal(host, loaded, partial) : loaded;
  return keepSecrets || !isFromEnd(recent) ? recent : withEarlierSecretsMasked(host, recent);
}
