import { noteOf } from '../../codecs/kit/notes';
import type { Note, Report } from '../../schemas';
import { counted } from '../render/plain';
import { tell } from './terminal';

const KINDS: Note['kind'][] = ['unreadable', 'lost', 'repaired', 'changed', 'skipped'];
const MOST_LINES_SHOWN = 5;

/** All the notes of one code as one sentence, with the lines that they name. */
function sentence(notes: readonly Note[], code: Note['code']): string {
  const own = notes.filter((note) => note.code === code);
  const count = own.reduce((sum, note) => sum + note.count, 0);
  const lines = own.flatMap(({ line }) => line ?? []).slice(0, MOST_LINES_SHOWN);
  const where =
    lines.length > 0 ? ` (line${count > 1 ? 's' : ''} ${lines.join(', ')}${count > lines.length ? ', …' : ''})` : '';
  return noteOf(code, count).message + where;
}

/** Tells the notes in plain lines, worst first. Bookkeeping shows only when `verbose`. */
export function tellNotes(notes: readonly Note[], verbose = false): void {
  for (const kind of KINDS.filter((name) => verbose || name !== 'skipped')) {
    const codes = new Set(notes.filter((note) => note.kind === kind).map(({ code }) => code));
    for (const code of codes) tell(`  ${kind}: ${sentence(notes, code)}`);
  }
}

export function tellReport({ kept, notes }: Report, verbose = false): void {
  const images = kept.images > 0 ? [counted(kept.images, 'image')] : [];
  tell(`  kept: ${[counted(kept.messages, 'message'), counted(kept.toolCalls, 'tool call'), ...images].join(', ')}`);
  tellNotes(notes, verbose);
}
