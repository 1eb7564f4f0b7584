import { dirname } from 'pathe';
import type { JsonObject, Transcript } from '../../schemas';
import type { Fold, ReadContext, Recall } from '../kit/contracts/codec';
import { ArchiveNeeded } from '../kit/contracts/errors';
import type { Host } from '../kit/contracts/host';
import type { LoadContext } from '../kit/contracts/store';
import { feedLog, withChildren } from '../kit/stores/driver';
import { dataFolderAt } from '../kit/stores/folders';
import { kept } from '../kit/stores/following';
import { asCount, asText, defined } from '../kit/values/json';
import { RolloutReader } from './read';
import { historyBase, RECORD_START, SCREEN_COPY } from './records';
import { type Rollout, readHeader, readTitles, rolloutsIn, sessionFolders } from './rollouts';

const BULK = { start: SCREEN_COPY, marks: [RECORD_START] };

/** Gives a reader the records of one rollout whose ordinals are from `start` up to `end`. */
function partFold(reader: RolloutReader, start: number, end: number): Omit<Fold, 'finish'> {
  let ordinal = -1;
  const add = (record: JsonObject, line: number) => {
    ordinal = asCount(record.ordinal) ?? ordinal + 1;
    if (ordinal >= start && ordinal < end) reader.add(record, line);
  };
  const recall: Recall = {
    words: ['"turn_context"', '"thread_settings"', '"thread_name_updated"'],
    add(record) {
      // Without ordinals, the lines that are skipped would have to be counted.
      if (end < Infinity && record.ordinal === undefined) throw new ArchiveNeeded();
      reader.gap = 'open';
      if (record.type !== 'response_item' && record.type !== 'compacted') add(record, 0);
      return false;
    },
  };
  return { add, recall, skips: reader.skips, bulk: BULK };
}

/** The same for a whole rollout that is in no store. */
export function loneFold(context: ReadContext): Fold {
  const reader = new RolloutReader(context);
  return { ...partFold(reader, 0, Infinity), finish: () => reader.finish() };
}

/** The rollouts in some folders, for as long as one loader lasts, or one untraced host, which serves many. */
const listed = new WeakMap<object, Map<string, Promise<Rollout[]>>>();

/** Reads rollouts together with the others that they refer to: those in the same Codex home, or beside them. */
export class ThreadLoader {
  readonly #home: string;

  constructor(
    private readonly host: Host,
    private readonly path: string,
    private readonly usualHome: string,
  ) {
    this.#home = /^(.*)\/(?:sessions\/\d+\/\d+\/\d+|sessions|archived_sessions)\/[^/]+$/.exec(path)?.[1] ?? usualHome;
  }

  async load(context: LoadContext): Promise<Transcript> {
    const transcript = await this.#read(this.path, context);
    const title = (await readTitles(this.host.untraced ?? this.host, this.#home)).get(transcript.meta.id);
    return title ? { ...transcript, meta: { ...transcript.meta, title } } : transcript;
  }

  /** The files that a history runs through, oldest first, each with the ordinal at which it hands over. */
  async lineage(
    path = this.path,
  ): Promise<{ parts: { path: string; end: number }[]; header: JsonObject; isWhole: boolean }> {
    const header = await readHeader(this.host, path);
    const parts = [{ path, end: Number.POSITIVE_INFINITY }];
    for (let base = historyBase(header), end = Number.POSITIVE_INFINITY; base; ) {
      const { rolloutId } = base;
      const file = await this.#find((rollout) => rollout.rolloutId === rolloutId);
      if (!file || parts.some((part) => part.path === file.path)) return { parts, header, isWhole: false };
      end = Math.min(end, base.end);
      parts.unshift({ path: file.path, end });
      base = historyBase(await readHeader(this.host, file.path));
    }
    return { parts, header, isWhole: true };
  }

  /** The last that fits. Other rollouts come and go, which matters to this thread only while one of its own is missing. */
  async #find(fits: (rollout: Rollout) => boolean): Promise<Rollout | undefined> {
    const { untraced } = this.host;
    const found = untraced && (await this.#rollouts(untraced)).findLast(fits);
    return found ?? (await this.#rollouts(this.host)).findLast(fits);
  }

  #rollouts(host: Host): Promise<Rollout[]> {
    const homes = [...new Set([this.usualHome, this.#home])];
    const folders = [...homes.map(dataFolderAt).flatMap(sessionFolders), [dirname(this.path), 0] as const];
    const owner = host === this.host ? this : host;
    const known = listed.get(owner) ?? new Map<string, Promise<Rollout[]>>();
    const rollouts = known.get(`${folders}`) ?? rolloutsIn(host, folders);
    listed.set(owner, known.set(`${folders}`, rollouts));
    return rollouts;
  }

  async #read(path: string, context: LoadContext): Promise<Transcript> {
    const { parts, header, isWhole } = await kept(context, `lineage of ${path}`, () => this.lineage(path));
    // A child's rollout may begin with a copy of its parent's history.
    const start = path === this.path ? 0 : (asCount(header.subagent_history_start_ordinal) ?? 0);
    const reader = kept(context, path, () => new RolloutReader(context));
    reader.hasBase = isWhole;
    reader.loadsSubagents = true;
    if (header.id) reader.add({ type: 'session_meta', payload: header }, 1);
    for (const { path: file, end } of parts) {
      const fold = kept(context, `part ${file}`, () => {
        // Where its base had got to says nothing of where a fork was started.
        reader.cwd = undefined;
        return partFold(reader, start, end);
      });
      await feedLog(this.host, file, fold, context);
    }
    const transcript = reader.finish();
    if (path !== this.path) transcript.meta = defined({ ...transcript.meta, title: asText(header.agent_path) });
    const children = [...reader.subagentThreads].map(([call_id, threadId]) => ({
      place: threadId ?? call_id,
      callId: call_id,
      load: async (own: LoadContext) => {
        const file = (await this.#find((rollout) => rollout.threadId === threadId))?.path;
        return file && file !== this.path ? { call_id, transcript: await this.#read(file, own) } : undefined;
      },
    }));
    return withChildren(transcript, children, context);
  }
}
