import { isAbsolute, resolve } from 'pathe';
import type { TargetSettings } from '../../codecs/kit/contracts/codec';
import { ignoring, TxcriptError } from '../../codecs/kit/contracts/errors';
import type { Harness } from '../../codecs/kit/contracts/harness';
import type { Host } from '../../codecs/kit/contracts/host';
import { Notes } from '../../codecs/kit/contracts/notes';
import type { SavePlan } from '../../codecs/kit/contracts/store';
import { withoutArrivalNotes } from '../../codecs/kit/model/arrival-note';
import { firstPrompt } from '../../codecs/kit/model/requests';
import { maskSecrets } from '../../codecs/kit/secrets';
import { defined } from '../../codecs/kit/values/json';
import type { Message, Note, RecordedMove, Report, Transcript } from '../../schemas';
import type { System } from '../read/harness-table';
import type { ReadOptions } from '../read/options';
import { timeOf } from '../read/options';
import type { ReadResult } from '../read/read-text';
import type { SessionRef } from '../read/session-ref';
import { type Briefing, briefingOf, briefingOfOriginal, rewriteForArrival } from './arrival';
import type { Journey } from './arrival/survey';
import { childSteps } from './children';
import { copySteps } from './copy';
import { inRange } from './in-range';
import { type Departure, sourceSide } from './lineage/departure';
import { type Divergence, divergedFrom } from './lineage/divergence';
import type { Side } from './lineage/lineage';
import { markOf, messagesBetween, placeAfter } from './lineage/marks';
import { lineageNote } from './lineage/notes';
import type { Relatives } from './lineage/relatives';
import { isReturnTo, returnTripOf } from './lineage/return-trip';
import { equalToOpen, settingsDigest } from './lineage/reuse';
import { type Splice, spliceOf } from './lineage/splice';
import { asksToFit, type MaxTokens, type WriteOptions } from './options';
import { context } from './passes/context';
import type { MovePlan } from './plan';
import { type HeldSession, type MoveSource, type PlannedMove, planSessionMove } from './plan-session';
import { probe } from './probe';
import { notesOf, reportOf } from './report';
import { asTarget, realDirectory, type Target, usableDirectory } from './target';

/** Options of saving a session into a store. */
export interface SaveOptions extends Omit<WriteOptions, 'onNote'> {
  /** A folder to use as the store's root. The session then keeps its id, time and directory. */
  out?: string;
  /** Whether the history ends with a note to the next agent. With either value, the result has `advice`. */
  note?: boolean;
  /** Further arguments for the agent's own program. They may choose its provider or model. */
  args?: readonly string[];
}

/** A save that has been worked out but not carried out. It has no steps if the original will do. */
export interface PlannedSave extends SavePlan {
  harness: Harness;
  id: string;
  cwd: string;
  plan: MovePlan;
  isOriginal?: boolean;
  briefing?: Briefing;
  /** The relatives that hold turns which this leaves out. */
  diverged?: Divergence[];
  /** What lineage is to record once the steps have been carried out. */
  departure?: Departure;
  /** Complete once the steps' contents have been taken. */
  report(): Report;
}

/** How a front treats a save, apart from what its caller asked for. */
export interface SavePolicy {
  /** Write it afresh, even if the source would do. */
  rebuild?: boolean;
  /** The `maxTokens` of a rewrite whose options name none. */
  maxTokens?: MaxTokens;
  /** With these, a whole move into a store heeds the session's family, and joins it. */
  relatives?: Relatives;
}

/** Where and as what a session is to be written. */
interface Placement {
  /** The source, or the range of it that was asked for. */
  given: Transcript;
  id: string | undefined;
  cwd: string;
  now: string;
  settings: TargetSettings;
  notes: Note[];
  spent?: Journey['spent'];
}

/** Pickers sort by the last message, and some agents stall on a time in the future. */
function stampedNow(messages: readonly Message[], now: string): Message[] {
  const limit = Date.parse(now);
  return messages.map((message, index) =>
    index === messages.length - 1 || Date.parse(message.timestamp) > limit ? { ...message, timestamp: now } : message,
  );
}

async function directoryFor(
  host: Host,
  { meta }: Transcript,
  { cwd, out, redact }: SaveOptions,
  notes: Notes,
): Promise<string> {
  if (cwd !== undefined) return realDirectory(host, isAbsolute(cwd) ? cwd : resolve(host.cwd, cwd));
  const shared = redact && meta.cwd ? maskSecrets(meta.cwd) : meta.cwd;
  const kept = out === undefined ? await usableDirectory(host, meta.cwd) : shared;
  if (!kept) notes.add('cwd_replaced');
  return kept || realDirectory(host, host.cwd);
}

