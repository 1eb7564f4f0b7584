import { strToU8, zipSync } from 'fflate';

/** A PNG of one pixel. */
export const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

export const START = 1_750_000_000;

/** A ChatGPT message. A string is its text. */
export const gpt = (role: string, content, rest = {}) => ({
  author: { role },
  content: typeof content === 'string' ? { content_type: 'text', parts: [content] } : content,
  recipient: 'all',
  ...rest,
});

/** A ChatGPT conversation of nodes `n0`, `n1`, …, each the child of the one before unless it names its `parent`. */
export const gptChat = (id: string, messages, rest = {}) => ({
  title: `About ${id}`,
  create_time: START,
  mapping: Object.fromEntries([
    ['root', { id: 'root', parent: null, message: null }],
    ...messages.map(({ parent, ...message }, index) => [
      `n${index}`,
      {
        parent: parent ?? (index ? `n${index - 1}` : 'root'),
        message: { id: `n${index}`, create_time: START + index, ...message },
      },
    ]),
  ]),
  current_node: `n${messages.length - 1}`,
  conversation_id: id,
  ...rest,
});

export const shortGptChat = (id: string) => gptChat(id, [gpt('user', `ask ${id}`), gpt('assistant', `answer ${id}`)]);

/** A Claude Chat message. A string is its text. */
export const said = (sender: string, content, rest = {}) => ({
  sender,
  content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
  ...rest,
});

/** A Claude Chat conversation of messages `m0`, `m1`, …. */
export const claudeChat = (uuid: string, messages, rest = {}) => ({
  uuid,
  name: `About ${uuid}`,
  created_at: new Date(START * 1000).toISOString(),
  chat_messages: messages.map((message, index) => ({
    uuid: `m${index}`,
    created_at: new Date((START + index) * 1000).toISOString(),
    ...message,
  })),
  ...rest,
});

export const shortClaudeChat = (id: string) =>
  claudeChat(id, [said('human', `ask ${id}`), said('assistant', `answer ${id}`)]);

/** A ZIP of files, each bytes, a text or a JSON value. */
export const zipOf = (files: Record<string, unknown>, level: 0 | 6 = 6) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([path, value]) => [
          path,
          value instanceof Uint8Array ? value : strToU8(typeof value === 'string' ? value : JSON.stringify(value)),
        ]),
      ),
      { level },
    ),
  );

/** Each message as its role and the texts or types of its blocks. */
export const turnsOf = (messages) =>
  messages.map(({ role, content }) => [
    role,
    ...content.map((block) => (block.type === 'text' ? block.text : block.type)),
  ]);
