import type { TargetFacts } from '../../../codecs/kit/contracts/codec';
import type { Notes } from '../../../codecs/kit/contracts/notes';
import { artifactAsText } from '../../../codecs/kit/model/as-text';
import {
  contentOf,
  injectedBlock,
  isImage,
  isText,
  partsOf,
  textBlock,
  textOf,
} from '../../../codecs/kit/model/blocks';
import { interpretCall } from '../../../codecs/kit/model/calls';
import { escapeMarkers, MARKERS } from '../../../codecs/kit/model/markers';
import { outcomeOf } from '../../../codecs/kit/model/outcome';
import type { PairedHistory } from '../../../codecs/kit/model/steps';
import { type Exchange, type Step, stepOf, userStep } from '../../../codecs/kit/model/steps';
import { isBlank } from '../../../codecs/kit/values/text';
import type { Block, ImageBlock, ThinkingBlock, ToolResultBlock } from '../../../schemas';
import { type Lowering, lowerExchange } from './lower-tools';
import { mapBlockText } from './strings';

/** Options of {@link adapt}. */
export interface AdaptOptions {
  /** Whether readable reasoning is carried over. It is by default. */
  reasoning?: 'keep' | 'drop';
  /** The session comes from the target itself. */
  isNative?: boolean;
}

interface Adapting extends Lowering, AdaptOptions {
  isNative: boolean;
}

function adaptThinking(
  { text, signature, encrypted }: ThinkingBlock,
  hasSlot: boolean,
  { notes, reasoning }: Adapting,
): Block[] {
  if (encrypted || (signature && isBlank(text))) notes.add('reasoning_encrypted');
  if (isBlank(text)) return [];
  if (reasoning === 'drop') {
    notes.add('reasoning_dropped');
    return [];
  }
  const block: Block = hasSlot
    ? { type: 'thinking', text: escapeMarkers(text) }
    : textBlock(MARKERS.reasoning(escapeMarkers(text)));
  if (signature) notes.about(block, 'signature_removed');
  return [hasSlot ? block : notes.about(block, 'reasoning_as_text')];
}

/** What the model would not otherwise learn of a call's outcome. */
function outcomeMarker(
  { status, exit_code, is_error }: ToolResultBlock,
  writesCode: boolean,
  hasText: boolean,
  facts: TargetFacts,
) {
  if (status) return MARKERS[status];
  if (exit_code) return writesCode ? undefined : MARKERS.exitCode(exit_code);
  return is_error && !(facts.errorFlag && hasText) ? MARKERS.failed : undefined;
}

/** Gives the result as a string, or as text and images; images that it cannot hold go to `displaced`. */
function adaptResult({ call, result }: Exchange, displaced: ImageBlock[], facts: TargetFacts): Exchange {
  const given = partsOf(result);
  const is_error = ['failed', 'unknown'].includes(outcomeOf(result));
  const images = given.filter(isImage);
  // Anthropic refuses an image in a failed result.
  const movesImages = images.length > 0 && (facts.images !== 'anywhere' || is_error);
  if (movesImages) displaced.push(...images);
  const kept = movesImages ? [] : images;
  const text = escapeMarkers(
    textOf(movesImages ? [...given, textBlock('[The image is in the next message.]')] : given),
  );
  const writesCode = facts.exitCodes && !result.status && kept.length === 0 && interpretCall(call.tool).name === 'Bash';
  const marker = outcomeMarker(result, writesCode, !isBlank(text), facts);
  const full = marker ? (text === '' ? marker : `${marker}\n${text}`) : text;
  const content = kept.length === 0 ? full : contentOf([...(isBlank(full) ? [] : [textBlock(full)]), ...kept]);
  const exit_code = writesCode && (result.exit_code || !is_error) ? result.exit_code : undefined;
  const { type, tool_use_id, status, line } = result;
  return { call, result: { type, tool_use_id, content, is_error: is_error || undefined, status, exit_code, line } };
}

function adaptStep(step: Step, adapting: Adapting): Step[] {
  const { facts, notes } = adapting;
  const displaced: ImageBlock[] = [];
  // Reasoning alone in a reply goes out as an empty turn, or not at all.
  const hasBody = step.exchanges.length > 0 || step.content.some((block) => isText(block) && !isBlank(block.text));
  const hasSlot = facts.reasoning === 'native' && step.role === 'assistant' && hasBody;
  const content = step.content.flatMap((block): Block | Block[] => {
    if (block.type === 'thinking') return adaptThinking(block, hasSlot, adapting);
    if (block.type === 'artifact') return mapBlockText(artifactAsText(block, notes), escapeMarkers);
    if (block.type === 'text') return mapBlockText(block, escapeMarkers);
    if (block.type !== 'image' || step.role === 'user') return block;
    displaced.push(block);
    return textBlock('[The image is in the next message.]');
  });
  const [first] = content;
  if (step.summary && first?.type === 'text') content[0] = textBlock(`${MARKERS.summary}\n${first.text}`);
  const exchanges = step.exchanges
    .flatMap((exchange) => lowerExchange(exchange, adapting))
    .map((exchange) => adaptResult(exchange, displaced, facts));
  for (const image of displaced) notes.about(image, 'image_moved');
  const adapted = stepOf(step, content, exchanges, step.answeredAt);
  if (displaced.length === 0) return [adapted];
  return [adapted, userStep([injectedBlock('[Images from the step before]'), ...displaced], step.answeredAt)];
}

/** Lowers what the target lacks into what it has: tools, reasoning, artifacts, the places of images, and outcomes. */
export function adaptSteps(
  { meta, steps }: PairedHistory,
  facts: TargetFacts,
  options: AdaptOptions,
  notes: Notes,
): PairedHistory {
  const adapting = { isNative: false, ...options, facts, notes, cwd: meta.cwd };
  return { meta, steps: steps.flatMap((step) => adaptStep(step, adapting)) };
}
