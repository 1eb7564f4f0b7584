// A strict user's program. It is only type-checked, and each expected error shows that a type is not `any`.
import { convertWithReport, type Report, read, type SimpleDocument, type Transcript, TxcriptError } from 'txcript';
import { openFiles, packSession } from 'txcript/browser';
import { claudeCode } from 'txcript/codecs/claude_code';
import { codex } from 'txcript/codecs/codex';
import { convert } from 'txcript/core';
import { listSessions, loadSession, saveSession } from 'txcript/node';
import { transcriptSchema } from 'txcript/schemas';

const simple: SimpleDocument = { messages: [{ role: 'user', content: 'Hello' }] };
const text = JSON.stringify(simple);

export const report: Report = convertWithReport(text, 'simple', 'codex', { maxTokens: 'budget' }).report;
export const parsed: Transcript = transcriptSchema.parse(read(text).transcript);
export const converted: string = convert(text, claudeCode, codex);

export async function move(files: File[]): Promise<string[]> {
  const [listed] = await listSessions({ from: 'codex' });
  const [opened] = await openFiles(files);
  if (!listed || !opened) return [];
  const saved = await saveSession(await loadSession(listed), 'pi');
  const packed = await packSession(await opened.load(), 'pi', { cwd: '/home/ada/shop' });
  // @ts-expect-error a directory is required
  await packSession(parsed, 'pi', {});
  // @ts-expect-error a time is a Date
  await listSessions({ since: 'yesterday' });
  return [saved.resume, packed.zip.name];
}

// @ts-expect-error core takes codecs, not names
convert(text, 'claude_code', codex);
// @ts-expect-error a codec's id is a string
export const id: number = codex.id;
// @ts-expect-error there is no such role
export const isSystem = transcriptSchema.parse({}).messages[0]?.role === 'system';
// @ts-expect-error there is no such code
export const isOdd = (error: unknown) => error instanceof TxcriptError && error.code === 'odd';
