import { isImage, resultImages, resultText } from '../../../codecs/kit/model/blocks';
import { filesChanged, interpretCall } from '../../../codecs/kit/model/calls';
import { PLAN_FILE, PLAN_TOOL } from '../../../codecs/kit/model/plan';
import { isRequest } from '../../../codecs/kit/model/requests';
import type { Step } from '../../../codecs/kit/model/steps';
import { untypeCall } from '../../../codecs/kit/model/tools';
import type { Block } from '../../../schemas';

// How much a piece of a history matters, from least to most.
export const REASONING = 0;
/** Calls with their results, and what the agent put in by itself. */
const WORK = 1;
/** What the user and the model said to each other. */
export const SAID = 2;
/** The first and the latest request, the last step, summaries, and the latest plan and todo list. */
export const ESSENTIAL = 3;

/** What fitting shortens or drops as one: a block of content, or a call with its result. */
export interface Piece {
  step: Step;
  /** The number of the request that it follows. */
  turn: number;
  rank: number;
  original: Block[];
  /** What is left of it, once it has been measured. Nothing, if it was dropped. */
  blocks: Block[];
  tokens: number;
  /** The tokens to which it is to be shortened. */
  limit: number;
  losesImages: boolean;
  /** For each of its blocks, whether it was shortened. */
  isCut: boolean[];
}

export const imagesIn = (blocks: readonly Block[]) =>
  blocks.flatMap((block) => (block.type === 'tool_result' ? resultImages(block) : isImage(block) ? block : []));

const QUESTION_TOOL = /^(?:ask_?(?:user|question)|question$|request_user_input)/i;

/** Which standing record of the work a piece is, if any. A later one of the same name replaces it. */
function recordIn({ step, original: [block, result] }: Piece): string | undefined {
  if (block?.type === 'text') {
    // Agents put both in again after a compaction. Codex's plan is part of a reply.
    const pattern = block.injected
      ? /plan file exists|approved plan|todo list|existing tasks/i
      : step.role === 'assistant' && /<proposed_plan>/;
    return pattern ? pattern.exec(block.text)?.[0] : undefined;
  }
  if (block?.type !== 'tool_use' || (result?.type === 'tool_result' && result.is_error)) return undefined;
  const { name } = untypeCall(block.tool);
  if (PLAN_TOOL.test(name)) return 'plan';
  if (/todo|update_plan/i.test(name)) return name;
  // Some agents approve a plan by the name of its file.
  const call = interpretCall(block.tool);
  const isWhole = call.name === 'Write' || (call.name === 'Patch' && call.changes[0]?.kind === 'add');
  return isWhole && PLAN_FILE.test(filesChanged(call)[0] ?? '') ? 'file' : undefined;
}

/** How agents pass on what the user typed on refusing a call, and where a task's description is kept. */
const SAID_IN_RESULT = /^.{0,40}The user .{0,400}(?:said|feedback):|^Task #[^\n]*\ndescription: /s;

function rankOf(block: Block, step: Step, result?: Block): number {
  if (step.summary && block.type === 'text' && !block.injected) return ESSENTIAL;
  switch (block.type) {
    case 'thinking':
      return REASONING;
    case 'text':
      if (block.injected) return block.text.startsWith('[An image was left') && isRequest(step) ? SAID : WORK;
      return block.text.endsWith('</earlier_reasoning>\u2060') ? REASONING : SAID;
    case 'tool_use': {
      // Their results are the user's answers.
      const { name } = untypeCall(block.tool);
      const isSaid = result?.type === 'tool_result' && SAID_IN_RESULT.test(resultText(result));
      return PLAN_TOOL.test(name) || QUESTION_TOOL.test(name) || isSaid ? SAID : WORK;
    }
    default:
      return isImage(block) && isRequest(step) ? SAID : WORK;
  }
}

/** The pieces of a history, in order and ranked. */
export function piecesOf(steps: readonly Step[]): Piece[] {
  const ends = [steps.find(isRequest), steps.findLast(isRequest), steps.at(-1)];
  let turn = 0;
  const pieces = steps.flatMap((step) => {
    if (isRequest(step)) turn++;
    const groups = [
      ...step.content.map((block) => [block]),
      ...step.exchanges.map(({ call, result }) => [call, result]),
    ];
    return groups.map((original): Piece => {
      const given = rankOf(original[0] as Block, step, original[1]);
      const rank = given === SAID && original[0]?.type !== 'image' && ends.includes(step) ? ESSENTIAL : given;
      return {
        step,
        turn,
        rank,
        original,
        blocks: original,
        tokens: 0,
        limit: Infinity,
        losesImages: false,
        isCut: [],
      };
    });
  });
  const latest = new Map(pieces.map((piece) => [recordIn(piece), piece]));
  for (const [record, piece] of latest) if (record) piece.rank = ESSENTIAL;
  return pieces;
}
