import { imageDimensionsFromData } from 'image-dimensions';
import type { TargetFacts } from '../../codecs/codec';
import { imageBlock, injectedBlock, type Part } from '../../codecs/kit/blocks';
import type { Notes } from '../../codecs/kit/notes';
import type { ImageBlock } from '../../schemas';

// The limits of Anthropic's API, the strictest of those that targets use. One bad image ends a session for good.
const FORMATS = new Set(['png', 'jpeg', 'gif', 'webp']);
const LONGEST_BASE64 = 5 * 1024 * 1024;
const LONGEST_SIDE = 8000;
const MANY_IMAGES = 20;
const LONGEST_SIDE_AMONG_MANY = 2000;

const NOT_BASE64 = /[^A-Za-z0-9+/=]/;

/** A JPEG's size can stand behind a large thumbnail, so the head that is decoded grows until it is found. */
function inspect(data: string): { width: number; height: number; type: string } | undefined {
  try {
    for (let length = 128; ; length *= 32) {
      const found = imageDimensionsFromData(Uint8Array.from(atob(data.slice(0, length)), (byte) => byte.charCodeAt(0)));
      if (found || length >= data.length || !data.startsWith('/9j/')) return found;
    }
  } catch {
    return undefined;
  }
}

/** Bare, padded base64, from what people also write: a data URL, wrapped lines or the URL-safe alphabet. */
function bareBase64(data: string): string {
  const bare = NOT_BASE64.test(data)
    ? data
        .replace(/^data:[^,]*,|\s/g, '')
        .replaceAll('-', '+')
        .replaceAll('_', '/')
    : data;
  return bare.padEnd(Math.ceil(bare.length / 4) * 4, '=');
}

function check({ source }: ImageBlock, facts: TargetFacts, total: number): ImageBlock | string {
  if (facts.images === 'nowhere') return 'this agent takes no images';
  const data = bareBase64(source.data);
  if (data.length > LONGEST_BASE64) return 'it is over 5 MB';
  const picture = /^[A-Za-z0-9+/]+={0,2}$/.test(data) ? inspect(data) : undefined;
  if (!picture || !FORMATS.has(picture.type)) return 'it is not a PNG, JPEG, GIF or WebP';
  const { width, height, type } = picture;
  const { side = 1, pixels = 1 } = facts.smallestImage ?? {};
  if (Math.max(width, height) > (total > MANY_IMAGES ? LONGEST_SIDE_AMONG_MANY : LONGEST_SIDE))
    return `${width}×${height} is too large`;
  if (Math.min(width, height) < side || width * height < pixels) return `${width}×${height} is too small`;
  return imageBlock(`image/${type}`, data);
}

/** The image as the target takes it, with the type that its bytes have, or else a few words in its place. */
export function acceptedImage(image: ImageBlock, facts: TargetFacts, total: number, notes: Notes): Part {
  const checked = check(image, facts, total);
  if (typeof checked === 'string') {
    notes.add('image_dropped');
    return injectedBlock(`[An image was left out: ${checked}.]`);
  }
  if (checked.source.media_type !== image.source.media_type) notes.add('image_relabelled');
  return checked;
}
