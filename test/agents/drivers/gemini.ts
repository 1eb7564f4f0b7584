import { gemini as protocol } from '../model/gemini';
import { type Driver, MADE_UP_KEY, promptedBy, without } from './driver';

const LIST = ['gemini', '--list-sessions'];

export const gemini: Driver = {
  name: 'gemini',
  harness: 'gemini',
  protocol,
  configure(box) {
    box.write('.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    });
    return { GOOGLE_GEMINI_BASE_URL: box.model.url, GEMINI_API_KEY: MADE_UP_KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  },
  // Without --yolo, a run with no screen offers no shell or edit tool. The stand-in never calls one.
  ...promptedBy(['gemini', '--model', 'gemini-3-flash-preview', '--yolo'], '--resume'),
  clean: without(/^<session_context>.*/s),
  repairs: /^The tool execution result was lost.*|^Operation interrupted or cancelled\./,
  list: (box) => box.output(LIST),
  picker: LIST,
};
