import type { Codec } from '../kit/contracts/codec';
import { partsAsDocument } from '../kit/formats/json-document';
import { logOrDocument } from '../kit/formats/log-or-document';
import { isUuid, UUID_V4_IDS } from '../kit/values/ids';
import { checkpoint, isBundle, isWireRecord, KimiReader } from './read';
import { type KimiParts, writeKimi } from './write';

/** Kimi Code: one JSON object of a session's `state.json` and its main agent's records. A bare `wire.jsonl` is read too. */
export const kimi: Codec<KimiParts> = {
  id: 'kimi',
  name: 'Kimi Code',
  aliases: ['kimi_code', 'kimi-code', 'kimicode'],
  provedWith: '2.1.0',
  detect: ({ records }) => records.some((record) => isBundle(record) || isWireRecord(record)),
  ...logOrDocument((context) => new KimiReader(context)),
  checkpoint,
  write: writeKimi,
  toText: partsAsDocument,
  target: {
    sessionIds: {
      pattern: /^session_[\w-]{1,100}$/,
      mint: (random, time) => `session_${UUID_V4_IDS.mint(random, time)}`,
      adopt: (id) => (isUuid(id) ? `session_${id}` : id),
    },
    settings: [],
    callIdLength: 40,
    // It drops unsigned reasoning for Claude models.
    reasoning: 'text',
    tools: ['Read', 'Glob', 'Grep', 'workdir', 'replace_all', 'TodoWrite', 'WebFetch', 'Task'],
    // It puts a banner before a failed result.
    errorFlag: true,
    exitCodes: false,
    images: 'anywhere',
    tokenBudget: 150_000,
    // Its system prompt and tools take 22,000 tokens.
    window: { vendor: 'other', reserved: 30_000 },
  },
};
