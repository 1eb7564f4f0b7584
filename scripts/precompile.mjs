import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { makeSession } from './bench/inputs.mjs';

/** Runs the usual commands on made-up sessions in a scratch home, and leaves their bytecode in dist/cli. */
export function precompile() {
  const home = mkdtempSync(join(tmpdir(), 'txcript-build-'));
  const start = ['--require', resolve('scripts/save-bytecode.cjs'), resolve('dist/cli/txcript.js')];
  try {
    const [claudeCode, codex] = ['claude_code', 'codex'].map((harness) => makeSession(home, harness, 50_000));
    const runs = [
      ['convert', claudeCode, '--to', 'codex'],
      ['convert', codex, '--to', 'claude_code'],
      ['continue', codex, '--with', 'pi', '--json'],
      ['list'],
      ['query', 'cart'],
    ];
    for (const args of runs)
      execFileSync(process.execPath, [...start, ...args], {
        cwd: home,
        env: { HOME: home, USERPROFILE: home },
        stdio: 'pipe',
      });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
