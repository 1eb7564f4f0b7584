// Saves the newest session of any agent as one HTML page, with its secrets masked.
import { redactForDisplay, renderHtml } from 'txcript';
import { listSessions, loadSession } from 'txcript/node';

const [newest] = await listSessions({ limit: 1 });
if (!newest) throw new Error('There is no session on this machine.');

const { transcript } = await loadSession(newest);
await Bun.write('session.html', renderHtml(redactForDisplay(transcript)));
console.log(`Wrote session.html from ${newest.harness} session ${newest.id}`);
