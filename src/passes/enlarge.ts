import { type BitDepth, convertIndexedToRgb, decode, encode, type PngDataArray } from 'fast-png';
import { imageDimensionsFromData } from 'image-dimensions';
import { decode as decodeJpeg } from 'jpeg-js';
import type { TargetFacts } from '../../codecs/codec';
import { imageBlock, isImage, partsOf, resultImages } from '../../codecs/kit/blocks';
import type { Notes } from '../../codecs/kit/notes';
import type { Block, ImageBlock, Transcript } from '../../schemas';

type Floor = NonNullable<TargetFacts['smallestImage']>;

/** No image that is small in pixels is longer, and so none can inflate to much. */
const LONGEST_BASE64 = 16 * 1024;
const LONGEST_SIDE = 2000;

function samplesOf(bytes: Uint8Array, type: string | undefined): { source: PngDataArray; depth: BitDepth } | undefined {
  if (type === 'jpeg') return { source: decodeJpeg(bytes, { useTArray: true }).data, depth: 8 };
  const png = type === 'png' ? decode(bytes) : undefined;
  if (png?.palette) return { source: convertIndexedToRgb(png), depth: 8 };
  return png && png.depth >= 8 ? { source: png.data, depth: png.depth } : undefined;
}

/** A PNG with each pixel of the image as a square, if that lifts it to the floor. */
function scaledPng(bytes: Uint8Array, { side, pixels }: Floor): Uint8Array | undefined {
  const { width = 0, height = 0, type } = imageDimensionsFromData(bytes) ?? {};
  const scale = Math.ceil(Math.max(side / Math.min(width, height), Math.sqrt(pixels / (width * height))));
  const samples = scale > 1 && Math.max(width, height) * scale <= LONGEST_SIDE && samplesOf(bytes, type);
  if (!samples) return undefined;
  const { source, depth } = samples;
  const channels = source.length / (width * height);
  const data = new (depth === 16 ? Uint16Array : Uint8Array)(source.length * scale * scale);
  for (let pixel = 0; pixel < data.length / channels; pixel++) {
    const [x, y] = [Math.floor(pixel / scale) % width, Math.floor(pixel / (width * scale * scale))];
    const from = (y * width + x) * channels;
    data.set(source.subarray(from, from + channels), pixel * channels);
  }
  return encode({ width: width * scale, height: height * scale, data, depth, channels });
}

function enlarged(image: ImageBlock, floor: Floor, notes: Notes): ImageBlock {
  if (image.source.data.length > LONGEST_BASE64) return image;
  try {
    const bytes = scaledPng(
      Uint8Array.from(atob(image.source.data), (byte) => byte.charCodeAt(0)),
      floor,
    );
    if (!bytes) return image;
    notes.add('image_enlarged');
    return imageBlock('image/png', btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')));
  } catch {
    // `adapt` says what is wrong with an image that cannot be decoded.
    return image;
  }
}

/**
 * Scales up the PNGs and JPEGs that a target would discard as too small. It needs image codecs, which the root export does
 * without, so only a save into a store runs it.
 */
export function enlarge(transcript: Transcript, floor: Floor, notes: Notes): Transcript {
  const change = (block: Block): Block => {
    if (isImage(block)) return enlarged(block, floor, notes);
    if (block.type !== 'tool_result' || resultImages(block).length === 0) return block;
    return { ...block, content: partsOf(block).map((part) => (isImage(part) ? enlarged(part, floor, notes) : part)) };
  };
  const messages = transcript.messages.map((message) =>
    message.archived ? message : { ...message, content: message.content.map(change) },
  );
  return { ...transcript, messages };
}
