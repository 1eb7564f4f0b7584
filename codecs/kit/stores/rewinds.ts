import type { Json, JsonObject } from '../../../schemas';
import type { Checkpoint } from '../contracts/codec';
import type { Rewinds } from '../contracts/excerpts';
import { fieldSpellings } from './word-search';

/** For a log whose records name their parents: those that hang from anything but the request or what descends from it. */
export const treeRewinds =
  (idField: string, parentField: string, parentOf = (record: JsonObject) => record[parentField]) =>
  (opening: readonly JsonObject[], request: number): Rewinds => {
    const [below, others] = [new Set<Json | undefined>(), new Set<Json | undefined>()];
    opening.forEach((record, at) => {
      const [id, parent] = [record[idField], parentOf(record)];
      const descends = at === request || (at > request && (parent === undefined || below.has(parent)));
      if (typeof id === 'string' && id !== '') (descends ? below : others).add(id);
    });
    return {
      words: [...others].flatMap((id) => fieldSpellings(undefined, id)).concat(fieldSpellings(parentField, null)),
      mayUndo: (record) => parentOf(record) === null || others.has(parentOf(record)),
    };
  };

/** For an agent whose rewinds stop at a compaction: the records with some words, until the next after `sinceRequest`. */
export function rewindsBefore(checkpoint: Checkpoint, words: string[], sinceRequest: readonly JsonObject[]): Rewinds {
  const isCompaction = (record: JsonObject) =>
    checkpoint.is(record) && JSON.stringify(record).includes(checkpoint.word);
  let isCompacted = sinceRequest.some(isCompaction);
  return {
    words: [...words, checkpoint.word],
    mayUndo(record) {
      isCompacted ||= isCompaction(record);
      return !isCompacted;
    },
  };
}
