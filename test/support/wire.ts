import { createHash } from 'node:crypto';

// Protobuf by field numbers, so that tests state the bytes without the project's own schemas.

function varint(value: number): Buffer {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

function field(id: number, value: unknown): Buffer[] {
  if (Array.isArray(value)) return value.flatMap((item) => field(id, item));
  if (typeof value === 'number') return [varint(id * 8), varint(value)];
  const bytes = typeof value === 'string' || value instanceof Uint8Array ? Buffer.from(value) : wire(value as object);
  return [varint(id * 8 + 2), varint(bytes.length), bytes];
}

export const wire = (fields: object): Buffer =>
  Buffer.concat(Object.entries(fields).flatMap(([id, value]) => field(Number(id), value)));

/** Cursor's blobs: each function stores one, and returns the reference to it. */
export function blobTable() {
  const rows: { id: string; data: string }[] = [];
  function add(bytes: Buffer): Buffer {
    const reference = createHash('sha256').update(bytes).digest();
    rows.push({ id: reference.toString('hex'), data: bytes.toString('hex') });
    return reference;
  }
  return {
    rows,
    add,
    node: (fields: object) => add(wire(fields)),
    json: (role: string, content: unknown, more = {}) => add(Buffer.from(JSON.stringify({ role, content, ...more }))),
  };
}

/** Repeatable bytes that mean nothing. */
export const noise = (seed: number, length: number) =>
  createHash('shake256', { outputLength: length }).update(String(seed)).digest();
