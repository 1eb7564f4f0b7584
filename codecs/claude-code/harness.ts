import { defineHarness } from '../kit/contracts/harness';
import { agent } from './agent';
import { children } from './children';
import { continuation } from './continuation';
import { excerpts } from './excerpts';
import { claudeCode } from './index';
import { claudeCodeStore } from './store';

export default defineHarness({
  codec: claudeCode,
  store: claudeCodeStore,
  continuation,
  agent,
  children,
  excerpts,
  records: async () => (await import('./own-records')).default,
});
