import type { Block, Message } from '../../../schemas';
import { textOf } from './blocks';

/** The first line of the note that ends a moved history. */
export const ARRIVAL_HEADING = '[Note from txcript, which moved this session here. It replaces any earlier such note.]';

/** Only injected text counts, so a prompt that quotes a note is not one. */
export const isArrivalNote = (block: Block) =>
  block.type === 'text' && block.injected === true && block.text.startsWith(ARRIVAL_HEADING);

/** The text of the latest note, which is empty if there is none. */
export const lastArrivalNote = (messages: readonly Message[]) =>
  textOf(messages.flatMap(({ content }) => content.filter(isArrivalNote)).slice(-1));

/** A message that holds nothing but a note is no turn. */
export const isOnlyArrivalNote = ({ content }: Pick<Message, 'content'>) =>
  content.length > 0 && content.every(isArrivalNote);

/** An agent may have joined a note to the next prompt, which stays. */
export const withoutArrivalNotes = (messages: readonly Message[]): Message[] =>
  messages.flatMap((message) => {
    if (!message.content.some(isArrivalNote)) return message;
    const content = message.content.filter((block) => !isArrivalNote(block));
    return content.length > 0 ? { ...message, content } : [];
  });
