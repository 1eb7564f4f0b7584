import type { JsonObject, Transcript } from '../../../schemas';
import type { History } from '../model/steps';
import type { Notes } from './notes';
import type { Source } from './source';

/** One session format: text in, and perhaps text out. It is pure and synchronous. */
export interface Codec<Parts = unknown> {
  id: string;
  /** The product's name, as people say it. */
  name: string;
  aliases: readonly string[];
  /**
   * Whose format it is: an agent's or other product's, which is the default, a model API's, or an archive's. Only an
   * agent is a place to continue in, and only an agent never gets a system prompt or tool definitions.
   */
  kind?: 'agent' | 'api' | 'archive';
  /** Whether the text is of this format. For a line format it may be only the head of the file. */
  detect(source: Source): boolean;
  /** Texts that it reads when it is named, though `detect` leaves them to another format that spells them alike. */
  accepts?(source: Source): boolean;
  /** Whether a text that it reads has another form than it writes, and so is not to be copied as it is. */
  needsRewrite?(source: Source): boolean;
  read(source: Source, context: ReadContext): Transcript;
  /** Line formats: a reader that takes one record at a time, so that a file of any size can be streamed. */
  fold?(context: ReadContext): Fold;
  /** Line formats: the record of a compaction, from which a reader with `recall` can start. */
  checkpoint?: Checkpoint;
  /**
   * Gives the session's native parts: for most formats the text of one file, in pieces. With `target`, the history has
   * been through every pass; without, the format is an archive and gets the transcript whole.
   */
  write?(history: History, context: WriteContext): Parts;
  /** The session text, for a format whose parts are several files or the rows of a database. */
  toText?(parts: Parts): SessionText;
  target?: TargetFacts;
  /** The version of the real program that the tests resume sessions in. */
  provedWith?: string;
  /** The format is known too thinly to promise much. */
  experimental?: boolean;
}

/** A session as one text, in pieces that can be taken once. A writer may run, and add notes, as they are taken. */
export type SessionText = Iterable<string>;

/** The record that puts a summary in place of the history before it. */
export interface Checkpoint {
  /** Its line holds this, and few other lines do. The longer it is, the faster it is found. */
  word: string;
  is(record: JsonObject): boolean;
  /** A compaction whose summary is encrypted. The turns before it stand in for that, so only a far one will do. */
  isEncrypted?(record: JsonObject): boolean;
}

/**
 * Takes the state that outlasts a compaction, such as a header or a title, from the lines in a gap. A reader whose
 * `recall` has been called must throw `ArchiveNeeded` unless what follows the gap holds all of the live context.
 */
export interface Recall {
  /** It is given the log's first record, and those whose lines hold one of these, each of four bytes or more. */
  words: readonly string[];
  /** Returns true to be given the very next record too. */
  add(record: JsonObject): boolean | undefined;
  /** Words of state that the agent never repeats, sought all through a log. Longer ones are faster. */
  unrepeated?: readonly string[];
  /** Of a very long gap only the two ends are searched, unless this says, once the log is read, that state is missing. */
  isIncomplete?(): boolean | Promise<boolean>;
}

/** A reader of a line format. */
export interface Fold {
  /** Whether a line is bulk that the reader has no use for, so that it need not be parsed. */
  skips?: (text: string) => boolean;
  /**
   * How the lines that `skips` looks for start, and words that tell of a further record on a torn line. Of a long such
   * line with none of these words, `skips` is given only the two ends, and the rest is not decoded.
   */
  bulk?: { start: RegExp; marks: readonly string[] };
  /** With this, the driver may leave a gap in the log, up to a little before its last checkpoint. */
  recall?: Recall;
  add(record: JsonObject, line: number): void;
  /** Under `isGrowing` it is called after each batch of records, and must give what a fresh reader of them all would. */
  finish(): Transcript;
}

/** What a reader is given besides the text. */
export interface ReadContext {
  notes: Notes;
  /** The time to use where the session records none. */
  now: string;
  /** Accept a history that starts in another file. */
  partial?: boolean;
  /** The session is being followed, so its last turn may not be over. */
  isGrowing?: boolean;
  /**
   * Only the live context is wanted. The reader may let archived turns, branches and subagents go, if it notes them.
   * Should it then miss what it let go, it throws `ArchiveNeeded` and is run again without this.
   */
  liveOnly?: boolean;
}

