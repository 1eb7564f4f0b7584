import type { Transcript } from '../../schemas';
import { loadSession } from '../../src/sessions/load';
import { resolveSession } from '../../src/sessions/resolve';
import { hostAt } from './scratch';

/** Loads what an id, a title or a path names in a scratch home. */
export async function loadRef(home: string, ref: string) {
  const host = hostAt(home);
  return loadSession(host, (await resolveSession(host, ref)).session);
}

const blocksOf = ({ messages }: Transcript) => messages.flatMap(({ content }) => content);

export const toolsOf = (transcript: Transcript) =>
  blocksOf(transcript).flatMap((block) => (block.type === 'tool_use' ? block.tool : []));

export const resultsOf = (transcript: Transcript) =>
  blocksOf(transcript).filter((block) => block.type === 'tool_result');
