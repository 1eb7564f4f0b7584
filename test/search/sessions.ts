import { jsonl } from '../support/build';
import { writeFile } from '../support/scratch';

/** Writes a pi session of one prompt, one shell call and its output. */
export function piSession(
  home: string,
  id: string,
  prompt: string,
  { day = 1, output = 'ok', cwd = `${home}/shop` } = {},
) {
  const timestamp = new Date(Date.UTC(2026, 4, day, 10)).toISOString();
  const messages = [
    { role: 'user', content: prompt },
    {
      role: 'assistant',
      model: 'm1',
      content: [{ type: 'toolCall', id: 'c', name: 'bash', arguments: { command: 'ls' } }],
    },
    { role: 'toolResult', toolCallId: 'c', content: [{ type: 'text', text: output }] },
    { role: 'assistant', model: 'm1', content: [{ type: 'text', text: `Finished ${id}.` }] },
  ];
  const entries = messages.map((message, at) => {
    return { type: 'message', id: `e${at}`, parentId: at ? `e${at - 1}` : null, timestamp, message };
  });
  const header = { type: 'session', version: 3, id, timestamp, cwd };
  return writeFile(home, `.pi/agent/sessions/--shop--/${id}.jsonl`, jsonl(header, ...entries));
}
