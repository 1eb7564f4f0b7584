import { join } from 'pathe';
import type { Host } from '../store';
import { readJsonIfPresent } from './files';
import { asObject, asText } from './json';
import { pathOfUrl } from './text';

function settingsFolder(host: Host): string {
  if (host.platform === 'darwin') return join(host.home, 'Library', 'Application Support');
  if (host.platform === 'win32') return host.env('APPDATA') ?? join(host.home, 'AppData', 'Roaming');
  return host.env('XDG_CONFIG_HOME') ?? join(host.home, '.config');
}

/** The `User` folder of VS Code, or of an editor that is built on it. */
export const editorUserFolder = (host: Host, product: string) => join(settingsFolder(host), product, 'User');

/** The directory that a folder of `workspaceStorage` stands for. A remote or multi-root workspace has none. */
export async function workspaceDirectory(host: Host, storage: string): Promise<string | undefined> {
  const url = asText(asObject(await readJsonIfPresent(host, join(storage, 'workspace.json'))).folder);
  return url?.startsWith('file:///') ? pathOfUrl(url) : undefined;
}
