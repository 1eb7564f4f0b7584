import { isRequest } from '../../../codecs/kit/blocks';
import { TxcriptError } from '../../../codecs/kit/errors';
import type { Message } from '../../../schemas';
import { formatRange, formatRanges, parseRanges, type Range } from '../../passes/select';
import { partOf } from '../../render/parts';
import { renderText, sectionReader, type TextOptions } from '../../render/text';
import { openSession, WHICH } from '../sessions';
import { byteLength, count, defineTool, flag, OFFSET, pageOf, REPLY_BYTES } from '../tool';

const MOST_RANGES_OFFERED = 12;
const LABEL_BYTES = 30;
const HEADER_BYTES = 2000;

/** The numbers of the messages in the ranges that have something to show, each with about its size. */
function sizesOf(
  messages: readonly Message[],
  ranges: readonly Range[],
  options: TextOptions,
): [number: number, bytes: number][] {
  const read = sectionReader(options);
  return ranges.flatMap(({ first, last }) =>
    messages.slice(first - 1, last).flatMap((message, offset): [number, number][] => {
      const bytes = read(message).reduce((sum, { label, body }) => sum + byteLength(label + body) + LABEL_BYTES, 0);
      return bytes > 0 ? [[first + offset, bytes]] : [];
    }),
  );
}

/** Runs of messages that each fit in a reply, or are one message. */
function pagesOf(sizes: readonly [number, number][]): Range[] {
  const pages: Range[] = [];
  let room = 0;
  for (const [number, bytes] of sizes) {
    const page = pages.at(-1);
    room -= bytes;
    if (page && room >= 0) page.last = number;
    else {
      pages.push({ first: number, last: number });
      room = REPLY_BYTES - HEADER_BYTES - bytes;
    }
  }
  return pages;
}

function tooLong(id: string, pages: readonly Range[]): TxcriptError {
  const offered = pages.slice(0, MOST_RANGES_OFFERED).map((page) => id + formatRange(page));
  const rest = pages.length > offered.length ? `, and so on up to #${pages.at(-1)?.last}` : '';
  const advice = 'Or ask for less with tail, since_last_request, conversation_only or max_chars_per_block';
  return new TxcriptError(
    'too_large',
    `this read is over ${REPLY_BYTES} bytes. Read it in ranges: ${offered.join(', ')}${rest}. ${advice}.`,
  );
}

export const readSession = defineTool(
  'read_session',
  "Read a session as text, with numbered messages. `id` may end in a range, such as `#5-12`. Without `id`, it reads the project's latest.",
  {
    ...WHICH,
    tail: count(1, 'Only the last this many messages.'),
    since_last_request: flag('Only from the last request that the user typed.'),
    conversation_only: flag('Leave out tool calls, their results and reasoning.'),
    include_thinking: flag('Whether to give reasoning. It is given by default, unless conversation_only is set.'),
    max_chars_per_block: count(1, 'Shorten each longer block to about this many characters.'),
    branch: count(1, 'Read this abandoned branch, by its number in list_branches.'),
    subagent: count(1, 'Read this subagent, by its number in list_branches.'),
    ...OFFSET,
  },
  async (args, { host }) => {
    const { session, transcript, range } = await openSession(host, args);
    const part = partOf(transcript, args);
    const { messages } = part;
    const options = {
      numbered: true,
      tools: !args.conversation_only,
      thinking: args.include_thinking ?? !args.conversation_only,
      maxBlockLength: args.max_chars_per_block,
    };
    const asked = range === undefined ? [{ first: 1, last: messages.length }] : parseRanges(range, messages.length);
    const lastRequest = args.since_last_request ? messages.findLastIndex(isRequest) + 1 : 0;
    const sizes = sizesOf(messages, asked, options)
      .filter(([number]) => number >= lastRequest)
      .slice(-(args.tail ?? messages.length));
    const pages = pagesOf(sizes);
    if (pages.length > 1) throw tooLong(session.id, pages);

    const start = args.tail || args.since_last_request ? (pages[0]?.first ?? 1) : 1;
    const ranges = asked
      .filter(({ last }) => last >= start)
      .map(({ first, last }) => ({ first: Math.max(first, start), last }));
    return pageOf(renderText(part, { ...options, range: formatRanges(ranges) || undefined }), args.offset);
  },
);
