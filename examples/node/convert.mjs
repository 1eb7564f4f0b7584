// Converts a session file, and says on stderr what the conversion changed or lost.
import { readFileSync } from 'node:fs';
import { convertWithReport, TxcriptError } from 'txcript';

const [path, to = 'codex'] = process.argv.slice(2);

try {
  const { text, report } = convertWithReport(readFileSync(path, 'utf8'), 'auto', to, { redact: true });
  process.stdout.write(text);
  console.error(`${report.from} to ${report.to}: ${report.kept.messages} messages`);
  for (const { kind, message } of report.notes) if (kind !== 'skipped') console.error(`${kind}: ${message}`);
} catch (error) {
  if (!(error instanceof TxcriptError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
