import { defineHarness } from '../kit/contracts/harness';
import { continuation } from '../pi/continuation';
import { excerpts } from '../pi/excerpts';
import { agent } from './agent';
import { omp } from './index';
import { ownFolder } from './places';
import { ompStore } from './store';

export default defineHarness({
  codec: omp,
  store: ompStore,
  continuation,
  agent,
  excerpts,
  records: async () =>
    (await import('../pi/own-records')).piRecordsIn(ompStore, (_host, { path }) => [ownFolder(path)]),
});
