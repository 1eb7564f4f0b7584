import type { Listing, Outline } from '../../api';

/** What each view of a session is given. */
export interface ViewContext {
  session: string;
  outline: Outline;
  listing: Listing;
  /** The element that scrolls the view. */
  scroller: HTMLElement;
  /** To be called once a copy has been saved. */
  onSaved(): void;
}

export interface View {
  element: HTMLElement;
  /** Goes to a message, and to the words that were searched for in it. */
  goTo?(message: number, words: string): Promise<void>;
}
