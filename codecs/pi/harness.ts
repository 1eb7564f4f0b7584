import { defineHarness } from '../kit/contracts/harness';
import { agent } from './agent';
import { continuation } from './continuation';
import { excerpts } from './excerpts';
import { pi } from './index';
import { piStore } from './store';

export default defineHarness({
  codec: pi,
  store: piStore,
  continuation,
  agent,
  excerpts,
  records: async () => (await import('./own-records')).piRecordsIn(piStore),
});
