#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { version } from '../../package.json';

const PROGRAM = `${__dirname}/run.js`;
const ENGINE = `${process.versions.bun ?? process.versions.deno ?? process.version}-${process.platform}-${process.arch}`;

/**
 * Compiling the program takes longer than most of its runs, so the build leaves V8's bytecode beside it, for the
 * Node that the build ran on. Any other runtime finds none, and compiles as usual.
 */
function loadProgram(): typeof import('./run') {
  const bytecodePath = `${PROGRAM}.${ENGINE}.bytecode`;
  const cachedData = existsSync(bytecodePath) ? readFileSync(bytecodePath) : undefined;
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(PROGRAM, 'utf8')}\n})`;
  // The name is kept in the bytecode, so it must not be a path of the machine that built it.
  const script = new Script(source, { filename: 'txcript/dist/cli/run.js', cachedData });
  // Only the build listens.
  (process as NodeJS.EventEmitter).emit('txcript:compiled', script, bytecodePath);
  const program = { exports: {} as typeof import('./run') };
  script.runInThisContext()(program, require, PROGRAM, __dirname);
  return program.exports;
}

const args = process.argv.slice(2);

// Answered before anything else is loaded, since scripts ask it often.
if (args.length === 1 && (args[0] === '--version' || args[0] === '-V')) process.stdout.write(`txcript ${version}\n`);
else void loadProgram().run(args);
