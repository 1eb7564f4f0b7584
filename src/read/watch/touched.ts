import type { FileStat, Host } from '../../../codecs/kit/contracts/host';

/** A file's time is coarse, so one that changed this lately may change again and keep it. */
const COARSEST_TIME_MILLISECONDS = 20;

const stampOf = (stat: FileStat | undefined) => (stat ? `${stat.size} ${stat.modified}` : 'none');

/** The files and folders that one reading looked at. They tell when to read again, whatever the harness. */
export class TouchedFiles {
  readonly #stamps = new Map<string, string | undefined>();
  /** The host to read through. */
  readonly host: Host;

  constructor(private readonly inner: Host) {
    const touch = (path: string) => this.#touch(path);
    this.host = {
      ...inner,
      stat: (path) => touch(path).then(() => inner.stat(path)),
      list: (folder) => touch(folder).then(() => inner.list(folder)),
      read: (path, ...rest) => touch(path).then(() => inner.read(path, ...rest)),
      async *stream(path, into) {
        await touch(path);
        yield* inner.stream(path, into);
      },
      async openDatabase(path) {
        await touch(path);
        await touch(`${await inner.realPath(path)}-wal`);
        return inner.openDatabase(path);
      },
    };
  }

  async haveChanged(): Promise<boolean> {
    for (const [path, stamp] of this.#stamps) if (stamp !== stampOf(await this.#stat(path))) return true;
    return false;
  }

  #stat(path: string): Promise<FileStat | undefined> {
    return this.inner.stat(path).catch(() => undefined);
  }

  async #touch(path: string): Promise<void> {
    if (this.#stamps.has(path)) return;
    const stat = await this.#stat(path);
    const isSettled = Math.abs(Date.now() - (stat?.modified ?? 0)) > COARSEST_TIME_MILLISECONDS;
    this.#stamps.set(path, isSettled ? stampOf(stat) : undefined);
  }
}
