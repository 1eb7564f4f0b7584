import { antigravity } from './antigravity';
import { campfire } from './campfire';
import { claudeCode } from './claude-code';
import type { Codec } from './codec';
import { codex } from './codex';
import { cursor } from './cursor';
import { cursorDesktop } from './cursor-desktop';
import { pi } from './pi';
import { simple } from './simple';

/** Every format, in the order that `harnesses()` gives and that detection tries. */
export const CODECS: readonly Codec[] = [claudeCode, codex, pi, campfire, cursor, cursorDesktop, antigravity, simple];
