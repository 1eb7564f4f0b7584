import { chat } from '../model/chat';
import { type Driver, MADE_UP_KEY, promptedBy, without } from './driver';

// Without --yolo, a run with no screen offers no shell or edit tool. The stand-in never calls one.
const COMMAND = ['qwen', '--auth-type', 'openai', '--yolo'];

export const qwen: Driver = {
  name: 'qwen',
  harness: 'qwen',
  protocol: chat,
  configure(box) {
    box.write('.qwen/settings.json', {
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      // Each of these would send the conversation a second time, tools and all.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
    });
    return { OPENAI_BASE_URL: `${box.model.url}/v1`, OPENAI_API_KEY: MADE_UP_KEY, OPENAI_MODEL: 'qwen3.5-plus' };
  },
  ...promptedBy(COMMAND, '--resume'),
  clean: without(/^<system-reminder>\n(The following (skills|tools) are|This is the Qwen Code|The current date is).*/s),
  repairs: /^Tool execution result was not recorded.*/,
  list: (box) => box.output(['qwen', 'sessions', 'list', '--json']),
  picker: [...COMMAND, '--resume'],
};
