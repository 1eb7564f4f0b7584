import { Marked, type Token, Tokenizer } from 'marked';
import { plainText } from './plain';

// A model's replies are Markdown. This file makes them safe to put in a page or in a larger Markdown document.

/** Some runs of punctuation take the parser quadratic time, so a longer text is shown as it was written. */
const LONGEST_PARSED = 30_000;
const LONGEST_EMPHASIS = 300;
const SAFE_LINK = /^(?:https?:\/\/|mailto:)/i;

/** Session text as HTML text, or as the value of a quoted attribute. */
export const escapeHtml = (text: string) => plainText(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

const linkTo = (href: string, label: string) =>
  SAFE_LINK.test(href)
    ? `<a href="${escapeHtml(href)}" rel="noopener noreferrer">${label}</a>`
    : `${label} <span class="tx-quiet">(${escapeHtml(href)})</span>`;

/** The parser looks for the end of each `*`, `_` and `~` through the rest of its paragraph, unless it is shown less. */
const nearby = (source: string, masked: string) =>
  [source.slice(0, LONGEST_EMPHASIS), masked.slice(-source.length).slice(0, LONGEST_EMPHASIS)] as const;

let parser: Marked | undefined;

/** It knows no raw HTML, so tags stay text; and an image becomes a link, so nothing is fetched. */
function safeParser(): Marked {
  parser ??= new Marked({
    breaks: true,
    tokenizer: {
      html: () => undefined,
      tag: () => undefined,
      emStrong(source, masked, previous) {
        return Tokenizer.prototype.emStrong.call(this, ...nearby(source, masked), previous);
      },
      del(source, masked, previous) {
        return Tokenizer.prototype.del.call(this, ...nearby(source, masked), previous);
      },
    },
    renderer: {
      image: ({ href, text }) => linkTo(href, escapeHtml(`[image: ${text}]`)),
      link({ href, tokens }) {
        return linkTo(href, this.parser.parseInline(tokens));
      },
    },
  });
  return parser;
}

/** Undefined for a text that is too long, or nested so deeply that the parser overflows the stack. */
function parsed<Result>(text: string, parse: (parser: Marked) => Result): Result | undefined {
  try {
    return text.length > LONGEST_PARSED ? undefined : parse(safeParser());
  } catch {
    return undefined;
  }
}

export const verbatimHtml = (text: string) => `<div class="tx-verbatim">${escapeHtml(text)}</div>`;

export function proseHtml(text: string): string {
  const html = parsed(text, (parser) => parser.parse(plainText(text), { async: false }));
  return html === undefined ? verbatimHtml(text) : `<div class="tx-prose">${html}</div>`;
}

const longestBackticks = (text: string) =>
  (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

/** Text in a fence that nothing in it can close. */
export function fenced(given: string, language = 'text'): string {
  const text = plainText(given);
  const fence = '`'.repeat(Math.max(3, longestBackticks(text) + 1));
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

/** One line as a code span that nothing in it can close. */
export function codeSpan(line: string): string {
  const ticks = '`'.repeat(longestBackticks(line) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

export const quoted = (markdown: string) => `> ${markdown.replaceAll('\n', '\n> ')}`.replace(/^> $/gm, '>');

/** Whether another renderer could take this for a tag, a fetch, a script's link or a definition for the whole page. */
function isActive(token: Token): boolean {
  if (token.type === 'link') return !SAFE_LINK.test(token.href) && /[:&\\]/.test(token.href.replace(/(:\d+)+$/, ''));
  if (token.type === 'text') return !token.tokens && /<[A-Za-z/!?]|!\[/.test(token.raw);
  return token.type === 'image' || token.type === 'def';
}

/** Markdown that stays in its place: quoted if it has headings or leaves a block open, fenced if any of it is active. */
export function proseMarkdown(given: string): string {
  const text = plainText(given).trimEnd();
  const contained = parsed(text, (parser) => {
    const tokens: Token[] = [];
    // The heading that is added comes through only if every block before it was closed.
    parser.walkTokens(parser.lexer(`${text}\n\n# end`), (token) => void tokens.push(token));
    if (tokens.some(isActive)) return undefined;
    const headings = tokens.filter(({ type }) => type === 'heading');
    return headings.length === 1 && tokens.at(-2) === headings[0] ? text : quoted(text);
  });
  return contained ?? fenced(text);
}
