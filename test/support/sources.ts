import type { Host } from '../../codecs/store';
import type { Transcript } from '../../schemas';
import { listSessions, type Warning } from '../../src/sessions/list';
import { loadSession } from '../../src/sessions/load';

/** Every call's tool, in order. */
export const toolsIn = ({ messages }: Transcript) =>
  messages.flatMap(({ content }) => content.flatMap((block) => (block.type === 'tool_use' ? block.tool : [])));

/** Lists one harness's sessions and loads each. */
export async function listAndLoad(host: Host, from: string) {
  const warnings: Warning[] = [];
  const sessions = await listSessions(host, { from, onWarning: (warning) => warnings.push(warning) });
  const loaded = await Promise.all(sessions.map((session) => loadSession(host, session)));
  return { sessions, warnings, transcripts: loaded.map(({ transcript }) => transcript) };
}
