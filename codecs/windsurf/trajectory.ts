import type { Json, JsonObject, Transcript } from '../../schemas';
import type { ReadContext } from '../codec';
import { usageOf } from '../kit/blocks';
import { malformed } from '../kit/errors';
import { asObject, asObjects, asString, asText, defined, lookUp, parseJson } from '../kit/json';
import { pathOfUrl } from '../kit/text';
import { inputObject } from '../kit/tools';
import { lastModel, transcriptOf } from '../kit/transcript';
import { decode, type Shape, TIME, timeOf } from './protobuf';
import { StepReader } from './steps';

// Fields are named as a hook's transcript names them, so that one reader serves both.

const CALL: Shape = { 1: ['id'], 2: ['name'], 3: ['arguments'] };
const FILE: Shape = { 5: ['uri'] };
const CHUNK: Shape = { 1: ['old_string'], 2: ['new_string'], 3: ['replace_all', 'number'] };

const BODIES: Shape = {
  10: [
    'code_action',
    {
      1: [
        'spec',
        {
          1: ['command', { 4: ['file', FILE], 9: ['chunks', CHUNK, 'many'] }],
          2: ['create', { 1: ['content'], 2: ['file', FILE] }],
          4: ['delete', {}],
        },
      ],
      2: ['result', { 1: ['edit', { 8: ['path'], 10: ['original_content'], 14: ['new_content'] }] }],
    },
  ],
  13: ['grep_search', { 1: ['query'], 11: ['search_path'], 3: ['output'] }],
  105: ['grep_search', { 2: ['query'], 3: ['search_path'], 4: ['glob'], 15: ['output'] }],
  14: ['view_file', { 1: ['path'], 2: ['start_line', 'number'], 3: ['end_line', 'number'], 4: ['content'] }],
  15: ['list_directory', { 1: ['path'], 3: ['entries', { 1: ['name'], 2: ['is_dir', 'number'] }, 'many'] }],
  19: [
    'user_input',
    {
      2: ['user_response'],
      3: ['items', { 1: ['text'] }, 'many'],
      5: ['images', { 1: ['base64_data'], 2: ['mime_type'] }, 'many'],
    },
  ],
  20: ['planner_response', { 1: ['response'], 8: ['modified_response'], 3: ['thinking'], 4: ['signature'] }],
  24: ['error_message', {}],
  28: [
    'run_command',
    {
      23: ['command'],
      2: ['cwd'],
      6: ['exit_code', 'number'],
      14: ['user_rejected', 'number'],
      21: ['combined', { 1: ['output'] }],
    },
  ],
  30: ['checkpoint', { 10: ['title'] }],
  34: ['find', { 1: ['pattern'], 10: ['search_directory'], 11: ['output'] }],
  37: ['command_status', { 1: ['command_id'], 9: ['output'], 5: ['exit_code', 'number'] }],
  40: ['WebFetch', { 1: ['url'], 2: ['page', { 2: ['text'], 7: ['summary'] }] }],
  42: ['WebSearch', { 1: ['query'], 5: ['output'] }],
  47: ['mcp_tool', { 1: ['server'], 2: ['call', CALL], 3: ['output'] }],
  87: ['TodoWrite', { 1: ['todos', { 2: ['content'], 3: ['status', 'number'] }, 'many'] }],
};

const USAGE: Shape = { 2: ['input', 'number'], 3: ['output', 'number'], 4: ['write', 'number'], 5: ['read', 'number'] };

const STEP: Shape = {
  4: ['status', 'number'],
  5: ['about', { 1: ['time', TIME], 3: ['source', 'number'], 4: ['call', CALL], 9: ['usage', USAGE], 27: ['model'] }],
  31: ['failure', { 1: ['message'], 2: ['short'] }],
  ...BODIES,
};

const TRAJECTORY: Shape = {
  1: ['trajectory_id'],
  6: ['cascade_id'],
  2: ['steps', STEP, 'many'],
  7: ['about', { 1: ['workspaces', { 1: ['folder'], 4: ['branch'] }, 'many'], 2: ['time', TIME] }],
  10: ['title'],
};

const STATUS: Record<string, string> = { 3: 'done', 4: 'invalid', 5: 'done', 6: 'canceled', 7: 'error', 10: 'halted' };
const TODO_STATUS: Record<string, string> = { 2: 'in_progress', 3: 'completed' };
const USER_SOURCES: readonly unknown[] = [3, 4];
const TYPES = Object.values(BODIES).map(([name]) => name);

