import { Notes } from '../../codecs/kit/notes';
import type { Transcript } from '../../schemas';

/** Keeps what the source's model would get on resuming: no archived turns, abandoned branches or subagents. */
export function context(
  { meta, messages, branches = [], subagents = [] }: Transcript,
  notes = new Notes(),
): Transcript {
  const live = messages.filter(({ archived }) => !archived);
  notes.add('archived_left', messages.length - live.length);
  notes.add('branches_left', branches.length);
  notes.add('subagents_left', subagents.length);
  return { meta, messages: live };
}
