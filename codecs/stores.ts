import { antigravityStore } from './antigravity/store';
import { campfireStore } from './campfire/store';
import { claudeCodeStore } from './claude-code/store';
import { codexStore } from './codex/store';
import { cursorStore } from './cursor/store';
import { cursorDesktopStore } from './cursor-desktop/store';
import { piStore } from './pi/store';
import type { Store } from './store';

/** Every harness that keeps sessions in files of its own. */
export const STORES: readonly Store[] = [
  claudeCodeStore,
  codexStore,
  piStore,
  campfireStore,
  cursorStore,
  cursorDesktopStore,
  antigravityStore,
];
