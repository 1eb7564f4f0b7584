import { campfireStore } from './campfire/store';
import { chatgptStore } from './chatgpt/store';
import { claudeChatStore } from './claude-chat/store';
import { claudeCodeStore } from './claude-code/store';
import { codexStore } from './codex/store';
import { piStore } from './pi/store';
import type { Store } from './store';

/** Every harness that keeps sessions in files of its own. */
export const STORES: readonly Store[] = [
  claudeCodeStore,
  claudeChatStore,
  chatgptStore,
  codexStore,
  piStore,
  campfireStore,
];
