import type { Block, Message, Transcript } from '../../schemas';
import { stringifySorted } from '../kit/json';
import { millisecondTime, shortestTime } from '../kit/time';
import { untypeCall } from '../kit/tools';

function spellBlock(block: Block): object {
  if (block.type === 'tool_result') return { ...block, is_error: block.is_error || undefined };
  if (block.type !== 'tool_use') return block;
  const { tool, ...call } = block;
  return { ...call, ...untypeCall(tool) };
}

function spellContent(content: Block[]): string | object[] | undefined {
  const [first] = content;
  if (content.length === 1 && first?.type === 'text' && !first.injected) return first.text;
  return first && content.map(spellBlock);
}

const spellMessage = (message: Message) => ({
  ...message,
  content: spellContent(message.content),
  timestamp: shortestTime(message.timestamp),
});

const spellDocument = ({ meta, messages, branches, subagents }: Transcript): object => ({
  ...meta,
  id: meta.id || undefined,
  timestamp: millisecondTime(meta.timestamp),
  messages: messages.map(spellMessage),
  branches: branches?.map((branch) => ({ ...branch, messages: branch.messages.map(spellMessage) })),
  subagents: subagents?.map((subagent) => ({ ...subagent, transcript: spellDocument(subagent.transcript) })),
});

/** Yields the messages one by one, so that a document may be longer than any one string. */
export function* writeSimple(transcript: Transcript): Generator<string> {
  const frame = stringifySorted(spellDocument({ ...transcript, messages: [] }), 2);
  const opening = '\n  "messages": [';
  const gap = frame.indexOf(opening) + opening.length;
  yield frame.slice(0, gap);
  for (const [index, message] of transcript.messages.entries()) {
    const spelled = stringifySorted(spellMessage(message), 2).replaceAll('\n', '\n    ');
    yield `${index > 0 ? ',' : ''}\n    ${spelled}`;
  }
  yield `${transcript.messages.length > 0 ? '\n  ' : ''}${frame.slice(gap)}\n`;
}
