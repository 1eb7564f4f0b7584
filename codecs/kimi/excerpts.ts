import type { Json } from '../../schemas';
import type { Excerpts } from '../kit/contracts/excerpts';
import { rewindsBefore } from '../kit/stores/rewinds';
import { asObject } from '../kit/values/json';
import { checkpoint, KimiReader } from './read';

export const excerpts: Excerpts = {
  /** A search finds a part of a reply without the record that began its step. */
  fold(context) {
    const reader = new KimiReader(context);
    let step: Json | undefined;
    return {
      skips: reader.skips,
      add(record, line) {
        const { stepUuid = step } = asObject(record.event);
        if (stepUuid !== step) reader.add({ ...record, event: { type: 'step.begin', uuid: stepUuid ?? null } }, line);
        step = stepUuid;
        reader.add(record, line);
      },
      finish: () => reader.finish(),
    };
  },
  /** A switch of branches that comes with no undo may go past a compaction. */
  rewinds(opening, request) {
    const undos = rewindsBefore(checkpoint, ['"context.undo"', '"agent.switched"'], opening.slice(request));
    return {
      words: undos.words,
      mayUndo: (record) => (record.type === 'agent.switched' && !record.legacyUndoLine) || undos.mayUndo(record),
    };
  },
  countsFromStart: ({ type }) => type === 'agent.switched',
};
