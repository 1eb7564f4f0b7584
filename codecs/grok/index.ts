import type { Codec } from '../kit/contracts/codec';
import { partsAsDocument } from '../kit/formats/json-document';
import { UUID_V7_IDS } from '../kit/values/ids';
import { isBundle, readBundle } from './read';
import { updateIn } from './updates';
import type { GrokParts } from './write';
import { writeGrok } from './write';

/** Grok CLI: one JSON object that bundles the files of a session folder. */
export const grok: Codec<GrokParts> = {
  id: 'grok',
  name: 'Grok CLI',
  aliases: ['grok_cli', 'grok-cli', 'grokcli', 'grok_build', 'grok-build'],
  provedWith: '1.0.41',
  detect: ({ document }) => isBundle(document),
  read: ({ document }, context) => readBundle(document, context),
  checkpoint: {
    word: '"compaction_checkpoint"',
    is: (record) => updateIn(record).sessionUpdate === 'compaction_checkpoint',
  },
  write: writeGrok,
  toText: partsAsDocument,
  target: {
    sessionIds: UUID_V7_IDS,
    settings: ['model'],
    callIdLength: 40,
    reasoning: 'text',
    tools: ['Read', 'Grep', 'LS', 'replace_all', 'TodoWrite', 'WebFetch', 'WebSearch', 'Task'],
    errorFlag: false,
    exitCodes: true,
    images: 'anywhere',
    // From 47 MiB, it removes images until the request is half that size.
    imageLimits: { imageBytes: 20e6, requestBytes: 47e6, count: Infinity, sideAmongMany: 8000 },
    smallestImage: { side: 8, pixels: 512 },
    tokenBudget: 160_000,
    window: { vendor: 'other' },
  },
};
