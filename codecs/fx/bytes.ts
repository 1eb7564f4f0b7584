import { asObject, asString } from '../kit/json';
import { decodeText } from '../kit/text';

const encoder = new TextEncoder();
const SLICE = 8192;

export const byteLength = (text: string) => encoder.encode(text).length;

/** The longest start of a text that takes at most so many bytes. */
export const withinBytes = (text: string, bytes: number) =>
  text.slice(0, encoder.encodeInto(text, new Uint8Array(bytes)).read);

/** Whatever `atob` would throw at is left out. */
export function fromBase64(text: string): Uint8Array {
  const digits = text.replace(/[^A-Za-z0-9+/]/g, '');
  const binary = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

export function toBase64(bytes: Uint8Array): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += SLICE) binary += String.fromCharCode(...bytes.subarray(at, at + SLICE));
  return btoa(binary);
}

/** fx stores a text that is not UTF-8 as base64. */
export function storedText(value: unknown): string | undefined {
  const { encoding, data } = asObject(value);
  return encoding === 'base64' && typeof data === 'string' ? decodeText(fromBase64(data)) : asString(value);
}
