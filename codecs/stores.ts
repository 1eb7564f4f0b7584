import { aiderStore } from './aider/store';
import { campfireStore } from './campfire/store';
import { claudeCodeStore } from './claude-code/store';
import { codexStore } from './codex/store';
import { copilotChatStore } from './copilot-chat/store';
import { freebuffStore } from './freebuff/store';
import { piStore } from './pi/store';
import type { Store } from './store';
import { windsurfStore } from './windsurf/store';

/** Every harness that keeps sessions in files of its own. */
export const STORES: readonly Store[] = [
  claudeCodeStore,
  codexStore,
  piStore,
  campfireStore,
  copilotChatStore,
  windsurfStore,
  freebuffStore,
  aiderStore,
];
