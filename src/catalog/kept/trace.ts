import type { FileStat } from '../../../codecs/kit/contracts/host';
import { archivesOn } from '../../../codecs/kit/formats/zip/paths';
import type { System } from '../../read/harness-table';
import type { Grounds, Question, World } from './world';

/** A host that notes all that is asked of it, so that no store has to say what its results depend on. */
export class Trace {
  readonly host: System;
  readonly questions = new Set<Question>();
  /** The questions that stand for each database that was opened. */
  readonly databases = new Map<string, Question[]>();
  /** A store has looked at something through `untraced`. */
  isPartial = false;
  /** The title that was found may have come from there. */
  hasUntracedTitle = false;
  /** Something failed, or cannot be checked later. */
  #isSpoilt = false;

  constructor(
    private readonly base: System,
    private readonly world: World,
    /** The larger piece of work that this is a part of. */
    private readonly parent?: Trace,
  ) {
    const trace = this;
    this.host = {
      ...base,
      get programs() {
        trace.spoil();
        return base.programs;
      },
      get home() {
        trace.add('hhome');
        return base.home;
      },
      get cwd() {
        trace.add('hcwd');
        return base.cwd;
      },
      get untraced() {
        trace.isPartial = true;
        return base;
      },
      env(name) {
        trace.add(`v${name}`);
        return base.env(name);
      },
      realPath: (path) => this.#ask('r', path, () => base.realPath(path)),
      list: (folder) => this.#ask('l', folder, () => base.list(folder)),
      stat: (path) => this.#stat(path),
      read: (path, ...rest) => this.#ask('f', path, () => base.read(path, ...rest)),
      stream: (path, into) => this.#stream(path, into),
      openDatabase: (path) => this.#openDatabase(path),
    };
  }

  add(question: Question): void {
    this.questions.add(question);
    this.parent?.add(question);
  }

  spoil(): void {
    this.#isSpoilt = true;
    this.parent?.spoil();
  }

  /** Undefined if the result may not be kept. */
  async grounds(without: readonly Question[] = []): Promise<Grounds | undefined> {
    const questions = [...this.questions].filter((question) => !without.includes(question));
    return this.#isSpoilt ? undefined : this.world.groundsOf(questions);
  }

  async #note(kind: 'f' | 'e' | 'l' | 'r', path: string): Promise<void> {
    const question: Question = `${kind}${path}`;
    if (this.questions.has(question)) return;
    this.add(question);
    await this.world.answer(question);
    if (kind === 'f' && !(await this.world.settle(path))) this.spoil();
    if (path.includes('!')) for (const archive of archivesOn(path)) await this.#note('f', archive);
  }

  async #ask<Answer>(kind: 'f' | 'e' | 'l' | 'r', path: string, ask: () => Promise<Answer>): Promise<Answer> {
    await this.#note(kind, path);
    try {
      return await ask();
    } catch (error) {
      // A file that is missing is noted as such. Any other failure may pass without a trace.
      if (kind !== 'f' || this.world.versionOf(path)) this.spoil();
      throw error;
    }
  }

  /** A folder's time moves with all that is made in it, so it counts only if it is used. */
  async #stat(path: string): Promise<FileStat | undefined> {
    const isFolder = this.world.versionOf(path)?.isFolder;
    const stat = await this.#ask(isFolder ? 'e' : 'f', path, () => this.base.stat(path));
    if (!stat || !isFolder) return stat;
    const used = () => this.add(`f${path}`);
    return {
      ...stat,
      get modified() {
        used();
        return stat.modified;
      },
    };
  }

  async *#stream(path: string, into?: Uint8Array): AsyncGenerator<Uint8Array> {
    await this.#note('f', path);
    try {
      yield* this.base.stream(path, into);
    } catch (error) {
      this.spoil();
      throw error;
    }
  }

  async #openDatabase(path: string) {
    const real = await this.base.realPath(path);
    const files = [path, `${real}-wal`, `${real}-journal`];
    for (const file of files) await this.#note('f', file);
    this.databases.set(
      path,
      files.map((file): Question => `f${file}`),
    );
    const { all, close } = await this.#ask('f', path, () => this.base.openDatabase(path));
    const guarded: typeof all = (...statement) => {
      try {
        return all(...statement);
      } catch (error) {
        this.spoil();
        throw error;
      }
    };
    return { all: guarded, close };
  }
}
