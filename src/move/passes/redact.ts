import { Notes } from '../../../codecs/kit/contracts/notes';
import { maskJson, repeatMasker } from '../../../codecs/kit/secrets';
import type { Block, Transcript } from '../../../schemas';
import { mapFields, mapText } from './strings';

/** A command whose whole output is the value of the name that it ends in. */
const PRINTS_VALUE = /(?:echo "?\$\{?|printenv |auth |output -raw )([\w-]+)[}"]*$/;

/** Masks the secrets that are marked as such in any field, and gives their values. */
export function maskMarked(transcript: Transcript, onSecret?: () => void): { masked: Transcript; secrets: string[] } {
  const secrets = new Set<string>();
  const learn = (secret: string) => {
    onSecret?.();
    secrets.add(secret);
  };
  const printed = new Map<string, string | undefined>();
  function mask<Value>(value: Value, owner?: unknown): Value {
    const block = owner as Block | undefined;
    if (block?.type === 'tool_use' && block.tool.name === 'Bash')
      printed.set(block.id, PRINTS_VALUE.exec(block.tool.command.slice(-200))?.[1]);
    // What an edit puts in place of a secret is one too, and goes as a repeat.
    if (block?.type === 'tool_use' && block.tool.name === 'Edit' && secrets.has(block.tool.old_string))
      maskJson(block.tool.new_string, (secret) => secrets.add(secret), 'pwd');
    return maskJson(
      value,
      learn,
      block?.type === 'tool_result' && !block.is_error ? printed.get(block.tool_use_id) : '',
    );
  }
  const masked = mapFields(transcript, mask, true);
  return { masked, secrets: [...secrets] };
}

/**
 * Masks credentials in every field that a transcript shows. A value that was found to be one is also masked where it
 * comes again unmarked, as when the model repeats a password that it has read. So is one that is `known` already.
 */
export function redact(transcript: Transcript, notes = new Notes(), known: string[] = []): Transcript {
  const count = () => notes.add('secret_masked');
  const { masked, secrets } = maskMarked(transcript, count);
  const maskRepeats = repeatMasker([...new Set([...secrets, ...known])], masked.meta.cwd, count);
  return maskRepeats ? mapText(masked, maskRepeats) : masked;
}

/** The secrets that a session names outside a part of it. */
export function secretsOutside(part: Transcript, whole: Transcript): string[] {
  const inside = new Set(part.messages.map(({ content }) => content));
  return maskMarked({ ...whole, messages: whole.messages.filter(({ content }) => !inside.has(content)) }).secrets;
}

/** Masks the live part of a session, with the secrets that the rest of it names and any `others`. */
export const redactLive = (live: Transcript, whole: Transcript, notes: Notes, others: string[] = []) =>
  redact(live, notes, others.concat(secretsOutside(live, whole)));

/** Masks a part early, while the secrets of the rest are at hand. Its id and directory stay, to save it by. */
export function redactKnown(part: Transcript, known: string[], notes?: Notes): Transcript {
  if (known.length === 0) return part;
  const masked = redact(part, notes, known);
  return { ...masked, meta: { ...masked.meta, id: part.meta.id, cwd: part.meta.cwd } };
}
