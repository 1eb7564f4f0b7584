/** Work that ends sooner than this shows nothing. */
const QUIET_MILLISECONDS = 500;
const REDRAW_MILLISECONDS = 100;

/** A line on standard error that is rewritten as long work goes on. It shows only on a terminal. */
export function progressLine(): { show(text: string): void; clear(): void } {
  const { stderr, env } = process;
  let due = stderr.isTTY && env.TERM !== 'dumb' ? Date.now() + QUIET_MILLISECONDS : Number.POSITIVE_INFINITY;
  let isShown = false;
  return {
    show(text) {
      if (Date.now() < due) return;
      due = Date.now() + REDRAW_MILLISECONDS;
      isShown = true;
      stderr.write(`\r${text}\x1b[K`);
    },
    clear() {
      if (isShown) stderr.write('\r\x1b[K');
      isShown = false;
    },
  };
}
