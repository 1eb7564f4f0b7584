import { Notes } from '../../codecs/kit/notes';
import { maskSecrets } from '../../codecs/kit/secrets';
import type { Transcript } from '../../schemas';
import { mapText } from './strings';

/** Masks unmistakable credentials wherever the transcript has text: tokens, private keys and passwords in URLs. */
export function redact(transcript: Transcript, notes = new Notes()): Transcript {
  const count = () => notes.add('secret_masked');
  return mapText(transcript, (text) => maskSecrets(text, count));
}
