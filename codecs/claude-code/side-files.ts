import { basename, dirname, join } from 'pathe';
import type { Subagent, Transcript } from '../../schemas';
import type { ReadContext } from '../codec';
import { filesUnder, forEachFileRecord, isSafeName, readJsonIfPresent } from '../kit/files';
import { isUuid } from '../kit/ids';
import { asObject, asText, defined } from '../kit/json';
import { Notes } from '../kit/notes';
import { withSubagents } from '../kit/transcript';
import type { Host } from '../store';
import { ClaudeReader } from './read';

const AGENT_LOG = /^agent-(.+)\.jsonl$/;

/** The folder of side files that belongs to a log. */
export const sideFolder = (path: string) => path.replace(/\.jsonl$/, '');

export const sideTitle = async (host: Host, path: string) =>
  asText(asObject(await readJsonIfPresent(host, join(sideFolder(path), 'custom-title.json'))).customTitle);

async function readLog(host: Host, path: string, context: ReadContext) {
  const reader = new ClaudeReader(context);
  await forEachFileRecord(host, path, (record, line) => reader.add(record, line), context.notes);
  return { transcript: reader.finish(), subagentCalls: reader.subagentCalls };
}

/** In the session's own folder, or in version 2.0 beside the sessions, where only the parent's results name them. */
async function subagentLogs(host: Host, path: string, agentIds: Iterable<string>): Promise<string[]> {
  const own = await filesUnder(host, join(sideFolder(path), 'subagents'), 2);
  const logs = own.filter(({ name }) => AGENT_LOG.test(name)).map((entry) => entry.path);
  for (const id of agentIds) {
    const beside = join(dirname(path), `agent-${id}.jsonl`);
    if (isSafeName(id) && (await host.stat(beside))) logs.push(beside);
  }
  return logs.sort();
}

async function readSubagent(host: Host, path: string, calls: Map<string, string>, now: string): Promise<Subagent> {
  const id = AGENT_LOG.exec(basename(path))?.[1] ?? '';
  const { toolUseId, description } = asObject(await readJsonIfPresent(host, `${sideFolder(path)}.meta.json`));
  const { transcript } = await readLog(host, path, { now, notes: new Notes() });
  const meta = defined({ ...transcript.meta, id, title: asText(description) });
  return defined({ call_id: asText(toolUseId) ?? calls.get(id), transcript: { ...transcript, meta } });
}

/** Reads a log with its title and subagents. */
export async function loadClaudeLog(host: Host, path: string, context: ReadContext): Promise<Transcript> {
  const { transcript, subagentCalls } = await readLog(host, path, context);
  const name = basename(path, '.jsonl');
  // A fork's lines can still name the session that they were copied from; the file name is the id.
  if (isUuid(name)) transcript.meta.id = name;
  const title = await sideTitle(host, path);
  if (title) transcript.meta.title = title;

  const logs = await subagentLogs(host, path, subagentCalls.keys());
  if (context.liveOnly) {
    context.notes.add('subagents_left', logs.length);
    return transcript;
  }
  const subagents: Subagent[] = [];
  for (const log of logs) {
    await readSubagent(host, log, subagentCalls, context.now).then(
      (subagent) => subagents.push(subagent),
      () => context.notes.add('side_file'),
    );
  }
  subagents.sort((a, b) => a.transcript.meta.timestamp.localeCompare(b.transcript.meta.timestamp));
  return withSubagents(transcript, subagents);
}
