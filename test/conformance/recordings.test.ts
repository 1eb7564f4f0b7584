import { describe, expect, test } from 'vitest';
import { CODECS } from '../../codecs';
import { transcriptSchema } from '../../schemas';
import { convert, detect, read, write } from '../../src';
import { listSessions } from '../../src/sessions/list';
import { loadSession } from '../../src/sessions/load';
import { NOW } from '../support/build';
import { recordings } from '../support/fixtures';
import { countImages, historyOf, lostFrom, wordsOf } from '../support/history';
import { filesIn, hostAt, scratchHome } from '../support/scratch';

const WRITERS = CODECS.filter((codec) => codec.write);

describe.each(recordings())('$harness/$scenario', (recording) => {
  async function load(options = {}, home = scratchHome(`${recording.harness}/${recording.scenario}`)) {
    const onWarning = (warning) => expect.fail(JSON.stringify(warning));
    const sessions = await listSessions(hostAt(home), { from: recording.harness, onWarning });
    const session = sessions.find(({ id }) => id === recording.id);
    expect(session?.title).toBeTruthy();
    return loadSession(hostAt(home), session, options);
  }

  test('is listed, reads to what its agent sends, and is left as it was', async () => {
    const home = scratchHome(`${recording.harness}/${recording.scenario}`);
    // Any reader of a database in WAL mode updates its shared-memory file.
    const contents = () => Object.entries(filesIn(home)).filter(([path]) => !path.endsWith('-shm'));
    const before = contents();
    const { transcript, notes } = await load({}, home);
    expect(lostFrom(recording, historyOf(transcript))).toEqual([]);
    expect(notes.filter(({ kind }) => kind === 'unreadable' || kind === 'repaired')).toEqual([]);
    expect(transcriptSchema.safeParse(transcript).error).toBeUndefined();
    expect(contents().map(([path, bytes]) => [path, bytes.toString('base64')])).toEqual(
      before.map(([path, bytes]) => [path, bytes.toString('base64')]),
    );
  });

  test('has no prompt or reply that its agent no longer sends', async () => {
    const { transcript, notes } = await load();
    const sent = recording.history.map(wordsOf).join('\n');
    const said = transcript.messages
      .filter(({ archived, summary }) => !archived && !summary)
      .flatMap(({ content }) =>
        content.flatMap((block) => (block.type === 'text' && !block.injected ? block.text.trim() : [])),
      );
    const extra = said.filter((text) => !sent.includes(text));
    // Behind an encrypted summary, the earlier turns are kept on purpose.
    expect(extra.length > 0).toBe(notes.some(({ code }) => code === 'summary_encrypted'));
  });

  test('gives the same live context when the archive is let go', async () => {
    expect(historyOf((await load({ liveOnly: true })).transcript)).toEqual(historyOf((await load()).transcript));
  });

  let loadedOnce: ReturnType<typeof load> | undefined;

  test.each(WRITERS)('loses nothing on the way into $id', async ({ id, target }) => {
    loadedOnce ??= load();
    const { transcript } = await loadedOnce;
    const { text, notes } = write(transcript, id, { now: NOW });
    const lost = lostFrom(recording, historyOf(read(text, id).transcript));
    const dropped = notes.find(({ code }) => code === 'image_dropped')?.count;
    const mayDropImages = target?.smallestImage || target?.images === 'nowhere';
    // A session can hold an image that its own agent does not send again, and dropping that one loses nothing.
    const missing = (dropped ?? 0) - (countImages(historyOf(transcript)) - countImages(recording.history));
    expect(lost).toEqual(missing > 0 && mayDropImages ? [`${missing} images`] : []);
    expect(write(transcript, id, { now: NOW }).text).toBe(text);
    expect(convert(text, id, id)).toBe(text);
    expect(CODECS.find((codec) => codec.id === detect(text))?.read).toBe(CODECS.find((codec) => codec.id === id)?.read);
  });
});
