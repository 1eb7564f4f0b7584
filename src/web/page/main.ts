import type { Listing } from '../api';
import { el, filler } from './dom';
import { currentPlace, linkTo, VIEWS } from './place';
import { ask, signIn } from './requests';
import { SessionPane } from './session-pane';
import { Sidebar } from './sidebar';

const KEYS = [
  ['/', 'Search'],
  ['↑ ↓', 'Move through the list'],
  ['Enter', 'Open a session'],
  ['1 – 4', 'Read, replay, move, share'],
  ['Esc', 'Back to the list'],
] as const;

function welcome({ rows }: Listing): HTMLElement {
  const [heading, lead] =
    rows.length > 0
      ? ['Choose a session', 'Read it, see what really happened, or carry it on in another agent.']
      : ['No sessions were found', 'Run txcript harnesses to see where they are looked for.'];
  const keys = KEYS.flatMap(([key, use]) => [el('dt', {}, el('kbd', {}, key)), el('dd', {}, use)]);
  return el('main', 'welcome', el('h1', {}, heading), el('p', 'lead', lead), el('dl', {}, ...keys));
}

function onKey(sidebar: Sidebar, event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey || target === sidebar.words) return;
  const session = currentPlace()?.session;
  const view = VIEWS[Number(key) - 1];
  if (view && session) location.hash = linkTo(session, view);
  if (key !== '/' && key !== 'Escape') return;
  event.preventDefault();
  // On a narrow screen, the list shows only while no session does.
  if (!sidebar.element.offsetParent) location.hash = '';
  sidebar.element.parentElement?.classList.toggle('has-session', Boolean(currentPlace()));
  if (key === '/') sidebar.words.select();
  else void sidebar.focusSession(session);
}

function start(listing: Listing): void {
  const sidebar = new Sidebar(listing);
  const app = el('div', 'app', sidebar.element, welcome(listing));
  let pane: SessionPane | undefined;

  function follow(): void {
    const place = currentPlace();
    app.classList.toggle('has-session', Boolean(place));
    sidebar.markCurrent();
    if (place?.session !== pane?.context.session) {
      pane = place && new SessionPane({ session: place.session, listing, onSaved: () => sidebar.refresh() });
      app.lastElementChild?.replaceWith(pane?.element ?? welcome(listing));
    }
    if (place) void pane?.show(place, sidebar.words.value);
  }

  document.body.replaceChildren(app);
  addEventListener('hashchange', follow);
  addEventListener('keydown', (event) => onKey(sidebar, event));
  // A link to where the page already is changes no fragment, but should still lead there.
  app.onclick = ({ target }) => {
    if (target instanceof Element && target.closest('a')?.href === location.href) follow();
  };
  follow();
}

// The address of a new run, pasted into this tab, differs only in its fragment.
addEventListener('hashchange', async () => (await signIn()) && location.reload());

const notice = el('div', {});
document.body.append(el('main', 'welcome', el('h1', {}, 'txcript'), notice));
void filler(notice)('Listing your sessions…', async () => {
  await signIn();
  start(await ask('sessions'));
  return [];
});
