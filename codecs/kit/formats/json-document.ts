import { toHex } from '../values/bytes';
import { isObject } from '../values/json';
import { OUTPUT_SLOT, SERIALIZED_SLOT } from './jsonl';

/** A text with `OUTPUT_SLOT` in place of a long run that needs no escaping, such as base64. */
export class TextAround {
  constructor(
    readonly text: string,
    readonly run: string,
  ) {}

  toString(): string {
    return this.text.replace(OUTPUT_SLOT, () => this.run);
  }
}

/** A value as indented JSON. Hex and such runs need no escaping, so they are put in afterwards. */
function* indented(value: unknown, indent: string): Generator<string> {
  const runs: string[] = [];
  // `this` still holds the bytes, which a Buffer's own `toJSON` has spelled out by the time that a replacer runs.
  function withSlots(this: Record<string, unknown>, key: string, inner: unknown) {
    if (inner instanceof TextAround && runs.push(inner.run)) return inner.text;
    // A text is not asked for again, since a getter may make it anew.
    const given = typeof inner === 'object' && this[key];
    return given instanceof Uint8Array && runs.push(toHex(given)) ? OUTPUT_SLOT : inner;
  }
  const json = JSON.stringify(value, withSlots, 2).replaceAll('\n', indent);
  for (const [index, piece] of (runs.length > 0 ? json.split(SERIALIZED_SLOT) : [json]).entries()) {
    if (index > 0) yield runs[index - 1] as string;
    yield piece;
  }
}

const hasRows = (part: unknown): part is unknown[] => Array.isArray(part) && part.length > 0;

const holdsRows = (part: unknown): part is object =>
  isObject(part) && !(part instanceof Uint8Array) && Object.values(part).some(hasRows);

function* fieldsOf(parts: object, outer: string): Generator<string> {
  const [indent, inner] = [`${outer}  `, `${outer}    `];
  let separator = '{';
  for (const [name, part] of Object.entries(parts).filter(([, part]) => part !== undefined)) {
    yield `${separator}${indent}${JSON.stringify(name)}: `;
    separator = ',';
    if (hasRows(part)) {
      for (const [index, row] of part.entries()) {
        yield (index > 0 ? ',' : '[') + inner;
        yield* indented(row, inner);
      }
      yield `${indent}]`;
    } else yield* holdsRows(part) ? fieldsOf(part, indent) : indented(part, indent);
  }
  yield `${outer}}`;
}

/** Named parts as one indented JSON document, with bytes in hex. It comes a row at a time, so it may be of any size. */
export function* partsAsDocument(parts: object): Generator<string> {
  yield* fieldsOf(parts, '\n');
  yield '\n';
}
