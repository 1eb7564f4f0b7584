import { delimiter, join } from 'node:path';
import { cliCommand, cliEnvironment } from './cli';
import { SAMPLE } from './sample';
import { scratchHome, writeFile } from './scratch';
import { inTerminal, type Terminal } from './tmux';

/** A scratch home with a Simple document at `shop/s.json`. */
export function homeWith(document: object = SAMPLE): string {
  const home = scratchHome();
  writeFile(home, 'shop/s.json', JSON.stringify(document));
  return home;
}

/** Runs the built program in a terminal of 80 by 24. Afterwards it shows the exit status and the terminal's modes. */
export function txcriptInTerminal(
  home: string,
  args: string[],
  env: object,
  work: (terminal: Terminal) => Promise<void>,
) {
  const script = 'trap : INT; "$@"; echo "status $?"; stty -a | grep -oE -- "-?(icanon|echo) " | xargs echo modes';
  const PATH = [join(home, 'bin'), '/usr/bin', '/bin', '/usr/local/bin', '/opt/homebrew/bin'].join(delimiter);
  const options = {
    home,
    cwd: join(home, 'shop'),
    env: { ...cliEnvironment(home), PATH, ...env },
    columns: 80,
    rows: 24,
  };
  return inTerminal(['sh', '-c', `${script}; read wait`, 'sh', ...cliCommand(), ...args], options, work);
}

export const RESTORED = 'modes icanon echo';
