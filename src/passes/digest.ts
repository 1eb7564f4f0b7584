import { injectedBlock, isRequest, requestText } from '../../codecs/kit/blocks';
import { filesChanged, understand } from '../../codecs/kit/calls';
import { type Step, userStep } from '../../codecs/kit/steps';
import { oneLine } from '../../codecs/kit/text';
import { textTokens } from './tokens';

/** As many of the last lines as fit. */
function latestWithin(lines: string[], tokens: number): string[] {
  let left = tokens;
  const start = lines.findLastIndex((line) => {
    left -= textTokens(line) + 1;
    return left < 0;
  });
  return lines.slice(start + 1);
}

const section = (heading: string, lines: string[]) => (lines.length > 0 ? [heading, ...lines] : []);

export const messageCount = (steps: readonly Step[]) =>
  steps.length + steps.filter(({ exchanges }) => exchanges.length > 0).length;

/** Tells the model, in about `tokens`, what was asked and what was changed in steps that it will not get. */
export function digestOf(dropped: readonly Step[], tokens: number, timestamp: string): Step {
  const opening = `[${messageCount(dropped)} earlier messages were left out here to fit the context window.]`;
  const room = tokens - textTokens(opening) - 40;
  const succeeded = dropped.flatMap(({ exchanges }) => exchanges.filter(({ result }) => !result.is_error));
  const files = [...new Set(succeeded.flatMap(({ call }) => filesChanged(understand(call.tool))))];
  const requests = dropped.filter(isRequest).map((step) => `- ${oneLine(requestText(step), 160)}`);
  const lines = [
    opening,
    ...section('The latest requests among them:', latestWithin(requests, room * 0.7)),
    ...section(
      'Files changed in them:',
      latestWithin(
        files.map((file) => `- ${oneLine(file, 160)}`),
        room * 0.3,
      ),
    ),
  ];
  return userStep([injectedBlock(lines.join('\n'))], timestamp);
}
