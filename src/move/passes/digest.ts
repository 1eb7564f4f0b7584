import { injectedBlock } from '../../../codecs/kit/model/blocks';
import { filesChanged, interpretCall } from '../../../codecs/kit/model/calls';
import { outcomeOf } from '../../../codecs/kit/model/outcome';
import { isRequest, requestText } from '../../../codecs/kit/model/requests';
import { oneLine } from '../../../codecs/kit/values/text';
import type { Block } from '../../../schemas';
import type { Piece } from './pieces';
import { textTokens } from './text-tokens';

const OPENING = /^\[(\d+) earlier messages were left out to fit the context window, and in all (\d+) tool calls\.\]/;
const REQUESTS = '\nThe latest requests among them:';
const FILES = '\nFiles that those calls changed:';
/** What the opening, the headings and the label take. */
const SHORTEST_DIGEST = 80;
const LONGEST_DIGEST = 2500;

export const digestTokens = (budget: number) => SHORTEST_DIGEST + Math.min(LONGEST_DIGEST, Math.floor(budget / 20));

/** The digest of an earlier move, if the block is one. */
export const digestIn = (block: Block | undefined) =>
  block?.type === 'text' && block.injected ? OPENING.exec(block.text) : null;

/** A heading and as many of the last lines as fit. */
function section(heading: string, lines: string[], tokens: number): string {
  const kept: string[] = [];
  for (let at = lines.length - 1, left = tokens; at >= 0; at--) {
    const line = `\n- ${oneLine(lines[at] as string, 160)}`;
    left -= textTokens(line) + 2;
    if (left < 0) break;
    kept.unshift(line);
  }
  return kept.length > 0 ? heading + kept.join('') : '';
}

/**
 * Tells the model, in at most `tokens`, how much it will not get, and what was asked and changed there. It takes in
 * the digests of earlier moves that are among the pieces.
 */
export function digestOf(dropped: readonly Piece[], messages: number, tokens: number): Block {
  let [messageCount, callCount] = [messages, 0];
  const [requests, files]: [string[], string[]] = [[], []];
  for (const { step, original } of dropped) {
    const [block, result] = original;
    const earlier = digestIn(block);
    if (earlier) {
      messageCount += Number(earlier[1]);
      callCount += Number(earlier[2]);
      const [asked = '', changed = ''] = earlier.input.split(FILES);
      requests.push(...asked.split('\n- ').slice(1));
      files.push(...changed.split('\n- ').slice(1));
    } else if (block?.type === 'tool_use') {
      callCount++;
      if (result?.type === 'tool_result' && outcomeOf(result) === 'ok')
        files.push(...filesChanged(interpretCall(block.tool)));
    } else if (isRequest(step) && block === step.content.find((typed) => requestText({ content: [typed] })))
      requests.push(requestText(step));
  }
  const room = tokens - SHORTEST_DIGEST;
  const asked = section(REQUESTS, requests, room * 0.7);
  return injectedBlock(
    `[${messageCount} earlier messages were left out to fit the context window, and in all ${callCount} tool calls.]` +
      asked +
      section(FILES, [...new Set(files)], room - textTokens(asked)),
  );
}
