// Builds and packs once, and installs the tarball in a project outside the checkout, for every test of the package.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installPrograms } from '../agents/programs';
import { ROOT } from '../support/fixtures';

export const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** Makes a user's project that depends on txcript alone. */
export function projectWith(dependency: string, folder: string): string {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name: 'shop', private: true, type: 'module' }));
  npm(folder, 'install', dependency);
  return folder;
}

export default function setup({ provide }) {
  installPrograms();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'txcript-package-')));
  npm(ROOT, 'pack', '--pack-destination', folder);
  const tarball = join(folder, readdirSync(folder)[0]);
  provide('tarball', tarball);
  provide('project', projectWith(tarball, join(folder, 'project')));
  return () => rmSync(folder, { recursive: true, force: true });
}
