import { injectedBlock, isImage, resultText } from '../../../codecs/kit/model/blocks';
import { isRequest } from '../../../codecs/kit/model/requests';
import type { Block } from '../../../schemas';
import { digestIn, digestTokens } from './digest';
import { ESSENTIAL, imagesIn, type Piece, REASONING, SAID } from './pieces';
import { SHORTEST_LENGTH, shorten } from './shorten';
import { blockTokens } from './tokens';

/** What an old call keeps of its arguments and output. */
export const OLD_WORK_TOKENS = 240;

export function withoutImages(block: Block): Block {
  const count = imagesIn([block]).length;
  const remark = `[${count > 1 ? `${count} images were` : 'An image was'} left out to fit the context window.]`;
  if (isImage(block)) return injectedBlock(remark);
  return count && block.type === 'tool_result' ? { ...block, content: `${resultText(block)}\n${remark}` } : block;
}

export const isUnsaid = ({ rank }: Piece) => rank < SAID;
const ranked = (pieces: readonly Piece[], rank: number) => pieces.filter((piece) => piece.rank === rank);

/** The pieces but for earlier digests, those of them that may go, and those that go before the newest image. */
export function standingOf(all: readonly Piece[]) {
  const pieces = all.filter(({ original }) => !digestIn(original[0]));
  const newestImage = pieces.findLast(({ original }) => imagesIn(original).length > 0);
  const lesser = pieces.slice(0, -1).filter(({ rank }) => rank < ESSENTIAL);
  const spendable = lesser.filter(({ step, rank }) => rank === REASONING || step !== newestImage?.step);
  return { pieces, newestImage, lesser, spendable };
}

/**
 * Applies ever harsher measures, each oldest first, and only for as long as the history is over its limits. Pieces are
 * measured from the newest back and no further than it takes to know that, so what is dropped is never read.
 */
export class Fitter {
  /** The pieces that have been measured, which `total` adds up. */
  private readonly measured = new Set<Piece>();
  #total = 0;
  #items = 0;
  #hasDigest = false;

  constructor(
    private readonly pieces: Piece[],
    private readonly budget: number,
    private readonly mostItems: number,
  ) {
    for (const { blocks } of pieces) this.#items += blocks.length;
  }

  readonly isOver = (): boolean => this.hasTooManyItems() || this.#excess() > 0;

  private readonly hasTooManyItems = () => this.#items > this.mostItems;

