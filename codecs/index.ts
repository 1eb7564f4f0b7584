import { campfire } from './campfire';
import { claudeCode } from './claude-code';
import type { Codec } from './codec';
import { codex } from './codex';
import { grok } from './grok';
import { opencode } from './opencode';
import { pi } from './pi';
import { simple } from './simple';

/** Every format, in the order that `harnesses()` gives and that detection tries. */
export const CODECS: readonly Codec[] = [claudeCode, codex, opencode, pi, campfire, grok, simple];
