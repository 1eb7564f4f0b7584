import type { Codec, TargetFacts } from '../codec';
import { UUID_V4_IDS } from '../kit/ids';
import { isLogRecord } from './log';
import { isChatText, readCursor } from './read';
import { TOOLS } from './tools';
import { writeCursor } from './write';

/** The CLI and the desktop app run the same agent. */
export const CURSOR_AGENT: TargetFacts = {
  sessionIds: UUID_V4_IDS,
  callIdLength: 40,
  reasoning: 'text',
  tools: TOOLS,
  // The flag is among Cursor's own options, which no provider reads.
  errorFlag: false,
  exitCodes: true,
  images: 'prompts',
  tokenBudget: 140_000,
};

/** Cursor CLI: the rows of one `store.db` as JSON. It also reads a log from `agent-transcripts`. */
export const cursor: Codec = {
  id: 'cursor',
  name: 'Cursor CLI',
  aliases: ['cursor_cli', 'cursor-cli', 'cursorcli'],
  detect: ({ document, records }) => isChatText(document) || records.some(isLogRecord),
  read: readCursor,
  write: writeCursor,
  target: CURSOR_AGENT,
};
