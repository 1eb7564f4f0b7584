import { ARRIVAL_HEADING, isArrivalNote, lastArrivalNote } from '../../../codecs/kit/model/arrival-note';
import type { Todo } from '../../../codecs/kit/model/calls';
import { head, oneLine, tagged } from '../../../codecs/kit/values/text';
import type { Message } from '../../../schemas';

/** What a note says. The next move reads it back, since the agent between had some of this from nowhere else. */
export interface NoteContent {
  /** The agents that did the work, the latest last. */
  agents: string[];
  isPlanning: boolean;
  /** Earlier directories of the project. */
  oldDirectories: string[];
  cwd: string;
  tools: string[];
  servers: string[];
  hasMasks: boolean;
  /** The commands that show what was left behind. */
  readers: string[];
  rules: { name: string; text: string }[];
  plan?: string;
  todos: Todo[];
}

/** The characters that rules, the plan and the todos may take together. */
export const LONGEST_QUOTES = 16_000;
const MOST_NAMES = 12;
const MOST_RULES_FILES = 20;

const AGENTS = 'The work so far was done in ';
const THEN = ', then in ';
const PLANNING =
  'The session is in plan mode: the user wants a plan, not changes. Only read and propose, until the user approves.';
const MASKS =
  'Each [REDACTED:…] is a placeholder for a masked value. Never write one to a file or use it in a command.';
const READER = 'Some of the earlier record was left behind. To read it, run: ';
const MOVED = /^Paths under (.+) are now under .+\.$/gm;

function listed(names: string[]): string {
  const shown = names.slice(0, MOST_NAMES).map((name) => oneLine(name, 64));
  return shown.join(', ') + (names.length > MOST_NAMES ? ' and more' : '');
}

/** Each text gets an equal share of the room, and what a short one leaves goes to the others. */
function shares(texts: string[], room: number): number {
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(room / (lengths.length - index));
    if (length > share) return share;
    room -= length;
  }
  return Infinity;
}

function quotes({ rules: all, plan = '', todos }: NoteContent, room: number): string[] {
  const rules = all.slice(0, MOST_RULES_FILES);
  const list = todos.map(({ status, content }) => `[${oneLine(status, 20)}] ${oneLine(content, 200)}`).join('\n');
  const share = shares([...rules.map(({ text }) => text), plan, list], room);
  const cut = (text: string, rest = '') =>
    text.length > share ? `${head(text, share)}\n[Cut here.${rest}]` : text.trim();
  return [
    rules.length > 0 ? 'These rules of the project still apply, though you do not load their files:' : '',
    ...rules.map(({ name, text }) => `<rules file="${name}">\n${cut(text, ' Read the file for the rest.')}\n</rules>`),
    all.length > rules.length ? `Also read: ${listed(all.slice(rules.length).map(({ name }) => name))}.` : '',
    plan && `<approved_plan>\n${cut(plan)}\n</approved_plan>`,
    list && `Still open on the todo list:\n${cut(list)}`,
  ];
}

/** The note's text, with at most `room` characters of quotation. Undefined if there is nothing to say. */
export function noteText(content: NoteContent, room = LONGEST_QUOTES): string | undefined {
  const { agents, oldDirectories, cwd, tools, servers } = content;
  const lines = [
    agents.length > 0 && `${AGENTS}${agents.join(THEN)}.`,
    content.isPlanning && PLANNING,
    ...oldDirectories.map((old) => `Paths under ${oneLine(old, 300)} are now under ${oneLine(cwd, 300)}.`),
    tools.length > 0 && `Tools used earlier that you may not have: ${listed(tools)}.`,
    servers.length > 0 && `MCP servers used earlier that are not set up here: ${listed(servers)}.`,
    content.hasMasks && MASKS,
    ...content.readers.map((command) => READER + command),
    ...quotes(content, room),
  ].filter(Boolean);
  return lines.length > 0 ? [ARRIVAL_HEADING, ...lines].join('\n') : undefined;
}

/** What the latest note of a history said, as far as the next one needs it. */
export interface EarlierNote
  extends Pick<NoteContent, 'agents' | 'isPlanning' | 'oldDirectories' | 'hasMasks' | 'readers' | 'plan'> {
  ruleNames: string[];
  /** The messages from the one that holds it on. */
  since: Message[];
}

export function earlierNote(messages: readonly Message[]): EarlierNote | undefined {
  const text = lastArrivalNote(messages);
  if (!text) return undefined;
  // A quotation may hold any words.
  const [own = ''] = text.split('\n<', 1);
  const after = (start: string) =>
    own.split('\n').flatMap((line) => (line.startsWith(start) ? line.slice(start.length) : []));
  return {
    agents: after(AGENTS).flatMap((line) => line.slice(0, -1).split(THEN)),
    isPlanning: own.includes(PLANNING),
    oldDirectories: [...own.matchAll(MOVED)].map(([, old = '']) => old),
    hasMasks: own.includes(MASKS),
    readers: after(READER),
    ruleNames: [...text.matchAll(/^<rules file="(.+)">$/gm)].map(([, name = '']) => name),
    plan: tagged(text, 'approved_plan')?.trim(),
    since: messages.slice(messages.findLastIndex(({ content }) => content.some(isArrivalNote))),
  };
}
