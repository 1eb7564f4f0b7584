import { assistant, call, image, NOW, ran, result, transcriptFrom, user } from './build';

/** A small session with every kind of thing that a renderer shows. */
export const SAMPLE = {
  id: 'sample',
  timestamp: NOW,
  title: 'Cart total',
  cwd: '/home/dev/shop',
  git_branch: 'main',
  model: 'model-1',
  messages: [
    { role: 'user', content: 'Why is the total wrong?', archived: true },
    { role: 'assistant', content: 'It ignores quantities.', archived: true },
    { role: 'user', content: 'The total ignores **quantities**.', summary: true },
    user({ type: 'text', text: 'Fix it: 合計 is off.' }, image()),
    assistant(
      { type: 'thinking', text: 'Multiply by qty.' },
      call('read', 'Read', { file_path: '/home/dev/shop/README.md' }),
      call('edit', 'Edit', {
        file_path: 'cart.js',
        old_string: 'let sum;\nsum += p;',
        new_string: 'let sum;\nsum += p * q;',
      }),
    ),
    user(result('read', '# Shop'), result('edit', 'Edited.')),
    ...ran('test', 'npm test', '1 failed', { is_error: true, exit_code: 1 }),
    assistant(call('task', 'Task', { description: 'Review', prompt: 'Review the fix.' })),
    user(result('task', 'Looks right.')),
    { role: 'assistant', content: 'Fixed in `cart.js`:\n\n| item | total |\n|---|---|\n| mug | 12 |\n\n- one\n- two' },
  ],
  branches: [{ fork_at: 3, messages: [{ role: 'user', content: 'Rewrite it in Rust.' }] }],
  subagents: [
    {
      call_id: 'task',
      transcript: { id: 'helper', timestamp: NOW, messages: [{ role: 'user', content: 'Inner request.' }] },
    },
  ],
};

export const sample = () => transcriptFrom(SAMPLE.messages, SAMPLE);

/** A session that has this text in every place where a session can have text. */
export const everywhere = (text: string) => ({
  id: text,
  title: text,
  cwd: text,
  git_branch: text,
  model: text,
  messages: [
    user({ type: 'text', text }, { type: 'text', text, injected: true }),
    assistant(
      { type: 'text', text },
      { type: 'thinking', text },
      call('a', text, { [text]: text }),
      call('b', 'Bash', { command: text }),
      call('c', 'Edit', { file_path: text, old_string: text, new_string: `${text}!` }),
      { type: 'image', source: { type: 'base64', media_type: text, data: text } },
      { type: 'artifact', artifact: { id: 'd', name: text, source: { type: 'text', text } } },
      { type: 'artifact', artifact: { id: 'e', name: text, source: { type: 'base64', data: text } } },
    ),
    user(result('a', { [text]: text }), result('b', text, { is_error: true }), result('c', text), result('f', text)),
  ],
});

export const CONTROLS = 'a\x1b[2J\x1b]52;c;eA==\x07\x1b[31mb\x9b1m\x07\x08\x00\r\u202ec';
/** Any control but tab and newline, or a mark that reverses text. */
export const ANY_CONTROL = /[^\P{Cc}\t\n]|\u202e/u;
