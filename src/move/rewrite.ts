import type { Codec, Continuation, SessionIds, SessionText, TargetFacts } from '../../codecs/kit/contracts/codec';
import { TxcriptError } from '../../codecs/kit/contracts/errors';
import type { Notes } from '../../codecs/kit/contracts/notes';
import { fromSteps, type History } from '../../codecs/kit/model/steps';
import { derivedBytes } from '../../codecs/kit/values/ids';
import { defined } from '../../codecs/kit/values/json';
import type { Meta, Transcript } from '../../schemas';
import { timeOf } from '../read/options';
import { budgetOf, mostItemsOf } from './budget';
import { inRange } from './in-range';
import { asksToFit, checkOptions, type RewriteOptions, type WriteOptions } from './options';
import { adaptSteps } from './passes/adapt';
import { context } from './passes/context';
import { dropReasoning } from './passes/drop-reasoning';
import { fitSteps } from './passes/fit';
import { limitImages } from './passes/images';
import { pairSteps } from './passes/pair';
import { redact, redactLive } from './passes/redact';
import { tidySteps } from './passes/tidy';

/** A session that has been written. */
export interface Rewritten {
  /** As the writer got it. */
  history: History;
  /** A writer of text runs, and may add notes, only as its pieces are taken. */
  parts: unknown;
}

export const textOfParts = (codec: Codec, parts: unknown) => codec.toText?.(parts) ?? (parts as SessionText);

export function writerOf(codec: Codec): NonNullable<Codec['write']> {
  if (codec.write) return codec.write;
  throw new TxcriptError('not_writable', `cannot convert to ${codec.id}: ${codec.name} sessions can only be read`);
}

/** The source's id if the target takes it, else one that follows from it. */
function sessionId({ meta, messages }: Transcript, given: string | undefined, ids: SessionIds, notes: Notes): string {
  const id = given ?? meta.id;
  if (ids.pattern.test(id)) return id;
  if (given !== undefined)
    throw new TxcriptError('invalid_option', `the target's session ids must match ${ids.pattern}`);
  if (id) notes.add('session_id_changed');
  const adopted = id && ids.adopt?.(id);
  if (adopted && ids.pattern.test(adopted)) return adopted;
  const seed = id || JSON.stringify([meta.timestamp, messages.length, messages[0]?.content, messages.at(-1)?.content]);
  return ids.mint(derivedBytes(seed), Math.max(0, Date.parse(meta.timestamp)));
}

/** An agent has its own system prompt and tools. */
function withoutSetUp(given: Transcript, notes: Notes): Transcript {
  const { system_prompt, tool_definitions, ...meta } = given.meta;
  if (system_prompt) notes.add('system_dropped');
  notes.add('definitions_dropped', tool_definitions?.length ?? 0);
  return { ...given, meta };
}

function forTarget(
  given: Transcript,
  codec: Codec,
  facts: TargetFacts,
  options: RewriteOptions,
  notes: Notes,
  after?: Continuation,
): History {
  // An API has no tools of its own, so every call is at home there.
  const isApi = codec.kind === 'api';
  const live = context(isApi ? given : withoutSetUp(given, notes), notes);
  const { meta, messages } = options.redact ? redactLive(live, given, notes, options.secrets) : live;
  const id = sessionId({ ...given, meta }, options.id, facts.sessionIds, notes);
  const adapting = { reasoning: options.reasoning, isNative: isApi || meta.harness === codec.id };
  const paired = pairSteps({ meta, messages: limitImages(messages, facts, notes) }, notes);
  const adapted = adaptSteps(paired, facts, adapting, notes);
  const budget = asksToFit(options) ? budgetOf(options, facts) : Infinity;
  const fit = (reserved: number) =>
    asksToFit(options) ? fitSteps(adapted, Math.max(1, budget - reserved), notes, mostItemsOf(facts)) : adapted;
  const fitted = options.finish?.(fit, budget) ?? fit(0);
  const tidied = tidySteps(fitted, facts, notes, after);
  return withMeta({ ...tidied, messages: fromSteps(tidied.steps) }, { id, cwd: options.cwd });
}

function forArchive(given: Transcript, codec: Codec, options: WriteOptions, notes: Notes): History {
  const { id, cwd, maxTokens, contextWindow } = options;
  if (maxTokens === 'budget' && !contextWindow)
    throw new TxcriptError('invalid_option', `${codec.name} is not an agent, so it has no token budget of its own`);
  // Only the live context can be fitted.
  let transcript = asksToFit(options) ? context(given, notes) : given;
  if (options.redact) transcript = asksToFit(options) ? redactLive(transcript, given, notes) : redact(given, notes);
  if (options.reasoning === 'drop') transcript = dropReasoning(transcript, notes);
  if (asksToFit(options)) {
    const { meta, steps } = fitSteps(pairSteps(transcript, notes), budgetOf(options), notes);
    transcript = { meta, messages: fromSteps(steps) };
  }
  // An archive is kept in its own order, so it is paired only for a writer that asks.
  const steps = { get: () => pairSteps(transcript, notes).steps };
  return Object.defineProperty(withMeta(transcript, { id, cwd }), 'steps', steps) as History;
}

const withMeta = <Session extends Transcript>(session: Session, changes: Partial<Meta>): Session => ({
  ...session,
  meta: { ...session.meta, ...defined(changes) },
});

/**
 * Runs the passes that the codec's facts call for, in their order, and then its writer. With `after`, `given` holds
 * only the turns to add.
 */
export function rewrite(
  given: Transcript,
  codec: Codec,
  options: RewriteOptions,
  notes: Notes,
  after?: Continuation,
): Rewritten {
  const write = writerOf(codec);
  checkOptions(options);
  const { provider, model, dialect } = options;
  const selected = inRange(given, options, notes);
  const history = codec.target
    ? forTarget(selected, codec, codec.target, options, notes, after)
    : forArchive(selected, codec, options, notes);
  return {
    history,
    parts: write(history, { provider, model, dialect, ...after?.settings, notes, now: timeOf(options.now), after }),
  };
}

/** Whether a conversion needs only the live context of its source. */
export const wantsLiveOnly = (codec: Codec, options: WriteOptions) =>
  codec.target !== undefined && options.range === undefined;
