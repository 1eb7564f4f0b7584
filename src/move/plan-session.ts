import { basename, extname, resolve } from 'pathe';
import type { Harness } from '../../codecs/kit/contracts/harness';
import type { Host } from '../../codecs/kit/contracts/host';
import { ARRIVAL_HEADING } from '../../codecs/kit/model/arrival-note';
import { transcriptOf } from '../../codecs/kit/model/transcript';
import { maskSecrets } from '../../codecs/kit/secrets';
import { forEachLine } from '../../codecs/kit/stores/files';
import { USUAL_REACH } from '../../codecs/kit/stores/live-end';
import { decodeText } from '../../codecs/kit/values/text';
import type { Transcript } from '../../schemas';
import { checkTranscript } from '../read/check-transcript';
import type { System } from '../read/harness-table';
import { type LoadedSession, leftArchive, loadSession } from '../read/load';
import { isWithin } from '../read/paths';
import { type ReadResult, refuseEmpty } from '../read/read-text';
import type { SessionRef } from '../read/session-ref';
import { withEarlierSecretsMasked } from './earlier-secrets';
import { SecretScan, transcriptHoldsSecret } from './holds-secret';
import { isPlainId } from './launch';
import { asksToFit, checkOptions, checkSettings } from './options';
import { type Kin, type MovePlan, type MoveRequest, type Obstacles, planMove } from './plan';
import { wantsLiveOnly } from './rewrite';
import { canSaveTo, usableDirectory } from './target';

const LARGEST_REOPENED_READ = 256 * 1024;
const LONGEST_ENDING = 64 * 1024;
/** With no budget, there is room for every turn that an encrypted summary replaced. */
const UNFITTED_REACH = { ...USUAL_REACH, standIn: Infinity };

/** A session that the caller has in memory. It counts as edited unless the caller vouches for it. */
export type HeldSession = Pick<ReadResult, 'transcript' | 'notes'> & Partial<LoadedSession> & { isUnchanged?: boolean };

/** What a move starts from: a session still to be read, or one in memory. */
export type MoveSource = SessionRef | HeldSession | Transcript;

/** A decided move, with all that it took to decide. The session's family has not been asked yet. */
export type PlannedMove = {
  source: ReadResult;
  /** The source before any secret was masked. */
  asRead: ReadResult;
} & (
  | { plan: Extract<MovePlan, 'rewrite'>; withKin(kin: Kin): MovePlan }
  | { plan: Extract<MovePlan, 'original' | 'copy'>; session: SessionRef; files: string[] }
);

export async function isResumable(host: Host, harness: Harness, { id = '', cwd, isFile, dormant }: SessionRef) {
  if (!harness.store?.launch || isFile || dormant || !isPlainId(id)) return false;
  // Agents look for a session from its directory, so one whose directory is gone needs a copy filed under this one.
  return !cwd || !canSaveTo(harness) || (await usableDirectory(host, cwd)) !== undefined;
}

/** The files that make up a session in its store. None if it is not files of its own there. */
async function filesInStore(host: Host, { store }: Harness, session: SessionRef): Promise<string[]> {
  const root = store?.root && resolve(host.cwd, store.root(host));
  const files = (await store?.files?.(host, session)) ?? [];
  return root && files.every((path) => isWithin(resolve(host.cwd, path), root)) ? files : [];
}

async function filesHoldSecret(host: Host, files: readonly string[], withNames: boolean): Promise<boolean> {
  for (const path of files) {
    const scan = new SecretScan();
    await forEachLine(host, path, scan.add);
    if (scan.finish() || (withNames && maskSecrets(path) !== path)) return true;
  }
  return false;
}

/**
 * What reopening a long log needs of it, which is nothing that its listing does not say. One that is short is read, for
 * the report's counts, and so is one that ends in an arrival note, which may call for plan mode.
 */
async function unread(host: Host, session: SessionRef, { codec }: Harness): Promise<LoadedSession | undefined> {
  const { path, key, id, timestamp, cwd, git_branch } = session;
  const { size = 0 } = (codec.fold && key === undefined && (await host.stat(path))) || {};
  if (size <= LARGEST_REOPENED_READ || !id || !timestamp) return undefined;
  if (decodeText(await host.read(path, size - LONGEST_ENDING, size)).includes(ARRIVAL_HEADING)) return undefined;
  const transcript = transcriptOf({ id, timestamp, cwd, git_branch, harness: codec.id }, []);
  return { transcript, notes: [], from: codec.id, session, parts: [path] };
}

