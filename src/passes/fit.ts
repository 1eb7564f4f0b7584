import { injectedBlock, isImage, isRequest, resultImages, resultText } from '../../codecs/kit/blocks';
import { TxcriptError } from '../../codecs/kit/errors';
import { Notes } from '../../codecs/kit/notes';
import { type Exchange, fromSteps, type Step, toSteps } from '../../codecs/kit/steps';
import { head, tail } from '../../codecs/kit/text';
import type { Block, Transcript } from '../../schemas';
import { digestOf, messageCount } from './digest';
import { mapBlockText } from './strings';
import { blockTokens } from './tokens';

const OLD_OUTPUT_LENGTH = 600;
const SHORTEST_TEXT = 60;
const LONGEST_DIGEST_TOKENS = 2500;

/** Keeps both ends: a command's verdict is as often at the end as at the start. */
function shorten(text: string, length: number): string {
  if (text.length <= length + SHORTEST_TEXT) return text;
  const [start, end] = [head(text, Math.ceil(length * 0.6)), tail(text, Math.floor(length * 0.4))];
  return `${start}\n[… ${text.length - start.length - end.length} characters left out to fit the context window …]\n${end}`;
}

function shortenOutput({ call, result }: Exchange, length: number): Exchange {
  const text = resultText(result);
  const hasImages = resultImages(result).length > 0;
  const short = shorten(text, length) + (hasImages ? '\n[An image was left out to fit the context window.]' : '');
  return { call, result: short === text ? result : { ...result, content: short } };
}

const stepTokens = ({ content, exchanges }: Step) =>
  blockTokens([...content, ...exchanges.flatMap(({ call, result }) => [call, result])]);

/** A step, as it was and as it is by now. */
interface Slot {
  original: Step;
  step: Step;
  tokens: number;
  isDropped?: boolean;
}

/** Applies ever harsher measures, each oldest first, and only for as long as the history is over the budget. */
class Fitter {
  readonly slots: Slot[];
  readonly digestTokens: number;
  private total: number;

  constructor(
    steps: Step[],
    private readonly budget: number,
  ) {
    this.slots = steps.map((step) => ({ original: step, step, tokens: stepTokens(step) }));
    this.total = this.slots.reduce((sum, { tokens }) => sum + tokens, 0);
    this.digestTokens = Math.max(80, Math.min(LONGEST_DIGEST_TOKENS, Math.floor(budget / 12)));
  }

  get isOver(): boolean {
    return this.total > this.budget;
  }

  run(): void {
    const { slots, budget } = this;
    // One runaway output must not cost the turns around it.
    const isRunaway = ({ result }: Exchange) => blockTokens([result]) > budget / 4;
    const recentAt = this.recentStart(isRunaway);
    const old = slots.slice(0, recentAt);
    this.shortenOutputs(slots, Math.max(OLD_OUTPUT_LENGTH, Math.floor(budget / 8)), isRunaway);
    this.shortenOutputs(old, OLD_OUTPUT_LENGTH);
    this.dropTurns(old, slots[recentAt]);
    this.shortenOutputs(slots, OLD_OUTPUT_LENGTH);
    for (let length = budget; this.isOver && length >= SHORTEST_TEXT; length = Math.floor(length / 2))
      this.shortenTexts(length);
    this.dropTurns(slots.slice(0, -1), slots.at(-1));
  }

  /** The recent steps are those that fill half the budget. */
  private recentStart(isRunaway: (exchange: Exchange) => boolean): number {
    let left = this.budget / 2;
    const before = this.slots.findLastIndex(({ step, tokens }) => {
      left -= step.exchanges.some(isRunaway) ? this.budget / 16 : tokens;
      return left < 0;
    });
    return Math.min(before + 1, this.slots.length - 1);
  }

  private change(slots: readonly Slot[], change: (step: Step) => Step): void {
    for (const slot of slots) {
      if (!this.isOver) return;
      if (slot.isDropped) continue;
      slot.step = change(slot.step);
      const tokens = stepTokens(slot.step);
      this.total += tokens - slot.tokens;
      slot.tokens = tokens;
    }
  }

  private shortenOutputs(
    slots: readonly Slot[],
    length: number,
    applies: (exchange: Exchange) => boolean = () => true,
  ): void {
    const change = (exchange: Exchange) => (applies(exchange) ? shortenOutput(exchange, length) : exchange);
    this.change(slots, (step) => ({ ...step, exchanges: step.exchanges.map(change) }));
  }

  private shortenTexts(length: number): void {
    const change = (block: Block) =>
      isImage(block) && blockTokens([block]) > length
        ? injectedBlock('[An image was left out to fit the context window.]')
        : mapBlockText(block, (text) => shorten(text, length));
    this.change(this.slots, (step) => ({
      ...step,
      content: step.content.map(change),
      exchanges: step.exchanges.map(({ call, result }) =>
        shortenOutput({ call: change(call) as typeof call, result }, length),
      ),
    }));
  }

  /** Drops whole turns, and of the turn that `next` belongs to, single steps. Its request stays, as does the first. */
  private dropTurns(slots: readonly Slot[], next: Slot | undefined): void {
    const startsTurn = ({ step }: Slot) => isRequest(step);
    const first = this.slots.find(startsTurn);
    const lastTurnAt = next && startsTurn(next) ? slots.length : slots.findLastIndex(startsTurn);
    for (const [index, slot] of slots.entries()) {
      const isBetweenTurns = index >= lastTurnAt || startsTurn(slot) || !this.hasDropped;
      if (!this.isOver && isBetweenTurns) return;
      if (slot.isDropped || slot === first || slot.step.summary || index === lastTurnAt) continue;
      if (!this.hasDropped) this.total += this.digestTokens;
      this.hasDropped = slot.isDropped = true;
      this.total -= slot.tokens;
    }
  }

  private hasDropped = false;
}

function noteChanges({ original, step }: Slot, notes: Notes): void {
  const outputs = step.exchanges.filter(({ result }, index) => result !== original.exchanges[index]?.result);
  const isShortened =
    step.content.some((block, index) => block !== original.content[index]) ||
    step.exchanges.some(({ call }, index) => call !== original.exchanges[index]?.call);
  notes.add('output_shortened', outputs.length);
  if (isShortened) notes.add('text_shortened');
}

/**
 * Brings a history within a budget of tokens. Old tool output is shortened first; then old turns give way to a
 * digest. The first request, summaries, the recent turns and the pairing of calls stay. Run `pair` first.
 */
export function fit(transcript: Transcript, maxTokens: number, notes = new Notes()): Transcript {
  if (!(maxTokens > 0)) throw new TxcriptError('invalid_option', 'the token budget must be a positive number');
  const fitter = new Fitter(toSteps(transcript.messages), maxTokens);
  if (!fitter.isOver) return transcript;
  fitter.run();
  if (fitter.isOver)
    throw new TxcriptError(
      'invalid_option',
      `${maxTokens} tokens cannot hold even the first request and the last step`,
    );
  const dropped = fitter.slots.filter(({ isDropped }) => isDropped).map(({ original }) => original);
  notes.add('turns_digested', messageCount(dropped));
  const steps = fitter.slots.flatMap((slot) => {
    if (slot.original === dropped[0]) return digestOf(dropped, fitter.digestTokens, slot.step.timestamp);
    if (slot.isDropped) return [];
    noteChanges(slot, notes);
    return slot.step;
  });
  return { ...transcript, messages: fromSteps(steps) };
}
