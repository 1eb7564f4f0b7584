import { expect } from 'vitest';
import { listSessions } from '../../src/sessions/list';
import { loadSession } from '../../src/sessions/load';
import { resolveSession } from '../../src/sessions/resolve';
import { hostAt } from './scratch';

/** A harness's sessions on a host. Any warning fails the test. */
export const listedOn = (host, from: string) =>
  listSessions(host, { from, onWarning: ({ message }) => expect.fail(message) });

/** Reads what a path, an id or a title names. */
export async function loadNamed(home: string, ref: string, host = hostAt(home)) {
  return loadSession(host, (await resolveSession(host, ref)).session);
}

export const blocksOf = ({ messages }, type: string) =>
  messages.flatMap(({ content }) => content.filter((block) => block.type === type));

export const toolsOf = (transcript) => blocksOf(transcript, 'tool_use').map(({ tool }) => tool);
