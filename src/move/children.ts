import type { Continuation, TargetSettings } from '../../codecs/kit/contracts/codec';
import type { Host } from '../../codecs/kit/contracts/host';
import { Notes } from '../../codecs/kit/contracts/notes';
import type { SaveStep } from '../../codecs/kit/contracts/store';
import type { Step } from '../../codecs/kit/model/steps';
import { liveCallIds, titleToSave } from '../../codecs/kit/model/transcript';
import { derivedBytes } from '../../codecs/kit/values/ids';
import type { Subagent, Transcript } from '../../schemas';
import type { RewriteOptions } from './options';
import type { Rewritten } from './rewrite';
import { rewriteWithScaling } from './rewrite-scaling';
import type { Target } from './target';

/** A written session, and those of its subagents. */
export interface Family extends Rewritten {
  children: (Family & { callId: string })[];
}

const callIdsOf = (steps: readonly Step[]) => steps.flatMap(({ exchanges }) => exchanges.map(({ call }) => call.id));

/** The subagents that a live call started, one for each call. */
export function liveSubagents({ messages, subagents = [] }: Transcript): Subagent[] {
  if (subagents.length === 0) return [];
  const calls: Set<unknown> = liveCallIds(messages);
  return subagents.filter(({ call_id, transcript }) => transcript.messages.length > 0 && calls.delete(call_id));
}

/** Some agents keep every generation of subagents in one list. Each goes under the one whose call started it. */
export function nested(transcript: Transcript): Transcript {
  const { subagents = [] } = transcript;
  if (subagents.length < 2) return transcript;
  const copies = subagents.map((child) => ({ ...child, transcript: { ...child.transcript } }));
  const owners = new Map<unknown, Transcript>();
  const top: Transcript = { ...transcript, subagents: [] };
  // A fork repeats its parent's calls, so the first to hold a call made it. A child is younger than its parent.
  const own = (owner: Transcript) => {
    for (const id of liveCallIds(owner.messages)) if (!owners.has(id)) owners.set(id, owner);
  };
  own(top);
  for (const child of copies) {
    const owner = owners.get(child.call_id) ?? top;
    owner.subagents = [...(owner.subagents ?? []), child];
    own(child.transcript);
  }
  return top;
}

/**
 * Rewrites a session, and each of its subagents as a session of its own if the target keeps them so. `allSecrets` is
 * for a subagent, which may repeat a secret of its parent's.
 */
export async function rewriteFamily(
  given: Transcript,
  target: Target,
  options: RewriteOptions,
  notes: Notes,
  allSecrets: () => string[],
  after?: Continuation,
): Promise<Family> {
  const { codec, children: sessions } = target;
  const carried = sessions ? liveSubagents(given) : [];
  const left = given.subagents?.filter((child) => !carried.includes(child));
  // Ids may yet be respelled, but calls keep their order.
  let fittedIds: string[] = [];
  const finish: RewriteOptions['finish'] = (fit, budget) => {
    const fitted = options.finish?.(fit, budget) ?? fit(0);
    fittedIds = carried.length > 0 ? callIdsOf(fitted.steps) : [];
    return fitted;
  };
  const parent = await rewriteWithScaling({ ...given, subagents: left }, codec, { ...options, finish }, notes, after);
  const writtenIds = callIdsOf(carried.length > 0 ? parent.history.steps : []);
  const children: Family['children'] = [];
  for (const { call_id = '', transcript } of carried) {
    const callId = writtenIds[fittedIds.indexOf(call_id)];
    const time = Math.max(0, Date.parse(transcript.meta.timestamp));
    const id = codec.target.sessionIds.mint(derivedBytes(`${parent.history.meta.id} ${callId}`), time);
    const own = new Notes();
    const forChild = callId && { ...options, id, finish: undefined, secrets: allSecrets() };
    const child = forChild && (await rewriteFamily(transcript, target, forChild, own, allSecrets));
    if (child && child.history.steps.length > 0) children.push({ ...child, callId });
    else notes.add('subagents_left');
    notes.include(own.list().filter(({ kind, code }) => kind === 'lost' || code === 'secret_masked'));
  }
  const links = children.map(({ callId, history }) => ({ callId, id: history.meta.id, title: titleToSave(history) }));
  return {
    ...parent,
    parts: links.length > 0 && sessions?.link ? sessions.link(parent.parts, links) : parent.parts,
    children,
  };
}

/** What the top session of a family is saved with. */
export interface TopSession {
  id: string;
  path: string;
  cwd: string;
  now: string;
  settings: TargetSettings;
  root?: string;
}

/** The steps that save all the children of a session, each after its parent. */
export function childSteps(host: Host, target: Target, family: Family, top: TopSession, depth = 1): SaveStep[] {
  const { cwd, now, settings, root } = top;
  const parentId = depth === 1 ? top.id : family.history.meta.id;
  return family.children.flatMap((child) => {
    const { callId, history, parts } = child;
    const outgoing = { history: { ...history, meta: { ...history.meta, cwd } }, parts, now, settings, root };
    const place = { id: history.meta.id, callId, title: titleToSave(history), parentId, depth, top };
    return [
      ...(target.children?.save(host, outgoing, place) ?? []),
      ...childSteps(host, target, child, top, depth + 1),
    ];
  });
}
