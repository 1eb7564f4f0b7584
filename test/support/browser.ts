import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser'];

// Left alone, Chromium calls its maker's hosts at every start.
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

function chromiumPath(): string {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const path = process.env.TXCRIPT_CHROMIUM || onPath.find((candidate) => existsSync(candidate));
  if (!path) throw new Error('Chromium is not on PATH. Install it, or set TXCRIPT_CHROMIUM to its full path.');
  return path;
}

/** Starts the system's Chromium, headless and with an empty profile. The caller closes it. */
export const launchBrowser = (): Promise<Browser> => chromium.launch({ executablePath: chromiumPath(), args: QUIET });
