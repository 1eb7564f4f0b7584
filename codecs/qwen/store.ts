import { basename, dirname, join, resolve } from 'pathe';
import type { Subagent } from '../../schemas';
import type { ReadContext } from '../codec';
import { listGeminiSessions, loadGeminiSession } from '../gemini/store';
import { filesUnder, readJsonIfPresent, readSessionFile, readTextIfPresent } from '../kit/files';
import { asObject, asText, defined, parseJson, withoutComments } from '../kit/json';
import { describeEach, describeFolders, describeLineFile } from '../kit/listing';
import { withSubagentFiles } from '../kit/subagent-files';
import type { Host, SessionInfo, Store, Warn } from '../store';
import { qwen } from './index';

const SESSION_FILE = /^[0-9a-fA-F-]{32,36}\.jsonl$/;
/** The earliest releases kept Gemini CLI's documents. */
const EARLY_SESSION_FILE = /^session-.*\.json$/;

const projectFolder = (cwd: string, platform: string) =>
  (platform === 'win32' ? cwd.toLowerCase() : cwd).replace(/[^A-Za-z0-9]/g, '-');

function expand({ home }: Host, cwd: string, path: string | undefined): string | undefined {
  return path && resolve(cwd, /^~($|[/\\])/.test(path) ? join(home, path.slice(1)) : path);
}

const settingsFolder = (host: Host) => expand(host, host.cwd, host.env('QWEN_HOME')) ?? join(host.home, '.qwen');
const runtimeFolder = (host: Host) => expand(host, host.cwd, host.env('QWEN_RUNTIME_DIR'));

/** The settings may hold comments. */
async function chosenFolder(host: Host, folder: string): Promise<string | undefined> {
  const text = (await readTextIfPresent(host, join(folder, 'settings.json'))) ?? '';
  return asText(asObject(asObject(parseJson(withoutComments(text))).advanced).runtimeOutputDir);
}

/** Where the agent keeps its sessions when it is started in `cwd`. A project's settings override the user's. */
async function rootFor(host: Host, cwd: string): Promise<string> {
  const chosen = (await chosenFolder(host, join(cwd, '.qwen'))) ?? (await chosenFolder(host, settingsFolder(host)));
  return runtimeFolder(host) ?? expand(host, cwd, chosen) ?? settingsFolder(host);
}

const isArchived = (path: string) => basename(dirname(path)) === 'archive';

async function sessionsIn(host: Host, project: string, warn: Warn): Promise<SessionInfo[]> {
  const files = (await filesUnder(host, join(project, 'chats'), 1)).filter(({ name }) => SESSION_FILE.test(name));
  return describeEach(files, warn, async ({ path }) => {
    const session = await describeLineFile(host, path, qwen);
    const id = basename(path, '.jsonl');
    const isResumable = !isArchived(path) && qwen.target?.sessionIds.pattern.test(id.toLowerCase());
    return session && { ...session, id, ...(!isResumable && { dormant: true }) };
  });
}

function subagentFiles(host: Host, path: string) {
  const chats = isArchived(path) ? dirname(dirname(path)) : dirname(path);
  if (basename(chats) !== 'chats') return [];
  return filesUnder(host, join(dirname(chats), 'subagents', basename(path, '.jsonl')), 0);
}

async function readSubagent(host: Host, path: string, context: ReadContext): Promise<Subagent> {
  const { toolUseId, description } = asObject(await readJsonIfPresent(host, path.replace(/\.jsonl$/, '.meta.json')));
  const transcript = await readSessionFile(host, path, qwen, context);
  const id = basename(path, '.jsonl').replace(/^agent-/, '');
  const meta = defined({ ...transcript.meta, id, title: asText(description) });
  return defined({ call_id: asText(toolUseId), transcript: { ...transcript, meta } });
}

export const qwenStore: Store = {
  codec: qwen,
  root: (host) => runtimeFolder(host) ?? settingsFolder(host),
  async list(host, warn) {
    const root = await rootFor(host, host.cwd);
    const early = await listGeminiSessions(host, root, warn);
    const current = await describeFolders(host, join(root, 'projects'), warn, ({ path }) =>
      sessionsIn(host, path, warn),
    );
    return current.concat(early.map((session) => ({ ...session, harness: qwen.id, dormant: true })));
  },
  async load(host, { path }, context) {
    if (EARLY_SESSION_FILE.test(basename(path))) return loadGeminiSession(host, path, context);
    const logs = (await subagentFiles(host, path)).flatMap((file) => (file.name.endsWith('.jsonl') ? file.path : []));
    const transcript = await readSessionFile(host, path, qwen, context);
    return withSubagentFiles(transcript, logs, context, (log, own) => readSubagent(host, log, own));
  },
  files: async (host, { path }) => [path].concat((await subagentFiles(host, path)).map((file) => file.path)),
  async save(host, { transcript: { meta }, text, root: out }) {
    const root = out ?? (await rootFor(host, meta.cwd));
    const path = join(root, 'projects', projectFolder(meta.cwd, host.platform), 'chats', `${meta.id}.jsonl`);
    return { path, steps: [{ kind: 'file', path, content: text }] };
  },
  launch: () => ['qwen', '--resume', '{id}'],
  prompt: () => ['qwen', '-i', '{prompt}'],
};
