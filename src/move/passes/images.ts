import type { ImageLimits, TargetFacts } from '../../../codecs/kit/contracts/codec';
import type { Notes } from '../../../codecs/kit/contracts/notes';
import { imageBlock, injectedBlock, isImage, type Part, partsOf, resultImages } from '../../../codecs/kit/model/blocks';
import type { Block, ImageBlock, Message } from '../../../schemas';
import { type ImageHeader, imageHeaderOf } from './image-header';

/** One bad image ends a session for good, so a target that does not say gets what every provider takes. */
const STRICTEST: ImageLimits = {
  formats: ['png', 'jpeg', 'webp'],
  imageBytes: 5 * 2 ** 20,
  requestBytes: 20e6,
  count: 100,
  side: 8000,
  sideAmongMany: 2000,
};

/** With the next image, a request has more than 20. */
export const MANY_IMAGES = 20;
/** Kept free for the text and for the next image. */
const RESERVED_BYTES = 8e6;
/** More would exhaust the memory of whatever decodes them. */
export const MOST_PIXELS = 1e8;

/** An image as its bytes describe it, with those in bare base64. */
export interface Picture extends ImageHeader {
  data: string;
}

const NOT_BASE64 = /[^A-Za-z0-9+/=]/;

/** Bare, padded base64, from what people also write: a data URL, wrapped lines or the URL-safe alphabet. */
function bareBase64(data: string): string | undefined {
  let bare = data;
  if (NOT_BASE64.test(bare)) {
    bare = bare
      .replace(/^data:[^,]*,|\s/g, '')
      .replaceAll('-', '+')
      .replaceAll('_', '/');
    if (NOT_BASE64.test(bare)) return undefined;
  }
  bare = bare.padEnd(Math.ceil(bare.length / 4) * 4, '=');
  return /^(?:[^=]|==?)$/.test(bare.slice(bare.indexOf('='))) ? bare : undefined;
}

export function pictureOf({ source }: ImageBlock): Picture | undefined {
  const data = bareBase64(source.data);
  const header = data && imageHeaderOf(data);
  return header ? { ...header, data } : undefined;
}

/** What is left of a target's limits as images are added, newest first. There is always room for one more. */
export class ImageRoom {
  readonly limits: ImageLimits;
  bytes: number;
  count = 0;
  isFull = false;
  #hasLarge = false;

  constructor(private readonly facts: TargetFacts) {
    this.limits = { ...STRICTEST, ...facts.imageLimits };
    const { requestBytes } = this.limits;
    this.bytes = Math.max(requestBytes - RESERVED_BYTES, requestBytes / 2);
  }

  /** Adds the image, or says why it cannot be. */
  add({ width, height, type, data }: Picture): string | undefined {
    const { limits } = this;
    const { side = 1, pixels = 1 } = this.facts.smallestImage ?? {};
    const longest = Math.max(width, height);
    const isLarge = longest > limits.sideAmongMany;
    if (this.facts.images === 'nowhere') return 'this agent takes no images';
    if (!limits.formats.some((format) => format === type)) return `this agent takes no ${type.toUpperCase()}`;
    if (longest > limits.side || width * height > MOST_PIXELS) return `${width}×${height} is too large`;
    if (Math.min(width, height) < side || width * height < pixels) return `${width}×${height} is too small`;
    if (data.length > limits.imageBytes) return 'its file is too large';
    this.isFull ||= data.length > this.bytes;
    if (this.isFull || (isLarge && this.count + 1 >= MANY_IMAGES)) return 'newer images leave no room for it';
    this.bytes -= data.length;
    this.#hasLarge ||= isLarge;
    this.isFull = ++this.count + 1 >= Math.min(limits.count, this.#hasLarge ? MANY_IMAGES : Infinity);
    return undefined;
  }
}

export const holdsImage = (block: Block) =>
  isImage(block) || (block.type === 'tool_result' && resultImages(block).length > 0);

const mapFromEnd = <T, U>(list: readonly T[], change: (item: T) => U) => [...list].reverse().map(change).reverse();

/** Changes each live image, newest first. */
export function mapImages(messages: readonly Message[], change: (image: ImageBlock) => Part): Message[] {
  const changeBlock = <T extends Block>(block: T): T | Part =>
    isImage(block)
      ? change(block)
      : block.type === 'tool_result' && holdsImage(block)
        ? { ...block, content: mapFromEnd(partsOf(block), changeBlock) }
        : block;
  return mapFromEnd(messages, (message) =>
    message.archived || !message.content.some(holdsImage)
      ? message
      : { ...message, content: mapFromEnd(message.content, changeBlock) },
  );
}

/** Keeps the newest images that the target takes, each with the type that its bytes have. A few words stand for any other. */
export function limitImages(messages: readonly Message[], facts: TargetFacts, notes: Notes): Message[] {
  const room = new ImageRoom(facts);
  return mapImages(messages, (image) => {
    const picture = pictureOf(image);
    const refusal = picture ? room.add(picture) : 'it is not a PNG, JPEG, GIF or WebP';
    if (refusal || !picture) {
      notes.add('image_dropped');
      return injectedBlock(`[An image was left out: ${refusal}.]`);
    }
    const type = `image/${picture.type}`;
    const block = imageBlock(type, picture.data);
    return type === image.source.media_type ? block : notes.about(block, 'image_relabelled');
  });
}
