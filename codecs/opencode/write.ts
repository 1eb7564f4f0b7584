import type { Transcript } from '../../schemas';
import type { WriteContext } from '../codec';
import { TxcriptError } from '../kit/errors';
import { lineSafeJson } from '../kit/jsonl';
import { toSteps } from '../kit/steps';
import { titleOf } from '../kit/transcript';
import { recordIds } from './ids';
import type { Spelling, Writing } from './spelling';
import type { Dialect } from './tools';
import { V1 } from './write-v1';
import { V2 } from './write-v2';

const SPELLINGS: Record<Dialect, Spelling> = { v1: V1, v2: V2 };

export function dialectOf(name = 'v1'): Dialect {
  if (name === 'v1' || name === 'v2') return name;
  throw new TxcriptError('invalid_option', 'the dialect of OpenCode is "v1" or "v2"');
}

/** Version 1 sorts messages by time, and never answers a prompt that is older than the last reply. */
function steadyClock(now: string): (time: string) => number {
  const limit = Date.parse(now);
  let last = 0;
  return (time) => {
    last = Math.max(last, Math.min(Date.parse(time), limit));
    return last;
  };
}

export function* writeOpenCode({ meta, messages }: Transcript, context: WriteContext): Generator<string> {
  const spelling = SPELLINGS[dialectOf(context.dialect)];
  const timeOf = (time: string) => steadyClock(context.now)(time);
  const created = timeOf(meta.timestamp);
  const time = { created, updated: Math.max(created, timeOf(messages.at(-1)?.timestamp ?? meta.timestamp)) };
  const title = titleOf({ meta, messages });
  const writing: Writing = {
    ...context,
    sessionID: meta.id,
    cwd: meta.cwd ?? '',
    nextId: recordIds(meta.id),
    clock: steadyClock(context.now),
  };

  yield `{"info":${lineSafeJson({ id: meta.id, projectID: 'global', title, time, ...spelling.session(writing) })},"messages":[`;
  let separator = '\n';
  for (const message of spelling.messages(toSteps(messages), writing)) {
    yield separator + lineSafeJson(message);
    separator = ',\n';
  }
  yield '\n]}\n';
}
