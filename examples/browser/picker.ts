import type { Result } from './converter';
import { byId, element } from './dom';

type Listed = Result<'open'>['listed'][number];

const ROW_HEIGHT = 56;
const KEY_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };
const LIST_STEPS: Record<string, number> = { ...KEY_STEPS, Home: -Infinity, End: Infinity };

const [search, list, rows] = [byId<HTMLInputElement>('search'), byId('list'), byId('rows')];

const folded = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
const dayOf = ({ updated }: Listed) => updated.slice(0, 10);

/** The searchable list. Only the rows in view are in the document. */
export class Picker {
  private all: { session: Listed; words: string }[] = [];
  private matches: Listed[] = [];
  private active = 0;
  private chosen?: Listed;

  constructor(private readonly onChoose: (index: number) => void) {
    search.oninput = () => this.filter();
    search.onkeydown = (event) => this.press(event, KEY_STEPS);
    list.onkeydown = (event) => this.press(event, LIST_STEPS);
    list.onscroll = () => this.draw();
    new ResizeObserver(() => this.draw()).observe(list);
  }

  show(sessions: Listed[]): void {
    this.all = sessions.map((session) => {
      const { title, agent, cwd, id } = session;
      return { session, words: folded([title, agent, cwd, id, dayOf(session)].join(' ')) };
    });
    search.value = '';
    this.filter();
    search.focus();
    if (sessions.length === 1) this.choose(0);
  }

  private filter(): void {
    const wanted = folded(search.value).split(/\s+/);
    this.matches = this.all.flatMap(({ session, words }) =>
      wanted.every((word) => words.includes(word)) ? session : [],
    );
    const [found, total] = [this.matches, this.all].map(({ length }) => length.toLocaleString('en'));
    byId('count').textContent = found === total ? `${total}` : `${found} of ${total}`;
    rows.style.height = `${this.matches.length * ROW_HEIGHT}px`;
    this.moveTo(0);
  }

  private press(event: KeyboardEvent, steps: Record<string, number>): void {
    const step = steps[event.key];
    if (event.isComposing || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) this.moveTo(this.active + step);
    else this.choose(this.active);
  }

  private moveTo(place: number): void {
    this.active = Math.max(0, Math.min(place, this.matches.length - 1));
    const top = this.active * ROW_HEIGHT;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
    this.draw();
  }

  private choose(place: number): void {
    const session = this.matches[place];
    if (!session) return;
    this.chosen = session;
    this.moveTo(place);
    this.onChoose(session.index);
  }

  private draw(): void {
    const first = Math.floor(list.scrollTop / ROW_HEIGHT);
    const inView = this.matches.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 1);
    rows.style.paddingTop = `${first * ROW_HEIGHT}px`;
    rows.replaceChildren(...inView.map((session, offset) => this.row(session, first + offset)));
    for (const owner of [search, list]) owner.setAttribute('aria-activedescendant', `row-${this.active}`);
  }

  private row(session: Listed, place: number): HTMLElement {
    const title = session.title || 'Untitled';
    const row = element(
      'div',
      {
        id: `row-${place}`,
        className: place === this.active ? 'row active' : 'row',
        role: 'option',
        title,
        ariaSelected: String(session === this.chosen),
        ariaPosInSet: String(place + 1),
        ariaSetSize: String(this.matches.length),
        onclick: () => this.choose(place),
      },
      element('span', {}, title),
      element('small', {}, `${session.agent} · ${dayOf(session)}`),
    );
    row.style.height = `${ROW_HEIGHT}px`;
    return row;
  }
}
