import { basename } from 'pathe';
import { Notes } from '../../codecs/kit/contracts/notes';
import { textOf } from '../../codecs/kit/model/blocks';
import { maskJson } from '../../codecs/kit/secrets';
import { isDistinct } from '../../codecs/kit/secrets/repeats';
import { ANYTHING, isSecretValue } from '../../codecs/kit/secrets/values';
import { forEachLineIn } from '../../codecs/kit/stores/files';
import { LogSearch } from '../../codecs/kit/stores/log-search';
import { isObject, parseJson } from '../../codecs/kit/values/json';
import type { Message } from '../../schemas';
import type { System } from '../read/harness-table';
import { type LoadedSession, leftArchive } from '../read/load';
import { redactKnown } from './passes/redact';
import { notesOf } from './report';

/** The records of one full context window, which is all that the writer of a summary had in view. */
const LOOK_BACK_BYTES = 4 * 1024 * 1024;
/** More than lies between two summaries, so a value that one hands on to the next stands in every such stretch. */
const STRETCH_BYTES = 128 * 1024 * 1024;
/** A commit, a UUID, or a path. */
const ORDINARY = /^(?:[\da-f]{7,12}|[\da-f]{40}|[\da-f]{8}-[\da-f-]{27})$|\/.*\.\w{1,5}(?::\d+)*$/;

/** The words of some messages that would be secrets under a secret's name. */
function suspectsIn(messages: readonly Message[]): string[] {
  const text = messages.map(({ content }) => textOf(content)).join('\n');
  const words = new Set(text.split(/[\s"'`\\()[\]<>,;=]+/).map((word) => word.replace(/^\*+|[*.:]+$/g, '')));
  return [...words].filter(
    (word) => word.length < 200 && isDistinct(word) && !ORDINARY.test(word) && isSecretValue(word, ANYTHING, 'setting'),
  );
}

const learn = (record: unknown, secrets: Set<string>) => void maskJson(record, (secret) => secrets.add(secret));

/** Adds the secrets of the records before `end` that hold some words, for as far back as each has been handed on. */
async function traceBack(log: LogSearch, suspects: string[], end: number, secrets: Set<string>): Promise<void> {
  for (let handedOn = suspects, until = end; until > 0; ) {
    const words = handedOn.filter((word) => !secrets.has(word));
    if (words.length === 0) return;
    const from = Math.max(0, until - STRETCH_BYTES);
    const seen = new Set<string>();
    const add = (record: unknown) => {
      const text = JSON.stringify(record);
      for (const word of words) if (text.includes(word)) seen.add(word);
      return learn(record, secrets);
    };
    await log.recall({ words, add }, from, until);
    handedOn = [...seen];
    // The line that was cut in two belongs to the next stretch.
    until = from > 0 ? await log.lineAfter(from, from + STRETCH_BYTES / 2) : 0;
  }
}

/** For a session whose archive was not read: a summary may repeat, bare, a secret that the turns before it named. */
export async function withEarlierSecretsMasked(host: System, loaded: LoadedSession): Promise<LoadedSession> {
  const { meta, messages } = loaded.transcript;
  const { part, start } = (messages.findLast(({ summary }) => summary) ?? messages[0])?.origin ?? {};
  const path = loaded.parts.find((each) => basename(each) === part);
  if (!path || !start || !leftArchive(loaded.notes)) return loaded;
  const secrets = new Set<string>();
  const near = Math.max(0, start - LOOK_BACK_BYTES);
  const { codec, screenCopy = '' } = await host.harnesses.named(loaded.from);
  const { skips } = codec.fold?.({ notes: new Notes(), now: meta.timestamp }) ?? {};
  await forEachLineIn([await host.read(path, near, start)], (line) => {
    // Parsed, a record is searched several times as fast as with its escapes.
    const record = skips?.(line) ? '' : (parseJson(line) ?? line);
    learn(isObject(record) ? { ...record, [screenCopy]: undefined } : record, secrets);
  });
  // Some agents put these on every line.
  const facts = [meta.cwd, meta.git_branch, meta.model, meta.cli_version, meta.id].join('\n');
  const handedOn = messages.filter(({ summary, origin }) => summary || (origin?.start ?? Infinity) <= start);
  const suspects = suspectsIn(handedOn).filter((word) => !facts.includes(word));
  const log = new LogSearch(host, path);
  if (near > 0) await traceBack(log, suspects, await log.lineAfter(near, start), secrets);
  const notes = notesOf(loaded.notes);
  return { ...loaded, transcript: redactKnown(loaded.transcript, [...secrets], notes), notes: notes.list() };
}
