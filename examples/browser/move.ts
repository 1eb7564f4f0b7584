// The form. Each change packs the session again, so the report and the steps are those of the download.
import type { PackOptions, PackTarget } from 'txcript/browser';
import type { Converter } from './converter';
import { byId, element, explained } from './dom';
import { showReport, showSteps } from './outcome';

const TYPING_PAUSE = 250;
/** Lets the report be shown before a directory is given. Nothing packed for it can be downloaded. */
const STAND_IN_DIRECTORY = '/project';

const form = byId<HTMLFormElement>('move');
const [to, cwd] = [byId<HTMLSelectElement>('to'), byId<HTMLInputElement>('cwd')];
const [report, refusal, button] = [byId('report'), byId('refusal'), byId<HTMLButtonElement>('download')];

let targets: PackTarget[] = [];
let source: { converter: Converter; index: number } | undefined;
let download: Promise<File | undefined> | undefined;
let turn = 0;
let isDirectoryTyped = false;
let savedUrl = '';

function chosenOptions(): PackOptions {
  const data = new FormData(form);
  const field = (name: string) => data.get(name)?.toString().trim() || undefined;
  const [, provider = field('provider'), model] = /^([^/]+)\/(.+)$/.exec(field('model') ?? '') ?? [];
  const settings = { provider, model, dialect: field('dialect') };
  const maxTokens = data.has('fit') ? undefined : 'none';
  return { ...settings, cwd: cwd.value || STAND_IN_DIRECTORY, redact: data.has('mask'), maxTokens };
}

function describeTarget(): void {
  const { name, provedWith } = targets.find(({ id }) => id === to.value) ?? {};
  byId('proof').textContent = provedWith
    ? `Tested by resuming in ${name} ${provedWith}.`
    : `Not tested in ${name} itself: it follows the known format.`;
  for (const fields of form.querySelectorAll('fieldset'))
    fields.hidden = fields.disabled = fields.dataset.for !== to.value;
}

/** Gives nothing if it fails, or if the form has changed meanwhile. */
async function pack(pause = 0): Promise<File | undefined> {
  const mine = ++turn;
  byId('resume').hidden = true;
  refusal.replaceChildren();
  button.disabled = !source;
  report.ariaBusy = String(Boolean(source));
  await new Promise((resolve) => setTimeout(resolve, pause));
  if (mine !== turn || !source) return undefined;
  try {
    const packed = await source.converter.run('pack', source.index, to.value, chosenOptions());
    if (mine !== turn) return undefined;
    showReport(packed.report);
    if (cwd.value) showSteps(packed.steps, packed.warnings);
    return packed.file;
  } catch (error) {
    if (mine !== turn) return undefined;
    report.replaceChildren();
    refusal.replaceChildren(...explained(error));
    return undefined;
  } finally {
    if (mine === turn) report.ariaBusy = 'false';
  }
}

form.oninput = ({ target }) => {
  if (target === cwd) isDirectoryTyped = cwd.value !== '';
  describeTarget();
  download = pack(TYPING_PAUSE);
};

form.onsubmit = async (event) => {
  event.preventDefault();
  const file = await download;
  if (!file) return;
  URL.revokeObjectURL(savedUrl);
  savedUrl = URL.createObjectURL(file);
  element('a', { href: savedUrl, download: file.name }).click();
  byId('resume').scrollIntoView({ block: 'nearest' });
};

export function offerTargets(offered: PackTarget[]): void {
  if (targets.length > 0) return;
  targets = offered;
  to.append(...targets.map(({ id, name }) => new Option(name, id)));
  describeTarget();
}

/** Sets the session to move, or none. Its own directory is the default. */
export function setSource(session?: { converter: Converter; index: number; cwd?: string }): void {
  source = session;
  if (!isDirectoryTyped) cwd.value = session?.cwd ?? '';
  report.replaceChildren();
  download = pack();
}
