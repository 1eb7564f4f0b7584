export const VIEWS = ['read', 'replay', 'move', 'share'] as const;

/** What the page shows. It is kept in the fragment, so that Back, reloading and new tabs work. */
export interface Place {
  session: string;
  view: (typeof VIEWS)[number];
  /** The number of a message to go to. */
  message?: number;
}

export function currentPlace(): Place | undefined {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const session = fragment.get('session');
  const view = VIEWS.find((name) => name === fragment.get('view')) ?? 'read';
  return session ? { session, view, message: Number(fragment.get('message')) || undefined } : undefined;
}

export function linkTo(session: string, view: Place['view'] = 'read', message?: number): string {
  const fragment = new URLSearchParams({ session });
  if (view !== 'read') fragment.set('view', view);
  if (message) fragment.set('message', String(message));
  return `#${fragment}`;
}
