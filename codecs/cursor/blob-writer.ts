import { sha256 } from '@noble/hashes/sha2.js';
import { SERIALIZED_SLOT } from '../kit/formats/jsonl';
import { encode, type Schema } from '../kit/formats/protobuf';
import { concatBytes, toHex } from '../kit/values/bytes';
import { encodeText } from '../kit/values/text';

/** Collects blobs under their hashes, in the order that they were first added. */
export class BlobWriter {
  readonly rows = new Map<string, Uint8Array>();

  add(bytes: Uint8Array): Uint8Array {
    const reference = sha256(bytes);
    this.rows.set(toHex(reference), bytes);
    return reference;
  }

  /** An `output` goes wherever the value holds `OUTPUT_SLOT`, and is serialized and encoded only once. */
  json(value: object, output = ''): Uint8Array {
    const serialized = encodeText(JSON.stringify(output)).subarray(1, -1);
    const pieces = JSON.stringify(value).split(SERIALIZED_SLOT).map(encodeText);
    return this.add(concatBytes(pieces.flatMap((piece) => [serialized, piece]).slice(1)));
  }

  node<Message>(schema: Schema<Message>, message: NoInfer<Message>): Uint8Array {
    return this.add(encode(schema, message));
  }
}
