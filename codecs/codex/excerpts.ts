import type { JsonObject } from '../../schemas';
import type { Excerpts, LogPart } from '../kit/contracts/excerpts';
import { fieldSpellings } from '../kit/stores/word-search';
import { asCount, asObject } from '../kit/values/json';
import { RolloutReader } from './read';
import { startsTurn } from './rewrites';
import { readHeader } from './rollouts';

const ROLLBACK = '"thread_rolled_back"';

function turnsUndone({ payload }: JsonObject): number {
  const { type, num_turns } = asObject(payload);
  return (type === 'thread_rolled_back' && asCount(num_turns)) || 0;
}

export const excerpts: Excerpts = {
  /** A fork or a revert says where it leaves its base, which may go on. */
  async logs(host, parts) {
    const logs: LogPart[] = [];
    for (const path of parts) {
      const base = logs.at(-1);
      if (base) base.end = asCount(asObject((await readHeader(host, path)).history_base).end_byte_offset);
      logs.push({ path });
    }
    return logs;
  },
  /** A rollback past a compaction counts prompts from before it, which a stretch may lack. */
  fold(context) {
    const reader = new RolloutReader(context);
    let compactedAt = 0;
    const turns = () => reader.finish().messages.filter((one) => (one.line ?? 0) > compactedAt && startsTurn(one));
    return {
      skips: reader.skips,
      add(record, line) {
        if (record.type === 'compacted') compactedAt = line;
        if (turnsUndone(record) > 0 && turnsUndone(record) > turns().length) context.notes.at('broken_chain', line);
        reader.add(record, line);
      },
      finish: () => reader.finish(),
    };
  },
  outline: [
    ...fieldSpellings('role', 'user'),
    '"agent_message"',
    '"inter_agent_communication"',
    '"compacted"',
    ROLLBACK,
  ],
  /** Events only repeat the items for the screen. */
  inView(record) {
    const { encrypted_content, internal_chat_message_metadata_passthrough, ...item } = asObject(
      record.payload ?? record,
    );
    return record.type === 'event_msg' ? {} : item;
  },
  rewinds(_opening, _request, requests) {
    let undone = 0;
    return {
      words: [ROLLBACK],
      mayUndo(record) {
        undone += turnsUndone(record);
        return undone >= requests;
      },
    };
  },
};
