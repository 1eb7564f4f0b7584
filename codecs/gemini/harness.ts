import { defineHarness } from '../kit/contracts/harness';
import { rewindsBefore } from '../kit/stores/rewinds';
import { agent } from './agent';
import { continuation } from './continuation';
import { gemini } from './index';
import { checkpoint } from './read';
import { geminiStore } from './store';

export default defineHarness({
  codec: gemini,
  store: geminiStore,
  continuation,
  agent,
  excerpts: {
    /** A rewind or a patch names the messages that it changes. */
    rewinds(opening, request) {
      const ids = opening.slice(0, request + 1).flatMap(({ id }) => (typeof id === 'string' && id[1] ? `"${id}"` : []));
      return rewindsBefore(checkpoint, ids, opening.slice(request));
    },
  },
  records: async () => (await import('./own-records')).default,
});
