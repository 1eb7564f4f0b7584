import type { JsonObject } from '../../schemas';
import type { Excerpts } from '../kit/contracts/excerpts';
import { treeRewinds, valueSpellings } from '../kit/stores/rewinds';

export const excerpts: Excerpts = {
  rewinds(opening, request) {
    const ids = new Set(opening.slice(0, request + 1).map(({ id }) => id));
    const isEdit = ({ targetId }: JsonObject) => targetId !== undefined && ids.has(targetId);
    // Any later branch may take an edit back.
    if (opening.some(isEdit)) return { words: ['"parentId"'], mayUndo: () => true };
    const { words, mayUndo } = treeRewinds('id', 'parentId')(opening, request);
    return {
      words: words.concat([...ids].flatMap((id) => valueSpellings(id, '"targetId"'))),
      mayUndo: (record) => isEdit(record) || mayUndo(record),
    };
  },
};
