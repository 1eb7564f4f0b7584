import picocolors from 'picocolors';

/** Colours for standard output: none into a pipe, or where the user has asked for none. */
export const colours = picocolors.createColors(
  Boolean(process.stdout.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
);
