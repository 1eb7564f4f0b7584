import type { Host } from '../../codecs/kit/contracts/host';

const QUIET_MS = 700;
const EVERY_MS = 100;

let isShown = false;

/** Takes any line of progress off the screen. */
export function clearProgress(): void {
  if (isShown) process.stderr.write('\r\x1b[2K');
  isShown = false;
}

/** Shows a line now and then, on a terminal only, from the time `next`. */
function throttledLine(next: number): (text: () => string) => void {
  return (text) => {
    if (Date.now() < next || !process.stderr.isTTY) return;
    [next, isShown] = [Date.now() + EVERY_MS, true];
    process.stderr.write(`\r\x1b[2K${text()}`);
  };
}

/** Shows how far a job is, once it has taken long enough to wonder. */
export function progressLine(activity: string): (done: number, total?: number) => void {
  const show = throttledLine(Date.now() + QUIET_MS);
  return (done, total = Number.POSITIVE_INFINITY) => {
    if (done >= total) clearProgress();
    else show(() => `${activity} ${done}${Number.isFinite(total) ? ` of ${total}` : ''}`);
  };
}

/** Work on this much takes long enough to wonder, and the passes that follow the reading cannot stop to say so. */
const MANY_BYTES = 20e6;

/** Counts the bytes that pass, and shows the sum once it is large. */
export function byteProgress(activity: string): (bytes: Uint8Array) => Uint8Array {
  const show = throttledLine(0);
  let sum = 0;
  return (bytes) => {
    sum += bytes.length;
    if (sum >= MANY_BYTES) show(() => `${activity} ${Math.round(sum / 1e6)} MB…`);
    return bytes;
  };
}

/** Shows how much is read through a host while `work` runs. */
export async function withReadingShown<Result>(host: Host, work: () => Promise<Result>): Promise<Result> {
  const { read, stream } = host;
  const count = byteProgress('working through');
  host.read = async (...range) => count(await read(...range));
  host.stream = async function* (...file) {
    for await (const chunk of stream(...file)) yield count(chunk);
  };
  try {
    return await work();
  } finally {
    Object.assign(host, { read, stream });
    clearProgress();
  }
}