/** A secret is masked before the title is cut, since the cut could hide it from the patterns. */
function titleOfCopy({ meta, messages }: Transcript, { redact }: SaveOptions): string | undefined {
  return meta.title ?? firstPrompt(messages, redact ? maskSecrets : undefined);
}

async function placementOf(host: Host, source: ReadResult, target: Target, options: SaveOptions): Promise<Placement> {
  const { codec } = target;
  const { out, provider, model, dialect, contextWindow } = options;
  const now = timeOf(options.now);
  const notes = new Notes();
  // The range comes first, so that nothing outside it can become the title.
  const given = inRange(source.transcript, options, notes);
  const cwd = await directoryFor(host, given, options, notes);
  const probed = await probe(host, target, cwd, options.args, model);
  const settings = { ...defined(probed), ...defined({ provider, model, dialect, contextWindow }) };
  const freshId = () => codec.target.sessionIds.mint(crypto.getRandomValues(new Uint8Array(16)), Date.parse(now));
  const id = options.id ?? (out === undefined ? freshId() : undefined);
  return { given, id, cwd, now, settings, notes: notes.list() };
}

/** Writes all of a session, or with `splice` only its new turns, after an ancestor's own records. */
async function writeForStore(
  host: System,
  source: ReadResult,
  harness: Target,
  options: SaveOptions,
  placement: Placement,
  splice?: Splice,
): Promise<PlannedSave> {
  const { codec, store } = harness;
  const { id, cwd, now, settings } = placement;
  const { out } = options;
  const notes = notesOf([...(splice ?? source).notes, ...placement.notes]);
  const given = splice?.transcript ?? placement.given;
  const isFresh = out === undefined;
  const meta = { ...given.meta, title: titleOfCopy(given, options), timestamp: isFresh ? now : given.meta.timestamp };
  const copy = { ...given, meta, messages: isFresh ? stampedNow(given.messages, now) : given.messages };

  const target = splice ? { ...harness, codec: { ...codec, target: splice.facts } } : harness;
  const spent = [...(placement.spent ?? []), ...(splice ? [splice.base.id] : [])];
  const family = await rewriteForArrival(
    host,
    { source, given: copy, isRange: options.range !== undefined, target, cwd, spent },
    { ...options, ...settings, maxTokens: (splice ?? options).maxTokens, range: undefined, id, cwd, now },
    notes,
    splice?.copy.after,
  );
  const { history, parts, briefing, noteAt } = family;
  const kept = { ...history, messages: [...(splice?.restored ?? []), ...history.messages.slice(0, noteAt)] };
  if (kept.messages.length === 0) throw new TxcriptError('empty_session', 'the session holds no messages');
  const root = out === undefined ? undefined : resolve(host.cwd, out);
  const outgoing = { history: { ...history, meta: { ...history.meta, cwd } }, parts, now, settings, root };
  const saving = await (splice ? splice.copy.save(outgoing) : store.save(host, outgoing));
  const report = () => reportOf(source.from, codec.id, kept, notes);
  const top = { id: history.meta.id, path: saving.path, cwd, now, settings, root };
  const own = (briefing?.isPlanning && harness.agent?.planSteps?.(saving)) || saving.steps;
  const steps = [...own, ...childSteps(host, harness, family, top)];
  return { ...saving, steps, briefing, harness, id: top.id, cwd, plan: splice ? 'splice' : 'rewrite', report };
}

/** Does the least that the session's family allows: opens a relative, splices, or else rewrites and says why. */
async function writeInFamily(
  relatives: Relatives,
  from: Side,
  move: Extract<PlannedMove, { plan: 'rewrite' }>,
  harness: Target,
  options: SaveOptions,
  isRebuilt: boolean,
): Promise<PlannedSave> {
  const { system } = relatives;
  const { source, asRead, withKin } = move;
  const placement = await placementOf(system, source, harness, options);
  const { id = '', cwd, now, settings } = placement;
  const digest = settingsDigest({ ...options, args: undefined, ...settings, cwd, isRebuilt });
  const departure = { time: now, from, settings: digest };

  const equal = await equalToOpen(relatives, from, harness, cwd, digest, withKin);
  if (equal) {
    const report = () => {
      const live = context(source.transcript);
      const kept = { ...live, messages: withoutArrivalNotes(live.messages) };
      return reportOf(source.from, equal.harness, kept, notesOf([lineageNote('reused')]));
    };
    const journey = { source, given: placement.given, isRange: false, target: harness, cwd };
    const briefing = await (isReturnTo(relatives, from, harness.codec.id)
      ? briefingOfOriginal(system, journey)
      : briefingOf(system, journey, options.note === true));
    return { path: equal.path, steps: [], briefing, harness, id: equal.id, cwd, plan: 'original', report };
  }

  placement.spent = await relatives.goneAncestorsOf(from);
  const hasAncestor = harness.records !== undefined && isReturnTo(relatives, from, harness.codec.id);
  if (withKin({ hasAncestor }) === 'splice') {
    const trip = await returnTripOf(relatives, from, asRead.transcript.messages, harness.codec.id);
    const session = { id, cwd, settings };
    const splice =
      typeof trip === 'string'
        ? trip
        : await spliceOf(trip, asRead, session, harness.codec.target, { ...options, ...settings });
    const isReady = typeof splice !== 'string';
    const saving =
      isReady && (await writeForStore(system, source, harness, options, placement, splice).catch(unlessTooLong));
    if (isReady && saving) return { ...saving, departure: { ...departure, base: splice.base } };
    placement.notes.push(lineageNote(isReady ? 'ancestor_too_long' : splice));
  }
  return { ...(await writeForStore(system, source, harness, options, placement)), departure };
}

