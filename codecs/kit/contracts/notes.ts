import type { Note } from '../../../schemas';
import { NOTE_CODES, type NoteCode } from '../../../schemas/note-codes';

const MOST_LINES_NAMED = 20;

/** A note code of a plug-in's own. Its notes carry their wording, so no table has to know it. */
export interface OwnNoteCode {
  /** The harness's id, a colon, and a name. */
  code: `${string}:${string}`;
  kind: Note['kind'];
  /** `#` stands for the count, and `{a|b}` for singular and plural. */
  wording: string;
}

/** One of txcript's note codes, or a plug-in's. */
export type AnyNoteCode = NoteCode | OwnNoteCode;

const nameOf = (code: AnyNoteCode) => (typeof code === 'string' ? code : code.code);

/** What words further notes of a note's code. */
export const codeOf = (note: Note) => (note.wording ? note : note.code) as AnyNoteCode;

/** Words a note. */
export function noteOf(given: AnyNoteCode, count: number, line?: number): Note {
  const code = nameOf(given);
  const [kind, wording] = typeof given === 'string' ? NOTE_CODES[given] : [given.kind, given.wording];
  const message = wording.replace('#', String(count)).replace(/\{(.*?)\|(.*?)\}/g, count === 1 ? '$1' : '$2');
  return { kind, code, count, message, ...(line !== undefined && { line }), ...(code !== given && { wording }) };
}

/** Collects what each step of a conversion has to say. */
export class Notes {
  readonly #tallies = new Map<string, { code: AnyNoteCode; count: number; lines: number[] }>();
  readonly #changes = new WeakMap<object, AnyNoteCode[]>();

  add(code: AnyNoteCode, count = 1): void {
    if (count > 0) this.#tally(code).count += count;
  }

  /** Notes one record by its line. Past the first few of a code, they are only counted. */
  at(code: AnyNoteCode, line: number | undefined): void {
    const tally = this.#tally(code);
    if (line !== undefined && tally.lines.length < MOST_LINES_NAMED) tally.lines.push(line);
    else tally.count++;
  }

  /** Notes a change that made a block, and gives that block. */
  about<Made extends object>(block: Made, code: AnyNoteCode): Made {
    this.add(code);
    this.#changes.set(block, [code, ...(this.#changes.get(block) ?? [])]);
    return block;
  }

  /** Takes back what was noted about a block that will not arrive. */
  withdraw(block: object): void {
    for (const code of this.#changes.get(block) ?? [])
      if (--this.#tally(code).count === 0) this.#tallies.delete(nameOf(code));
    this.#changes.delete(block);
  }

  has(code: AnyNoteCode): boolean {
    return this.#tallies.has(nameOf(code));
  }

  /** Takes over notes from an earlier step. */
  include(notes: readonly Note[]): void {
    for (const note of notes) {
      if (note.line === undefined) this.add(codeOf(note), note.count);
      else this.at(codeOf(note), note.line);
    }
  }

  list(): Note[] {
    return [...this.#tallies.values()].flatMap(({ code, count, lines }) => [
      ...lines.map((line) => noteOf(code, 1, line)),
      ...(count > 0 ? [noteOf(code, count)] : []),
    ]);
  }

  #tally(code: AnyNoteCode) {
    const tally = this.#tallies.get(nameOf(code)) ?? { code, count: 0, lines: [] };
    this.#tallies.set(nameOf(code), tally);
    return tally;
  }
}
