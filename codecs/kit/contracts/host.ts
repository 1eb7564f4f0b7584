/** A file or folder. Paths use `/` on every platform. */
export interface Entry {
  name: string;
  path: string;
  isFolder: boolean;
}

/** A file's size, and when it last changed, in epoch milliseconds. */
export interface FileStat {
  isFolder: boolean;
  size: number;
  modified: number;
}

/** A value in a database. */
export type SqlValue = string | number | Uint8Array | null;
/** A row, by column name. */
export type SqlRow = Record<string, SqlValue | undefined>;
/** One statement with its `?` parameters. */
export type SqlStatement = readonly [sql: string, ...parameters: SqlValue[]];

/** A SQLite database, open for reading. */
export interface Database {
  all(sql: string, ...parameters: SqlValue[]): SqlRow[];
  close(): void;
}

/** A stretch of a log that has been searched for some words. */
export interface Searched {
  start: number;
  end: number;
  /** A hash of its last bytes. */
  ending: number;
  /** Where the lines that hold a word start. */
  lines: number[];
}

/** What an earlier run found, unless the file has been replaced since, and the way to leave more for a later one. */
export interface KeptSearch {
  earlier?: Searched;
  keep(searched: Searched): void;
}

/** The world as a store sees it: a disk, or files dropped on a page. It only reads. */
export interface Host {
  /** As Node's `process.platform`. */
  platform: string;
  home: string;
  cwd: string;
  /** A variable's value; undefined when it is unset or blank. */
  env(name: string): string | undefined;
  /** The path with links resolved, in the platform's own spelling; the path itself if it does not exist. */
  realPath(path: string): Promise<string>;
  /** Empty if the folder does not exist. */
  list(folder: string): Promise<Entry[]>;
  stat(path: string): Promise<FileStat | undefined>;
  /** A host may put the bytes in `into`, where they fit, and give a view of it. */
  read(path: string, start?: number, end?: number, into?: Uint8Array): Promise<Uint8Array>;
  /** The bytes that the file had when it was opened, however it grows meanwhile. Each chunk may be a view of `into`. */
  stream(path: string, into?: Uint8Array): AsyncIterable<Uint8Array>;
  openDatabase(path: string): Promise<Database>;
  /** Throws `too_large` unless memory has room for a text of so many bytes, beside what has been read. */
  ensureRoom?(bytes: number): Promise<void>;
  /** Absent where nothing is kept from one run to the next. */
  keptSearch?(path: string, words: readonly string[]): Promise<KeptSearch | undefined>;
  /** Absent where no program can be run. */
  programs?: Programs;
  /**
   * Present where all that is asked of this host is noted, to tell later whether a session has changed. It is the same
   * host without that, for looking through what all sessions share, such as an index of titles.
   */
  readonly untraced?: Host;
}

/** The agents' own programs. Nothing goes through a shell, and every run has a time limit. */
export interface Programs {
  /** Undefined if the program is not installed. */
  run(command: readonly string[], options?: { cwd?: string }): Promise<ProgramResult | undefined>;
  /** Starts a program that speaks lines on its standard streams. Undefined if it is not installed. */
  talk(command: readonly string[], options?: { cwd?: string }): Promise<Conversation | undefined>;
  /** Lends a private file, and removes it afterwards. */
  withFile<Result>(name: string, content: Content, use: (path: string) => Promise<Result>): Promise<Result>;
}

/** How a program ended. */
export interface ProgramResult {
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

/** A running program. */
export interface Conversation {
  send(line: string): void;
  /** The next line of its output; undefined once it has ended. */
  receive(): Promise<string | undefined>;
  close(): Promise<void>;
}

/** The bytes of a file: whole, or in pieces that can be iterated once. */
export type Content = Uint8Array | Iterable<string> | AsyncIterable<Uint8Array>;
