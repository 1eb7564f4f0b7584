import { expect, test } from 'vitest';
import { read } from '../../src';
import { listSessions } from '../../src/node';
import { claudeChat, PIXEL, said, turnsOf } from '../support/chats';
import { blocksOf } from '../support/pick';
import { scratchFolder, writeFile } from '../support/scratch';

const ROOT = '00000000-0000-4000-8000-000000000000';
const readChat = (messages, rest = {}) => read(JSON.stringify(claudeChat('c1', messages, rest)));
const used = (name, input, result = {}) => [
  { type: 'tool_use', name, input },
  { type: 'tool_result', name, content: [{ type: 'text', text: 'OK' }], ...result },
];

const edited = [
  said('human', 'old', { parent_message_uuid: ROOT }),
  said('assistant', 'old answer', { parent_message_uuid: 'm0' }),
  said('human', 'new', { parent_message_uuid: ROOT }),
  said('assistant', 'new answer', { parent_message_uuid: 'm2' }),
];

test.each([
  [{ current_leaf_message_uuid: 'm1' }, 'old', 'new'],
  [{}, 'new', 'old'],
])('with %o the branch is the %s one', (rest, active, other) => {
  const { transcript, notes } = readChat(edited, rest);
  expect(turnsOf(transcript.messages)).toEqual([
    ['user', active],
    ['assistant', `${active} answer`],
  ]);
  expect(transcript.branches).toMatchObject([{ fork_at: 0, messages: [{ content: [{ text: other }] }, {}] }]);
  expect(notes).toEqual([]);
});

test('without parents the order is the history, and `text` counts only without `content`', () => {
  const chat = [
    said('human', [], { text: 'one' }),
    said('human', 'two', { text: 'two', created_at: '2020-01-01T00:00:00Z' }),
  ];
  expect(turnsOf(readChat(chat).transcript.messages)).toEqual([
    ['user', 'one'],
    ['user', 'two'],
  ]);
});

test('splits a turn at its results, and types its calls', () => {
  const result = readChat([
    said('human', 'Go'),
    said('assistant', [
      { type: 'thinking', thinking: 'Hm' },
      ...used('view', { path: '/a', view_range: [3, 5], description: 'why' }),
      ...used('str_replace', { path: '/a', old_str: 'x', new_str: 'y', description: 'why' }, { is_error: true }),
      ...used('web_search', { query: 'tea' }, { content: [{ type: 'knowledge', title: 'T', url: 'u', text: 'hot' }] }),
      { type: 'token_budget' },
      { type: 'text', text: 'Done' },
    ]),
  ]);
  expect(result.transcript.messages.map(({ role }) => role[0]).join('')).toBe('uauauaua');
  expect(blocksOf(result.transcript, 'tool_use').map(({ tool }) => tool)).toEqual([
    { name: 'Read', file_path: '/a', offset: 3, limit: 3 },
    { name: 'Edit', file_path: '/a', old_string: 'x', new_string: 'y' },
    { name: 'Raw', tool_name: 'WebSearch', input: { query: 'tea' } },
  ]);
  expect(
    blocksOf(result.transcript, 'tool_result').map(({ tool_use_id, content, is_error }) => [
      tool_use_id,
      content,
      is_error,
    ]),
  ).toEqual([
    ['m1-1', 'OK', undefined],
    ['m1-3', 'OK', true],
    ['m1-5', 'T\nu\nhot', undefined],
  ]);
});

test('gives an artifact once, as its updates left it', () => {
  const update = (old_str, new_str, result = {}) =>
    used('artifacts', { id: 'a', command: 'update', old_str, new_str }, result);
  const result = readChat([
    said('assistant', used('artifacts', { id: 'a', command: 'create', title: 'Price', content: 'x and x' })),
    said('assistant', [...update('x', '$& 5'), ...update('and', 'or', { is_error: true })]),
  ]);
  expect(blocksOf(result.transcript, 'artifact').map(({ artifact }) => artifact)).toEqual([
    { id: 'a', name: 'Price', source: { type: 'text', text: '$& 5 and x' } },
  ]);
});

test('rebuilds a presented file, unless a command may have changed it', () => {
  const create = used('create_file', { path: '/out/a.md', file_text: 'draft' });
  const present = used('present_files', {}, { content: [{ type: 'local_resource', file_path: '/out/a.md' }] });
  const edit = used('str_replace', { path: '/out/a.md', old_str: 'draft', new_str: 'final' });
  expect(
    blocksOf(readChat([said('assistant', [...create, ...edit, ...present])]).transcript, 'artifact'),
  ).toMatchObject([{ artifact: { name: 'a.md', source: { text: 'final' } } }]);
  const changed = readChat([said('assistant', [...create, ...used('bash_tool', { command: 'make' }), ...present])]);
  expect([blocksOf(changed.transcript, 'artifact'), changed.notes.map(({ code }) => code)]).toEqual([
    [],
    ['content_missing'],
  ]);
});

test('cuts tags out of a reply, but not out of a prompt or where they never close', () => {
  const text = '<antThinking>why</antThinking><antArtifact identifier="i" title="T">\nbody</antArtifact> <antArtifact>';
  expect(turnsOf(readChat([said('human', text), said('assistant', text)]).transcript.messages)).toEqual([
    ['user', text],
    ['assistant', 'thinking', 'artifact', ' <antArtifact>'],
  ]);
});

test('keeps a paste and a carried image, and names a file without bytes', () => {
  const files = [{ file_name: 'a.png', file_uuid: 'f1' }, { file_name: 'b.png' }];
  const message = said('human', 'See', {
    attachments: [{ file_name: '', extracted_content: 'long' }],
    files,
    files_v2: files,
  });
  const result = readChat([message], {
    $txcript_images: { f1: { media_type: 'image/png', data: PIXEL.toString('base64') } },
  });
  expect(turnsOf(result.transcript.messages)).toEqual([
    ['user', 'See', 'artifact', 'image', '[file not included: b.png]'],
  ]);
  expect(blocksOf(result.transcript, 'artifact')[0].artifact.source.text).toBe('long');
});

test('given only the manifest, says what to download', async () => {
  const data_files = [{ filename: 'conversations-000.zip' }, { filename: 'memories-000.zip' }];
  const path = writeFile(scratchFolder(), 'manifest-1.json', JSON.stringify({ data_files }));
  await expect(listSessions({ in: path })).rejects.toThrow('download conversations-000.zip with');
});
