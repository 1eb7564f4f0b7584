// Copies a session into another agent, and prints the command that resumes it there.
import { continueSession } from 'txcript/node';

const [ref, agent] = Deno.args;
const { resume, cwd, report, warnings } = await continueSession(ref, { with: agent });

for (const { kind, message } of report.notes) if (kind === 'lost') console.error(`lost: ${message}`);
for (const warning of warnings) console.error(warning);
console.log(`In ${cwd}, run: ${resume}`);
