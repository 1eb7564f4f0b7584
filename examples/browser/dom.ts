/** The element of the page with this id. */
export const byId = <Kind extends HTMLElement = HTMLElement>(id: string) => document.getElementById(id) as Kind;

/** A new element. Strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** One of the library's messages as a sentence, with its `quoted` words as code. */
export function sentence(message: string): (Node | string)[] {
  // A message may begin with a file's name, which keeps its case.
  const text = message.replace(/^[a-z](?=[a-z']* )/, (first) => first.toUpperCase()).replace(/\.?$/, '.');
  return text.split('`').map((part, index) => (index % 2 ? element('code', {}, part) : part));
}

export const explained = (error: unknown) => sentence(error instanceof Error ? error.message : String(error));

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
