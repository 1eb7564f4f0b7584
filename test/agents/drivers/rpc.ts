// JSON-RPC over a program's standard streams, one message a line.
import type { Outcome, Sandbox } from '../sandbox';

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

export interface Peer {
  call<Result>(method: string, params: object): Promise<Result>;
  notify(method: string): void;
  /** Waits for a notification and returns its parameters. */
  heard<Params>(method: string): Promise<Params>;
}

/** Runs `talk` against the program. If that throws, the outcome is a failure that gives the reason. */
export async function converse(
  box: Sandbox,
  command: string[],
  talk: (peer: Peer) => Promise<unknown>,
): Promise<Outcome> {
  const { child, done } = box.start(command);
  const inbox: Message[] = [];
  let unfinished = '';
  let lastId = 0;
  // Not node:readline, which in Node 24 also breaks lines at U+2028.
  child.stdout.on('data', (text: string) => {
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop() ?? '';
    inbox.push(...lines.map((line) => JSON.parse(line)));
  });

  const send = (message: Message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

  async function receive(wanted: (message: Message) => boolean): Promise<Message> {
    for (;;) {
      const message = inbox.find(wanted);
      if (message) return message;
      const more = new Promise<undefined>((resolve) => child.stdout.once('data', () => resolve(undefined)));
      if (await Promise.race([more, done])) throw new Error(`${command.join(' ')} ended early`);
    }
  }

  const peer: Peer = {
    async call<Result>(method: string, params: object) {
      const id = ++lastId;
      send({ id, method, params });
      const { result, error } = await receive((message) => message.id === id && !message.method);
      if (error) throw new Error(`${method}: ${error.message}`);
      return result as Result;
    },
    notify: (method) => send({ method }),
    heard: async <Params>(method: string) => (await receive((message) => message.method === method)).params as Params,
  };

  const said = await talk(peer).then(
    (answer) => ({ exit: 0, stdout: JSON.stringify(answer) ?? '' }),
    (error) => ({ exit: 1, stdout: String(error) }),
  );
  child.stdin.end();
  return { ...(await done), ...said };
}
