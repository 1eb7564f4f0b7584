import { realpathSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { anthropic } from '../model/anthropic';
import { program } from '../programs';
import type { Sandbox } from '../sandbox';
import { type Driver, MADE_UP_KEY, promptedBy, withoutSystem } from './driver';

function piNamed(name: string, install?: (box: Sandbox) => Record<string, string>): Driver {
  return {
    name,
    harness: name,
    protocol: anthropic,
    configure(box) {
      const settings = { defaultProvider: 'anthropic', defaultModel: 'claude-sonnet-4-6', retry: { enabled: false } };
      box.write(`.${name}/agent/settings.json`, settings);
      box.write(`.${name}/agent/models.json`, { providers: { anthropic: { baseUrl: box.model.url } } });
      return { ANTHROPIC_API_KEY: MADE_UP_KEY, PI_OFFLINE: '1', ...install?.(box) };
    },
    ...promptedBy([name], '--session'),
    clean: withoutSystem,
    repairs: /^No result provided$|^\((tool )?image omitted.*/,
    picker: [name, '--resume'],
  };
}

/** Campfire is pi under another name, and pi takes its name and folders from the package that it is told it lives in. */
function installAsCampfire(box: Sandbox) {
  const piConfig = { name: 'campfire', configDir: '.campfire' };
  const folder = dirname(box.write('.campfire-package/package.json', { version: '1.11.0', piConfig }));
  const script = realpathSync(program('pi'));
  for (const name of ['dist', 'docs']) symlinkSync(join(script, '../../..', name), join(folder, name));
  symlinkSync(script, join(folder, 'campfire'));
  return { PI_PACKAGE_DIR: folder, PATH: [folder, box.env.PATH].join(delimiter) };
}

export const pi = piNamed('pi');
export const campfire = piNamed('campfire', installAsCampfire);
