import { join } from 'pathe';
import type { TargetSettings } from '../codec';
import { readJsonIfPresent, readTextIfPresent } from '../kit/files';
import { foldersUpFrom } from '../kit/folders';
import { asObject, asObjects, asText, parseJson, withoutComments } from '../kit/json';
import type { Host } from '../store';
import { mainDatabase, withTables, xdgFolder } from './places';
import type { Dialect } from './tools';

const STRING_OR_LAST_COMMA = /("(?:[^"\\\n]|\\.)*")|,(?=\s*[}\]])/g;

/** OpenCode's settings may have comments and trailing commas. */
const parseSettings = (text = '') => asObject(parseJson(withoutComments(text).replace(STRING_OR_LAST_COMMA, '$1')));

const settingsIn = (folder: string) => [join(folder, 'opencode.jsonc'), join(folder, 'opencode.json')];

/** The settings files that apply in a directory, the strongest first. */
async function settingsFiles(host: Host, cwd: string): Promise<string[]> {
  const { folders } = await foldersUpFrom(host, cwd);
  const [extraFolder, extraFile] = [host.env('OPENCODE_CONFIG_DIR'), host.env('OPENCODE_CONFIG')];
  const global = xdgFolder(host, 'XDG_CONFIG_HOME', '.config');
  return [
    ...(extraFolder ? settingsIn(extraFolder) : []),
    ...folders.flatMap((folder) => settingsIn(join(folder, '.opencode'))),
    ...folders.flatMap(settingsIn),
    ...(extraFile ? [extraFile] : []),
    ...settingsIn(global),
    join(global, 'config.json'),
  ];
}

function modelIn(text: string | undefined): TargetSettings | undefined {
  const settings = parseSettings(text);
  const named = asText(asObject(asObject(settings.agent).build).model ?? settings.model) ?? '';
  // A name in braces is filled in from a variable or a file.
  const [, provider, model] = /^([^/{]+)\/([^{]+)$/.exec(named) ?? [];
  return provider ? { provider, model } : undefined;
}

/** The model that a new session would get: the configured one, else the one last chosen. */
async function usersModel(host: Host, cwd: string): Promise<TargetSettings> {
  let found = modelIn(host.env('OPENCODE_CONFIG_CONTENT'));
  for (const path of await settingsFiles(host, cwd)) {
    found ??= modelIn(await readTextIfPresent(host, path).catch(() => undefined));
  }
  if (found) return found;
  const state = await readJsonIfPresent(host, join(xdgFolder(host, 'XDG_STATE_HOME', '.local/state'), 'model.json'));
  const [recent] = asObjects(asObject(state).recent);
  return { provider: asText(recent?.providerID), model: asText(recent?.modelID) };
}

/** The installed program decides; without it, the tables that the database has. */
async function installedDialect(host: Host): Promise<Dialect> {
  const answer = await host.programs?.run(['opencode', '--version']).catch(() => undefined);
  const major = /(\d+)\.\d+\.\d+/.exec(answer?.stdout ?? '')?.[1];
  // Development builds call themselves 0.0.0.
  if (Number(major) > 0) return Number(major) >= 2 ? 'v2' : 'v1';
  const path = mainDatabase(host);
  if (!(await host.stat(path))) return 'v1';
  return withTables(host, path, ({ dialects }) => dialects[0] ?? 'v1').catch(() => 'v1');
}

export const probe = async (host: Host, cwd: string): Promise<TargetSettings> => ({
  dialect: await installedDialect(host),
  ...(await usersModel(host, cwd)),
});
