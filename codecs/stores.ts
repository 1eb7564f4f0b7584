import { campfireStore } from './campfire/store';
import { claudeCodeStore } from './claude-code/store';
import { codexStore } from './codex/store';
import { copilotStore } from './copilot/store';
import { geminiStore } from './gemini/store';
import { piStore } from './pi/store';
import { qwenStore } from './qwen/store';
import type { Store } from './store';

/** Every harness that keeps sessions in files of its own, in the order that they are asked about a path. */
export const STORES: readonly Store[] = [
  claudeCodeStore,
  codexStore,
  piStore,
  campfireStore,
  geminiStore,
  qwenStore,
  copilotStore,
];
