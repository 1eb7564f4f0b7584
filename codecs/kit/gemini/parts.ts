import type { Block, ImageBlock, Json, JsonObject, ToolResultBlock, ToolUseBlock } from '../../../schemas';
import {
  imageBlock,
  injectedBlock,
  isImage,
  isText,
  type Part,
  resultBlock,
  resultImages,
  resultText,
  textBlock,
  textOf,
  thinkingBlock,
  userShellBlock,
} from '../blocks';
import { asObject, asString, asText, defined, isObject } from '../json';
import type { Notes } from '../notes';
import type { Exchange } from '../steps';
import { inputObject } from '../tools';
import { parseShellOutput } from './shell-output';
import { commonTool, SHELL_TOOL } from './tools';

/** Where a part stands. */
export interface Place {
  notes: Notes;
  line?: number;
}

/** What both agents make the model say after a compaction summary. */
export const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!';

const FILES_FOLLOW = '--- Content from referenced files ---';
const USER_SHELL = 'I ran the following shell command:\n```sh\n';
const USER_SHELL_RESULT = '\n```\n\nThis produced the following result:\n```\n';
/** The errors that the agents make up on resuming, for a call that has no result. */
const NOT_RECORDED = /^(?:Operation interrupted or cancelled\.|Tool execution result was not recorded)/;

/** A string, a part, or a list of both, as parts. */
export const partList = (content: Json | undefined): JsonObject[] =>
  (Array.isArray(content) ? content : [content]).flatMap((part): JsonObject[] =>
    isObject(part) ? [part] : typeof part === 'string' && part !== '' ? [{ text: part }] : [],
  );

/** A call's id without the `<tool>__` that Gemini CLI stores before it and takes off again to send it. */
export function callId({ id, name }: JsonObject): string {
  const [given, prefix] = [asString(id) ?? '', `${asString(name)}__`];
  return given.startsWith(prefix) ? given.slice(prefix.length) : given;
}

export function readCall(call: JsonObject, { line }: Place): ToolUseBlock {
  const tool = commonTool(asString(call.name) ?? '', inputObject(call.args ?? null));
  return defined({ type: 'tool_use', id: callId(call), tool, line });
}

function readMedia({ inlineData, fileData }: JsonObject): Block | undefined {
  const { mimeType, data, fileUri, displayName } = asObject(inlineData ?? fileData);
  const media_type = asString(mimeType);
  if (typeof data === 'string' && media_type?.startsWith('image/')) return imageBlock(media_type, data);
  const path = asString(fileUri);
  const source =
    typeof data === 'string' ? ({ type: 'base64', data } as const) : path && ({ type: 'path', path } as const);
  const name = asText(displayName) ?? media_type ?? 'file';
  return source
    ? { type: 'artifact', artifact: { id: name, name, source: defined({ ...source, media_type }) } }
    : undefined;
}

function resultPart(part: JsonObject, place: Place): Part | [] {
  const block = typeof part.text === 'string' ? textBlock(part.text) : readMedia(part);
  if (block && (isText(block) || isImage(block))) return block;
  place.notes.at(block ? 'binary_dropped' : 'unknown_block', place.line);
  return block?.type === 'artifact' ? textBlock(`[artifact: ${block.artifact.name}]`) : [];
}

function responseText(response: Json | undefined): string {
  const { output, error } = asObject(response);
  const known = [error, output].filter((value) => value != null);
  const isEmpty = response == null || (isObject(response) && Object.keys(response).length === 0);
  const values = known.length > 0 || isEmpty ? known : [response];
  return values.map((value) => asString(value) ?? JSON.stringify(value)).join('\n');
}

/** `beside` are media parts that follow the response, where models that take none inside it get them. */
function readResponse(given: JsonObject, beside: JsonObject[], place: Place): ToolResultBlock {
  const { name, response, parts } = given;
  const whole = responseText(response);
  const { text, ...outcome } = name === SHELL_TOOL ? parseShellOutput(whole) : { text: whole };
  const more = partList(parts)
    .concat(beside)
    .flatMap((part) => resultPart(part, place));
  const content = text === '' ? more : [textBlock(text), ...more];
  const hasError = asObject(response).error != null;
  if (hasError && NOT_RECORDED.test(text))
    return resultBlock(callId(given), '', { status: 'unknown', line: place.line });
  return resultBlock(callId(given), content, { ...outcome, ...(hasError && { is_error: true }), line: place.line });
}

function readPart(part: JsonObject, place: Place): Block | [] {
  const { text, thought, thoughtSignature, functionCall } = part;
  if (isObject(functionCall)) return readCall(functionCall, place);
  if (thought) return thinkingBlock(asString(text) ?? '', asText(thoughtSignature));
  if (typeof text === 'string') return text === '' ? [] : textBlock(text);
  const media = readMedia(part);
  if (!media && Object.keys(part).some((key) => key !== 'thoughtSignature'))
    place.notes.at('unknown_block', place.line);
  return media ?? [];
}

/** Parts of the Gemini API as blocks. One of an unknown form is noted. */
export function readParts(parts: readonly JsonObject[], place: Place): Block[] {
  const groups: { part: JsonObject; beside: JsonObject[] }[] = [];
  for (const part of parts) {
    const last = groups.at(-1);
    if (last?.part.functionResponse && (part.inlineData || part.fileData)) last.beside.push(part);
    else groups.push({ part, beside: [] });
  }
  return groups.flatMap(({ part, beside }) =>
    isObject(part.functionResponse) ? readResponse(part.functionResponse, beside, place) : readPart(part, place),
  );
}

function userShell(text: string): Block | undefined {
  const resultAt = text.startsWith(USER_SHELL) && text.endsWith('\n```') ? text.indexOf(USER_SHELL_RESULT) : -1;
  if (resultAt < 0) return undefined;
  return userShellBlock(text.slice(USER_SHELL.length, resultAt), text.slice(resultAt + USER_SHELL_RESULT.length, -4));
}

/** Tells what the user typed from what the agent added: files named with `@`, a `!` command, and what `isAdded` finds. */
export function markAdded(blocks: readonly Block[], isAdded: (text: string) => boolean): Block[] {
  let inFiles = false;
  return blocks.map((block) => {
    if (!isText(block)) return block;
    inFiles ||= block.text.trim() === FILES_FOLLOW;
    return inFiles || isAdded(block.text) ? injectedBlock(block.text) : (userShell(block.text) ?? block);
  });
}

export const isJust = (blocks: readonly Block[] | undefined, text: string) =>
  blocks?.length === 1 && textOf(blocks) === text;

const imagePart = ({ source }: ImageBlock) => ({ inlineData: { mimeType: source.media_type, data: source.data } });

/** The text and images of a prompt. */
export const promptParts = (blocks: readonly Block[]) =>
  blocks.flatMap((block): object => (isImage(block) ? imagePart(block) : isText(block) ? { text: block.text } : []));

export function responsePart({ call, result }: Exchange, name: string): object {
  const images = resultImages(result).map(imagePart);
  const response = { [result.is_error ? 'error' : 'output']: resultText(result) };
  return { functionResponse: { id: call.id, name, response, parts: images.length > 0 ? images : undefined } };
}
