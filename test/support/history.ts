import { resultImages, resultText } from '../../codecs/kit/blocks';
import { untypeCall } from '../../codecs/kit/tools';
import type { ArtifactBlock, Transcript } from '../../schemas';
import type { Case, Recording } from './fixtures';

/** One block of what a model receives, in a form common to all protocols. */
export interface HistoryItem {
  role: string;
  kind: 'text' | 'thinking' | 'call' | 'result' | 'image';
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
  isError?: boolean;
  mediaType?: string;
}

const artifactWords = ({ name, source }: ArtifactBlock['artifact']) =>
  [name, source.type === 'text' ? source.text : source.type === 'path' ? source.path : ''].join('\n');

/** The live context of a transcript. */
export const historyOf = ({ messages }: Transcript): HistoryItem[] =>
  messages
    .filter(({ archived }) => !archived)
    .flatMap(({ role, content }) =>
      content.flatMap((block): HistoryItem | HistoryItem[] => {
        if (block.type === 'image') return { role, kind: 'image', mediaType: block.source.media_type };
        if (block.type === 'artifact') return { role, kind: 'text', text: artifactWords(block.artifact) };
        if (block.type === 'tool_use') return { role, kind: 'call', id: block.id, ...untypeCall(block.tool) };
        if (block.type !== 'tool_result') return { role, kind: block.type, text: block.text };
        const { tool_use_id: id, is_error: isError = false } = block;
        const images = resultImages(block).map(({ source }) => ({
          role,
          kind: 'image' as const,
          id,
          mediaType: source.media_type,
        }));
        return [{ role, kind: 'result', id, text: resultText(block), isError }, ...images];
      }),
    );

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Everything that an item says. */
export const wordsOf = ({ kind, text = '', name = '', input }: HistoryItem) =>
  kind === 'call' ? [name, ...stringsIn(input)].join('\n') : text;

/** The arguments that say what a call did. Descriptions, timeouts and the like may be dropped, and the report says so. */
const SUBSTANCE =
  /^(cmd|command|(file_?|absolute_|target_)?(path|file)|content|contents|file_text|(old|new)_?(string|str|text)|pattern|query|url|prompt|step|chars|patch(text)?|input)$/i;

function substanceOf(value: unknown, key = 'input'): string[] {
  if (Array.isArray(value))
    return value.every((word) => typeof word === 'string')
      ? substanceOf(value.at(-1), key)
      : value.flatMap((item) => substanceOf(item, key));
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([name, inner]) => substanceOf(inner, name));
  if (typeof value !== 'string' || !SUBSTANCE.test(key)) return [];
  return [
    value.startsWith('*** Begin Patch') ? value.replace(/^(\*\*\* (\w+ File: |Move to: |.*)|@@.*|[ +-])/gm, '') : value,
  ];
}

function linesToFind(item: HistoryItem, wording: readonly RegExp[]): string[] {
  const texts = item.kind === 'call' ? substanceOf(item.input) : [item.text ?? ''];
  const bare = texts.map((text) => wording.reduce((rest, pattern) => rest.replace(pattern, '\n'), text));
  return bare.flatMap((text) => text.split('\n').map((line) => line.trim())).filter(Boolean);
}

export const countImages = (history: readonly HistoryItem[]) => history.filter(({ kind }) => kind === 'image').length;

/**
 * What the recording's own agent sends its model that `history` lacks. Every line must be there, and what was said
 * must be in the same order; parallel calls and their results may come in another.
 */
export function lostFrom(
  { history: expected, wording }: Pick<Recording, 'history' | 'wording'>,
  history: readonly HistoryItem[],
): string[] {
  const everything = history.map(wordsOf).join('\n');
  const lost: string[] = [];
  let saidUpTo = 0;
  for (const item of expected) {
    for (const line of linesToFind(item, wording)) {
      const at = everything.indexOf(line, item.kind === 'text' ? saidUpTo : 0);
      if (at < 0) lost.push(`${item.kind}: ${line}`);
      else if (item.kind === 'text') saidUpTo = at;
    }
  }
  const missingImages = countImages(expected) - countImages(history);
  return missingImages > 0 ? [...lost, `${missingImages} images`] : lost;
}

/** The ways in which a history fails a case. */
export function caseFaults({ mustKeep, mustDrop, once, images }: Case, history: readonly HistoryItem[]): string[] {
  const everything = history.map(wordsOf).join('\n');
  const times = (marker: string) => everything.split(marker).length - 1;
  const isLate = (marker: string, index: number) =>
    everything.indexOf(marker) < everything.indexOf(mustKeep[index - 1] ?? marker);
  return [
    ...mustKeep.filter((marker) => times(marker) === 0).map((marker) => `${marker} is missing`),
    ...mustKeep.filter(isLate).map((marker) => `${marker} is out of order`),
    ...mustDrop.filter(times).map((marker) => `${marker} got through`),
    ...once.filter((marker) => times(marker) !== 1).map((marker) => `${marker} is there ${times(marker)} times`),
    ...(countImages(history) === images ? [] : [`${countImages(history)} images, not ${images}`]),
  ];
}
