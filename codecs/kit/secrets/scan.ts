import { codeAt } from '../values/text';

/** A stretch of a text that is a secret. */
export type Span = [start: number, end: number, kind: 'token' | 'password' | 'private key'];

/** Looks for a secret where one of its words seems to start. It is not asked again before the place that it returns. */
export type Look = (text: string, at: number, spans: Span[]) => number;

/** A word has at least three characters. */
export type Rule = [words: string[], look: Look];

/** Text that was made to collide must not make every place cost a long list of looks. */
const MOST_PER_ENDING = 64;

/** The last three characters, at six bits each and with no case. */
const roll = (hash: number, code: number) => ((hash << 6) | (code & 31) | ((code & 64) >> 1)) & 0x3ffff;

const hashBefore = (text: string, at: number) =>
  roll(roll(roll(0, codeAt(text, at - 3)), codeAt(text, at - 2)), codeAt(text, at - 1));

/** Where the next three characters that may end a word end, or -1. It is small so that it compiles to a tight loop. */
function nextEnding(text: string, from: number, isEnding: Uint8Array): number {
  for (let at = from, hash = 0, { length } = text; at < length; ) {
    // Not `codeAt`, which V8 may leave as a call here once it has compiled that for counting tokens.
    hash = roll(hash, String.prototype.charCodeAt.call(text, at++));
    if (isEnding[hash] && at > from + 2) return at;
  }
  return -1;
}

/** Tries any number of rules in one pass over a text, which is several times as fast as a pattern for each. */
export function scanner(rules: Rule[]): (text: string) => Span[] {
  const isEnding = new Uint8Array(0x40000);
  const endings = new Map<number, [length: number, look: Look][]>();
  for (const [words, look] of rules)
    for (const word of words) {
      const hash = hashBefore(word, word.length);
      isEnding[hash] = 1;
      endings.set(hash, [...(endings.get(hash) ?? []).slice(-MOST_PER_ENDING), [word.length, look]]);
    }
  return (text) => {
    const spans: Span[] = [];
    let resumes: Map<Look, number> | undefined;
    for (let at = nextEnding(text, 0, isEnding); at >= 0; at = nextEnding(text, at - 2, isEnding))
      for (const [length, look] of endings.get(hashBefore(text, at)) ?? []) {
        const resume = at - length >= (resumes?.get(look) ?? 0) && look(text, at - length, spans);
        if (resume) resumes = (resumes ?? new Map()).set(look, resume);
      }
    return spans;
  };
}

/** A rule whose pattern follows any of some words, which are parted by `|`. It resumes after its match, or where `take` says. */
export function rule(
  words: string,
  rest: string,
  take: (match: RegExpExecArray, end: number, spans: Span[], text: string) => number | undefined,
  flags = '',
): Rule {
  const pattern = new RegExp(`(?:${words.replace(/[.?(*\\]/g, '\\$&')})${rest}`, `y${flags}`);
  const look: Look = (text, at, spans) => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) return 0;
    const end = pattern.lastIndex;
    return take(match, end, spans, text) ?? end;
  };
  return [words.split('|'), look];
}
