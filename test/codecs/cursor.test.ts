import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cursorStore, workspaceFolder } from '../../codecs/cursor/store';
import { changeTool } from '../../codecs/cursor/tools';
import { read, write } from '../../src';
import { saveSession } from '../../src/node/save';
import { assistant, codesOf, image, jsonl, outline, ran, transcriptFrom, user } from '../support/build';
import { fixtureFile } from '../support/fixtures';
import { listedOn, loadNamed } from '../support/load';
import { blocksOf, resultsOf, toolsOf } from '../support/pick';
import { filesIn, hostAt, scratchHome, writeFile } from '../support/scratch';
import { blobTable, noise, wire } from '../support/wire';

const ID = '0c0ffee0-1111-4111-8111-000000000001';
const LOG = jsonl(
  { role: 'user', message: { content: [{ type: 'text', text: 'Test it.' }] } },
  { role: 'assistant', message: { content: [{ type: 'tool_use', name: 'Shell', input: { command: 'npm test' } }] } },
  { type: 'turn_ended', status: 'success' },
);
const query = (text) => `<user_query>\n${text}\n</user_query>`;

/** Session text whose root is what `make` returns. */
function chat(make) {
  const blobs = blobTable();
  const made = make(blobs);
  const root = made instanceof Uint8Array ? blobs.add(made) : blobs.node(made);
  const value = JSON.stringify({ agentId: ID, latestRootBlobId: root.toString('hex') });
  return JSON.stringify({ blobs: blobs.rows, meta: [{ key: '0', value }] });
}

const sent = (...messages) => read(chat(({ json }) => ({ 1: messages.map((message) => json(...message)) })));

describe('reading', () => {
  test.each([
    ['database', fixtureFile('cursor', 'synthetic', '.db')],
    ['folder', dirname(fixtureFile('cursor', 'synthetic', '.db'))],
  ])('follows the root, given the %s', async (_name, path) => {
    const { transcript, notes } = await loadNamed(scratchHome(), path);
    expect(outline(transcript)).toEqual([
      'user (archived): What does this shop sell?',
      'assistant (archived): Tea.',
      'user (summary): The shop sells tea.',
      'user: Make the tax test pass.',
      'assistant thinking',
      'assistant: Running it first.',
      'assistant calls Bash',
      'user error: expected 12, got 210',
      'assistant calls Edit',
      'user ok: Updated.',
      'assistant: The rate was a percentage, and is now a fraction.',
    ]);
    expect(transcript.meta).toMatchObject({ id: ID, title: 'Tax rate', cwd: '/home/dev/shop', git_branch: 'main' });
    expect(transcript.meta.model).toBe('composer-2');
    const seconds = transcript.messages.slice(0, 6).map(({ timestamp }) => timestamp.slice(11, 19));
    expect(seconds).toEqual(['10:00:00', '10:00:00', '10:00:00', '10:00:05', '10:00:06', '10:00:07']);
    expect(codesOf(notes)).toEqual(['unknown_field', 'harness_context']);
  });

  test('leaves set-up out, and keeps attachments and a prompt that quotes the tags', () => {
    const text = `<rules>Wrap in <user_query>.</rules>\n<attached_files>a.js</attached_files>\n${query('Why <rules>x</rules>?')}`;
    expect(outline(sent(['user', text]).transcript)).toEqual([
      'user (injected): <attached_files>a.js</attached_files>',
      'user: Why <rules>x</rules>?',
    ]);
  });

  test.each([
    ['Write', { path: 'a', contents: 'b' }, { name: 'Write', file_path: 'a', content: 'b' }],
    ['read_file', { target_file: 'a', limit: 2 }, { name: 'Read', file_path: 'a', limit: 2 }],
    ['Shell', { command: 'serve', block_until_ms: 0 }, { name: 'Bash', command: 'serve', run_in_background: true }],
    ['ApplyPatch', '*** Begin Patch\n*** Add File: a\n+b\n', { name: 'Write', file_path: 'a', content: 'b\n' }],
    ['Glob', { glob_pattern: '*' }, { name: 'Raw', tool_name: 'Glob', input: { pattern: '*' } }],
    ['StrReplace', { path: 7 }, { name: 'Raw', tool_name: 'StrReplace', input: { path: 7 } }],
  ])('types %s', (toolName, args, tool) => {
    expect(toolsOf(sent(['assistant', [{ type: 'tool-call', toolName, args }]]).transcript)).toEqual([tool]);
  });

  test("takes a prompt's image from its turn", () => {
    const { source } = image();
    const text = chat(({ json, node, add }) => {
      const picture = { 1: add(Buffer.from(source.data, 'base64')), 7: 'image/png' };
      return { 1: json('user', query('Look.')), 8: node({ 1: { 1: node({ 1: 'Look.', 3: { 1: picture } }) } }) };
    });
    expect(blocksOf(read(text).transcript, 'image')).toEqual([image()]);
  });

  test("reads the screen's turns where the model's side was never written, less an unknown step", () => {
    const text = chat(({ node }) => {
      const shell = { 1: { 1: { 1: 'false' }, 2: { 2: { 3: 1, 6: 'no' } } }, 57: 'a' };
      const steps = [node({ 2: shell }), node({ 77: {} }), node({ 1: { 1: 'It fails.' } })];
      return { 8: node({ 1: { 1: node({ 1: 'Try.' }), 2: steps } }) };
    });
    const { transcript, notes } = read(text);
    expect(outline(transcript)).toEqual([
      'user: Try.',
      'assistant calls Bash',
      'user error: no',
      'assistant: It fails.',
    ]);
    expect(codesOf(notes)).toContain('unknown_record');
  });

  test('reads rows in order only where no root lists any', () => {
    const { rows, json } = blobTable();
    json('user', query('One.'));
    json('assistant', 'Two.');
    expect(outline(read(JSON.stringify({ blobs: rows })).transcript)).toEqual(['user: One.', 'assistant: Two.']);
    const damaged = chat(
      ({ json, node }) => node({ 1: json('user', query('Taken back.')) }) && Buffer.from([0x0a, 99]),
    );
    expect(() => read(damaged)).toThrow('its root blob is missing or damaged');
  });

  test('notes a missing or damaged blob, and reads the rest', () => {
    const text = chat(({ json, add }) => ({ 1: [noise(1, 32), add(noise(2, 99)), json('user', query('Hi.'))] }));
    const { transcript, notes } = read(text);
    expect([outline(transcript), codesOf(notes)]).toEqual([['user: Hi.'], ['broken_chain', 'invalid_record']]);
  });

  test('refuses references that multiply', () => {
    const text = chat(({ node }) => ({ 8: Array(3000).fill(node({ 1: { 2: Array(3000).fill(node({ 1: {} })) } })) }));
    expect(() => read(text)).toThrow('refers to the same data far too many times');
  });

  test('keeps a subagent apart', () => {
    const text = chat(({ json }) => ({
      1: json('user', query('Main.')),
      16: { 1: 'child', 2: { 1: wire({ 1: json('user', query('Inner.')) }) } },
    }));
    const { transcript } = read(text);
    expect([outline(transcript), outline(transcript.subagents[0].transcript)]).toEqual([
      ['user: Main.'],
      ['user: Inner.'],
    ]);
  });

  test("a log's calls have an unknown outcome after a move", () => {
    const { transcript } = read(LOG);
    expect(resultsOf(transcript)).toEqual([]);
    const moved = read(write(transcript, 'cursor').text).transcript;
    expect(resultsOf(moved)).toMatchObject([{ status: 'unknown' }]);
  });

  test.each([
    ['a\nb\nc\n', 'a\nB\nc\n', 'b\n', 'B\n'],
    ['a\nc\n', 'a\nb\nc\n', 'a\n', 'a\nb\n'],
    ['b\n', 'a\nb\n', 'b\n', 'a\nb\n'],
    ['a\na\n', 'a\n', 'a\n', ''],
  ])('the change from %j to %j is an edit', (before, after, old_string, new_string) => {
    expect(changeTool('f', before, after)).toEqual({ name: 'Edit', file_path: 'f', old_string, new_string });
  });
});

