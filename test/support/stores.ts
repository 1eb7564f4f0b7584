import type { Host } from '../../codecs/store';
import type { Transcript } from '../../src';
import { listSessions } from '../../src/sessions/list';
import { loadSession } from '../../src/sessions/load';
import { hostAt, scratchHome } from './scratch';

/** The newest session of a host, with its side files. */
export async function loadNewest(host: Host) {
  const [session] = await listSessions(host);
  if (!session) throw new Error('no session is listed');
  return loadSession(host, session);
}

/** The transcript of a recording, named `harness/scenario`. */
export const loadRecording = async (name: string) => (await loadNewest(hostAt(scratchHome(name)))).transcript;

const blocksOf = ({ messages }: Transcript) => messages.flatMap(({ content }) => content);

export const toolsOf = (transcript: Transcript) =>
  blocksOf(transcript).flatMap((block) => (block.type === 'tool_use' ? block.tool : []));

export const resultsOf = (transcript: Transcript) =>
  blocksOf(transcript).filter((block) => block.type === 'tool_result');
