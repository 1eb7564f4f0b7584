import { el, noteList, transcriptHtml } from '../dom';
import { LongList } from '../long-list';
import { linkTo } from '../place';
import { ask } from '../requests';
import type { View, ViewContext } from './view';

const BATCH = 40;
const MESSAGE_HEIGHT = 56;

/** The first place where words stand in an element, in any case. */
function rangeOf(element: HTMLElement, words: string): Range | undefined {
  const pattern = new RegExp(
    words.replace(/[^\p{L}\p{N}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`),
    'iu',
  );
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text && words; text = texts.nextNode()) {
    const match = pattern.exec(text.textContent ?? '');
    if (!match) continue;
    const range = new Range();
    range.setStart(text, match.index);
    range.setEnd(text, match.index + match[0].length);
    return range;
  }
  return undefined;
}

/** A result is shown with its call, so a message of results alone is found in the one before it. */
async function shownAt(list: LongList, index: number): Promise<HTMLElement | undefined> {
  const item = await list.item(index);
  return item && !item.hasChildNodes() ? shownAt(list, index - 1) : item;
}

async function goTo(list: LongList, message: number, words: string): Promise<void> {
  const item = await shownAt(list, message - 1);
  if (!item) return;
  list.element.querySelector('.sought')?.classList.remove('sought');
  item.classList.add('sought');
  for (const fold of item.querySelectorAll('details')) fold.open = true;
  item.scrollIntoView();
  const range = rangeOf(item, words);
  CSS.highlights.set('sought', range ? new Highlight(range) : new Highlight());
  range?.startContainer.parentElement?.scrollIntoView({ block: 'nearest' });
}

function asideLinks({ session, outline: { asides } }: ViewContext): HTMLElement[] {
  if (asides.length === 0) return [];
  const links = asides.map(({ label, title, message }) =>
    el('li', {}, el('a', { href: linkTo(session, 'read', message) }, label), ' ', title),
  );
  const summary = el('summary', {}, `Branches and subagents (${asides.length})`);
  return [el('details', 'asides', summary, el('ul', {}, ...links))];
}

/** The transcript, in the view that the HTML export has. */
export function readView(context: ViewContext): View {
  const { session, outline, scroller } = context;
  async function make(start: number, end: number): Promise<HTMLElement[]> {
    const messages = (await ask('messages', { session, start, count: end - start })).map(transcriptHtml);
    for (const [offset, message] of messages.entries()) {
      // The export's links lead to `#m12`, and here the fragment also names the session.
      message
        .querySelector('article[id] > header > a')
        ?.setAttribute('href', linkTo(session, 'read', start + offset + 1));
    }
    return messages;
  }
  const list = new LongList(scroller, { count: outline.messages, batch: BATCH, height: MESSAGE_HEIGHT, make });
  // The browser's own End aims at the guessed height, and lands short if a batch arrives on the way.
  scroller.addEventListener('keydown', async (event) => {
    if (event.key !== 'End' || event.shiftKey) return;
    event.preventDefault();
    (await shownAt(list, outline.messages - 1))?.scrollIntoView({ block: 'end' });
  });
  const header = [transcriptHtml(outline.headerHtml), noteList(outline.notes), ...asideLinks(context)];
  return { element: el('div', {}, ...header, list.element), goTo: (message, words) => goTo(list, message, words) };
}
