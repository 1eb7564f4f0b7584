import { campfireStore } from './campfire/store';
import { claudeCodeStore } from './claude-code/store';
import { codexStore } from './codex/store';
import { copilotStore } from './copilot/store';
import { geminiStore } from './gemini/store';
import { grokStore } from './grok/store';
import { opencodeStore } from './opencode/store';
import { piStore } from './pi/store';
import { qwenStore } from './qwen/store';
import type { Store } from './store';

/** Every harness that keeps sessions in files of its own, in the order that they are asked about a path. */
export const STORES: readonly Store[] = [
  claudeCodeStore,
  codexStore,
  opencodeStore,
  piStore,
  campfireStore,
  grokStore,
  geminiStore,
  qwenStore,
  copilotStore,
];
