import type { Host } from '../../contracts/host';
import { type FileSystem, FileTree, seekableFile } from '../../stores/file-tree';
import { archivesOn, insideOf } from './paths';

const MOST_KEPT_OPEN = 4;

export async function isZip(host: Host, path: string): Promise<boolean> {
  const [p, k, kind = 0, next] = await host.read(path, 0, 4);
  return p === 0x50 && k === 0x4b && (kind === 3 || kind === 5) && next === kind + 1;
}

/** A host on which every ZIP can also be read as a folder (see `insideOf`), so that any store reads from archives. */
export function withArchives(outer: Host): Host {
  const opened = new Map<string, FileTree>();

  async function open(path: string, parent: FileSystem, outermostSize?: number) {
    const stat = await parent.stat(path);
    if (!stat || stat.isFolder || (await parent.stat(insideOf(path)))) return undefined;
    const key = `${stat.size} ${stat.modified} ${path}`;
    let tree = opened.get(key);
    if (!tree) {
      const { held, openArchive } = await import('./archive');
      const inner = outermostSize !== undefined && parent instanceof FileTree && parent.file(path);
      const zip = inner ? await held(inner) : seekableFile(stat, (start, end) => outer.read(path, start, end));
      tree = await openArchive(zip, insideOf(path), outermostSize);
    }
    opened.delete(key);
    opened.set(key, tree);
    for (const oldest of [...opened.keys()].slice(0, -MOST_KEPT_OPEN)) opened.delete(oldest);
    return { tree, size: outermostSize ?? stat.size };
  }

  async function systemOf(path: string): Promise<FileSystem> {
    let innermost: Awaited<ReturnType<typeof open>>;
    for (const archive of archivesOn(path))
      innermost = (await open(archive, innermost?.tree ?? outer, innermost?.size)) ?? innermost;
    return innermost?.tree ?? outer;
  }

  const host: Host = {
    ...outer,
    list: async (folder) => (await systemOf(folder)).list(folder),
    stat: async (path) => (await systemOf(path)).stat(path),
    read: async (path, ...rest) => (await systemOf(path)).read(path, ...rest),
    async *stream(path, into) {
      yield* (await systemOf(path)).stream(path, into);
    },
    openDatabase: async (path) =>
      (await systemOf(path)) === outer
        ? outer.openDatabase(path)
        : (await import('../sqlite/in-memory')).openInMemory(host, path),
  };
  return host;
}
