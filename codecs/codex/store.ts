import { join } from 'pathe';
import type { JsonObject } from '../../schemas';
import { messageOf, TxcriptError } from '../kit/errors';
import { readTextIfPresent } from '../kit/files';
import { asObject, asString, asText } from '../kit/json';
import { jsonLine } from '../kit/jsonl';
import { describeEach, describeLineFile } from '../kit/listing';
import { oneLine } from '../kit/text';
import type { Host, SaveStep, Store } from '../store';
import { codex } from './index';
import { ThreadLoader } from './load';
import { addToPicker } from './picker';
import { headerOf, isSubagent } from './records';
import { readTitles, rolloutsIn, sessionFolders, TITLE_INDEX } from './rollouts';

const root = (host: Host) => host.env('CODEX_HOME') ?? join(host.home, '.codex');

/** Codex refuses, or worse sends to OpenAI, a session that is not stamped with the user's own provider. */
async function configuredProvider(host: Host): Promise<string | undefined> {
  const path = join(root(host), 'config.toml');
  const text = await readTextIfPresent(host, path);
  if (text === undefined) return undefined;
  const { parse } = await import('smol-toml');
  try {
    const config = parse(text, { integersAsBigInt: 'asNeeded' });
    const profile = asObject(asObject(config.profiles)[asString(config.profile) ?? '']);
    return asText(profile.model_provider ?? config.model_provider);
  } catch (error) {
    // Past its first line, the parser's message quotes the file, which may hold keys.
    throw new TxcriptError(
      'unreadable',
      `cannot tell your Codex provider from ${path}: ${messageOf(error).split('\n')[0]}`,
    );
  }
}

/** Codex names folders and files by local time. */
function rolloutPath(home: string, id: string, timestamp: string): string {
  const time = new Date(timestamp);
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
  return join(home, 'sessions', ...local.slice(0, 10).split('-'), `rollout-${local.replaceAll(':', '-')}-${id}.jsonl`);
}

const isListed = ([first]: JsonObject[]) => !isSubagent(headerOf(first));

export const codexStore: Store = {
  codec: codex,
  root,
  isListed,
  async list(host, warn) {
    const titles = await readTitles(host, root(host));
    const rollouts = await rolloutsIn(host, sessionFolders(root(host)));
    const newest = new Map(rollouts.map((rollout) => [rollout.threadId, rollout]));
    const oldest = new Map(rollouts.toReversed().map(({ threadId, path }) => [threadId, path]));
    return describeEach(newest.values(), warn, async ({ path, threadId }) => {
      const session = await describeLineFile(host, path, codex, isListed);
      if (!session) return undefined;
      const id = session.id || threadId;
      // A thread that was reverted has its first prompt in its first file.
      const start = oldest.get(threadId) ?? path;
      const title =
        titles.get(id) ?? (start === path ? undefined : (await describeLineFile(host, start, codex))?.title);
      // Only version 0.20, whose files today's Codex cannot open, records no directory.
      const dormant = path.includes('/archived_sessions/') || session.cwd === undefined;
      return { ...session, id, ...(title && { title: oneLine(title, 200) }), ...(dormant && { dormant }) };
    });
  },
  load: (host, { path }, context) => new ThreadLoader(host, path, root(host)).load(context),
  files: async (host, { path }) =>
    (await new ThreadLoader(host, path, root(host)).lineage()).parts.map((part) => part.path),
  probe: async (host) => ({ provider: await configuredProvider(host) }),
  async save(host, { transcript: { meta }, text, now, root: out }) {
    const home = out ?? root(host);
    const path = rolloutPath(home, meta.id, meta.timestamp);
    const title = meta.title ?? 'Imported session';
    const steps: SaveStep[] = [
      { kind: 'file', path, content: text },
      {
        kind: 'append',
        path: join(home, TITLE_INDEX),
        text: jsonLine({ id: meta.id, thread_name: title, updated_at: now }),
      },
    ];
    return { path, steps: out ? steps : [...steps, addToPicker(meta.id, title)] };
  },
  launch: () => ['codex', 'resume', '{id}'],
  prompt: () => ['codex', '{prompt}'],
};
