import { join } from 'node:path';
import { chat } from '../model/chat';
import { PROGRAMS_BIN } from '../programs';
import { type Driver, promptedBy, without } from './driver';
import { converse } from './rpc';

const COMMAND = ['copilot', '--no-auto-update', '--allow-all-tools'];

export const copilot: Driver = {
  name: 'copilot',
  harness: 'copilot',
  protocol: chat,
  configure(box) {
    box.write('.copilot/config.json', { trustedFolders: [box.cwd] });
    return {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${box.model.url}/v1`,
      COPILOT_MODEL: 'claude-sonnet-4.5',
      // The program unpacks 235 MB on its first start, so all homes share one copy.
      COPILOT_CACHE_HOME: join(PROGRAMS_BIN, '../.cache/copilot'),
    };
  },
  ...promptedBy(COMMAND, '--resume'),
  clean: without(/<(current_datetime|system_reminder|reminder)>.*?<\/\1>/gs),
  repairs: /^The execution of this tool, or a previous tool was interrupted.*/,
  async list(box) {
    const { stdout } = await converse(box, [...COMMAND, '--acp'], async (peer) => {
      await peer.call('initialize', { protocolVersion: 1, clientCapabilities: {} });
      return peer.call('session/list', {});
    });
    return stdout;
  },
  picker: [...COMMAND, '--resume'],
};
