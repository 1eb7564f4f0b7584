import { basename, join } from 'pathe';
import type { JsonObject } from '../../schemas';
import { filesUnder } from '../kit/files';
import { describeEach, describeLineFile, filesInSubfolders } from '../kit/listing';
import { oneLine } from '../kit/text';
import type { Host, SessionInfo, Store } from '../store';
import { claudeCode } from './index';
import { loadClaudeLog, sideFolder, sideTitle } from './side-files';

const LONGEST_FOLDER_NAME = 200;

/** The folder that Claude Code files a directory's sessions under. A near miss means "no conversation found". */
export function projectFolder(cwd: string): string {
  const name = cwd.replace(/[^a-zA-Z0-9]/g, '-');
  if (name.length <= LONGEST_FOLDER_NAME) return name;
  let hash = 0;
  for (let index = 0; index < cwd.length; index++) hash = (Math.imul(hash, 31) + cwd.charCodeAt(index)) | 0;
  return `${name.slice(0, LONGEST_FOLDER_NAME)}-${Math.abs(hash).toString(36)}`;
}

const root = (host: Host) => host.env('CLAUDE_CONFIG_DIR') ?? join(host.home, '.claude');

const isListed = (head: JsonObject[]) => head.find(({ type }) => type === 'user')?.isSidechain !== true;

async function describe(host: Host, path: string): Promise<SessionInfo | undefined> {
  const session = await describeLineFile(host, path, claudeCode, isListed);
  const title = session && (await sideTitle(host, path));
  return session && { ...session, id: basename(path, '.jsonl'), ...(title && { title: oneLine(title, 200) }) };
}

export const claudeCodeStore: Store = {
  codec: claudeCode,
  root,
  isListed,
  async list(host, warn) {
    const files = await filesInSubfolders(host, join(root(host), 'projects'), warn);
    const logs = files.filter(({ name }) => name.endsWith('.jsonl') && !name.startsWith('agent-'));
    return describeEach(logs, warn, ({ path }) => describe(host, path));
  },
  load: (host, { path }, context) => loadClaudeLog(host, path, context),
  files: async (host, { path }) => [path, ...(await filesUnder(host, sideFolder(path), 3)).map((file) => file.path)],
  async save(host, { transcript: { meta }, text, root: out }) {
    const fixedName = host.env('CLAUDE_CONFIG_DIR') && host.env('CLAUDE_CODE_PROJECT_DIR_NAME');
    const path = join(out ?? root(host), 'projects', fixedName || projectFolder(meta.cwd), `${meta.id}.jsonl`);
    return { path, steps: [{ kind: 'file', path, content: text }] };
  },
  launch: () => ['claude', '--resume', '{id}'],
  prompt: () => ['claude', '{prompt}'],
};
