import { defineHarness } from '../kit/contracts/harness';
import { agent } from './agent';
import { excerpts } from './excerpts';
import { kimi } from './index';
import { kimiStore } from './store';

export default defineHarness({
  codec: kimi,
  store: kimiStore,
  agent,
  excerpts,
  records: async () => (await import('./own-records')).default,
});
