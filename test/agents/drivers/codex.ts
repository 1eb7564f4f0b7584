// Codex is worked through `codex app-server`, as its terminal UI does it. `codex exec resume` forgives more:
// it accepts a missing provider and ignores the recorded model.
import { stringify } from 'smol-toml';
import { responses } from '../model/responses';
import type { Sandbox } from '../sandbox';
import { type Driver, MADE_UP_KEY, without } from './driver';
import { converse, type Peer } from './rpc';

function withAppServer(box: Sandbox, talk: (peer: Peer) => Promise<unknown>) {
  return converse(box, ['codex', 'app-server'], async (peer) => {
    await peer.call('initialize', { clientInfo: { name: 'txcript_tests', version: '1' } });
    peer.notify('initialized');
    return talk(peer);
  });
}

function takeTurn(box: Sandbox, method: string, threadId: string | undefined, text: string) {
  return withAppServer(box, async (peer) => {
    const { thread } = await peer.call<{ thread: { id: string } }>(method, { threadId, cwd: box.cwd });
    await peer.call('turn/start', { threadId: thread.id, input: [{ type: 'text', text }] });
    const { turn } = await peer.heard<{ turn: { status: string } }>('turn/completed');
    if (turn.status !== 'completed') throw new Error(JSON.stringify(turn));
  });
}

function configure(box: Sandbox, provider: (url: string) => object) {
  const url = `${box.model.url}/v1`;
  const settings = {
    ...provider(url),
    chatgpt_base_url: url,
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    features: { plugins: false, apps: false, daemon_auto_start: false, unbounded_connection_retries: false },
    projects: { [box.cwd]: { trust_level: 'trusted' } },
  };
  box.write('.codex/config.toml', stringify(settings));
  box.write('.codex/auth.json', { auth_mode: 'apikey', OPENAI_API_KEY: MADE_UP_KEY });
  return {};
}

const TERMINAL = ['codex', '--no-daemon', '--no-alt-screen', 'resume'];

export const codex: Driver = {
  name: 'codex',
  harness: 'codex',
  protocol: responses,
  configure: (box) => configure(box, (url) => ({ openai_base_url: url })),
  async startSession(box, prompt) {
    const { exit, stdout, stderr } = await takeTurn(box, 'thread/start', undefined, prompt);
    if (exit !== 0) throw new Error(`${stdout}\n${stderr}`);
  },
  mendsOnFirstStart: true,
  resume: (box, id, prompt) => takeTurn(box, 'thread/resume', id, prompt),
  clean: without(
    /^(<environment_context>|<user_instructions>|<turn_aborted>|# AGENTS\.md instructions).*|^<\/?image\b[^\n]*$/s,
  ),
  repairs: /^aborted$|^image content omitted.*/,
  // The picker reads only the index, once that holds anything.
  list: async (box) =>
    (await withAppServer(box, (peer) => peer.call('thread/list', { useStateDbOnly: true, cwd: box.cwd }))).stdout,
  picker: TERMINAL,
  open: (id) => [...TERMINAL, id],
};

/** Codex hides and refuses sessions that are stamped with a provider other than the user's. */
export const codexCustomProvider: Driver = {
  ...codex,
  name: 'codex_custom_provider',
  configure: (box) =>
    configure(box, (url) => ({
      // This user has no access to the built-in provider, so a session that asks for it gets 404.
      openai_base_url: `${url}/closed`,
      model_provider: 'gateway',
      model_providers: { gateway: { name: 'Gateway', base_url: url, wire_api: 'responses' } },
    })),
};