type Typed = [type: string, body: JsonObject];

const argumentsOf = (call: Json | undefined) =>
  inputObject(parseJson(asString(asObject(call).arguments) ?? '') ?? null);

function codeAction({ spec, result }: JsonObject): Typed {
  const [command, create] = [asObject(asObject(spec).command), asObject(asObject(spec).create)];
  const edit = asObject(asObject(result).edit);
  const path = edit.path ?? asObject(command.file ?? create.file).uri;
  if (asObject(spec).delete) return ['delete_file', defined({ path, output: '' })];
  const edits = asObjects(command.chunks).map(({ old_string = '', new_string = '', replace_all }) => ({
    old_string,
    new_string,
    replace_all: replace_all === 1,
  }));
  return ['code_action', { new_content: create.content, ...edit, path, edits }];
}

const entryName = ({ name, is_dir }: JsonObject) => `${name ?? ''}${is_dir ? '/' : ''}`;
const todo = ({ content, status }: JsonObject) => ({ content, status: lookUp(TODO_STATUS, `${status}`) ?? 'pending' });

/** The bodies that are nested more deeply than a hook has them. */
const FLATTENED: Record<string, (body: JsonObject) => Typed> = {
  code_action: codeAction,
  run_command: (body) => ['run_command', { ...body, ...asObject(body.combined) }],
  list_directory: ({ path, entries }) => [
    'list_directory',
    { path, output: asObjects(entries).map(entryName).join('\n') },
  ],
  WebFetch: ({ url, page }) => ['WebFetch', { url, output: asObject(page).text ?? asObject(page).summary }],
  TodoWrite: ({ todos }) => ['TodoWrite', { todos: asObjects(todos).map(todo), output: '' }],
  mcp_tool: ({ server, call, output }) => [`mcp__${server}__${asObject(call).name}`, { ...argumentsOf(call), output }],
};

function asHookStep(step: JsonObject): JsonObject {
  const { call, source } = asObject(step.about);
  const known = TYPES.find((type) => step[type]);
  const [type, body]: Typed = known
    ? (lookUp(FLATTENED, known)?.(asObject(step[known])) ?? [known, asObject(step[known])])
    : [asText(asObject(call).name) ?? '', argumentsOf(call)];
  const { message, short } = asObject(step.failure);
  const status = lookUp(STATUS, `${step.status}`);
  return {
    ...(type && { [type]: body }),
    type,
    status,
    error: message ?? short,
    by_user: USER_SOURCES.includes(source),
  };
}

/** Reads the conversation that the editor keeps for a workspace, so as to show it again at once. */
export function readTrajectory(bytes: Uint8Array, { notes, now }: ReadContext): Transcript {
  const trajectory = decode(bytes, { 2: ['trajectory', TRAJECTORY] })?.trajectory;
  if (!trajectory) throw malformed('windsurf', 'the cached conversation is damaged, or of an unknown form');
  const { trajectory_id, cascade_id, about, title, steps: given } = asObject(trajectory);
  const steps = asObjects(given);
  const start = timeOf(asObject(about).time) ?? timeOf(asObject(steps[0]?.about).time) ?? now;
  const reader = new StepReader(notes);
  let timestamp = start;
  for (const [at, step] of steps.entries()) {
    const { time, call, usage, model } = asObject(step.about);
    const { input, output, read, write } = asObject(usage);
    timestamp = timeOf(time) ?? timestamp;
    const stamp = { timestamp, model: asText(model), usage: usageOf(input, output, read, write) };
    reader.add(asHookStep(step), asText(asObject(call).id) ?? `step_${at + 1}`, stamp);
  }
  const { messages } = reader.timeline;
  const { folder, branch } = asObjects(asObject(about).workspaces)[0] ?? {};
  const meta = {
    id: asText(cascade_id) ?? asString(trajectory_id) ?? '',
    timestamp: start,
    cwd: asText(folder) ? pathOfUrl(String(folder)) : reader.cwd,
    git_branch: asText(branch),
    title: asText(title) ?? steps.map(({ checkpoint }) => asText(asObject(checkpoint).title)).findLast(Boolean),
    model: lastModel(messages),
  };
  return transcriptOf(meta, messages);
}
