// Lists the sessions in the home, loads each, saves it for pi, and prints the copies as they read back.
import { renderText } from 'txcript';
import { listSessions, loadSession, saveSession } from 'txcript/node';

const copies = {};
for (const session of await listSessions()) {
  const { id } = await saveSession(await loadSession(session), 'pi');
  copies[`${session.harness} ${session.id}`] = { id, text: renderText((await loadSession(id)).transcript) };
}
console.log(JSON.stringify(copies));
