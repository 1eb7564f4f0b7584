// Prints txcript's CPU time as ratios to floors measured in the same run. Name rows, or the starts of names,
// to run only those: `convert`, `archive/pi`.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { catalogRows } from './catalog.mjs';
import { frontRows } from './fronts.mjs';
import { makeSession } from './inputs.mjs';
import { floor, measure, txcript } from './measure.mjs';
import { scrollingRows } from './scrolling.mjs';
import { shapeRows } from './shapes.mjs';

const MB = 1e6;
const ROUTES = [
  ['claude_code', 'codex'],
  ['codex', 'claude_code'],
];
const ARCHIVE_ROUTES = [...ROUTES, ['pi', 'codex']];
const OTHER_TARGETS = `pi opencode gemini qwen copilot grok cursor cursor_desktop antigravity amp fx hermes cowork cline
  kimi continue kilo omp simple atif anthropic_messages openai_completions openai_responses ai_sdk`.split(/\s+/);

function row(work, measured, base, against) {
  const ratio = base
    ? `${(measured.seconds / base.seconds).toFixed(2)} × ${against} (${base.seconds.toFixed(3)} s)`
    : '';
  const memory = measured.megabytes ? `${measured.megabytes.toFixed(0)} MB` : '';
  console.log(`| ${work} | ${measured.seconds.toFixed(3)} s | ${ratio} | ${memory} |`);
}

const scratchHome = () => mkdtempSync(join(tmpdir(), 'txcript-bench-'));

/** A conversion changes nothing, so all rows share one session of each source. */
const shared = { home: scratchHome(), paths: {} };
process.on('exit', () => rmSync(shared.home, { recursive: true, force: true }));

function convert100(home, from, to, runs) {
  shared.paths[from] ??= makeSession(shared.home, from, 100 * MB);
  const path = shared.paths[from];
  return measure(home, [txcript('convert', path, '--to', to), floor('rewrite', path)], { runs });
}

const continued = (path, to, ...flags) => txcript('continue', path, '--with', to, '--json', ...flags);

/** Forgets earlier moves, since a move that has been made before opens the same copy again. */
const withoutLineage = (home) => () => rmSync(join(home, '.local'), { recursive: true, force: true });

const idOf = (path) => path.slice(-42, -6);

/** A move and a handoff, with no catalog and then with the one that they left. */
function afterArchive(home, from, to, what, shape, moves = 21) {
  const ids = [shape, { seed: 2 }].map((own) => idOf(makeSession(home, from, MB, { ...own, liveSeed: 3 })));
  const work = [
    [`\`continue\` ${from} to ${to}`, ids.map((id) => continued(id, to)), moves],
    [`\`handoff\` of ${from}`, ids.map((id) => txcript('handoff', id)), 5],
  ];
  for (const [name, commands, runs] of work) {
    for (const state of ['cold', 'warm']) {
      function before() {
        withoutLineage(home)();
        if (state === 'cold') rmSync(join(home, '.cache'), { recursive: true, force: true });
      }
      const measured = measure(home, commands, { runs, before });
      row(`${name}, 1 MB live after ${what}, ${state}`, ...measured, 'that 1 MB alone');
    }
  }
}

function neverCompacted(home, from, to, what, shape) {
  const path = makeSession(home, from, 100 * MB, shape);
  const measured = measure(home, [continued(idOf(path), to), floor('rewrite', path)], { before: withoutLineage(home) });
  row(`\`continue\` ${from} to ${to}, 100 MB never compacted${what}`, ...measured, 'the rewrite floor');
}

/** A row for each route, named after the group and the route's source. */
const byRoute = (group, routes, run) =>
  Object.fromEntries(routes.map(([from, to]) => [`${group}/${from}`, (home) => run(home, from, to)]));

const byTarget = (group, run) =>
  Object.fromEntries(OTHER_TARGETS.map((to) => [`${group}/${to}`, (home) => run(home, to)]));

const ROWS = {
  start(home) {
    const small = makeSession(home, 'claude_code', 100_000);
    const commands = [['-e', '0'], txcript('--version'), txcript('convert', small, '--to', 'codex')];
    const [bare, version, converted, listed] = measure(home, [...commands, txcript('list')], { runs: 31 });
    row('`--version`', version, bare, '`node -e 0`');
    row('`convert`, 100 kB', converted, bare, '`node -e 0`');
    row('`list`, one session', listed, bare, '`node -e 0`');
  },
  ...byRoute('archive', ARCHIVE_ROUTES, (home, from, to) =>
    afterArchive(home, from, to, '400 MB', { archive: 400 * MB }),
  ),
  ...byRoute('sparse', ARCHIVE_ROUTES, (home, from, to) =>
    afterArchive(home, from, to, '10 GB, most of it a hole', { archive: 50 * MB, hole: 10_000 * MB }, 9),
  ),
  ...byRoute('dense', ARCHIVE_ROUTES, (home, from, to) =>
    afterArchive(home, from, to, '10 GB of turns', { archive: 10_000 * MB }, 5),
  ),
  ...byRoute('planned', ARCHIVE_ROUTES, (home, from, to) =>
    afterArchive(home, from, to, '400 MB that start with a plan', { archive: 400 * MB, startsWithPlan: true }, 5),
  ),
  ...byRoute('continue', ROUTES, (home, from, to) => neverCompacted(home, from, to, '')),
  'continue/bookkeeping': (home) =>
    neverCompacted(home, 'claude_code', 'codex', ', 73% of it bookkeeping', { bookkeeping: 0.73 }),
  ...byRoute('convert', ROUTES, (home, from, to) =>
    row(`\`convert\` ${from} to ${to}, 100 MB`, ...convert100(home, from, to, 5), 'the rewrite floor'),
  ),
  ...byTarget('into', (home, to) =>
    row(`\`convert\` claude_code to ${to}, 100 MB`, ...convert100(home, 'claude_code', to, 3), 'the rewrite floor'),
  ),
  'store/cursor'(home) {
    const path = makeSession(home, 'claude_code', 100 * MB);
    const before = withoutLineage(home);
    const commands = [continued(path, 'cursor', '--max-tokens', 'none'), floor('rewrite', path)];
    const measured = measure(home, commands, { runs: 3, before });
    row("`continue` claude_code into Cursor's store, 100 MB, whole", ...measured, 'the rewrite floor');
  },
  ...byRoute('gigabyte', ROUTES, (home, from, to) => {
    const [tenth] = convert100(home, from, to, 3);
    const [whole] = measure(home, [txcript('convert', makeSession(home, from, 1000 * MB), '--to', to)], { runs: 1 });
    row(`\`convert\` ${from} to ${to}, 1 GB`, whole, tenth, '100 MB');
  }),
  ...catalogRows(row),
  ...shapeRows(row),
  ...frontRows(row),
  ...scrollingRows(row),
};

function rowsNamed(start) {
  const names = Object.keys(ROWS).filter((name) => `${name}/`.startsWith(`${start}/`));
  if (names.length === 0) throw new Error(`The rows are: ${Object.keys(ROWS).join(', ')}`);
  return names;
}

/** The dense rows take 10 GB of disk, so they have to be asked for. */
const USUAL_ROWS = Object.keys(ROWS).filter((name) => !name.startsWith('dense/'));

const asked = process.argv.length > 2 ? process.argv.slice(2).flatMap(rowsNamed) : USUAL_ROWS;
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log('| Work | CPU time | Ratio | Peak memory |\n|---|---|---|---|');
for (const name of asked) {
  const home = scratchHome();
  try {
    await ROWS[name](home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
