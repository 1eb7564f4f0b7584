import { injectedBlock, resultText, textBlock, withResultText } from '../../codecs/kit/blocks';
import { mapChanged } from '../../codecs/kit/json';
import type { Block, Message, TextBlock, ToolResultBlock } from '../../schemas';

/** The words that the passes put in where a target has no other way to say something. */
export const MARKERS = {
  unknown: '[The outcome of this call is unknown. Check whether it took effect before relying on it.]',
  running: '[Still running when this was recorded.]',
  failed: '[This call failed.]',
  exitCode: (code: number) => `[Exit code ${code}]`,
  summary: '[Summary of the earlier conversation]',
  opening: '[This conversation was moved here from another session, and starts with a reply.]',
  closing: '[The session was moved here before this turn had its reply.]',
  reasoning: (text: string) => `<earlier_reasoning>\n${text}\n</earlier_reasoning>`,
} as const;

const OUTCOMES: [marker: string, outcome: Partial<ToolResultBlock>][] = [
  [MARKERS.unknown, { status: 'unknown', is_error: undefined }],
  [MARKERS.running, { status: 'running' }],
  [MARKERS.failed, { is_error: true }],
];
const EXIT_CODE = /^\[Exit code (-?\d{1,10})\]/;
const REASONING = /^<earlier_reasoning>\n([\s\S]*?)\n<\/earlier_reasoning>\s*/;

function restoreResult(result: ToolResultBlock): ToolResultBlock {
  const text = typeof result.content === 'string' || Array.isArray(result.content) ? resultText(result) : '';
  if (!text.startsWith('[')) return result;
  const [coded, code] = EXIT_CODE.exec(text) ?? [];
  const found = coded
    ? ([coded, { exit_code: Number(code), is_error: true }] as const)
    : OUTCOMES.find(([marker]) => text.startsWith(marker));
  return found ? withResultText({ ...result, ...found[1] }, text.slice(found[0].length + 1)) : result;
}

function restoreReasoning(block: TextBlock): Block[] {
  const blocks: Block[] = [];
  let rest = block.text;
  for (let found = REASONING.exec(rest); found; found = REASONING.exec(rest)) {
    blocks.push({ type: 'thinking', text: found[1] ?? '' });
    rest = rest.slice(found[0].length);
  }
  return rest === '' && blocks.length > 0 ? blocks : [...blocks, textBlock(rest)];
}

const holdsReasoning = (block: Block): block is TextBlock =>
  block.type === 'text' && block.text.startsWith('<earlier_reasoning>');

function restoreMessage(message: Message): Message {
  const [first, ...rest] = message.content;
  if (message.role === 'assistant') {
    if (!message.content.some(holdsReasoning)) return message;
    return {
      ...message,
      content: message.content.flatMap((block) => (holdsReasoning(block) ? restoreReasoning(block) : block)),
    };
  }
  if (first?.type === 'text' && first.text.startsWith(MARKERS.summary)) {
    return { ...message, summary: true, content: [textBlock(first.text.slice(MARKERS.summary.length + 1)), ...rest] };
  }
  if (first?.type === 'text' && first.text === MARKERS.opening)
    return { ...message, content: [injectedBlock(first.text), ...rest] };
  const content = mapChanged(message.content, (block) => (block.type === 'tool_result' ? restoreResult(block) : block));
  return content === message.content ? message : { ...message, content };
}

const isFiller = ({ content: [only, second] }: Message) =>
  only?.type === 'text' && !second && (only.text === MARKERS.opening || only.text === MARKERS.closing);

/** Reads our own markers back, so that a session moved twice means what it meant at first. */
export const restoreMarkers = (messages: Message[]): Message[] =>
  messages.filter((message) => !isFiller(message)).map(restoreMessage);
