import type { JsonObject, Transcript } from '../../schemas';
import type { Codec, Fold, ReadContext } from '../codec';
import { isObject, parseJson } from './json';
import { Notes } from './notes';
import { salvage } from './salvage';
import { isBlank } from './text';

type Visit = (record: JsonObject, line: number) => void;

/** Takes lines one by one and hands on their records. A damaged line costs only what is damaged, and is noted. */
export function lineReader(visit: Visit, notes: Notes): (text: string) => void {
  let line = 0;
  return (text) => {
    line++;
    const record = text === '' ? undefined : parseJson(text);
    if (isObject(record)) return visit(record, line);
    if (isBlank(text)) return;
    const { records, lostSome } = salvage(text);
    if (lostSome) notes.at('damaged_line', line);
    for (const whole of records) visit(whole, line);
  };
}

/** Splits at LF alone: U+2028 is legal inside a JSON string, and a CR is white space to JSON. */
export function* splitLines(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf('\n', start);
    yield text.slice(start, end < 0 ? undefined : end);
    start = end < 0 ? text.length : end + 1;
  }
}

export function forEachRecord(text: string, visit: Visit, notes: Notes): void {
  const read = lineReader(visit, notes);
  for (const line of splitLines(text)) read(line);
}

/** All the records of a text, for a side file or an embedded log. */
export function parseRecords(text: string, notes = new Notes()): JsonObject[] {
  const records: JsonObject[] = [];
  forEachRecord(text, (record) => records.push(record), notes);
  return records;
}

export function foldText(text: string, fold: Fold, notes: Notes): Transcript {
  forEachRecord(text, (record, line) => fold.add(record, line), notes);
  return fold.finish();
}

/** The reading half of a codec for a line format. */
export const lineFormat = (fold: (context: ReadContext) => Fold): Required<Pick<Codec, 'read' | 'fold'>> => ({
  fold,
  read: (source, context) => foldText(source.text, fold(context), context.notes),
});

/** JSON that survives readers which also split at U+2028 and U+2029, as some agents do. */
export const lineSafeJson = (value: unknown) =>
  JSON.stringify(value).replace(/[\u2028\u2029]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`);

export const jsonLine = (record: object) => `${lineSafeJson(record)}\n`;
