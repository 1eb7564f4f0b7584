import type { ArtifactBlock, Block, TextBlock, ToolResultBlock, ToolUseBlock } from '../../../schemas';
import type { Notes } from '../contracts/notes';
import { injectedBlock, resultImages, resultText, textBlock } from './blocks';
import { outcomeOf } from './outcome';
import type { Pairing } from './pairing';
import { untypeCall } from './tools';

function resultAsText(label: string, result: ToolResultBlock): Block[] {
  const failure = outcomeOf(result) === 'failed' ? ', which failed' : '';
  return [injectedBlock(`[${label}${failure}]\n${resultText(result)}`), ...resultImages(result)];
}

/** No API has a place for a call that the user made. A command that the harness answered itself was no request. */
function userCallAsText({ tool }: ToolUseBlock, isAnswered: boolean): Block {
  if (tool.name === 'Command')
    return (isAnswered ? injectedBlock : textBlock)(tool.args ? `${tool.command} ${tool.args}` : tool.command);
  const { name, input } = untypeCall(tool);
  return injectedBlock(`[The user ran ${name}]\n${JSON.stringify(input)}`);
}

/** Words for a call that the user made, or a result that answers no call of the model's. Any other block stays. */
export function looseBlockAsText(block: Block, pairing: Pairing | undefined, notes: Notes): Block[] {
  if (block.type === 'tool_use')
    return [notes.about(userCallAsText(block, pairing?.result !== undefined), 'command_as_text')];
  if (block.type !== 'tool_result') return [block];
  if (pairing) return resultAsText(`Output of ${untypeCall(pairing.call.tool).name}`, block);
  notes.at('stray_result', block.line);
  return resultAsText('Result of an earlier tool call', block);
}

/** An artifact's name, with its text or its path. */
export function artifactAsText({ artifact: { name, source } }: ArtifactBlock, notes: Notes): TextBlock {
  const body = source.type === 'text' ? `\n${source.text}` : source.type === 'path' ? ` ${source.path}` : '';
  const block = injectedBlock(`[artifact: ${name}]${body}`);
  if (source.type === 'base64') notes.add('binary_dropped');
  else notes.about(block, 'artifact_as_text');
  return block;
}
