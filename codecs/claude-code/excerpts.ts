import type { JsonObject } from '../../schemas';
import type { Excerpts } from '../kit/contracts/excerpts';
import { treeRewinds } from '../kit/stores/rewinds';

/** The line of the main thread that a line goes on from. */
function parentOf(line: JsonObject) {
  if (line.isSidechain === true) return undefined;
  if (line.subtype === 'compact_boundary') return line.logicalParentUuid ?? line.parentUuid ?? undefined;
  return line.type === 'last-prompt' ? line.leafUuid : line.parentUuid;
}

export const excerpts: Excerpts = {
  inView: (line) => line.message ?? { ...line, toolUseResult: undefined },
  rewinds: treeRewinds('uuid', 'parentUuid', parentOf),
};
