import type { JsonObject } from '../../schemas';
import type { Excerpts } from '../kit/contracts/excerpts';
import { treeRewinds } from '../kit/stores/rewinds';
import { fieldSpellings } from '../kit/stores/word-search';
import { asObject } from '../kit/values/json';

const TURN = /^\{"type":"message",("id":"[\w-]+","parentId":"[\w-]+"),/;

export const excerpts: Excerpts = {
  /** An image holds no text to search. */
  inView(entry) {
    const { content, ...rest } = asObject(entry.message ?? entry);
    return [rest, Array.isArray(content) ? content.filter((part) => asObject(part).type !== 'image') : content];
  },
  placeholder(start) {
    const link = TURN.exec(start)?.[1];
    return link && `{"type":"custom",${link}}`;
  },
  rewinds(opening, request) {
    const ids = new Set(opening.slice(0, request + 1).map(({ id }) => id));
    const isEdit = ({ targetId }: JsonObject) => targetId !== undefined && ids.has(targetId);
    // Any later branch may take an edit back.
    if (opening.some(isEdit)) return { words: ['"parentId"'], mayUndo: () => true };
    const { words, mayUndo } = treeRewinds('id', 'parentId')(opening, request);
    return {
      words: words.concat([...ids].flatMap((id) => fieldSpellings('targetId', id))),
      mayUndo: (record) => isEdit(record) || mayUndo(record),
    };
  },
};
