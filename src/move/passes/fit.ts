import { TxcriptError } from '../../../codecs/kit/contracts/errors';
import type { Notes } from '../../../codecs/kit/contracts/notes';
import type { PairedHistory } from '../../../codecs/kit/model/steps';
import { type Exchange, type Step, stepOf, userStep } from '../../../codecs/kit/model/steps';
import { groupBy } from '../../../codecs/kit/values/group-by';
import type { Block } from '../../../schemas';
import { digestIn, digestOf, digestTokens } from './digest';
import { Fitter } from './fitter';
import { imagesIn, type Piece, piecesOf, REASONING, SAID } from './pieces';

const messageCount = ({ content, exchanges }: Step) => (exchanges.length > 0 ? 2 : +(content.length > 0));

/** What is left of a step. It notes what went from it. */
function stepFrom(step: Step, pieces: Piece[], notes: Notes): Step {
  // Reasoning alone would go out as an empty reply.
  if (
    pieces.some(({ blocks }) => blocks.length === 0) &&
    pieces.every(({ rank, blocks }) => rank === REASONING || blocks.length === 0)
  )
    for (const piece of pieces) piece.blocks = [];
  const content: Block[] = [];
  const exchanges: Exchange[] = [];
  let isShortened = false;
  for (const { original, blocks, rank, isCut } of pieces) {
    const [first, result] = blocks;
    const lostImages = imagesIn(original).slice(imagesIn(blocks).length);
    notes.add('images_digested', lostImages.length);
    for (const block of first ? lostImages : original.concat(lostImages)) notes.withdraw(block);
    if (!first) {
      if (original.length > 1) notes.add('calls_digested');
      else if (rank < SAID && original[0]?.type !== 'image' && !digestIn(original[0])) notes.add('context_digested');
      continue;
    }
    if (result) exchanges.push({ call: first, result } as Exchange);
    else content.push(first);
    isShortened ||= isCut[0] === true;
    if (isCut[1]) notes.add('output_shortened');
  }
  if (isShortened) notes.add('text_shortened');
  return stepOf(step, content, exchanges, step.answeredAt);
}

/**
 * Brings a history within a budget of tokens, and of items: texts, images, calls and results. Old outputs, arguments,
 * reasoning, images and calls go before anything that was said; then long texts are shortened, and then old turns give
 * way to a digest. The first and the latest request, summaries, the plan and the todo list stay.
 */
export function fitSteps(history: PairedHistory, maxTokens: number, notes: Notes, maxItems = Infinity): PairedHistory {
  if (!(maxTokens > 0)) throw new TxcriptError('invalid_option', 'the token budget must be a positive number');
  const pieces = piecesOf(history.steps);
  const fitter = new Fitter(pieces, maxTokens, maxItems);
  if (!fitter.isOver()) return history;
  fitter.run();
  if (fitter.isOver())
    throw new TxcriptError('invalid_option', 'the token budget cannot hold even the first request and the last step');
  return { meta: history.meta, steps: stepsLeft(pieces, maxTokens, notes) };
}

/** What is left of some pieces, with a digest of what is not. */
export function stepsLeft(pieces: Piece[], budget: number, notes: Notes): Step[] {
  const steps: Step[] = [];
  let [messages, digestAt] = [0, 0];
  let isAsked = false;
  let hasLoss = false;
  for (const [given, own] of groupBy(pieces, ({ step }) => step)) {
    const step = stepFrom(given, own, notes);
    if (!own.every(({ original }) => digestIn(original[0]))) messages += messageCount(given) - messageCount(step);
    hasLoss ||= own.some(({ blocks }) => blocks.length === 0);
    if (messageCount(step) > 0) steps.push(step);
    // The digest stands where the first thing is missing, but not before the first request.
    if (!hasLoss || (!isAsked && own[0]?.turn === 1)) digestAt = steps.length;
    isAsked ||= own[0]?.turn === 1;
  }
  notes.add('turns_digested', messages);
  const dropped = pieces.filter(({ blocks }) => blocks.length === 0);
  if (dropped[0]) {
    const digest = digestOf(dropped, messages, digestTokens(budget));
    steps.splice(digestAt, 0, userStep([digest], (steps[digestAt - 1] ?? dropped[0].step).answeredAt));
  }
  return steps;
}
