import { setFlagsFromString } from 'node:v8';

/** For Node 20 alone: later versions lack the first flag, and have SQLite built in. */
export function tuneCompiler(): void {
  // It optimizes so early that a quarter of a command's CPU time goes on compiling code that has finished by then.
  setFlagsFromString('--interrupt-budget=1500000');
  // The main loop of sql.js is longer than it would otherwise optimize.
  setFlagsFromString('--max-optimized-bytecode-size=400000');
}
