// Sessions of unusual shapes, for finding work that grows faster than its input.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { contentFrom, greyPng } from './content.mjs';
import { clockFrom } from './inputs.mjs';
import { measure, txcript } from './measure.mjs';
import { claudeCode, codex } from './records.mjs';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).flat();

const run = (log, text, path = 'src/cart.ts') => log.step({ action: { kind: 'run', path, text } });
const turn = (log, at) => [...log.prompt(`Go on with ${at}`), ...log.step({ text: `Did ${at}` })];

/** Makes the first of Claude Code's records the child of another. */
const under = ({ uuid }, [first, ...others]) => [{ ...first, parentUuid: uuid }, ...others];

function parallelCalls(log, count) {
  const steps = Array.from({ length: count }, (_, at) => run(log, `ok ${at}`, `src/${at}.ts`));
  const calls = steps.map(([call]) => ({ ...call, message: { ...call.message, id: 'msg_1' } }));
  const answers = steps.flatMap(([call, result]) => {
    const attachment = { type: 'hook_additional_context', content: ['Checked'], toolUseID: call.message.content[0].id };
    return [result, { type: 'attachment', attachment, uuid: `${result.uuid}-hook` }];
  });
  return [...calls, ...answers].map((record, at, all) => ({ ...record, parentUuid: all[at - 1]?.uuid }));
}

function rewound(log, at) {
  const kept = turn(log, at);
  return [...kept, ...turn(log, -at), ...under(kept.at(-1), turn(log, at + 0.5))];
}

const marked = (log, length) =>
  ['- ', '1. ', '> ', '*a ', '[', '- a\n  ', '`a', '<a ', '|a', '_*'].flatMap((marker) => [
    ...log.prompt('Again'),
    ...log.step({ text: marker.repeat(length / marker.length) }),
  ]);

function withScreenshots(log, count, content) {
  const source = { type: 'base64', media_type: 'image/png', data: greyPng(2880, 1800, Buffer.alloc(2881 * 1800)) };
  return times(count, (at) => {
    const [call, result] = run(log, content.log(2000));
    if (at % 50 === 0) result.message.content[0].content = [{ type: 'image', source }];
    return [call, result];
  });
}

/** Each has what it counts, how many, and the records that follow the first request. */
export const SHAPES = {
  messages: ['tiny turns', 20_000, (log, count) => times(count, (at) => turn(log, at))],
  calls: ['calls in one turn', 10_000, (log, count) => times(count, (at) => run(log, `ok ${at}`, `src/${at}.ts`))],
  parallel: ['calls in one reply, each with a hook', 4000, parallelCalls],
  branches: ['branches', 5000, (log, count) => times(count, (at) => rewound(log, at))],
  summaries: [
    'compactions in Codex',
    5000,
    (log, count) => times(count, (at) => [...log.compact(`So far ${at}`), ...turn(log, at)]),
    codex,
  ],
  secrets: ['secrets', 5000, (log, count, content) => times(count, () => run(log, `API_TOKEN=${content.hex(32)}xyz`))],
  output: ['characters in one output', 58e6, (log, length, content) => run(log, content.log(1e5).repeat(length / 1e5))],
  screenshots: ['calls, every fiftieth with a large screenshot', 3000, withScreenshots],
  command: ['parts in one command', 30_000, (log, count) => run(log, 'ok', `a${' && cd a'.repeat(count)}`)],
  markers: ['characters of Markdown marks in each of ten replies', 30_000, marked],
};

/** Writes a session of a shape into a home, and returns its path. */
export function makeShape(home, [, , records, harness = claudeCode], size) {
  const content = contentFrom(1);
  const log = harness(content, content.uuid(), clockFrom(1));
  const all = [log.start('Be brief.'), log.prompt('Begin'), records(log, size, content), log.step({ text: 'Done' })];
  const lines = all.flat().map((record) => `${JSON.stringify(record)}\n`);
  const path = join(home, log.path);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, lines.join(''));
  return path;
}

/** Between them, these read, mask, fit, write, render, and follow a session's files. */
function measureShape(home, shape, size) {
  const path = makeShape(home, shape, size);
  const commands = [
    txcript('continue', path, '--with', 'pi', '--json'),
    txcript('export', path, '--format', 'html'),
    txcript('handoff', path),
  ];
  const measured = measure(home, commands, { runs: 1 });
  return {
    seconds: measured.reduce((sum, { seconds }) => sum + seconds, 0),
    megabytes: Math.max(...measured.map(({ megabytes }) => megabytes)),
  };
}

/** Work that is linear takes at most four times as long as on a quarter. */
export const shapeRows = (row) =>
  Object.fromEntries(
    Object.entries(SHAPES).map(([name, shape]) => [
      `shape/${name}`,
      (home) => {
        const [what, size] = shape;
        const measured = [size, size / 4].map((each) => measureShape(join(home, `${each}`), shape, each));
        row(`\`continue\`, \`export\` and \`handoff\`, ${size.toLocaleString('en')} ${what}`, ...measured, 'a quarter');
      },
    ]),
  );
