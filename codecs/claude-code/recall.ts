import { basename, dirname, join } from 'pathe';
import type { JsonObject, Message } from '../../schemas';
import type { Fold, ReadContext, Recall } from '../kit/contracts/codec';
import { ArchiveNeeded } from '../kit/contracts/errors';
import type { Host } from '../kit/contracts/host';
import { Notes } from '../kit/contracts/notes';
import { asObject, asString } from '../kit/values/json';
import { BULK } from './bulk';
import type { Chain, LeafMarker } from './chain';
import { mayHaveMoved } from './directory';
import { MessageReader } from './messages';
import { ClaudeReader, type Gap } from './read';
import { CHAIN_TYPES, type Link } from './records';
import { taskCall } from './tasks';

const TITLE_WORDS = ['"customTitle"', '"aiTitle":', '"summary":'];
const PLACE_WORDS = ['"relocatedCwd"', '"worktree-state"'];
const TASK_WORDS = ['"TaskCreate"', '"TaskUpdate"', '"TaskList"', '"TaskGet"'];

/** The calls of task tools on some lines, each followed by its result. */
class TaskCalls {
  readonly #reader = new MessageReader(new Notes());
  readonly #calls = new Map<string, Message[]>();
  readonly #unanswered = new Set<string>();
  #responseId: unknown;

  get messages(): Message[] {
    return [...this.#calls.values()].flat();
  }

  get isWaiting(): boolean {
    return this.#unanswered.size > 0;
  }

  add(record: JsonObject): void {
    const { id = this.#responseId } = asObject(record.message);
    if (id !== this.#responseId) this.#unanswered.clear();
    this.#responseId = id;
    const message = this.#reader.read(record, 0, '');
    for (const block of message?.content ?? []) {
      const alone = { ...(message as Message), content: [block] };
      const call = taskCall(block);
      if (call && !this.#calls.has(call.id)) {
        this.#calls.set(call.id, [alone]);
        this.#unanswered.add(call.id);
      } else if (block.type === 'tool_result' && this.#unanswered.delete(block.tool_use_id))
        this.#calls.get(block.tool_use_id)?.push(alone);
    }
  }
}

/** Whether the live lines that were found after a gap are those that a full read would find. */
function isAllOf(live: readonly Link[], { tree }: Chain, breaks: readonly Link[], marker?: LeafMarker): boolean {
  const [boundary] = live;
  if (!boundary?.compaction || boundary.compaction.lacksSome || !live.some(({ message }) => message?.summary))
    return false;
  if (breaks.some(({ line }) => line > boundary.line)) return false;
  if (marker?.leafId && !tree.get(marker.leafId) && (marker.explicit || marker.line > boundary.line)) return false;
  // The first response may have begun in the gap.
  const first = tree.nodes.find(({ response }) => response)?.response;
  const whole = tree.nodes.find((link) => link === boundary || (link.response && link.response !== first)) as Link;
  return live.every(({ line }) => line >= whole.line);
}

/** What outlasts a compaction in a log: where and when it began, its title, its directory and its tasks. */
function recallFor(reader: ClaudeReader, stored?: { host: Host; path: string }): Recall {
  const tasks = new TaskCalls();
  const gap: Gap = {
    check(live, breaks, marker) {
      if (!isAllOf(live, reader.main, breaks, marker)) throw new ArchiveNeeded();
    },
    taskCalls: () => tasks.messages,
  };
  let hasBegun = false;
  return {
    words: [...TITLE_WORDS, ...PLACE_WORDS, ...TASK_WORDS],
    add(record) {
      reader.gap = gap;
      if (!CHAIN_TYPES.has(asString(record.type) ?? '')) {
        if (!reader.titles.add(record, () => false)) reader.place.add(record);
      } else if (record.isSidechain !== true) {
        reader.follow(record);
        tasks.add(record);
        hasBegun = true;
      }
      return !hasBegun || tasks.isWaiting;
    },
    async isIncomplete() {
      if (!stored) return true;
      const { host, path } = stored;
      const taskFolder = join(dirname(path), '../../tasks', basename(path, '.jsonl'));
      const hasTasks =
        tasks.messages.length > 0 || reader.main.tree.nodes.some(({ message }) => message?.content.some(taskCall));
      return hasTasks || mayHaveMoved(reader.place, path) || (await host.stat(taskFolder)) !== undefined;
    },
  };
}

/** Feeds a reader a log that may be read from its end. */
export const foldFor = (reader: ClaudeReader, stored?: { host: Host; path: string }): Fold => ({
  bulk: BULK,
  skips: reader.skips,
  add: (record, line) => reader.add(record, line),
  recall: recallFor(reader, stored),
  finish: () => reader.finish(),
});

/** The same for a log that is in no store. */
export const loneFold = (context: ReadContext) => foldFor(new ClaudeReader(context));
