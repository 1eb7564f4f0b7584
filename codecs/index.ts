import { aider } from './aider';
import { campfire } from './campfire';
import { claudeCode } from './claude-code';
import type { Codec } from './codec';
import { codex } from './codex';
import { copilotChat } from './copilot-chat';
import { freebuff } from './freebuff';
import { pi } from './pi';
import { simple } from './simple';
import { windsurf } from './windsurf';

/** Every format, in the order that `harnesses()` gives and that detection tries. */
export const CODECS: readonly Codec[] = [
  claudeCode,
  codex,
  pi,
  campfire,
  simple,
  aider,
  copilotChat,
  windsurf,
  freebuff,
];