/** The options have been checked by now, so only `fit` can still refuse one: the budget. */
const unlessTooLong = ignoring('invalid_option');

/** The source where it lies, or its own files under `out`. */
async function asItIs(
  system: System,
  { plan, session, files, source }: Exclude<PlannedMove, { plan: 'rewrite' }>,
  harness: Harness,
  out = '',
): Promise<PlannedSave> {
  const { id, cwd = system.cwd } = source.transcript.meta;
  const report = () => reportOf(source.from, harness.codec.id, source.transcript, new Notes());
  const root = harness.store?.root?.(system) ?? '';
  if (plan === 'copy') return { ...copySteps(system, session.path, files, root, out), harness, id, cwd, plan, report };
  const place = (await usableDirectory(system, session.cwd)) ?? system.cwd;
  const briefing = await briefingOfOriginal(system, { source, given: source.transcript, target: harness, cwd: place });
  return { path: session.path, steps: [], briefing, harness, id, cwd: place, plan, report, isOriginal: true };
}

/** A copy that has no note does not itself say that it arrived in plan mode. */
function withArrival(move: PlannedMove, recorded: RecordedMove | undefined): PlannedMove {
  const { messages } = move.asRead.transcript;
  const place = recorded?.planning && placeAfter(messages, recorded.to.mark);
  const source = place && { ...move.source, arrival: { isPlanning: true, since: messagesBetween(messages, place) } };
  return source ? { ...move, source } : move;
}

/** Works out the steps that make a session resumable in a harness. Nothing is written. */
export async function planSave(
  system: System,
  given: MoveSource,
  harness: Harness,
  options: SaveOptions & Pick<ReadOptions, 'partial'>,
  { rebuild, maxTokens, relatives }: SavePolicy = {},
): Promise<PlannedSave> {
  const { out } = options;
  // Refused before a large session is read. An agent that imports nothing can still open its own.
  const own = (given as HeldSession)?.session ?? (given as SessionRef);
  if (own?.harness !== harness.codec.id) asTarget(harness);
  const destination = out === undefined ? 'store' : 'folder';
  const isWhole = destination === 'store' && options.range === undefined && own === given;
  const side = relatives && isWhole ? await sourceSide(relatives, own) : undefined;
  const fitted = { ...options, maxTokens: options.maxTokens ?? maxTokens };
  const request = { destination, options, rebuild, isFitted: asksToFit(fitted) } as const;
  const planned = await planSessionMove(system, given, harness, request);
  const move = withArrival(planned, side && relatives?.lineage.moveInto(side));
  if (!relatives || !side) {
    if (move.plan !== 'rewrite') return asItIs(system, move, harness, out);
    const target = asTarget(harness);
    return writeForStore(system, move.source, target, fitted, await placementOf(system, move.source, target, options));
  }

  const from = () => ({ ...side, mark: markOf(move.asRead.transcript.messages) });
  const saving = await (move.plan === 'rewrite'
    ? writeInFamily(relatives, from(), move, asTarget(harness), fitted, rebuild === true)
    : asItIs(system, move, harness, out));
  const diverged = await divergedFrom(relatives, side);
  const leftOut = diverged.reduce((sum, { turns }) => sum + turns, 0);
  function report(): Report {
    const { notes, ...rest } = saving.report();
    return { ...rest, notes: leftOut > 0 ? [...notes, lineageNote('diverged', leftOut)] : notes };
  }
  const departure =
    saving.departure && defined({ ...saving.departure, planning: saving.briefing?.isPlanning || undefined });
  return { ...saving, departure, diverged, report };
}
