import type { Transcript } from '../../schemas';
import { resultText, textOf } from '../kit/blocks';
import { promptParts, responsePart } from '../kit/gemini/parts';
import { uuidSequence } from '../kit/ids';
import { stepsWithRepliesJoined } from '../kit/joining';
import { jsonLine } from '../kit/jsonl';
import type { Exchange, Step } from '../kit/steps';
import { risingClock } from '../kit/time';
import { nativeCall } from './tools';

/** The version whose records these are modelled on. */
const VERSION = '0.24.4';

/** The calls of a step share one record: of calls in separate ones, the agent loses the first result. */
function stepRecord({ role, content, exchanges }: Step, cwd: string | undefined): object {
  if (role === 'user') return { type: 'user', provenance: 'real_user', message: { role, parts: promptParts(content) } };
  const text = textOf(content, '\n\n');
  const calls = exchanges.map(({ call }): object => {
    const { name, input } = nativeCall(call.tool, cwd);
    return { functionCall: { id: call.id, name, args: input } };
  });
  const parts = text === '' ? calls : [{ text }, ...calls];
  return { type: 'assistant', provenance: 'assistant_output', message: { role: 'model', parts } };
}

function resultRecord(exchange: Exchange): object {
  const { call, result } = exchange;
  const { name } = nativeCall(call.tool);
  return {
    type: 'tool_result',
    provenance: 'tool_result',
    message: { role: 'user', parts: [responsePart(exchange, name)] },
    toolCallResult: {
      callId: call.id,
      status: result.is_error ? 'error' : 'success',
      resultDisplay: name === 'read_file' && !result.is_error ? '' : resultText(result),
    },
  };
}

export function* writeQwen({ meta, messages }: Transcript): Generator<string> {
  const nextId = uuidSequence(meta.id);
  const clock = risingClock();
  // A first record without `cwd` breaks the agent's list for the whole project.
  const envelope = { sessionId: meta.id, cwd: meta.cwd ?? '', version: VERSION, gitBranch: meta.git_branch };
  let uuid: string | null = null;
  function line(time: string, record: object): string {
    const parentUuid = uuid;
    uuid = nextId();
    return jsonLine({ uuid, parentUuid, ...envelope, timestamp: new Date(clock(time)).toISOString(), ...record });
  }

  for (const step of stepsWithRepliesJoined(messages)) {
    yield line(step.timestamp, stepRecord(step, meta.cwd));
    for (const exchange of step.exchanges) yield line(step.answeredAt, resultRecord(exchange));
  }
  const systemPayload = { customTitle: meta.title, titleSource: 'manual' };
  if (meta.title)
    yield line(meta.timestamp, { type: 'system', provenance: 'system', subtype: 'custom_title', systemPayload });
}
