import type { Json } from '../../../schemas';
import { encodeText } from '../values/text';

const GRAM = 4;

/** A field as JSON, with and without a space. With no key, its value under any. */
export const fieldSpellings = (key: string | undefined, value: Json | undefined) =>
  [':', ': '].map((colon) => (key ? `"${key}"` : '') + colon + JSON.stringify(value));

/** Sixteen bits that follow from the four bytes at a place. */
const hashAt = (view: DataView, at: number) => Math.imul(view.getInt32(at, true), 0x9e3779b1) >>> 16;

const viewOf = ({ buffer, byteOffset, length }: Uint8Array) => new DataView(buffer, byteOffset, length);

/** The next place whose hash is known, or -1. It is small so that it compiles to a tight loop. */
function nextKnown(view: DataView, from: number, stride: number, isKnown: Uint8Array): number {
  for (let at = from, last = view.byteLength - GRAM; at <= last; at += stride) if (isKnown[hashAt(view, at)]) return at;
  return -1;
}

function standsAt(bytes: Uint8Array, start: number, word: Uint8Array): boolean {
  for (let at = 0; at < word.length; at++) if (bytes[start + at] !== word[at]) return false;
  return true;
}

/**
 * Makes a test of whether some bytes hold any of these words, each of four bytes or more. It looks only as often as it
 * takes to land inside the shortest, which is several times as fast as decoding the bytes.
 */
export function wordSearch(words: readonly string[]): (bytes: Uint8Array) => boolean {
  const wanted = words.map(encodeText);
  const stride = Math.min(...wanted.map(({ length }) => length)) - GRAM + 1;
  const isKnown = new Uint8Array(2 ** 16);
  const places = new Map<number, [word: Uint8Array, offset: number][]>();
  for (const word of wanted) {
    // A word's end is rarer than its start, which is often a common key.
    for (let offset = word.length - GRAM, left = stride; left > 0; offset--, left--) {
      const hash = hashAt(viewOf(word), offset);
      isKnown[hash] = 1;
      places.set(hash, [...(places.get(hash) ?? []), [word, offset]]);
    }
  }
  return (bytes) => {
    const view = viewOf(bytes);
    for (let at = nextKnown(view, 0, stride, isKnown); at >= 0; at = nextKnown(view, at + stride, stride, isKnown))
      for (const [word, offset] of places.get(hashAt(view, at)) ?? [])
        if (standsAt(bytes, at - offset, word)) return true;
    return false;
  };
}
