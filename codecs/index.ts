import { campfire } from './campfire';
import { claudeCode } from './claude-code';
import type { Codec } from './codec';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';
import { grok } from './grok';
import { opencode } from './opencode';
import { pi } from './pi';
import { qwen } from './qwen';
import { simple } from './simple';

/** Every format, in the order that `harnesses()` gives and that detection tries. */
export const CODECS: readonly Codec[] = [
  claudeCode,
  codex,
  opencode,
  pi,
  campfire,
  grok,
  simple,
  gemini,
  qwen,
  copilot,
];
