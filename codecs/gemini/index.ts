import type { Codec, SessionText } from '../kit/contracts/codec';
import { logOrDocument } from '../kit/formats/log-or-document';
import { UUID_V1_TO_V5_IDS } from '../kit/values/ids';
import { checkpoint, GeminiReader, isHeader } from './read';
import { writeGemini } from './write';

/** Gemini CLI: the `.jsonl` file of one session, or the `.json` document of versions before 0.39. */
export const gemini: Codec<SessionText> = {
  id: 'gemini',
  name: 'Gemini CLI',
  aliases: ['gemini-cli', 'gemini_cli', 'geminicli'],
  provedWith: '0.72.0',
  detect: ({ records }) =>
    records.some((record) => isHeader(record) || (record.type === 'gemini' && typeof record.id === 'string')),
  ...logOrDocument((context) => new GeminiReader(context)),
  checkpoint,
  write: writeGemini,
  target: {
    // Its clean-up deletes by the first eight characters of an id, which ids of version 7 share.
    sessionIds: UUID_V1_TO_V5_IDS,
    settings: [],
    callIdLength: 64,
    reasoning: 'text',
    // It offers its plan tool to older models only.
    tools: ['Read', 'Glob', 'Grep', 'LS', 'workdir', 'replace_all', 'WebFetch', 'WebSearch', 'Task'],
    errorFlag: true,
    exitCodes: false,
    // Only Gemini 3 takes an image inside a function response.
    images: 'prompts',
    imageLimits: { imageBytes: 7e6, count: 3000, side: Infinity, sideAmongMany: Infinity },
    // It compacts at half of a window of a million.
    tokenBudget: 400_000,
    window: { vendor: 'other', share: 0.4, reserved: 20_000 },
    // The agent drops the first four on resuming. The rest is wording that it adds in the user's role.
    droppedPrompts:
      /^\s*(?:[/?]|<session_context>|<hook_context>|--- Content from referenced files ---|I ran the following shell command:|Here is .{0,50}editor context|User steering update:|System: |- \*\*Workspace Directories:|This is the (?:Gemini CLI|Qwen Code)\. |\[System: .*\]$)/,
    needsFinalReply: true,
  },
};
