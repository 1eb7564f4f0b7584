import { closeSync, fstatSync, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { TxcriptError } from '../../codecs/kit/contracts/errors';
import type { Entry, FileStat, Host } from '../../codecs/kit/contracts/host';
import { withArchives } from '../../codecs/kit/formats/zip/host';
import { errorCode } from './files';
import { type Environment, programsOf } from './programs';
import { TEMPORARY_PREFIX } from './temporary';

// Reads are synchronous: a listing makes tens of thousands of small ones, and the thread pool triples their cost.

const FIRST_CHUNK_BYTES = 64 * 1024;
const LARGEST_CHUNK_BYTES = 1024 * 1024;

const isMissing = (error: unknown) =>
  ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'].includes(errorCode(error) ?? '');

/** Node's message for a failed call, without the code and the call's name around it. */
export const reasonOf = (error: unknown) => String((error as Error).message).replace(/^E[A-Z]+: ([^,]+),.*$/s, '$1');

function attempt<Result>(path: string, action: () => Result, ifMissing?: () => Result): Result {
  try {
    return action();
  } catch (cause) {
    if (ifMissing && isMissing(cause)) return ifMissing();
    throw new TxcriptError(isMissing(cause) ? 'not_found' : 'unreadable', `cannot read ${path}: ${reasonOf(cause)}`, {
      cause,
    });
  }
}

function stat(path: string): FileStat | undefined {
  const found = attempt(
    path,
    () => statSync(path, { throwIfNoEntry: false }),
    () => undefined,
  );
  return found && { isFolder: found.isDirectory(), size: found.size, modified: found.mtimeMs };
}

function list(folder: string): Entry[] {
  const prefix = `${process.platform === 'win32' ? folder.replaceAll('\\', '/') : folder}/`.replace(/\/\/$/, '/');
  return attempt(
    folder,
    () => readdirSync(folder, { withFileTypes: true }),
    () => [],
  )
    .filter(({ name }) => !name.startsWith(TEMPORARY_PREFIX))
    .map((entry) => {
      const path = prefix + entry.name;
      return { name: entry.name, path, isFolder: entry.isSymbolicLink() ? leadsToFolder(path) : entry.isDirectory() };
    })
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

function leadsToFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A Buffer finds a byte several times as fast as a plain array does. */
const roomFor = (length: number, into?: Uint8Array) =>
  into && into.length >= length ? Buffer.from(into.buffer, into.byteOffset, length) : Buffer.allocUnsafe(length);

function* chunks(path: string, start: number, end: number, firstLength: number, room: (length: number) => Buffer) {
  const file = attempt(path, () => openSync(path, 'r'));
  try {
    const size = Math.min(end, fstatSync(file).size);
    for (let at = start, length = firstLength; at < size; length = Math.min(length * 2, LARGEST_CHUNK_BYTES)) {
      const buffer = room(Math.min(length, size - at));
      const count = attempt(path, () => readSync(file, buffer, 0, buffer.length, at));
      if (count === 0) return;
      at += count;
      yield buffer.subarray(0, count);
    }
  } finally {
    closeSync(file);
  }
}

/** Where to look for sessions. Each defaults to this process's own. */
export interface HostOptions {
  /** The variables that name the home, the stores and the programs. */
  env?: Environment;
  /** The home directory, in place of the one that `env` names. */
  home?: string;
  cwd?: string;
}

/** This machine's disk and programs. */
export function nodeHost({ env: given = process.env, home, cwd = process.cwd() }: HostOptions = {}): Host {
  const env = home === undefined ? given : { ...given, HOME: home, USERPROFILE: home };
  const variable = (name: string) => (env[name]?.trim() ? env[name] : undefined);
  const host: Host = {
    platform: process.platform,
    home: (process.platform === 'win32' && variable('USERPROFILE')) || (variable('HOME') ?? homedir()),
    cwd,
    env: variable,
    realPath: async (path) =>
      attempt(
        path,
        () => realpathSync.native(path),
        () => path,
      ),
    list: async (folder) => list(folder),
    stat: async (path) => stat(path),
    async read(path, start = 0, end = Number.POSITIVE_INFINITY, into) {
      const pieces: Uint8Array[] = [];
      // A read can come up short, and the next must not overwrite it.
      const room = (length: number) => roomFor(length, pieces.length === 0 ? into : undefined);
      for (const piece of chunks(path, start, end, 2 ** 30, room)) pieces.push(piece);
      return pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
    },
    async *stream(path, into) {
      yield* chunks(path, 0, Number.POSITIVE_INFINITY, FIRST_CHUNK_BYTES, (length) => roomFor(length, into));
    },
    ensureRoom: async (bytes) => (await import('./memory')).ensureRoom(bytes),
    openDatabase: async (path) => (await import('./sqlite')).openDatabase(host, path),
  };
  host.programs = programsOf(host, env);
  return withArchives(host);
}
