import { ignoring } from '../../../codecs/kit/contracts/errors';
import type { Log, SessionInfo } from '../../../codecs/kit/contracts/store';
import { infoOf } from '../../../codecs/kit/stores/listing';
import { groupBy } from '../../../codecs/kit/values/group-by';
import { hashOf } from '../../../codecs/kit/values/hash';
import { decodeText, encodeText } from '../../../codecs/kit/values/text';
import type { System } from '../../read/harness-table';
import { type LoadedSession, leftArchive, loadSession } from '../../read/load';
import { asLimit } from '../../read/read-text';
import type { SessionRef } from '../../read/session-ref';
import { type Catalog, type Files, stemOf } from './catalog';
import { readFact, writeFact } from './fact-files';
import type { FactFile, FactHeader } from './fact-header';
import { type Growth, readGrowth, resumptionOf, SMALLEST_RESUMED_BYTES } from './growth';
import { Packs } from './packs';
import { Reading } from './reading';
import { Revisions } from './revisions';
import { learnTitles } from './titles';
import type { Trace } from './trace';

const FACT_NAMES = ['talk', 'output', 'counts', 'files', 'outcomes'] as const;
/** The whole archive of a larger session may not fit in memory. */
const HUGE_SESSION_BYTES = 1024 ** 3;
/** Up to this size, a file's two ends are so much of it that listing and then reading it would nearly double the work. */
const LARGEST_READ_AHEAD_BYTES = 2 * 1024 * 1024;

/** Something that is worked out from a whole session, and kept as text with no secret in it. */
export interface Fact {
  name: (typeof FACT_NAMES)[number];
  /** It copies what was said, which for a huge session may be more than a string holds. */
  isBulky?: boolean;
  of(reading: Reading, session: SessionInfo): string | Promise<string>;
  /** What else it depends on, besides the session. */
  basis?(session: SessionInfo): string | undefined;
  /** What it becomes once the session has grown. The new turns are masked. */
  grown(kept: string, growth: Growth): string;
}

/** A fact as bytes. It has a header if it is kept. */
export type Found = Pick<FactFile, 'body'> & Partial<FactFile>;

/** Facts of sessions: from the catalog while they hold, and else from the sessions themselves. */
export class Facts {
  readonly #revisions: Revisions;
  readonly #packs = new Packs();

  constructor(
    private readonly catalog: Catalog,
    /** These are all worked out whenever a session has to be read. */
    private readonly facts: readonly Fact[],
    private readonly onReading?: (session: SessionInfo, reading: Reading) => void,
  ) {
    this.#revisions = new Revisions(catalog);
  }

