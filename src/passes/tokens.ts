import { isImage, partsOf } from '../../codecs/kit/blocks';
import { untypeCall } from '../../codecs/kit/tools';
import type { Block, ImageBlock, Transcript } from '../../schemas';

// Tokenizers differ and are large, so this is an estimate, and one that errs on the high side.
const CHARACTERS_PER_TOKEN = 3.2;
const TOKENS_PER_BLOCK = 12;
const TOKENS_PER_IMAGE = 1600;
/** A request has a limit in bytes too, so a heavy image counts for more. */
const IMAGE_CHARACTERS_PER_TOKEN = 150;

const NOT_ASCII = /[\u0080-\uffff]+/g;

/** Outside ASCII, a character is about a token. */
export function textTokens(text: string): number {
  let wide = 0;
  for (const [run] of text.matchAll(NOT_ASCII)) wide += run.length;
  return Math.ceil((text.length - wide) / CHARACTERS_PER_TOKEN + wide);
}

const imageTokens = ({ source }: ImageBlock) =>
  Math.max(TOKENS_PER_IMAGE, Math.ceil(source.data.length / IMAGE_CHARACTERS_PER_TOKEN));

function contentTokens(block: Block): number {
  switch (block.type) {
    case 'text':
    case 'thinking':
      return textTokens(block.text);
    case 'image':
      return imageTokens(block);
    case 'tool_use':
      return textTokens(JSON.stringify(untypeCall(block.tool)));
    case 'tool_result':
      return partsOf(block).reduce((sum, part) => sum + (isImage(part) ? imageTokens(part) : textTokens(part.text)), 0);
    case 'artifact':
      return block.artifact.source.type === 'text' ? textTokens(block.artifact.source.text) : 0;
  }
}

export const blockTokens = (blocks: readonly Block[]) =>
  blocks.reduce((sum, block) => sum + TOKENS_PER_BLOCK + contentTokens(block), 0);

/** About how many tokens the live context takes, erring on the high side. */
export const estimateTokens = ({ messages }: Transcript): number =>
  messages.reduce((sum, { content, archived }) => sum + (archived ? 0 : blockTokens(content)), 0);
