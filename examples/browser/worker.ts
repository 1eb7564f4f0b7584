// All of txcript runs here, so the page never waits for it. One worker holds one drop.
import {
  codecNamed,
  messageHtmlRenderer,
  Notes,
  type Report,
  redactForDisplay,
  renderHtmlHeader,
  TxcriptError,
  transcriptStyles,
} from 'txcript';
import {
  type DroppedFile,
  type OpenedSession,
  openFiles,
  type PackOptions,
  type Progress,
  packSession,
  packTargets,
  type ReadResult,
  type Warning,
} from 'txcript/browser';

const PROGRESS_INTERVAL = 100;

let sessions: OpenedSession[] = [];
let current: { index: number; loading: Promise<ReadResult> } | undefined;
let renderMessage = (_index: number) => '';
let latestView = 0;
let lastProgress = 0;

const send = (reply: Reply) => postMessage(reply);

function onProgress(progress: Progress) {
  if (Date.now() - lastProgress < PROGRESS_INTERVAL) return;
  lastProgress = Date.now();
  send({ progress });
}

/** Only one session is held in memory. */
function load(index: number): Promise<ReadResult> {
  const session = sessions[index];
  if (!session) throw new RangeError(`there is no session ${index}`);
  if (current?.index !== index) current = { index, loading: session.load() };
  return current.loading;
}

/** A report names damaged lines one by one; the page says each thing once. */
function summarised(report: Report): Report {
  const notes = new Notes();
  for (const { code, count } of report.notes) notes.add(code, count);
  return { ...report, notes: notes.list() };
}

function problemWith(error: unknown): string {
  if (!(error instanceof TxcriptError)) return `something went wrong (${error})`;
  // The library's own advice is for programs.
  if (error.code === 'incomplete_session') return "this session starts in another file: drop the agent's whole folder";
  return error.message;
}

const jobs = {
  async open(files: DroppedFile[]) {
    const warnings: Warning[] = [];
    sessions = await openFiles(files, { onProgress, onWarning: (warning) => warnings.push(warning) });
    if (sessions.length === 0) throw new TxcriptError('not_found', 'no conversation was found in these files');
    const listed = sessions.map(({ title, harness, updated, cwd, id }, index) => {
      return { index, title, agent: codecNamed(harness).name, updated, cwd, id };
    });
    return { listed, warnings, targets: packTargets(), styles: transcriptStyles };
  },

  async view(index: number, mask: boolean) {
    const turn = ++latestView;
    const { transcript } = await load(index);
    const shown = mask ? redactForDisplay(transcript) : transcript;
    if (turn === latestView) renderMessage = messageHtmlRenderer(shown);
    return { header: renderHtmlHeader(shown), length: shown.messages.length, cwd: transcript.meta.cwd };
  },

  /** The HTML of some messages of the session that was last viewed. */
  messages: async (start: number, count: number) =>
    Array.from({ length: count }, (_, offset) => renderMessage(start + offset)).join(''),

  async pack(index: number, to: string, options: PackOptions) {
    const { zip, steps, warnings, report } = await packSession(await load(index), to, options);
    const file = new File([zip.bytes], zip.name, { type: 'application/zip' });
    return { file, steps, warnings, report: summarised(report) };
  },
};

export type Jobs = typeof jobs;
export type Request = { id: number; job: keyof Jobs; parameters: unknown[] };
export type Reply = { progress: Progress } | { id: number; value: unknown } | { id: number; problem: string };

addEventListener('message', async ({ data: { id, job, parameters } }: MessageEvent<Request>) => {
  try {
    send({ id, value: await Reflect.apply(jobs[job], jobs, parameters) });
  } catch (error) {
    send({ id, problem: problemWith(error) });
  }
});
