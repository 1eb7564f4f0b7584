import { HARNESSES } from '../../codecs';
import { HarnessTable, type System } from '../read/harness-table';
import { type HostOptions, nodeHost } from './host';

/** Where to keep the catalog: at a path, in its usual place (`true`), or nowhere (`false`). */
export type CacheChoice = string | boolean;

let chosen: HarnessTable | undefined;
let isReadOnly = false;

/** For the command, whose plug-ins hold for all that it does. */
export function useHarnesses(table: HarnessTable): void {
  chosen = table;
}

/** For a run that promises to write nothing. */
export function leaveCatalogUnchanged(): void {
  isReadOnly = true;
}

/** The same system, with its catalog somewhere else or with none. */
export function withCache(system: System, cache: CacheChoice): System {
  const named = typeof cache === 'string' ? cache : system.env('TXCRIPT_CACHE');
  let isRefused = false;
  const openCatalog: System['openCatalog'] = async (warn, isAside) => {
    const { openStorage } = await import('./catalog/storage');
    // One warning is enough.
    const storage = openStorage(system, { named, isReadOnly, isAside }, isRefused ? () => undefined : warn);
    isRefused = !storage;
    return storage;
  };
  const keptSearch: System['keptSearch'] = async (path, words) => {
    const [{ openStorage }, { searchIn }] = await Promise.all([
      import('./catalog/storage'),
      import('./catalog/searches'),
    ]);
    const storage = openStorage(system, { named, isReadOnly, isAside: false }, () => undefined);
    return storage && searchIn(storage, path, words);
  };
  return {
    ...system,
    ...(cache === false ? { openCatalog: undefined, keptSearch: undefined } : { openCatalog, keptSearch }),
  };
}

/** This machine, by default with txcript's own harnesses. A caller that gives options gets a catalog only by asking. */
export const nodeSystem = (
  { cache = false, ...options }: HostOptions & { cache?: CacheChoice } = { cache: true },
  harnesses = chosen ?? new HarnessTable(HARNESSES),
): System => withCache({ ...nodeHost(options), harnesses }, cache);
