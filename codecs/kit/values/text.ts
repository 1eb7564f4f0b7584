const decoder = new TextDecoder();
const encoder = new TextEncoder();

/** UTF-8 bytes as text, less a byte order mark. */
export const decodeText = (bytes: Uint8Array) => decoder.decode(bytes);

/** A file's bytes as text, where they are text. */
export function decodeIfText(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0) ? undefined : new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export const encodeText = (text: string) => encoder.encode(text);

export const byteLength = (text: string) => encodeText(text).length;

/** For a loop over long texts. Once V8 has seen several kinds of string, it looks a method up anew for each character. */
export const codeAt = (text: string, at: number) => String.prototype.charCodeAt.call(text, at);

export const isBlank = (text: string) => !/\S/.test(text);

const splitsPair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;

/** At most `length` units from the start, never ending inside a surrogate pair. */
export const head = (text: string, length: number) => text.slice(0, splitsPair(text, length) ? length - 1 : length);

/** At most `length` units from the end, never starting inside a surrogate pair. */
export function tail(text: string, length: number): string {
  const start = Math.max(0, text.length - length);
  return text.slice(splitsPair(text, start) ? start + 1 : start);
}

/** The text on one line of at most `length` units. */
export function oneLine(text: string, length = 100): string {
  const start = head(text.trimStart(), length * 20);
  const line = start.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > length ? `${head(line, length - 1).trimEnd()}…` : line;
}

/** The lines of a text; a final newline starts no further line. */
export const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

/** How many `linesOf` gives. */
export function lineCount(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at = text.indexOf('\n', at) + 1 || text.length) count++;
  return count;
}

/** What stands between `<tag>` and the last `</tag>`. */
export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end) : undefined;
}

/** Whether the whole text is one `<tag>…</tag>`. A prompt that only mentions the tag is not. */
export function isWrappedIn(text: string, tag: string): boolean {
  const trimmed = text.trim();
  return trimmed.startsWith(`<${tag}>`) && trimmed.endsWith(`</${tag}>`);
}
