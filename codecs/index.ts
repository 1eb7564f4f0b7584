import { campfire } from './campfire';
import { chatgpt } from './chatgpt';
import { claudeChat } from './claude-chat';
import { claudeCode } from './claude-code';
import type { Codec } from './codec';
import { codex } from './codex';
import { pi } from './pi';
import { simple } from './simple';

/** Every format, in the order that `harnesses()` gives and that detection tries. */
export const CODECS: readonly Codec[] = [claudeCode, claudeChat, chatgpt, codex, pi, campfire, simple];
