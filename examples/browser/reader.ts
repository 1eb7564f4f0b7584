// The only markup that the page inserts is txcript's transcript view, which escapes all session text.
import type { Converter, Result } from './converter';
import { byId, element } from './dom';

const PAGE_LENGTH = 40;

const reader = byId('reader');
const styles = new CSSStyleSheet();
document.adoptedStyleSheets = [styles];
let watcher: IntersectionObserver | undefined;

export const setReaderStyles = (css: string) => styles.replaceSync(css);

/** Shows a few words in place of a conversation. */
export function showInReader(...content: (Node | string)[]): void {
  watcher?.disconnect();
  reader.replaceChildren(element('p', { className: 'placeholder', role: 'status' }, ...content));
}

async function fill(page: Element, converter: Converter, start: number): Promise<void> {
  page.innerHTML = await converter.run('messages', start, PAGE_LENGTH);
  page.classList.remove('unfilled');
  // Leaving the page would lose the drop.
  for (const link of page.querySelectorAll<HTMLAnchorElement>('a[rel]')) link.target = '_blank';
}

/** Messages are fetched a page at a time, as they come near the view. */
export function showConversation(converter: Converter, { header, length }: Result<'view'>): void {
  const pages: Element[] = Array.from({ length: Math.ceil(length / PAGE_LENGTH) }, () =>
    element('div', { className: 'unfilled' }),
  );
  const reveal = (page: Element) => {
    watcher?.unobserve(page);
    return fill(page, converter, pages.indexOf(page) * PAGE_LENGTH);
  };
  watcher?.disconnect();
  watcher = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) if (isIntersecting) reveal(target);
    },
    { root: reader, rootMargin: '200% 0px' },
  );
  reader.innerHTML = header;
  reader.append(...pages);
  reader.scrollTop = 0;
  for (const page of pages) watcher.observe(page);
  // So that a jump to the end lands on the last message.
  const ending = Promise.all(pages.slice(-2).map(reveal));
  // The browser's own End glides, and lands short if a page is filled on the way.
  reader.onkeydown = async (event) => {
    if (event.key !== 'End' || event.shiftKey) return;
    event.preventDefault();
    await ending;
    reader.scrollTop = reader.scrollHeight;
  };
}
