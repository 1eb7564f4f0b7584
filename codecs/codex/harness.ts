import { defineHarness } from '../kit/contracts/harness';
import { agent } from './agent';
import { children } from './children';
import { continuation } from './continuation';
import { excerpts } from './excerpts';
import { codex } from './index';
import { codexStore } from './store';

export default defineHarness({
  codec: codex,
  store: codexStore,
  continuation,
  agent,
  excerpts,
  children,
  records: async () => (await import('./own-records')).default,
});
