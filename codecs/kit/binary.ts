import { hexToBytes } from '@noble/hashes/utils.js';
import protobuf from 'protobufjs/minimal.js';

export { bytesToHex as toHex, utf8ToBytes as encodeText } from '@noble/hashes/utils.js';

const { base64 } = protobuf.util;

/** Undefined for anything but hex digits. */
export function fromHex(text: unknown): Uint8Array | undefined {
  try {
    return typeof text === 'string' ? hexToBytes(text) : undefined;
  } catch {
    return undefined;
  }
}

/** A cell's bytes: a blob in a database, or hex in session text. */
export const asBytes = (value: unknown) => (value instanceof Uint8Array ? value : fromHex(value));

export const toBase64 = (bytes: Uint8Array) => base64.encode(bytes, 0, bytes.length);

/** Undefined if the text is not base64. */
export function fromBase64(text: string): Uint8Array | undefined {
  const bytes = new Uint8Array(base64.length(text));
  try {
    base64.decode(text, bytes, 0);
    return bytes;
  } catch {
    return undefined;
  }
}
