import type { Codec, Continuation } from '../../codecs/kit/contracts/codec';
import type { Notes } from '../../codecs/kit/contracts/notes';
import type { Transcript } from '../../schemas';
import { budgetOf } from './budget';
import { inRange } from './in-range';
import type { RewriteOptions } from './options';
import { asksToFit } from './options';
import { withoutDoomed } from './passes/doomed';
import { holdsImage, mapImages } from './passes/images';
import { type Rewritten, rewrite } from './rewrite';

/**
 * As `rewrite`, but what cannot fit goes first, and an image is scaled or re-encoded where that saves it. The code for
 * that loads only if there is one.
 */
export async function rewriteWithScaling(
  given: Transcript,
  codec: Codec,
  options: RewriteOptions,
  notes: Notes,
  after?: Continuation,
): Promise<Rewritten> {
  const { target } = codec;
  const whole = inRange(given, options, notes);
  const budget = target && asksToFit(options) ? budgetOf(options, target) : undefined;
  const thinned = budget ? withoutDoomed(whole, budget, options, notes) : undefined;
  const selected = thinned ?? whole;
  const others = { ...options, range: undefined, redact: thinned ? false : options.redact };
  const hasImages = selected.messages.some(({ archived, content }) => !archived && content.some(holdsImage));
  if (!hasImages || !target || target.images === 'nowhere') return rewrite(selected, codec, others, notes, after);
  const { scaleImages } = await import('./images/scale');
  const { messages, changes } = await scaleImages(selected.messages, target, budget);
  const rewritten = rewrite({ ...selected, messages }, codec, others, notes, after);
  // Fitting may yet have dropped some, so only those that arrive are noted.
  mapImages(rewritten.history.messages, (image) => {
    const code = changes.get(image.source.data);
    if (code) notes.add(code);
    return image;
  });
  return rewritten;
}