describe('the store', () => {
  test('saves a chat where the CLI looks, with no leave to run commands', async () => {
    const home = scratchHome();
    const transcript = transcriptFrom([user('Test it.', image()), ...ran('a', 'npm test', 'ok'), assistant('Done.')]);
    const saved = await saveSession(hostAt(home), { transcript, notes: [] }, 'cursor', { cwd: join(home, 'shop') });
    const folder = `.cursor/chats/${workspaceFolder(join(home, 'shop'))}/${saved.id}`;
    expect(Object.keys(filesIn(home)).sort()).toEqual(
      ['meta.json', 'prompt_history.json', 'store.db'].map((name) => `${folder}/${name}`),
    );
    expect(saved.command).toEqual(['agent', `--resume=${saved.id}`]);
    expect(outline((await loadNamed(home, saved.id)).transcript)).toEqual(outline(transcript));
    const header = JSON.parse(Buffer.from(JSON.parse(write(transcript, 'cursor').text).meta[0].value, 'hex'));
    expect(header).toMatchObject({ mode: 'default', isRunEverything: false });
    expect(Object.keys(header)).not.toContain('approvalMode');
  });

  test('names folders as the CLI does', () => {
    expect(workspaceFolder('/home/dev/shop/')).toBe('11e9fe063b91149eb10c6daf331adfaa');
    expect(cursorStore.root(hostAt('/h', { XDG_CONFIG_HOME: '/x' }))).toBe('/x/cursor');
    expect(cursorStore.root(hostAt('/h', { XDG_CONFIG_HOME: '/x', CURSOR_CONFIG_DIR: '/c' }))).toBe('/c');
  });

  test('lists a log only where no store has its session, and finds its directory', async () => {
    const home = scratchHome('cursor/synthetic', 'cursor_desktop/synthetic');
    const cwd = realpathSync(dirname(writeFile(home, 'my.app/src/a', '')));
    const logs = `.cursor/projects/${cwd.replace(/[^A-Za-z0-9]+/g, '-').slice(1)}/agent-transcripts`;
    const names = [`${ID}/${ID}`, '0c0ffee0-2222-4222-8222-000000000001', 'only/only', 'only/subagents/inner'];
    for (const name of names) writeFile(home, `${logs}/${name}.jsonl`, LOG);
    expect((await listedOn(hostAt(home), 'cursor')).map(({ id }) => id).sort()).toEqual([ID, 'only']);
    const { session, transcript } = await loadNamed(home, 'only');
    expect([session.cwd, session.dormant, transcript.meta.cwd, transcript.subagents.length]).toEqual([
      cwd,
      true,
      cwd,
      1,
    ]);
  });

  test('hides a subagent', async () => {
    const home = scratchHome('cursor/synthetic');
    writeFile(home, `.cursor/chats/${workspaceFolder('/home/dev/shop')}/${ID}/meta.json`, '{"isSubagent":true}');
    expect(await listedOn(hostAt(home), 'cursor')).toEqual([]);
  });
});
