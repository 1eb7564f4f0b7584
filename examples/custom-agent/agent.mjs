// A toy agent that reads a file and prints its history as Simple. That is all that an agent of your own
// needs for txcript to move its work into any other.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const path = resolve(process.argv[2] ?? 'README.md');
const content = readFileSync(path, 'utf8');

/** @type {import('txcript').SimpleDocument} */
const session = {
  title: 'Measure a file',
  cwd: process.cwd(),
  messages: [
    { role: 'user', content: `How long is ${path}?` },
    { role: 'assistant', content: [{ type: 'tool_use', name: 'Read', input: { file_path: path } }] },
    { role: 'user', content: [{ type: 'tool_result', content }] },
    { role: 'assistant', content: `It has ${content.length} characters.` },
  ],
};

console.log(JSON.stringify(session, null, 2));
