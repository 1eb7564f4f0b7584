import type { Continuation, TargetFacts } from '../../../codecs/kit/contracts/codec';
import type { Notes } from '../../../codecs/kit/contracts/notes';
import { injectedBlock, resultText, textBlock } from '../../../codecs/kit/model/blocks';
import { MARKERS, PROMPT_GUARD } from '../../../codecs/kit/model/markers';
import type { PairedHistory } from '../../../codecs/kit/model/steps';
import { type Exchange, type Step, stepOf, userStep } from '../../../codecs/kit/model/steps';
import { apiToolName, apiWord } from '../../../codecs/kit/values/ids';
import { isBlank, oneLine } from '../../../codecs/kit/values/text';
import { risingClock } from '../../../codecs/kit/values/time';
import type { Block } from '../../../schemas';
import { mapBlockText } from './strings';

/** Makes ids that fit the target's API and are unique in the session. A sound id stays as it is. */
function idMaker(length: number, taken?: ReadonlySet<string>): (given: string) => string {
  const used = new Set(taken);
  return (given) => {
    const stem = apiWord(given, length) || 'call';
    let id = stem;
    for (let attempt = used.size; used.has(id); attempt++) id = `${stem.slice(0, length - 9)}_${attempt}`;
    used.add(id);
    return id;
  };
}

function withValidIds(exchange: Exchange, id: string, notes: Notes): Exchange {
  const { call, result } = exchange;
  const name = call.tool.name === 'Raw' && apiToolName(call.tool.tool_name);
  const tool =
    name && call.tool.name === 'Raw' && name !== call.tool.tool_name ? { ...call.tool, tool_name: name } : call.tool;
  if (id === call.id && id === result.tool_use_id && tool === call.tool) return exchange;
  notes.add('identifier_changed');
  return { call: { ...call, id, tool }, result: { ...result, tool_use_id: id } };
}

function tidyContent(role: Step['role'], content: Block[], { droppedPrompts }: TargetFacts, notes: Notes): Block[] {
  const kept = content.filter((block) => !('text' in block && isBlank(block.text)));
  notes.add('blank', content.length - kept.length);
  if (role !== 'user') return kept;
  return kept.map((block) => {
    if (block.type !== 'text') return block;
    const text = block.injected ? MARKERS.injected(block.text) : block.text;
    return { ...block, text: droppedPrompts?.test(text) ? PROMPT_GUARD + text : text };
  });
}

function withProperEnds(steps: Step[], { needsFinalReply }: TargetFacts, after?: Continuation): Step[] {
  const [first, last] = [steps[0], steps.at(-1)];
  const opening =
    !after && first?.role === 'assistant' ? [userStep([injectedBlock(MARKERS.opening)], first.timestamp)] : [];
  const isUnanswered = needsFinalReply && last && (last.role === 'user' || last.exchanges.length > 0);
  const closing: Step[] = isUnanswered
    ? [{ ...userStep([textBlock(MARKERS.closing)], last.answeredAt), role: 'assistant' }]
    : [];
  return opening.concat(steps, closing);
}

/** The turns may come from a machine whose clock is behind, and some agents order records by time. */
function datedAfter(steps: Step[], time: number): Step[] {
  const clock = risingClock(time);
  const next = (given: string) => new Date(clock(given)).toISOString();
  return steps.map((step) => ({ ...step, timestamp: next(step.timestamp), answeredAt: next(step.answeredAt) }));
}

/**
 * The last pass. It removes what makes an API refuse a request: broken characters, blanks, and ill-formed ids. It also
 * labels injected text, which no target's model or format could otherwise tell from what the user typed.
 */
export function tidySteps(
  { meta, steps }: PairedHistory,
  facts: TargetFacts,
  notes: Notes,
  after?: Continuation,
): PairedHistory {
  function mend(text: string): string {
    if (text.isWellFormed() && !text.includes('\0')) return text;
    notes.add('broken_text');
    return text.toWellFormed().replaceAll('\0', '\ufffd');
  }
  const mended = <Kind extends Block>(block: Kind) => mapBlockText(block, mend) as Kind;
  const idFor = idMaker(facts.callIdLength, after?.ids);
  const tidied = steps.map((step) => {
    const exchanges = step.exchanges.map(({ call, result }) => {
      if (facts.longestResult && resultText(result).length > facts.longestResult) notes.add('target_shortens');
      return withValidIds({ call: mended(call), result: mended(result) }, idFor(call.id), notes);
    });
    return stepOf(step, tidyContent(step.role, step.content.map(mended), facts, notes), exchanges, step.answeredAt);
  });
  const kept = tidied.filter(({ content, exchanges }) => content.length + exchanges.length > 0);
  const title = oneLine(mend(meta.title ?? ''), 200) || undefined;
  const git_branch = meta.git_branch && mend(meta.git_branch);
  const whole = withProperEnds(kept, facts, after);
  return { meta: { ...meta, title, git_branch }, steps: after ? datedAfter(whole, after.time) : whole };
}
