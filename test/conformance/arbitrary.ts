import fc from 'fast-check';
import { image, transcriptFrom } from '../support/build';

/** Stands where a marker will, until each is given a number of its own. */
const SLOT = '@marker@';

const AWKWARD = [
  '',
  ' ',
  '\n',
  '\r\n',
  '\u2028',
  '\0',
  '\ud83d',
  '🛒',
  '合計',
  '"',
  "'",
  '\\',
  '`',
  '$&',
  '/',
  '?',
  '<tag>',
  '*** End Patch',
  '{',
  '\x1b[31m',
];

const noise = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 3 }).map((pieces) => pieces.join(''));
const marked = fc.tuple(noise, noise).map(([before, after]) => `${before}${SLOT}${after}`);
const blank = fc.constantFrom('', ' \n');
const path = fc.constantFrom(`/home/dev/shop/${SLOT}.js`, `src/${SLOT} copy.js`);
const callId = fc.constantFrom('a', 'b', 'c', '', 'call_1|fc.2', 'x'.repeat(400));
const picture = fc.constantFrom(image(), image(40, 40, 'image/jpeg'));
const edit = { old_string: marked, new_string: marked };

const named = (name: string, input: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({ name: fc.constant(name), input: fc.record(input) });

const tool = fc.oneof(
  named('Bash', { command: marked }),
  named('Bash', { command: marked, workdir: fc.constant('/tmp'), timeout: fc.constant(5000) }),
  named('Read', { file_path: path, offset: fc.integer({ min: 1, max: 9 }) }),
  named('Write', { file_path: path, content: marked }),
  named('Edit', { file_path: path, ...edit, replace_all: fc.boolean() }),
  named('MultiEdit', { file_path: path, edits: fc.array(fc.record(edit), { minLength: 1, maxLength: 3 }) }),
  named('Glob', { pattern: marked }),
  named('Grep', { pattern: marked, path }),
  named('WebSearch', { query: marked }),
  named('TodoWrite', { todos: fc.tuple(fc.record({ content: marked, status: fc.constant('pending') })) }),
  named('Task', { description: fc.constant('Review'), prompt: marked }),
  named('apply_patch', {
    patch: fc.constant(`*** Begin Patch\n*** Add File: a.js\n+${SLOT}\n*** Delete File: ${SLOT}\n*** End Patch\n`),
  }),
  fc.record({
    name: fc.constantFrom('mcp__shop__stock', 'functions.look up', ''),
    input: fc.oneof(marked, fc.constant(null), fc.record({ sku: marked })),
  }),
);

const text = fc.record({ type: fc.constant('text'), text: fc.oneof({ arbitrary: marked, weight: 4 }, blank) });
const thinking = fc.record({
  type: fc.constant('thinking'),
  text: fc.oneof(marked, blank),
  signature: fc.constant('SEALED'),
});
const toolUse = fc.tuple(callId, tool).map(([id, called]) => ({ type: 'tool_use', id, ...called }));
const toolResult = fc
  .tuple(
    callId,
    fc.oneof(marked, blank, fc.tuple(text, picture), fc.record({ found: marked })),
    fc.constantFrom({}, { is_error: true }, { exit_code: 3 }, { status: 'running' }, { status: 'unknown' }),
  )
  .map(([tool_use_id, content, outcome]) => ({ type: 'tool_result', tool_use_id, content, ...outcome }));
const artifact = marked.map((body) => ({
  type: 'artifact',
  artifact: { id: 'a', name: 'plan.md', source: { type: 'text', text: body } },
}));

const message = (role: string, ...blocks: fc.Arbitrary<unknown>[]) =>
  fc.record({
    role: fc.constant(role),
    content: fc.array(fc.oneof(...blocks), { maxLength: 4 }),
    timestamp: fc.constantFrom('2026-05-01T10:00:00Z', '2026-04-01T09:00:00.123456+02:00'),
    stop_reason: fc.constantFrom('end_turn', 'aborted', 'error'),
    model: fc.constant('SOURCE-MODEL'),
  });

/** Any history at all, however disorderly. Each piece of content holds a marker of its own, such as `Q7Q`. */
export const anyTranscript = fc
  .array(
    fc.oneof(
      message('user', text, text, toolResult, toolResult, picture, artifact),
      message('assistant', text, thinking, toolUse, toolUse, toolUse, toolResult, picture),
    ),
    { maxLength: 8 },
  )
  .map((messages) => {
    const markers: string[] = [];
    const numbered = JSON.stringify([{ role: 'user', content: SLOT }, ...messages]).replaceAll(SLOT, () => {
      markers.push(`Q${markers.length}Q`);
      return markers.at(-1) as string;
    });
    return { transcript: transcriptFrom(JSON.parse(numbered), { id: '../odd id', model: 'SOURCE-MODEL' }), markers };
  });
