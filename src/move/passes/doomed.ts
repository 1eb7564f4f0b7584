import type { Notes } from '../../../codecs/kit/contracts/notes';
import { fromSteps } from '../../../codecs/kit/model/steps';
import type { Block, Transcript } from '../../../schemas';
import type { RewriteOptions } from '../options';
import { context } from './context';
import { digestIn } from './digest';
import { stepsLeft } from './fit';
import { isUnsaid, OLD_WORK_TOKENS, standingOf, withoutImages } from './fitter';
import { pairSteps } from './pair';
import { imagesIn, type Piece, piecesOf, REASONING } from './pieces';
import { redactLive } from './redact';
import { blockTokens } from './tokens';

// Fitting comes after images have been scaled and calls adapted, since it has to measure the result. What it is sure to
// drop is known sooner, from the least that each piece can come to, and is spared that work.

const LEAST_OF_SCALED_IMAGE = 1000;
const LEAST_OF_SHORTENED_WORK = OLD_WORK_TOKENS / 2;

/** A target may take no reasoning. */
function leastOfText({ original, rank }: Piece, most: number): number {
  const blocks = rank === REASONING ? [] : original.slice(-1).map(withoutImages);
  return Math.min(blockTokens(blocks, most), most);
}

const leastOfImages = ({ original }: Piece) =>
  imagesIn(original).reduce((sum, image) => sum + Math.min(blockTokens([image]), LEAST_OF_SCALED_IMAGE), 0);

/** The pieces that are older than the newest ones which use up some tokens, and how many tokens are left. */
function olderThanFit(pieces: Piece[], tokens: number, cost: (piece: Piece) => number): [Piece[], number] {
  let [at, left] = [pieces.length, tokens];
  while (at > 0 && left >= 0) left -= cost(pieces[--at] as Piece);
  return [pieces.slice(0, at), left];
}

/** A history's pieces, with the old work and the old images that cannot fit taken out. */
function piecesLeft(live: Transcript, budget: number, notes: Notes): Piece[] {
  const all = piecesOf(pairSteps(live, notes).steps);
  const { pieces, spendable } = standingOf(all);
  const said = pieces.filter((piece) => !isUnsaid(piece) && piece.original[0]?.type === 'text');
  const [, forWork] = olderThanFit(said, budget, (piece) => leastOfText(piece, budget / 16));
  const [work, forImages] = olderThanFit(spendable.filter(isUnsaid), forWork, (piece) =>
    leastOfText(piece, Math.min(LEAST_OF_SHORTENED_WORK, budget / 16)),
  );
  // The new digest takes in the earlier ones.
  const digests = work.length > 0 ? all.filter(({ original }) => digestIn(original[0])) : [];
  for (const piece of [...work, ...digests]) piece.blocks = [];

  const holdsImages = ({ blocks }: Piece) => imagesIn(blocks).length > 0;
  const recentCost = (piece: Piece) => Math.min(leastOfText(piece, budget / 16) + leastOfImages(piece), budget / 16);
  const crowdedOut = (some: Piece[]) => olderThanFit(some.filter(holdsImages), forImages, leastOfImages)[0];
  // The recent pieces keep their images longest.
  const pictured =
    crowdedOut(spendable).length > 0 ? crowdedOut(olderThanFit(spendable, budget / 4, recentCost)[0]) : [];
  for (const piece of pictured) piece.blocks = piece.blocks.map(withoutImages);
  return all;
}

/** A high guess at what the least comes to, with nothing measured. Most sessions are well within their budget. */
function roughly(block: Block): number {
  if (block.type === 'text') return block.text.length / 2;
  return LEAST_OF_SHORTENED_WORK / 2 + imagesIn([block]).length * LEAST_OF_SCALED_IMAGE;
}

/**
 * The live context, masked if that is asked for, and less what fitting it is sure to drop. Undefined for a session
 * that is too short to gain from this.
 */
export function withoutDoomed(given: Transcript, budget: number, options: RewriteOptions, notes: Notes) {
  const blocks = given.messages.flatMap(({ archived, content }) => (archived ? [] : content));
  if (blocks.reduce((sum, block) => sum + roughly(block), 0) <= budget) return undefined;
  const live = context(given, notes);
  // What goes may name a secret that the rest repeats.
  const masked = options.redact ? redactLive(live, given, notes, options.secrets) : live;
  return { meta: masked.meta, messages: fromSteps(stepsLeft(piecesLeft(masked, budget, notes), budget, notes)) };
}
