// npm runs this before it packs the project, and so also when someone installs it from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { env } = process;

/**
 * For a git URL, npm clones the project, runs `npm install` in the clone, and then packs it. Under `--global` that inner
 * install is global too: it links the clone where the package is about to be unpacked, and the link dangles as soon
 * as the clone is removed. This puts back the empty folder that the link replaced.
 */
function undoGlobalLink() {
  const installed = join(env.npm_config_prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/txcript');
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync('.')) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

const isInnerInstall = Boolean(env._PACOTE_NO_PREPARE_);

if (isInnerInstall) {
  // The build can wait, since packing runs this script again.
  if (env.npm_config_global === 'true') undoGlobalLink();
} else {
  // A global install never fetches the build's tools.
  if (!existsSync('node_modules'))
    execSync('npm ci --global=false --include=dev --ignore-scripts', { stdio: ['ignore', 2, 2] });
  await import('./build.mjs');
}
