import { defineHarness } from '../kit/contracts/harness';
import { treeRewinds } from '../kit/stores/rewinds';
import { agent } from './agent';
import { continuation } from './continuation';
import { qwen } from './index';
import { qwenStore } from './store';

export default defineHarness({
  codec: qwen,
  store: qwenStore,
  continuation,
  agent,
  excerpts: { rewinds: treeRewinds('uuid', 'parentUuid') },
  records: async () => (await import('./own-records')).default,
});
