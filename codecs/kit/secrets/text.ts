import { COLUMNS } from './columns';
import { NAMED_VALUES } from './named-values';
import { POSITIONS } from './positions';
import { PRIVATE_KEYS } from './private-keys';
import { type Span, scanner } from './scan';
import { TOKENS } from './tokens';

/** Told of each secret that is masked. */
export type OnSecret = (secret: string) => void;

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what is looked past
/** Colours and other terminal codes, also as JSON and `cat -v` spell them, and the zeros of UTF-16. */
const INVISIBLE =
  /(?:\x1b|\\{1,2}u001[bB]|\^\[)(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)|\x1b][^\x07\x1b\n]*(?:\x07|\x1b\\)|\0+/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: end

const CODE_STARTS = ['\x1b', '\0', '\\u001', '^[['];

const scan = scanner([PRIVATE_KEYS, ...TOKENS, ...POSITIONS, NAMED_VALUES, COLUMNS]);

/** In JSON that was printed as text, `\n` ends a line. Each character keeps its place. */
const findByRules = (text: string) =>
  scan(text.includes('\\') ? text.replaceAll('\\n', ' \n').replaceAll('\\r', ' \r').replaceAll('\\t', ' \t') : text);

/** In order, with those that overlap made one. */
function merged(spans: Span[]): Span[] {
  const kept: Span[] = [];
  for (const span of spans.sort((a, b) => a[0] - b[0])) {
    const last = kept.at(-1);
    if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
    else kept.push(span);
  }
  return kept;
}

/** Where `find` finds secrets in a text as a terminal would show it. */
export function findSecrets(text: string, find = findByRules): Span[] {
  if (text.length < 8) return [];
  if (!CODE_STARTS.some((start) => text.includes(start))) return merged(find(text));
  const codes: [at: number, length: number][] = [];
  let [removed, next, shift] = [0, 0, 0];
  const plain = text.replace(INVISIBLE, ({ length }, at: number) => {
    codes.push([at - removed, length]);
    removed += length;
    return '';
  });
  const placeOf = (at: number) => {
    for (let code = codes[next]; code && code[0] <= at; code = codes[++next]) shift += code[1];
    return at + shift;
  };
  const shown = merged(find(plain)).map(([start, end, kind]): Span => [placeOf(start), placeOf(end - 1) + 1, kind]);
  // A code may also be all that parts a token from the word beside it.
  if (!codes.some(([at]) => /\S\S/.test(plain.slice(Math.max(0, at - 1), at + 1)))) return shown;
  return merged(
    shown.concat(
      find(text).filter(
        ([start, end]) => text.slice(start, end).search(INVISIBLE) < 0 && /[mK]/.test(text.charAt(start - 1)),
      ),
    ),
  );
}

export function maskSpans(text: string, spans: Span[], onSecret?: OnSecret): string {
  let [masked, at] = ['', 0];
  for (const [start, end, kind] of spans) {
    onSecret?.(text.slice(start, end));
    masked += `${text.slice(at, start)}[REDACTED:${kind}]`;
    at = end;
  }
  return masked + text.slice(at);
}

/** Masks the credentials in a text, and calls `onSecret` with each. */
export const maskSecrets = (text: string, onSecret?: OnSecret) => maskSpans(text, findSecrets(text), onSecret);