  /**
   * Some of the facts, in their order. Undefined, with a warning, for a session that cannot be read. If the reading
   * shows that the session's title holds a secret, that is masked in place.
   */
  async of(session: SessionInfo, wanted: readonly Fact[]): Promise<Found[] | undefined> {
    const { catalog } = this;
    await catalog.pause();
    const files = catalog.filesFor(session.harness);
    try {
      const kept: FactFile[] = [];
      for (const fact of wanted) {
        const file = files && (await this.#kept(files, session, fact));
        if (file) kept.push(file);
        else break;
      }
      if (kept.some(({ header }) => header.lacksArchive)) this.#warnOfArchive(session);
      if (kept.length === wanted.length) return kept;
      const trace = files?.trace();
      const read = await this.#keep(session, await this.#load(trace?.host ?? catalog.host, session), trace);
      return wanted.map((fact) => read[this.facts.indexOf(fact)] as Found);
    } catch (error) {
      catalog.signal?.throwIfAborted();
      catalog.warn(session.path, asLimit(error));
      return undefined;
    }
  }

  /** Visits one small fact of each of many sessions, which are given newest first. */
  async forEach(
    sessions: readonly SessionInfo[],
    fact: Fact,
    visit: (session: SessionInfo, body?: Uint8Array) => void,
  ) {
    const kept: [SessionInfo, FactFile][] = [];
    for (const session of sessions) {
      const found = (await this.of(session, [fact]))?.[0];
      if (found?.header) kept.push([session, found as FactFile]);
      visit(session, found?.body);
    }
    for (const [harness, found] of groupBy(kept, ([session]) => session.harness)) {
      const files = this.catalog.filesFor(harness);
      if (files) this.#packs.keep(files, harness, fact.name, found);
    }
  }

  /** Whether a fact that was found earlier is still true. Without a catalog there is no telling, and it is taken to be. */
  async stillHolds(session: SessionInfo, header: FactHeader | undefined): Promise<boolean> {
    const files = this.catalog.filesFor(session.harness);
    return !files || (header !== undefined && this.#holds(files, session, header));
  }

  /** Describes a small log by reading all of it, and keeps its facts. */
  readonly readAhead = async (harness: string, { path, stat }: Log, trace: Trace): Promise<SessionInfo | undefined> => {
    const name = `${stemOf({ harness, path })}.${this.facts[0]?.name}`;
    if (stat.size > LARGEST_READ_AHEAD_BYTES || this.catalog.filesFor(harness)?.names.has(name)) return undefined;
    try {
      const loaded = await this.#load(trace.host, { harness, path, ...stat });
      if (loaded.transcript.messages.length === 0) return undefined;
      trace.hasUntracedTitle = trace.isPartial && loaded.transcript.meta.title !== undefined;
      const session = infoOf(harness, loaded.transcript, { path }, stat);
      await this.#keep(session, loaded, trace);
      // A log is described by what it says itself, not by the one that its history starts in.
      return loaded.parts.length > 1 ? undefined : session;
    } catch {
      return undefined;
    }
  };

  #listedOf(session: SessionInfo): number {
    const { title, cwd, git_branch } = session;
    const basis = this.facts.find((fact) => fact.basis)?.basis?.(session);
    return hashOf(`${title}\n${cwd}\n${git_branch}\n${basis}`);
  }

  async #kept(files: Files, session: SessionInfo, fact: Fact): Promise<FactFile | undefined> {
    const listed = this.#listedOf(session);
    const packed = this.#packs.get(files, session, fact.name);
    if (packed?.header.listed === listed && (await this.#holds(files, session, packed.header))) return packed;
    const file = readFact(files, session, fact.name);
    if (file?.header.listed !== listed) return undefined;
    if (await this.#holds(files, session, file.header)) return file;
    const grown = await this.#grown(files, session, fact, file);
    if (grown) writeFact(files, session, fact.name, grown);
    return grown;
  }

  async #holds(files: Files, session: SessionInfo, { grounds, revision }: FactHeader): Promise<boolean> {
    return (await files.world.holds(grounds)) && (!revision || revision === (await this.#revisions.of(session)));
  }

  async #grown(files: Files, session: SessionInfo, fact: Fact, { header, body }: FactFile) {
    const { world } = files;
    const { resumption, grounds } = header;
    const { path, size = 0 } = session;
    if (!resumption || resumption.identity !== world.versionOf(path)?.identity || size <= resumption.size) return;
    const now = await world.groundsOf(grounds.questions);
    const [before, after] = [grounds.answers.split(','), now.answers.split(',')];
    if (grounds.questions.some((question, at) => before[at] !== after[at] && question !== `f${path}`)) return;
    if (!(await world.settle(path))) return;
    const { host, signal } = this.catalog;
    const latest = { ...session, size: (await host.stat(path))?.size ?? 0 };
    const { growth, next } = (await readGrowth(host, latest, resumption, grounds.questions, signal)) ?? {};
    const reading = growth && new Reading(growth.after);
    // A secret that is named only now may have been kept where it stood unmarked.
    if (!growth || !reading || reading.namesSecrets) return;
    const masked = { ...growth, before: new Reading(growth.before).masked, after: reading.masked };
    const text = fact.grown(decodeText(body), masked);
    return { header: { ...header, grounds: now, resumption: next }, body: encodeText(text) };
  }

  async #load(host: System, session: SessionRef & { modified: number }): Promise<LoadedSession> {
    const now = new Date(session.modified).toISOString();
    const { signal } = this.catalog;
    const load = (liveOnly: boolean) => loadSession(host, session, { partial: true, liveOnly, now, signal });
    if ((session.size ?? 0) <= HUGE_SESSION_BYTES) return load(false);
    const isBulky = this.facts.some((fact) => fact.isBulky);
    const loaded = (!isBulky && (await load(false).catch(ignoring('too_large')))) || (await load(true));
    if (leftArchive(loaded.notes)) this.#warnOfArchive(session);
    return loaded;
  }

  #warnOfArchive({ path }: SessionRef): void {
    this.catalog.warn(path, 'it is too large to take whole, so the turns before its last summary are left out');
  }

  async #keep(session: SessionInfo, loaded: LoadedSession, trace: Trace | undefined): Promise<Found[]> {
    const files = this.catalog.filesFor(session.harness);
    const reading = new Reading(loaded.transcript);
    const titles = reading.titles(session);
    if (files) learnTitles(files, session, titles);
    const title = titles.find(([plain]) => plain === session.title)?.[1];
    if (title) session.title = title;
    this.onReading?.(session, reading);
    const found: Found[] = [];
    for (const fact of this.facts) found.push({ body: encodeText(await fact.of(reading, session)) });
    if (!files || !trace) return found;
    const header = await this.#headerOf(files, session, loaded, reading, trace);
    this.#packs.forget(files, session);
    const stem = stemOf(session);
    for (const factName of FACT_NAMES) {
      const name = `${stem}.${factName}`;
      const body = found[this.facts.findIndex((fact) => fact.name === factName)]?.body;
      if (header && body) writeFact(files, session, factName, { header, body });
      else if (files.names.has(name)) {
        // What the user has removed from a session must not live on in a fact that was not needed now.
        const other = readFact(files, session, factName)?.header;
        if (!other || !(await this.#holds(files, session, other))) files.remove(name);
      }
    }
    return found.map(({ body }) => ({ body, header }));
  }

  async #headerOf(files: Files, session: SessionInfo, loaded: LoadedSession, reading: Reading, trace: Trace) {
    const { harness, path, key } = session;
    const database = key === undefined ? undefined : trace.databases.get(path);
    const revision = database && (await this.#revisions.of(session));
    const grounds = await trace.grounds(revision ? database : []);
    const lacksArchive = leftArchive(loaded.notes) || undefined;
    const header = grounds && { grounds, listed: this.#listedOf(session), revision, lacksArchive };
    const { identity = 0, size = 0 } = files.world.versionOf(path) ?? {};
    if (!header || size < SMALLEST_RESUMED_BYTES || lacksArchive || reading.namesSecrets) return header;
    const { store } = await this.catalog.host.harnesses.named(harness);
    // Had it grown while it was read, there would be no telling how far the reading got.
    if (!store?.logs?.onlyAppended || files.storage.versionOf(path)?.size !== size) return header;
    return { ...header, resumption: resumptionOf(loaded, { identity, size, meta: reading.masked.meta }) };
  }
}
