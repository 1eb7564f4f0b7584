import protobuf from 'protobufjs/minimal.js';
import type { Json, JsonObject } from '../../schemas';
import { asArray, asInteger, asObject } from '../kit/json';
import { asTime } from '../kit/time';

const [VARINT, BYTES] = [0, 2];

/** The fields of a message that are read, by number. The others, such as retrieved code, are skipped. */
export interface Shape {
  [field: number]: readonly [name: string, type?: 'number' | Shape, repeats?: 'many'];
}

function decodeFields(bytes: Uint8Array, shape: Shape): JsonObject {
  const reader = new protobuf.Reader(bytes);
  const message: JsonObject = {};
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    const [name, type, repeats] = shape[tag >>> 3] ?? [];
    if (!name || (tag & 7) !== (type === 'number' ? VARINT : BYTES)) {
      reader.skipType(tag & 7);
      continue;
    }
    const value: Json =
      type === 'number' ? reader.int32() : type ? decodeFields(reader.bytes(), type) : reader.string();
    const items = asArray(message[name]);
    if (repeats) items.push(value);
    message[name] = repeats ? items : value;
  }
  return message;
}

/** Undefined unless all of the bytes are a message. */
export function decode(bytes: Uint8Array, shape: Shape): JsonObject | undefined {
  try {
    return decodeFields(bytes, shape);
  } catch {
    return undefined;
  }
}

export const TIME: Shape = { 1: ['seconds', 'number'], 2: ['nanos', 'number'] };

export function timeOf(time: Json | undefined): string | undefined {
  const [seconds, nanos = 0] = [asInteger(asObject(time).seconds), asInteger(asObject(time).nanos)];
  return seconds ? asTime((seconds >>> 0) * 1000 + Math.floor(nanos / 1e6)) : undefined;
}
