// Records of a Codex rollout.
import { read } from '../../src';
import { jsonl, NOW, outline } from './build';
import { writeFile } from './scratch';

export const header = { type: 'session_meta', payload: { id: 't', cwd: '/home/dev/shop' } };
export const item = (payload) => ({ type: 'response_item', payload });
export const event = (payload) => ({ type: 'event_msg', payload });

/** Recent versions label each part with its kind. */
export const message = (role, text, kind?) => ({
  type: 'message',
  role,
  content: [{ type: 'input_text', text }],
  internal_chat_message_metadata_passthrough: kind && { content_item_kinds: [kind] },
});

export const readRecords = (...records) => read(jsonl(header, ...records), 'codex');
export const outlineOf = (...records) => outline(readRecords(...records).transcript);

/** A zstd frame of stored blocks, which needs no compressor. By default no word stands whole in one. */
export function zstd(bytes, length = 5) {
  const pieces = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, length > 1024 ? 7 << 3 : 0])];
  for (let at = 0; at < bytes.length; at += length) {
    const [header, block] = [Buffer.alloc(3), bytes.subarray(at, at + length)];
    header.writeUIntLE(block.length * 8 + Number(at + length >= bytes.length), 0, 3);
    pieces.push(header, block);
  }
  return Buffer.concat(pieces);
}

/** Writes a fork and its base, which goes on with the records that are `left`. Gives the fork's path. */
export function writeFork(home, inherited, own, { left = [], isCompressed = false } = {}) {
  const [baseId, id] = [1, 2].map((digit) => `${digit}1111111-2222-4333-8444-555555555555`);
  const nameOf = (id) => `rollout-2026-01-01T00-00-00-${id}.jsonl`;
  const start = (more) => ({ ...header, payload: { ...header.payload, timestamp: NOW, ...more } });
  const lines = (records, first) => jsonl(...records.map((record, at) => ({ ...record, ordinal: first + at })));
  const [shared, count] = [lines([start({ id: baseId }), ...inherited], 0), inherited.length + 1];
  const base = Buffer.from(shared + (left.length > 0 ? lines(left, count) : ''));
  writeFile(home, nameOf(baseId) + (isCompressed ? '.zst' : ''), isCompressed ? zstd(base) : base);
  const history_base = { thread_id: baseId, end_ordinal_exclusive: count, end_byte_offset: Buffer.byteLength(shared) };
  return writeFile(home, nameOf(id), lines([start({ id, history_base }), ...own], count));
}
