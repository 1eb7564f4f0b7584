/** Why something could not be done. */
export type ErrorCode =
  | 'unknown_harness'
  | 'unknown_format'
  | 'wrong_format'
  | 'malformed'
  | 'empty_input'
  | 'empty_session'
  | 'incomplete_session'
  | 'several_sessions'
  | 'encrypted'
  | 'too_large'
  | 'not_writable'
  | 'invalid_option'
  | 'invalid_range'
  | 'not_found'
  | 'ambiguous'
  | 'unreadable'
  | 'save_failed'
  | 'launch_failed';

/** Which of the failures under one code this is, where a front has advice for it. */
export type ErrorReason =
  'no_target' | 'no_import' | 'no_run' | 'is_archive' | 'needs_store' | 'none_here' | 'turn_too_large';

/** Every failure that txcript expects. Its message is for people and holds no session text; `code` is for programs. */
export class TxcriptError extends Error {
  override readonly name = 'TxcriptError';
  readonly reason: ErrorReason | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions & { reason?: ErrorReason },
  ) {
    super(message, options);
    this.reason = options?.reason;
  }

  /** A plug-in throws the errors of its own copy of the package. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass inherits this, and must keep the usual test
    return this === TxcriptError ? (value as Error)?.name === 'TxcriptError' : super[Symbol.hasInstance](value);
  }
}

export const malformed = (harness: string, problem: string) =>
  new TxcriptError('malformed', `malformed ${harness} transcript: ${problem}`);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Thrown by a reader that let old turns go, or was not given them, and then finds that it needs them. */
export class ArchiveNeeded extends Error {
  override readonly name = 'ArchiveNeeded';

  static override [Symbol.hasInstance](value: unknown): boolean {
    return (value as Error)?.name === 'ArchiveNeeded';
  }
}

/** For `catch`: gives undefined for a failure with this code, and throws any other again. */
export const ignoring =
  (code: TxcriptError['code']) =>
  (error: unknown): undefined => {
    if (!(error instanceof TxcriptError && error.code === code)) throw error;
  };
