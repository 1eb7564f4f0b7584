import { claudeCode } from './claude-code.js';
import { codex, codexCustomProvider } from './codex.js';
import { copilot } from './copilot.js';
import type { Driver } from './driver.js';
import { gemini } from './gemini.js';
import { grok } from './grok.js';
import { opencode, opencode2 } from './opencode.js';
import { campfire, pi } from './pi.js';
import { qwen } from './qwen.js';

export const DRIVERS: Driver[] = [
  claudeCode,
  codex,
  codexCustomProvider,
  pi,
  campfire,
  opencode,
  opencode2,
  gemini,
  copilot,
  qwen,
  grok,
];
