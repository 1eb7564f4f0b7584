// The least that any Node program must do for each job. Usage: node floors.cjs rewrite|ends|parse PATH
const {
  closeSync,
  createReadStream,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  writeSync,
} = require('node:fs');
const { join } = require('node:path');

const END_BYTES = 64 * 1024;

const logsIn = (home) =>
  readdirSync(home, { recursive: true })
    .filter((path) => path.endsWith('.jsonl'))
    .map((path) => join(home, path));

const FLOORS = {
  /** Reads a file, parses each line, and serializes and writes each again. */
  async rewrite(path) {
    let rest = '';
    for await (const text of createReadStream(path, { encoding: 'utf8', highWaterMark: 1024 * 1024 })) {
      const lines = (rest + text).split('\n');
      rest = lines.pop();
      writeSync(1, lines.map((line) => `${JSON.stringify(JSON.parse(line))}\n`).join(''));
    }
  },
  /** Reads and parses the whole lines in 64 KiB at each end of each file. */
  ends(home) {
    const buffer = Buffer.alloc(END_BYTES);
    for (const path of logsIn(home)) {
      const file = openSync(path);
      const { size } = fstatSync(file);
      const linesAt = (start) =>
        buffer
          .toString('utf8', 0, readSync(file, buffer, 0, END_BYTES, start))
          .split('\n')
          .slice(0, -1);
      const tail = size > END_BYTES ? linesAt(Math.max(END_BYTES, size - END_BYTES)).slice(1) : [];
      for (const line of [...linesAt(0), ...tail]) JSON.parse(line);
      closeSync(file);
    }
  },
  /** Parses every line of every file. */
  parse(home) {
    for (const path of logsIn(home))
      for (const line of readFileSync(path, 'utf8').split('\n')) if (line) JSON.parse(line);
  },
};

FLOORS[process.argv[2]](process.argv[3]);
