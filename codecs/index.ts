import { amp } from './amp';
import { campfire } from './campfire';
import { claudeCode } from './claude-code';
import type { Codec } from './codec';
import { codex } from './codex';
import { copilot } from './copilot';
import { cowork } from './cowork';
import { fx } from './fx';
import { gemini } from './gemini';
import { hermes } from './hermes';
import { pi } from './pi';
import { qwen } from './qwen';
import { simple } from './simple';

/** Every format, in the order that `harnesses()` gives and that detection tries. */
export const CODECS: readonly Codec[] = [
  claudeCode,
  codex,
  pi,
  campfire,
  fx,
  hermes,
  amp,
  simple,
  cowork,
  gemini,
  qwen,
  copilot,
];
