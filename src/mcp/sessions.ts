import { TxcriptError } from '../../codecs/kit/contracts/errors';
import type { SessionInfo } from '../../codecs/kit/contracts/store';
import { maskJson, maskSecrets } from '../../codecs/kit/secrets';
import { oneLine } from '../../codecs/kit/values/text';
import { shortestTime } from '../../codecs/kit/values/time';
import type { Transcript } from '../../schemas';
import type { Families } from '../catalog/families';
import { listSessions } from '../catalog/list';
import { firstWithRequest, isProjectItself, newestHere } from '../catalog/newest';
import { findListed } from '../catalog/resolve';
import type { System } from '../read/harness-table';
import { isFromEnd, loadSession } from '../read/load';
import { redactForDisplay } from '../views/plain';
import { loadRecent } from '../views/recent';
import { flag, text } from './tool';
import { readWhole } from './whole-reading';

export const FROM = { from: text('Only this harness, such as claude_code, codex or pi.') };
export const CWD = { cwd: text('Only sessions in this directory or below it.') };

/** The parameters that name one session. None of them can name a file. */
export const WHICH = {
  id: text(
    'A session id, a title, a unique part of either, or `latest`. Leave it out for the latest session of `cwd`.',
  ),
  cwd: text("The project's directory. Without `id`, it defaults to the one that the server was started in."),
  ...FROM,
};

const withOffset = (time: string) => shortestTime(time).replace(/Z$/, '+00:00');
const shown = (value: string | undefined) => (value === undefined ? null : oneLine(maskSecrets(value), 1000));

export const ALL = { all: flag('Also the earlier sessions of work that was moved.') };

export const summaryOf = (session: SessionInfo, families?: Families) => ({
  harness: session.harness,
  id: maskSecrets(session.id),
  timestamp: withOffset(session.timestamp),
  updated: withOffset(session.updated),
  title: shown(session.title),
  cwd: shown(session.cwd),
  git_branch: shown(session.git_branch),
  model: shown(session.model),
  ...maskJson(families?.keysOf(session) ?? {}),
});

/** A project's sessions, latest first. Those of the directory itself come before those of its subfolders. */
export async function projectSessions(host: System, cwd = host.cwd, from?: string): Promise<SessionInfo[]> {
  const sessions = await listSessions(host, { cwd, from });
  const isHere = (session: SessionInfo) => Number(isProjectItself(session.cwd ?? '', cwd));
  return sessions.sort((a, b) => isHere(b) - isHere(a));
}

/** A session that has been read and masked, with the range that its REF ended in. */
export interface Opened {
  session: SessionInfo;
  transcript: Transcript;
  range?: string;
}

export type Which = { id?: string; cwd?: string; from?: string };

export async function findSession(host: System, { id, cwd, from }: Which): Promise<Omit<Opened, 'transcript'>> {
  if (!id) {
    const session =
      (await firstWithRequest(host, await projectSessions(host, cwd, from))) ?? (await newestHere(host, { from }, cwd));
    if (session) return { session };
    throw new TxcriptError(
      'not_found',
      `no session was started in ${cwd ?? host.cwd}; list_sessions shows all of them`,
    );
  }
  const found = await findListed(host, id, { from, cwd });
  if (found) return found;
  throw new TxcriptError('not_found', `no session matches \`${oneLine(id)}\``);
}

export async function openSession(host: System, which: Which): Promise<Opened> {
  const found = await findSession(host, which);
  return { ...found, transcript: (await readWhole(host, found.session)).transcript };
}

/** As `openSession`, but a long session that is named without a range is read only from its last compaction. */
export async function openRecent(
  host: System,
  which: Which,
  withGoal = false,
): Promise<Opened & { lacksArchive: boolean }> {
  const found = await findSession(host, which);
  const loaded = await (found.range === undefined
    ? loadRecent(host, found.session, { partial: true, withGoal })
    : loadSession(host, found.session, { partial: true }));
  return { ...found, transcript: redactForDisplay(loaded.transcript), lacksArchive: isFromEnd(loaded) };
}
