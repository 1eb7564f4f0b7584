import { setFlagsFromString } from 'node:v8';

/**
 * Node 20 optimizes a function so early that a quarter of a command's CPU time goes on compiling, mostly of code that
 * has finished by then. This has it wait over twenty times as long. Later versions have no such flag.
 */
export const optimizeLater = () => setFlagsFromString('--interrupt-budget=1500000');