  run(): void {
    const { budget, isOver, hasTooManyItems } = this;
    const { pieces, newestImage, lesser, spendable } = standingOf(this.pieces);
    const [said, essential] = [ranked(pieces, SAID), ranked(pieces, ESSENTIAL)];

    // Where what was said is too much by itself, all else will go, and need not be measured or shortened first.
    this.#dropWhile(spendable.filter(isUnsaid), this.#overflows(said) ? () => true : hasTooManyItems);
    this.#dropTurns(lesser, hasTooManyItems);
    // One runaway output, argument or paste must not cost all else.
    this.#shorten(pieces.filter(isUnsaid), budget / 4);
    this.#shorten([...said, ...essential], budget / 2);
    // The recent pieces are those that fill a quarter of the budget.
    let left = budget / 4;
    const lastOld = spendable.findLastIndex(({ original }) => {
      left -= Math.min(blockTokens(original, budget / 16), budget / 16);
      return left < 0;
    });
    this.#spend(spendable.slice(0, lastOld + 1));
    this.#shorten(said, budget / 8);
    this.#spend(spendable);
    this.#shorten(pieces.filter(isUnsaid), OLD_WORK_TOKENS);
    this.#dropImages(lesser.filter((piece) => piece !== newestImage));
    this.#shorten(essential, budget / 4);
    this.#shorten(said, Math.max(OLD_WORK_TOKENS, budget / 32));
    this.#dropTurns(lesser, isOver);

    if (isOver()) this.#dropEarlierDigests();
    for (let limit = budget / 4; limit > 1 && isOver(); limit /= 2) {
      this.#shorten(pieces, limit);
      if (limit < OLD_WORK_TOKENS * 2) this.#dropImages(pieces);
    }
    this.#dropWhile(
      pieces.filter((piece) => isUnsaid(piece) || piece.original.length > 1),
      isOver,
    );
  }

  /** Whether the texts among these pieces are over the budget, even once the long ones have been shortened. */
  #overflows(pieces: readonly Piece[]): boolean {
    const most = this.budget / 16;
    let left = this.budget;
    return pieces.some(({ original }) => {
      if (original[0]?.type === 'text') left -= Math.min(blockTokens(original, most), most);
      return left < 0;
    });
  }

  #spend(pieces: Piece[]): void {
    this.#shorten(pieces.filter(isUnsaid), OLD_WORK_TOKENS);
    this.#dropWhile(ranked(pieces, REASONING), this.isOver);
    this.#dropImages(pieces);
    this.#dropWhile(pieces.filter(isUnsaid), this.isOver);
  }

  /** By how much the history is over the budget. More than `slack` may be too little. */
  #excess(slack = 0): number {
    const { pieces, measured, budget } = this;
    while (this.#total <= budget + slack && measured.size < pieces.length) {
      const piece = pieces[pieces.length - 1 - measured.size] as Piece;
      measured.add(piece);
      this.#update(piece);
    }
    return this.#total - budget;
  }

  /** Makes a piece what has been decided for it, always from the original, so that a cut's count is of the whole. */
  #update(piece: Piece): void {
    if (piece.blocks.length === 0 || !this.measured.has(piece)) return;
    const { original, limit, rank } = piece;
    const whole = piece.losesImages ? original.map(withoutImages) : original;
    // Images do not shrink with the text.
    const most = limit + (limit < Infinity ? blockTokens(imagesIn(whole)) : 0);
    let blocks = whole;
    let tokens = blockTokens(blocks, Math.min(most, this.budget));
    for (let length = limit * 8; tokens > most && length > SHORTEST_LENGTH; ) {
      length = Math.max(SHORTEST_LENGTH, Math.floor(length * (blocks === whole ? 1 : Math.min(0.95, most / tokens))));
      blocks = whole.map((block) => shorten(block, length));
      tokens = blockTokens(blocks, this.budget * 2);
    }
    // The first count stops at the limit.
    if (blocks === whole && tokens > most) tokens = blockTokens(blocks, this.budget);
    this.#total += tokens - piece.tokens;
    Object.assign(piece, { blocks, tokens, isCut: blocks.map((block, at) => block !== whole[at]) });
    // Such as an argument that is one endless list.
    if (rank < SAID && tokens > most + this.budget / 4) this.#drop(piece);
  }

  /** Shortens pieces to `floor` tokens, and the last of them no more than is needed. */
  #shorten(pieces: readonly Piece[], floor: number): void {
    for (const piece of pieces) {
      if (this.#excess() <= 0) return;
      const isMeasured = this.measured.has(piece);
      if (piece.limit <= floor || (isMeasured && piece.tokens <= floor)) continue;
      const excess = this.#excess(piece.tokens);
      const images = isMeasured ? blockTokens(imagesIn(piece.blocks)) : 0;
      piece.limit = Math.max(floor, isMeasured ? piece.tokens - images - excess : 0);
      this.#update(piece);
    }
  }

  #dropImages(pieces: readonly Piece[]): void {
    for (const piece of pieces) {
      if (this.#excess() <= 0) return;
      if (imagesIn(piece.blocks).length === 0) continue;
      piece.losesImages = true;
      this.#update(piece);
    }
  }

  #drop(piece: Piece): void {
    this.#total -= piece.tokens;
    this.#items -= piece.blocks.length;
    Object.assign(piece, { blocks: [], tokens: 0 });
    if (this.#hasDigest) return;
    this.#hasDigest = true;
    this.#total += digestTokens(this.budget);
    this.#items++;
    this.#dropEarlierDigests();
  }

  #dropEarlierDigests(): void {
    for (const piece of this.pieces) if (digestIn(piece.blocks[0])) this.#drop(piece);
  }

  #dropWhile(pieces: readonly Piece[], isOver: (piece: Piece) => boolean): void {
    for (const piece of pieces) {
      if (!isOver(piece)) return;
      this.#drop(piece);
    }
  }

  /** Drops whole turns. Of one too long to lose whole, the request and the latest pieces stay. */
  #dropTurns(pieces: readonly Piece[], isOver: () => boolean): void {
    if (!isOver()) return;
    const latest = this.pieces.at(-1)?.turn;
    const place = ({ turn, step }: Piece) => turn * 2 + +isRequest(step);
    let begun: number | undefined;
    this.#dropWhile(
      pieces.toSorted((a, b) => place(a) - place(b)),
      ({ turn, step }) => {
        if (!isOver())
          return turn === begun && turn !== latest && (isRequest(step) || -this.#excess() < this.budget / 8);
        begun = turn;
        return true;
      },
    );
  }
}