/** What the user's own installation decides. A store's `probe` finds these out. */
export interface TargetSettings {
  provider?: string;
  model?: string;
  /** Which generation of the format to write, where there are several. */
  dialect?: string;
  /** The tokens that the user's model can take in, where the agent's settings tell. It sets the budget for fitting. */
  contextWindow?: number;
}

/** What a writer is given besides the transcript, whose `meta` holds the id and directory to write. */
export interface WriteContext extends TargetSettings {
  notes: Notes;
  now: string;
  /** The history goes on after existing records. The parts are then only the new records, with no header or title. */
  after?: Continuation;
}

/** What a writer must know of a session's native records to go on after them. A harness's `continuation` finds it. */
export interface Continuation {
  /** The ids that are taken, by records, calls or anything else. */
  ids: ReadonlySet<string>;
  /** The latest time, in milliseconds. */
  time: number;
  /** The record that the first new one names as its parent: null if there is none, undefined if it has no id. */
  parentId?: string | null;
  /** The calls that the records end on with no result, for an agent that would drop them once turns follow. */
  unanswered?: readonly string[];
  /** How far the format's own counters have got, under names that its writer knows. */
  counts?: Readonly<Record<string, number>>;
  /** What the records decide in place of the installation: their generation, or the model that their signatures are for. */
  settings?: TargetSettings;
}

/** How a target names its sessions. */
export interface SessionIds {
  pattern: RegExp;
  /** Makes an id from 16 bytes and a time in milliseconds. */
  mint(entropy: Uint8Array, time: number): string;
  /** The target's own rule for an id from elsewhere. One that then misses `pattern` is minted instead. */
  adopt?(id: string): string;
}

/**
 * What a target offers beyond a shell, a write and an edit. `adapt` lowers what is not listed: the first six into
 * those three tools, `workdir` into a `cd`, and `replace_all` into a line of the result. The last four are only
 * declared, for the report: without them the call keeps its name.
 */
export type ToolFeature =
  | 'Read'
  | 'MultiEdit'
  | 'Patch'
  | 'Glob'
  | 'Grep'
  | 'LS'
  | 'workdir'
  | 'replace_all'
  | 'TodoWrite'
  | 'WebFetch'
  | 'WebSearch'
  | 'Task';

/** What a target's providers take in one request. Bytes are counted as they are sent, in base64. */
export interface ImageLimits {
  formats: readonly ('png' | 'jpeg' | 'gif' | 'webp')[];
  imageBytes: number;
  /** Of the whole request, with its text. */
  requestBytes: number;
  count: number;
  /** The longest side, in pixels. */
  side: number;
  /** The longest side in a request of more than 20 images. */
  sideAmongMany: number;
}

/** The facts about a target that drive the passes. */
export interface TargetFacts {
  sessionIds: SessionIds;
  /** The settings that its writer uses; by default all. A caller who gives another is refused. */
  settings?: readonly ('provider' | 'model' | 'dialect')[];
  /** The longest call id that its providers take. Ids and tool names are always kept to `[A-Za-z0-9_-]`. */
  callIdLength: number;
  /** `native` only where the agent resends unsigned reasoning whatever the model. */
  reasoning: 'native' | 'text';
  tools: readonly ToolFeature[];
  /** Whether the model is told that a result is an error. If not, the text says so. */
  errorFlag: boolean;
  /** Whether the writer spells a shell call's exit code in the agent's own way. If not, the text says it. */
  exitCodes: boolean;
  /** Where an image reaches the model. */
  images: 'anywhere' | 'prompts' | 'nowhere';
  /** A limit that is not given is the strictest of Anthropic's, OpenAI's, Google's and xAI's. */
  imageLimits?: Partial<ImageLimits>;
  /** The agent discards a smaller image. */
  smallestImage?: { side: number; pixels: number };
  /** The tokens of history that leave its usual model room to work. */
  tokenBudget: number;
  /** How the agent uses its model's window, where that differs from an agent that runs any vendor's models. */
  window?: {
    /** Whose models it runs. That decides how their tokens are counted, and how many items a request may have. */
    vendor: 'anthropic' | 'openai' | 'other';
    /** The history may take this share of the window, less the `reserved` tokens, and not be compacted at once. */
    share?: number;
    reserved?: number;
  };
  /** The agent cuts a tool output of more characters than this. */
  longestResult?: number;
  /** The agent silently drops a prompt that matches. */
  droppedPrompts?: RegExp;
  /** The agent patches a history that does not end with a reply. */
  needsFinalReply?: boolean;
}
