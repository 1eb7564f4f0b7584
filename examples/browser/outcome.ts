// What a move keeps, changes and loses, and the steps that resume it.
import type { Note, Report } from 'txcript';
import type { ResumeStep } from 'txcript/browser';
import { byId, counted, element, sentence } from './dom';

/** `skipped` is bookkeeping that no model saw. */
const GROUPS: Record<string, Note['kind'][]> = { Changed: ['changed', 'repaired'], Lost: ['unreadable', 'lost'] };
const COPIED_FOR = 2000;

const items = (lines: string[]) => lines.map((line) => element('li', {}, ...sentence(line)));

function group(name: string, lines: string[]): HTMLElement {
  const className = lines.length > 0 ? name.toLowerCase() : 'none';
  const said = element('ul', {}, ...items(lines.length > 0 ? lines : ['Nothing']));
  return element('div', { className }, element('dt', {}, name), element('dd', {}, said));
}

export function showReport({ kept, notes }: Report): void {
  const counts = Object.entries({ message: kept.messages, 'tool call': kept.toolCalls, image: kept.images });
  const keptWords = counts.flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : [])).join(', ');
  const rest = Object.entries(GROUPS).map(([name, kinds]) =>
    group(
      name,
      notes.flatMap(({ kind, message }) => (kinds.includes(kind) ? message : [])),
    ),
  );
  byId('report').replaceChildren(element('dl', {}, group('Kept', [keptWords]), ...rest));
}

function stepItem({ text, command }: ResumeStep, index: number): HTMLElement {
  const code = element('code', {}, command);
  const button = element('button', { type: 'button', ariaLabel: `Copy command ${index + 1}` }, 'Copy');
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = 'Copied';
    } catch {
      // There is no clipboard on plain HTTP, or without permission.
      getSelection()?.selectAllChildren(code);
      button.textContent = 'Selected';
    }
    setTimeout(() => button.replaceChildren('Copy'), COPIED_FOR);
  };
  return element('li', {}, text, element('div', { className: 'command' }, code, button));
}

export function showSteps(steps: ResumeStep[], warnings: string[]): void {
  byId('steps').replaceChildren(...steps.map(stepItem));
  byId('warnings').replaceChildren(...items(warnings));
  byId('resume').hidden = false;
}
