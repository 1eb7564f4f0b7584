import type { KeptSearch, Searched } from '../../../codecs/kit/contracts/host';
import { hashOf } from '../../../codecs/kit/values/hash';
import { decodeText, encodeText } from '../../../codecs/kit/values/text';
import type { CatalogStorage, FileVersion } from '../../read/catalog-storage';

// Where some words stand in long logs. Only numbers are kept, and the lines themselves are read anew each time.

const NAME = 'long.searches';
const MOST_KEPT = 200;

type Entry = [key: number, file: FileVersion, searched: Searched];

function entriesIn(storage: CatalogStorage): Entry[] {
  const bytes = storage.read(NAME);
  return bytes ? JSON.parse(decodeText(bytes)) : [];
}

export function searchIn(storage: CatalogStorage, path: string, words: readonly string[]): KeptSearch | undefined {
  const key = hashOf(JSON.stringify([path, words]));
  const now = storage.versionOf(path);
  if (!now) return undefined;
  const [, then, earlier] = entriesIn(storage).find(([other]) => other === key) ?? [];
  const isSameOrGrown = then?.identity === now.identity && (then.stamp === now.stamp || then.size < now.size);
  return {
    earlier: isSameOrGrown ? earlier : undefined,
    keep(searched) {
      const others = entriesIn(storage).filter(([other]) => other !== key);
      storage.write(NAME, encodeText(JSON.stringify([[key, now, searched], ...others].slice(0, MOST_KEPT))));
    },
  };
}
