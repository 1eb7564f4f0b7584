import type { DroppedFile, Progress, Warning } from 'txcript/browser';
import { Converter } from './converter';
import { byId, counted, element, explained, sentence } from './dom';
import { onFiles } from './intake';
import { offerTargets, setSource } from './move';
import { Picker } from './picker';
import { setReaderStyles, showConversation, showInReader } from './reader';

const MOST_WARNINGS_SHOWN = 200;
const DATABASE = /\.(db|vscdb|sqlite3?)$/i;

const [mask, bar] = [byId<HTMLInputElement>('mask'), byId<HTMLProgressElement>('progress')];
const picker = new Picker(choose);

/** The drop that is shown stays usable until the next one has opened. */
let shown: Converter | undefined;
let opening: Converter | undefined;
let chosen: { converter: Converter; index: number } | undefined;

function showProgress({ path, read, total }: Progress): void {
  byId('progress-text').textContent = `Reading ${path.split('/').at(-1) || 'the files'}`;
  if (total > 0) bar.value = read / total;
  else bar.removeAttribute('value');
}

function showWarnings(warnings: Warning[]): void {
  const lines = warnings.slice(0, MOST_WARNINGS_SHOWN).map(({ path, message }) => sentence(`${path}: ${message}`));
  byId('passed-over').hidden = warnings.length === 0;
  byId('passed-over-count').textContent = `${counted(warnings.length, 'item')} could not be read`;
  byId('passed-over-list').replaceChildren(...lines.map((line) => element('li', {}, ...line)));
}

/** A page cannot see the log beside a database that was dropped by itself. */
function remindOfLog(files: DroppedFile[]): void {
  const names = files.flatMap((file) => ('file' in file ? [] : file.name));
  const lone = names.find((name) => DATABASE.test(name) && !names.includes(`${name}-wal`));
  const reminder = `if there is a \`${lone}-wal\` beside this database, give both: its newest messages are there`;
  byId('reminder').replaceChildren(...(lone ? sentence(reminder) : []));
}

function setOpening(converter?: Converter): void {
  if (opening !== shown) opening?.close();
  opening = converter;
  byId('opening').hidden = !converter;
}

async function open(files: Promise<DroppedFile[]>): Promise<void> {
  const converter = new Converter(showProgress);
  setOpening(converter);
  showProgress({ path: '', read: 0, total: 0 });
  byId('problem').replaceChildren();
  try {
    const { listed, warnings, targets, styles } = await converter.run('open', await files);
    shown?.close();
    [shown, chosen] = [converter, undefined];
    byId('workspace').hidden = false;
    showWarnings(warnings);
    remindOfLog(await files);
    setReaderStyles(styles);
    showInReader('Pick a conversation to read it.');
    offerTargets(targets);
    setSource();
    picker.show(listed);
  } catch (error) {
    byId('problem').replaceChildren(...explained(error));
  }
  if (opening === converter) setOpening();
}

/** Shows the chosen conversation, and gives it unless another has been chosen meanwhile. */
async function view() {
  const mine = chosen;
  if (!mine) return undefined;
  showInReader('Reading the conversation', element('progress'));
  try {
    const conversation = await mine.converter.run('view', mine.index, mask.checked);
    if (mine !== chosen) return undefined;
    showConversation(mine.converter, conversation);
    return { ...mine, cwd: conversation.cwd };
  } catch (error) {
    if (mine === chosen) showInReader(element('span', { className: 'problem' }, ...explained(error)));
    return undefined;
  }
}

async function choose(index: number): Promise<void> {
  chosen = shown && { converter: shown, index };
  setSource();
  const session = await view();
  if (session) setSource(session);
}

onFiles(open);
mask.onchange = view;
byId('cancel').onclick = () => setOpening();
byId('skip').onclick = () => byId('to').focus();
