const QUIET_MS = 700;
const EVERY_MS = 100;

/** Shows how far a job is, on a terminal only, once it has taken long enough to wonder. */
export function progressLine(activity: string): (done: number, total: number) => void {
  let next = Date.now() + QUIET_MS;
  let isShown = false;
  return (done, total) => {
    if (done >= total && isShown) process.stderr.write('\r\x1b[2K');
    if (done >= total || Date.now() < next || !process.stderr.isTTY) return;
    [next, isShown] = [Date.now() + EVERY_MS, true];
    process.stderr.write(`\r\x1b[2K${activity} ${done} of ${total}`);
  };
}
