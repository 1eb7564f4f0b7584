import { defineHarness } from '../kit/contracts/harness';
import { agent } from './agent';
import { continuation } from './continuation';
import { excerpts } from './excerpts';
import { grok } from './index';
import { grokStore } from './store';

export default defineHarness({
  codec: grok,
  store: grokStore,
  continuation,
  agent,
  excerpts,
  records: async () => (await import('./own-records')).default,
});
