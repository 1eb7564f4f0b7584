import { basename } from 'pathe';
import type { Excerpts } from '../kit/contracts/excerpts';
import { archive, transcriptOf } from '../kit/model/transcript';
import { asCount } from '../kit/values/json';
import { UPDATES } from './folder';
import { DisplayLog, updateIn } from './updates';

/** A compaction rewrites the chat log, so the archive is in the screen's log alone. */
export const excerpts: Excerpts = {
  logs: async (_host, parts) => parts.filter((path) => basename(path) === UPDATES).map((path) => ({ path })),
  fold({ now }) {
    const display = new DisplayLog(now);
    return {
      add: (record, line) => display.add(record, line),
      finish: () =>
        transcriptOf(
          { id: '', timestamp: now },
          display.messages.map((message, at) => (at < display.compacted ? archive(message) : message)),
        ),
    };
  },
  rewinds(opening, request) {
    const before = opening.slice(0, request).filter((one) => updateIn(one).sessionUpdate === 'user_message_chunk');
    return {
      words: ['"rewind_marker"'],
      mayUndo: (record) => (asCount(updateIn(record).target_prompt_index) ?? Infinity) <= before.length,
    };
  },
  countsFromStart: (record) => updateIn(record).sessionUpdate === 'rewind_marker',
};