async function loadToMove(system: System, session: SessionRef, to: Harness, request: MoveRequest, plan: MovePlan) {
  const { now, partial } = request.options;
  const liveOnly = plan === 'original' || (plan === 'rewrite' && wantsLiveOnly(to.codec, request.options));
  const carriesSubagents = to.children !== undefined && request.destination !== 'text';
  // One that stays behind may still have read the secret that its report repeats.
  const liveSubagents = plan === 'rewrite' && (carriesSubagents || request.options.redact === true);
  const listed = plan === 'original' && (await unread(system, session, to));
  if (listed) return listed;
  const { isFitted = asksToFit(request.options) } = request;
  const reading = { now, liveOnly, liveSubagents, partial: partial || plan === 'original' };
  const loaded = await loadSession(system, session, reading, isFitted ? USUAL_REACH : UNFITTED_REACH);
  if (plan !== 'original') refuseEmpty(loaded);
  if (request.destination === 'text') return loaded;
  const { meta } = loaded.transcript;
  meta.id ||= basename(session.path, extname(session.path));
  // With the archive let go, only the listing still knows the first prompt.
  if (leftArchive(loaded.notes)) meta.title ??= session.title;
  return loaded;
}

/** Asks `planMove`, and finds out only the obstacles that could change its answer. The session is read once. */
export async function planSessionMove(
  system: System,
  given: MoveSource,
  to: Harness,
  asked: Omit<MoveRequest, 'from' | 'to'>,
): Promise<PlannedMove> {
  checkOptions(asked.options);
  checkSettings(to.codec, asked.options);
  const isRef = typeof (given as SessionRef)?.path === 'string';
  const held = isRef ? undefined : asHeld(given as HeldSession | Transcript);
  const session = isRef ? (given as SessionRef) : held?.session;
  const from = held?.from ?? (await system.harnesses.named(session?.harness ?? '')).codec.id;
  const request = { ...asked, from, to: to.codec.id };
  const obstacles: Obstacles = { isEdited: held && !(held.isUnchanged && session) };
  const plan = () => planMove(request, obstacles);
  const withKin = (kin: Kin) => planMove(request, obstacles, kin);
  if (!session) return { plan: 'rewrite', source: held as ReadResult, asRead: held as ReadResult, withKin };

  let files: string[] = [];
  if (plan() === 'original') obstacles.isUnresumable = !(await isResumable(system, to, session));
  if (plan() === 'copy') {
    const asText = session.key === undefined ? [session.path] : [];
    files = request.destination === 'folder' ? await filesInStore(system, to, session) : asText;
    obstacles.isUncopyable = files.length === 0;
  }
  const loaded = held ? undefined : await loadToMove(system, session, to, request, plan());
  const asRead = loaded ?? (held as HeldSession & ReadResult);
  const masksEarlier = loaded && plan() === 'rewrite' && request.options.redact;
  const source = masksEarlier ? await withEarlierSecretsMasked(system, loaded) : asRead;
  // The file of a fork, say, means nothing without the files before it.
  if (request.destination === 'text') obstacles.isUncopyable ||= source.parts?.join('\0') !== session.path;
  // A file may encode a secret in a way that only its reader undoes.
  if (plan() === 'copy' && request.options.redact) {
    obstacles.holdsSecret =
      transcriptHoldsSecret(source.transcript) ||
      (await filesHoldSecret(system, files, request.destination === 'folder'));
  }
  const answer = plan();
  const isAsItIs = answer === 'original' || answer === 'copy';
  return isAsItIs ? { plan: answer, source, asRead, session, files } : { plan: 'rewrite', source, asRead, withKin };
}

function asHeld(given: HeldSession | Transcript): HeldSession & ReadResult {
  const held: HeldSession = (given as HeldSession)?.transcript
    ? (given as HeldSession)
    : { transcript: given as Transcript, notes: [] };
  const { meta } = checkTranscript(held.transcript);
  return { ...held, from: held.from ?? held.session?.harness ?? meta.harness ?? 'simple' };
}
