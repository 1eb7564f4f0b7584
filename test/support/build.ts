import { crc32, deflateSync } from 'node:zlib';
import { read, type Transcript } from '../../src';

export const NOW = '2026-05-01T10:00:00.000Z';

/** A transcript from messages in Simple's short form. */
export const transcriptFrom = (messages: unknown[], meta = {}): Transcript =>
  read(JSON.stringify({ timestamp: NOW, cwd: '/home/dev/shop', ...meta, messages }), 'simple').transcript;

export const user = (...content: unknown[]) => ({ role: 'user', content });
export const assistant = (...content: unknown[]) => ({ role: 'assistant', content });
export const call = (id: string, name: string, input: unknown) => ({ type: 'tool_use', id, name, input });
export const result = (id: string, content: unknown, more = {}) => ({
  type: 'tool_result',
  tool_use_id: id,
  content,
  ...more,
});

/** A shell call and its result, as two messages. */
export const ran = (id: string, command: string, output: unknown, more = {}) => [
  assistant(call(id, 'Bash', { command })),
  user(result(id, output, more)),
];

export const jsonl = (...records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const recordsOf = (text: string) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));

function pngChunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  const chunk = Buffer.alloc(body.length + 8);
  chunk.writeUInt32BE(data.length);
  body.copy(chunk, 4);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return chunk;
}

/** A real, black PNG as an image block. */
export function image(width = 32, height = 32, media_type = 'image/png') {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const pixels = deflateSync(Buffer.alloc((width + 1) * height));
  const chunks = [pngChunk('IHDR', header), pngChunk('IDAT', pixels), pngChunk('IEND', Buffer.alloc(0))];
  const data = Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...chunks]).toString('base64');
  return { type: 'image', source: { type: 'base64', media_type, data } };
}

/** Each block in a few words, so that a test can state a whole history. */
export const outline = ({ messages }: Pick<Transcript, 'messages'>) =>
  messages.flatMap(({ role, content, archived, summary }) =>
    content.map((block) => {
      const marks = [archived && 'archived', summary && 'summary', 'injected' in block && 'injected']
        .filter(Boolean)
        .join(' ');
      const start = `${role}${marks ? ` (${marks})` : ''}`;
      if (block.type === 'text') return `${start}: ${block.text}`;
      if (block.type === 'tool_use')
        return `${start} calls ${block.tool.name === 'Raw' ? block.tool.tool_name : block.tool.name}`;
      if (block.type !== 'tool_result') return `${start} ${block.type}`;
      const outcome = block.status ?? (block.is_error ? 'error' : 'ok');
      return `${start} ${outcome}: ${typeof block.content === 'string' ? block.content : '[parts]'}`;
    }),
  );

export const codesOf = (notes: readonly { code: string }[]) => notes.map(({ code }) => code);
