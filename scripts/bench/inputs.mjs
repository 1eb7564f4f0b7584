import { appendFileSync, mkdirSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { contentFrom } from './content.mjs';
import { claudeCode, codex, pi } from './records.mjs';

const HARNESSES = { claude_code: claudeCode, codex, pi };
const COMPACTED_EVERY = 7e6;

function actionOf(content, room) {
  const size = (least, most) => Math.min(content.size(least, most), Math.max(least, room));
  const [roll, path] = [content.random(), content.path()];
  if (roll < 0.35) return { kind: 'read', path, text: content.code(size(800, 40_000)) };
  if (roll < 0.77) return { kind: 'run', path, text: content.log(size(60, 24_000)) };
  return {
    kind: 'edit',
    path,
    before: content.code(size(60, 900)),
    after: content.code(size(60, 1500)),
    text: content.code(size(800, 20_000)),
  };
}

/** Gives each record of a session its time. */
export function clockFrom(seed) {
  let now = Date.UTC(2026, 4, 1) + seed * 60_000;
  return () => {
    now += 700;
    return new Date(now).toISOString();
  };
}

/**
 * Writes a session into a home, and returns its path. About `bytes` of it are live, after `archive` bytes that are
 * compacted now and then. A `hole` of zeros in the middle of the archive takes no room on the disk. Sessions with
 * the same `liveSeed` have the same live turns. `bookkeeping` is the share of Claude Code's log of its requests.
 */
export function makeSession(home, harness, bytes, shape = {}) {
  const { seed = 1, archive = 0, hole = 0, liveSeed, bookkeeping = 0, startsWithPlan = false } = shape;
  const content = contentFrom(seed);
  const log = HARNESSES[harness](content, content.uuid(), clockFrom(seed));
  const path = join(home, log.path);
  mkdirSync(dirname(path), { recursive: true });
  let written = 0;
  let pending = '';
  function write(records, isBookkeeping = false) {
    const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
    written += Buffer.byteLength(text);
    pending += text;
    if (bookkeeping > 0 && !isBookkeeping)
      write(log.request(content.code((text.length * bookkeeping) / (1 - bookkeeping))), true);
  }
  const maybe = (odds, least, most) => content.random() < odds && content.prose(content.size(least, most));

  function writeTurns(length) {
    for (const end = written + length; written < end; pending = '') {
      const image = end - written > 400_000 && content.random() < 0.04 && content.png(content.size(150, 470));
      write(log.prompt(maybe(1, 20, 900), image));
      for (let steps = content.size(1, 30); steps > 0 && written < end; steps--) {
        const [thinking, text] = [maybe(0.4, 80, 2500), maybe(0.4, 30, 400)];
        write(log.step({ thinking, text, action: actionOf(content, (end - written) / 4) }));
      }
      write(log.step({ text: maybe(1, 100, 2500) }));
      appendFileSync(path, pending);
    }
  }
  function writeArchive(length) {
    for (const end = written + length; written < end; write(log.compact(content.prose(4000))))
      writeTurns(Math.min(COMPACTED_EVERY, end - written));
  }

  write(log.start(content.prose(Math.min(bytes / 4, harness === 'codex' ? 21_000 : 90_000))));
  if (startsWithPlan) {
    write(log.prompt('Plan it.'));
    write(log.step({ text: `<proposed_plan>${content.prose(3000)}</proposed_plan>` }));
    write(log.prompt('Implement the plan.'));
  }
  writeArchive(archive / 2);
  if (hole > 0) {
    truncateSync(path, statSync(path).size + hole);
    appendFileSync(path, '\n');
  }
  writeArchive(archive / 2);
  if (liveSeed) content.restart(liveSeed);
  writeTurns(liveSeed ? bytes : Math.max(1, bytes - written));
  return path;
}

/** Fills a home with sessions of both harnesses, most of them small and a few large. */
export function makeHome(home, count, bytes) {
  const content = contentFrom(0);
  const weights = Array.from({ length: count }, () => content.size(10, 100) * content.size(1, 30));
  const sum = weights.reduce((a, b) => a + b);
  for (const [seed, weight] of weights.entries())
    makeSession(home, seed % 2 ? 'codex' : 'claude_code', (bytes * weight) / sum, { seed: seed + 1 });
}
