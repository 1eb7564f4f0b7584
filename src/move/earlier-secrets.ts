import { Notes } from '../../codecs/kit/contracts/notes';
import { textOf } from '../../codecs/kit/model/blocks';
import { latestPlan, openTodos } from '../../codecs/kit/model/plan';
import { maskJson } from '../../codecs/kit/secrets';
import { isDistinct } from '../../codecs/kit/secrets/repeats';
import { ANYTHING, isSecretValue } from '../../codecs/kit/secrets/values';
import { forEachLineIn } from '../../codecs/kit/stores/files';
import { BETWEEN_SUMMARIES } from '../../codecs/kit/stores/live-end';
import { isObject, parseJson } from '../../codecs/kit/values/json';
import type { Meta, Transcript } from '../../schemas';
import type { System } from '../read/harness-table';
import { type LoadedSession, leftArchive, loadSession } from '../read/load';
import { LogChain } from '../read/log-chain';
import { maskMarked, redactKnown } from './passes/redact';
import { notesOf } from './report';

/** The records of one full context window, which is all that the writer of a summary had in view. */
const LOOK_BACK_BYTES = 4 * 1024 * 1024;
const PATH = /\/.*\.\w{1,5}(?::\d+)*$/;
/** A commit or a UUID, which summaries are full of. */
const ID = /^(?:[\da-f]{7,12}|[\da-f]{40}|[\da-f]{8}-[\da-f-]{27})$/;

/** The words of some texts that would be secrets under a secret's name. */
function suspectsIn(texts: readonly string[], meta: Meta): string[] {
  // Some agents put these on every line.
  const facts = [meta.cwd, meta.git_branch, meta.model, meta.cli_version, meta.id].join('\n');
  const words = new Set(
    texts
      .join('\n')
      .split(/[\s"'`\\()[\]<>,;=]+/)
      .map((word) => word.replace(/^\*+|[*.:]+$/g, '')),
  );
  return [...words]
    .filter(
      (word) => word.length < 200 && isDistinct(word) && !PATH.test(word) && isSecretValue(word, ANYTHING, 'setting'),
    )
    .filter((word) => !facts.includes(word));
}

const learn = (record: unknown, secrets: Set<string>) => void maskJson(record, (secret) => secrets.add(secret));

/** Adds the secrets of the records before `end` that hold some words, for as far back as each has been handed on. */
async function traceBack(log: LogChain, suspects: string[], end: number, secrets: Set<string>): Promise<void> {
  for (let handedOn = suspects, until = end; until > 0; ) {
    const words = handedOn.filter((word) => !secrets.has(word));
    if (words.length === 0) return;
    // A value that one summary hands on to the next stands in every such stretch.
    const from = Math.max(0, until - BETWEEN_SUMMARIES);
    const seen = new Set<string>();
    const add = (record: unknown) => {
      const text = JSON.stringify(record);
      for (const word of words) if (text.includes(word)) seen.add(word);
      return learn(record, secrets);
    };
    await log.recall({ words, add }, from, until);
    handedOn = [...seen];
    // The line that was cut in two belongs to the next stretch.
    until = from > 0 ? await log.lineAfter(from, from + BETWEEN_SUMMARIES / 2) : 0;
  }
}

/** Adds the secrets that the first request, the plan and the todos may hold, where those were fetched from the archive. */
export async function recalledSecrets(logs: LogChain, { meta, messages }: Transcript, secrets = new Set<string>()) {
  const recalled = messages.filter(({ archived }) => archived);
  if (recalled.length === 0) return secrets;
  const todos = openTodos(messages).map(({ content }) => content);
  const shown = [textOf(recalled[0]?.content ?? []), latestPlan(recalled)?.text ?? '', ...todos];
  const suspects = suspectsIn(shown, meta);
  const untraced = new Set(suspects);
  for (const { content, origin } of recalled) {
    if (untraced.size === 0) break;
    const text = JSON.stringify(content);
    const words = [...untraced].filter((word) => text.includes(word) && untraced.delete(word));
    // A password that the user gives is named only when it is used.
    const end = (logs.placeOf(origin) ?? 0) + BETWEEN_SUMMARIES / 2;
    if (end < logs.size) await traceBack(logs, words, end, secrets);
  }
  // The latest turns may name one too, and may have been masked by now.
  await traceBack(logs, suspects, logs.size, secrets);
  return secrets;
}

/** The secrets that the archive's records name, of those that the turns which were read could repeat. */
async function archiveSecrets(host: System, loaded: LoadedSession): Promise<Iterable<string>> {
  const { meta, messages } = loaded.transcript;
  const live = messages.filter(({ archived }) => !archived);
  const harness = await host.harnesses.named(loaded.from);
  const logs = await LogChain.of(host, harness, loaded);
  const start = await logs.archiveEnd(live);
  // A session that is one document has no lines to search.
  if (start === 0) return maskMarked((await loadSession(host, loaded.session, { partial: true })).transcript).secrets;
  const secrets = new Set<string>();
  const near = Math.max(0, start - LOOK_BACK_BYTES);
  const { skips } = harness.codec.fold?.({ notes: new Notes(), now: meta.timestamp }) ?? {};
  await forEachLineIn(logs.chunks(near, start), (line) => {
    // Parsed, a record is searched several times as fast as with its escapes.
    const record = skips?.(line) ? '' : (parseJson(line) ?? line);
    learn((isObject(record) && harness.excerpts?.inView?.(record)) || record, secrets);
  });
  const summaryAt = live.findLastIndex(({ summary }) => summary);
  const handedOn = live.filter(({ origin }, at) => at <= summaryAt || (logs.placeOf(origin) ?? Infinity) <= start);
  const suspects = suspectsIn(
    handedOn.map(({ content }) => textOf(content)),
    meta,
  );
  await traceBack(
    logs,
    suspects.filter((word) => !ID.test(word)),
    start,
    secrets,
  );
  return recalledSecrets(logs, loaded.transcript, secrets);
}

/** For a session whose archive was not read: a summary may repeat, bare, a secret that the turns before it named. */
export async function withEarlierSecretsMasked(host: System, loaded: LoadedSession): Promise<LoadedSession> {
  if (!leftArchive(loaded.notes)) return loaded;
  const secrets = [...(await archiveSecrets(host, loaded))];
  const notes = notesOf(loaded.notes);
  return { ...loaded, transcript: redactKnown(loaded.transcript, secrets, notes), notes: notes.list() };
}
