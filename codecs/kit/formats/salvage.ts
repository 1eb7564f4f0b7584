import type { JsonObject } from '../../../schemas';
import { isObject, parseJson } from '../values/json';

function isEscaped(text: string, at: number): boolean {
  let slashes = 0;
  while (text[at - slashes - 1] === '\\') slashes++;
  return slashes % 2 === 1;
}

/** The brace that matches the one at `from`, looking forwards (1) or backwards (-1); -1 if there is none. */
function matchingBrace(text: string, from: number, direction: 1 | -1): number {
  let depth = 0;
  let inString = false;
  for (let at = from; at >= 0 && at < text.length; at += direction) {
    const character = text[at];
    if (character === '"' && !isEscaped(text, at)) inString = !inString;
    if (inString || (character !== '{' && character !== '}')) continue;
    depth += character === '{' ? 1 : -1;
    if (depth === 0) return at;
  }
  return -1;
}

function takeFirst(text: string): [JsonObject, rest: string] | undefined {
  const end = text.startsWith('{') ? matchingBrace(text, 0, 1) + 1 : 0;
  const record = end > 0 && parseJson(text.slice(0, end));
  return isObject(record) ? [record, text.slice(end).trimStart()] : undefined;
}

function takeLast(text: string): [JsonObject, rest: string] | undefined {
  const start = text.endsWith('}') ? matchingBrace(text, text.length - 1, -1) : -1;
  const record = start >= 0 && parseJson(text.slice(start));
  if (!isObject(record)) return undefined;
  const rest = text.slice(0, start).trimEnd();
  // A record torn just after one of its inner objects also ends in a whole object, which is no record.
  const mayBeInner = ':,['.includes(rest.at(-1) ?? '}');
  return mayBeInner && !(record.type && record.timestamp) ? undefined : [record, rest];
}

/** The whole records on a line that a crash left with NULs, a torn record, or no newline between records. */
export function salvage(line: string): { records: JsonObject[]; lostSome: boolean } {
  const leading: JsonObject[] = [];
  const trailing: JsonObject[] = [];
  let rest = line.replace(/\0+/g, '').trim();
  for (let taken = takeFirst(rest); taken; taken = takeFirst(rest)) {
    leading.push(taken[0]);
    rest = taken[1];
  }
  for (let taken = takeLast(rest); taken; taken = takeLast(rest)) {
    trailing.push(taken[0]);
    rest = taken[1];
  }
  return { records: leading.concat(trailing.reverse()), lostSome: rest !== '' || line.includes('\0') };
}
