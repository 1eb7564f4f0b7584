import type { Call } from './calls';

const ROOTED = /^(?:[/\\~]|[A-Za-z]:)/;

/** For agents whose file tools refuse a relative path. The path keeps its spelling, which results may repeat. */
export function withAbsolutePath(call: Call, cwd: string | undefined): Call {
  if (!cwd || !('file_path' in call) || ROOTED.test(call.file_path)) return call;
  const separator = /[/\\]$/.test(cwd) ? '' : cwd.startsWith('/') ? '/' : '\\';
  return { ...call, file_path: cwd + separator + call.file_path };
}
