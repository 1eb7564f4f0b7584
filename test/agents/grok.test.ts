import { expect, test } from 'vitest';
import { assistant, call, image, result, user } from '../support/build';
import { CLI } from '../support/cli';
import { grok } from './drivers/grok';
import { inSandbox } from './sandbox';
import { judge } from './verdict';

// The recordings' images are below Grok's floor, so the routes do not show this.
test("the smallest images that Grok takes reach its model, from a prompt and from a tool's result", () =>
  inSandbox(grok, async (box) => {
    const messages = [
      user({ type: 'text', text: 'Do these match?' }, image(32, 16)),
      assistant(call('a', 'Read', { file_path: 'logo.png' })),
      user(result('a', [image(8, 64)])),
      assistant({ type: 'text', text: 'No.' }),
    ];
    const path = box.write('session.json', { cwd: box.cwd, messages });
    const { id } = JSON.parse(await box.output([process.execPath, CLI, 'continue', path, '--with', 'grok', '--json']));
    const { history, violations, repairs } = await judge(grok, box, id);
    expect([...violations, ...repairs]).toEqual([]);
    expect(history.filter(({ kind }) => kind === 'image').map((item) => item.id)).toEqual([undefined, 'a']);
  }));
