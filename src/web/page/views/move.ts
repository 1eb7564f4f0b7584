import type { Move } from '../../api';
import { type Child, copyButton, el, filler, noteList, options, quiet } from '../dom';
import { ask } from '../requests';
import type { View, ViewContext } from './view';

const POST = { method: 'POST' };

function report({ kept, notes, warnings, provedWith }: Move, target: string): Child[] {
  const proof = provedWith
    ? `Copies like this have been resumed in ${target} ${provedWith}.`
    : `The copy follows the format of ${target}, but none has been resumed in the real program.`;
  const cautions = warnings.map((text) => ({ kind: 'warning' as const, text }));
  const lines = noteList([{ kind: 'kept', text: kept }, ...notes, ...cautions]);
  return [lines, quiet(notes.length === 0 ? `Nothing is lost or changed. ${proof}` : proof)];
}

function howToResume({ resume, isOriginal }: Move, target: string): Child[] {
  if (!resume) return [];
  const heading = el('h3', {}, isOriginal ? `It is already in ${target}, so no copy is needed` : `Saved in ${target}`);
  const next = resume.command
    ? [el('pre', 'command', resume.command), copyButton('Copy the command', resume.command)]
    : [el('p', {}, `Open ${target} to carry on.`)];
  return [el('section', 'card', heading, el('p', 'path', resume.path), ...next)];
}

/** What a move into a harness would lose, and the move itself. */
export function moveView({ session, outline, listing, onSaved }: ViewContext): View {
  const choice = el('select', { onchange: preview }, ...options(listing.targets));
  choice.value = listing.targets.find(([id]) => id !== outline.harness)?.[0] ?? '';
  const outcome = el('div', { ariaLive: 'polite', tabIndex: -1 });
  const fill = filler(outcome);

  async function save(to: string, target: string): Promise<void> {
    // A save cannot be called back, so nothing may take the place of its outcome.
    choice.disabled = true;
    outcome.focus();
    await fill('Saving…', async () => {
      const saved = await ask('save', { session, to }, POST);
      onSaved();
      return [...howToResume(saved, target), ...report(saved, target)];
    });
    choice.disabled = false;
  }

  function preview(): void {
    const [to, target] = [choice.value, choice.selectedOptions[0]?.text ?? ''];
    void fill('Working out the move…', async (signal) => {
      const move = await ask('preview', { session, to }, { ...POST, signal });
      if (move.isOriginal) return howToResume(move, target);
      const button = el(
        'button',
        { className: 'primary', onclick: () => save(to, target) },
        `Save a copy in ${target}`,
      );
      return [...report(move, target), el('div', 'controls', button)];
    });
  }

  preview();
  const lead = el('p', 'lead', 'Nothing is written until you save, and this session is never changed.');
  const target = el('label', 'controls', 'Move to', choice);
  return { element: el('div', {}, el('h2', {}, 'Carry on in another agent'), lead, target, outcome) };
}
